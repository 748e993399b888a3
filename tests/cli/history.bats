#!/usr/bin/env bats
# tests/unit/test_steps.c has the rates of false and found changes.
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

OLD='100000:label=pass1 50000:label=pass2 7000:label=gone'
NEW='900:label=extras 100000:label=pass1 75000:label=pass2'

history() {
    run -0 --separate-stderr utc-compare history "$@"
}

# bats test_tags=slow
@test "history names the first folder of a lasting change, follows passes by key, and ignores a blip" {
    plant_nights "$OLD" "${OLD/100000/300000}" "$OLD" "$OLD" "$OLD" "$NEW" "$NEW" "$NEW"
    history n?
    equals "${lines[0]}" 'The first lasting change is at n5: GPU time of city is hurt.'
    [[ $output == *'n5 '*'pass2 '*'hurt '*'+50.'?%*'gone '*removed*'extras '*added* ]]
    contains "$output" "driver build ${#NEW} (was ${#OLD})"
    contains "$output" '▁█▁▁▁'
    lacks "$output" pass1

    history n? --format json
    holds "$output" '.first_change == "n5" and ([.changes[].folder] | unique) == ["n5"]'
    holds "$output" '[.passes[] | [.name, .first_change, (.durations | map(.nanoseconds // 0 | . / 1000 | round))]]
        | sort == [["extras", "n5", [0, 0, 0, 0, 0, 1, 1, 1]], ["gone", "n5", [7, 7, 7, 7, 7, 0, 0, 0]],
            ["pass1", null, [100, 300, 100, 100, 100, 100, 100, 100]], ["pass2", "n5", [50, 50, 50, 50, 50, 75, 75, 75]]]'
    equals "$(jq -c '[.passes[].key] | sort' <<<"$output")" \
        "$(utc-compare n0 n7 --format json 2>/dev/null | jq -c '[.passes[].key] | sort')"
    conforms history "$output"

    history n7 n6 n5 n4 n3 --filter "label == 'pass2'" --format csv --columns name,folder,verdict --no-header
    equals "$(grep helped <<<"$output")" $'"GPU time","n4","helped"\n"pass2","n4","helped"'
    equals "${#lines[@]}" 10
    history n0 n1 n2 n3 n4 n5
    equals "${lines[0]}" 'No lasting change shows in 6 folders, from n0 to n5.'
    history n4 n5 n6
    equals "${lines[0]}" '3 folders cannot show a lasting change, which takes 4.'
}

@test "look-alikes that shift their places are not taken for changed" {
    local old='10000:width=8 20000:width=8 40000:width=8'
    plant_nights "$old" "$old" "80000:width=8 $old" "80000:width=8 $old"
    history n? --format json
    holds "$output" '[.changes[] | [.folder, .key != null, .verdict]] == [["n2", false, "hurt"], ["n2", true, "added"]]'
    contains "$stderr" 'it is a guess which is which'
}

@test "a night that failed is a gap with its cause, and bad operands are refused" {
    plant_nights "$OLD" "$OLD" "$NEW" "$NEW"
    crash city main 0 1 2
    mv results crashed
    mkdir empty
    history n0 n1 crashed empty n2 n3 --format markdown
    contains "${lines[0]}" 'is at n2'
    contains "$output" 'crashed: Runs of city failed: it crashed with SIGSEGV'
    contains "$output" 'empty: city has no timed runs.'
    run -2 utc-compare history
    contains "$output" 'history needs results folders'
    run -2 utc-compare history n0 n1 n1 n2
    contains "$output" 'named twice'
    run -2 utc-compare history n? --event blit
    contains "$output" 'no run has a timed span'
}
