#!/usr/bin/env bats
# tests/unit/test_history.c has the rates of false and found changes.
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
    [[ ${lines[0]} == 'The first lasting change is at n5: GPU time of city is hurt, +12.'?'% (157.'?' µs → 176.'?' µs).' ]]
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

# write_nights COUNT AWK_EXPRESSION [ALIAS]: n000 and on, of six unlabelled passes. The expression is
# a factor on pass i in that night. From night $EDIT on, pass 2 has another shader.
write_nights() {
    seq -f 'n%03g/w' 0 $(($1 - 1)) | xargs mkdir -p
    awk -v nights="$1" -v alias="${3:-default}" -v edit="${EDIT:-999}" '
    function noise() { seed = seed * 16807 % 2147483647; return seed / 2147483647 - 0.5 }
    BEGIN {
        seed = 4321 + length(alias)
        for (night = 0; night < nights; night++) for (loop = 0; loop < 3; loop++) {
            file = sprintf("n%03d/w/trace_w_%s_%d.csv", night, alias, loop)
            print "frame,batch,time_ns,event," >file
            now = 1000; speed = 1 + 0.01 * noise()
            for (frame = 0; frame < 6; frame++) for (i = 0; i < 6; i++) {
                printf "%d,0,%.0f,start_render_pass,width=%d, height=64, \n", frame, now, 64 * (i + 1) >file
                now += int(1e6 * speed * (1 + 0.02 * noise()) * ('"$2"'))
                printf "%d,0,%.0f,end_render_pass,shaders=%016x, \n", frame, now, i + 1 + 100 * (i == 2 && night >= edit) >file
            }
            close(file)
        }
    }'
}

@test "creep is one change, and fails the gate only once it shows" {
    write_nights 120 '1.006 ^ (night < 40 ? 0 : night - 40)'
    run -1 --separate-stderr utc-compare history n* --fail-on hurt --format json
    holds "$output" '[.changes[] | select(.key == null)] | length == 1 and (.[0] | .verdict == "hurt" and
        .folder > "n036" and .folder < "n048" and .creeps_until > "n115" and .change.percent > 50)'
    conforms history "$output"
    contains "$stderr" 'GPU time of w is hurt'
    history n0[0-3]? --fail-on hurt
    run -2 utc-compare history n00[0-2] --fail-on hurt
    mkdir n999
    run -2 utc-compare history n0[0-3]? n999 --fail-on hurt
    contains "$output" 'the newest folder has no time of it'
}

@test "steep creep is not taken for noise" {
    write_nights 14 '1.1 ^ night'
    run -1 utc-compare history n* --fail-on hurt
}

@test "three slow nights are found, with the times that were plotted, and pass once they are over" {
    write_nights 20 'i == 4 && night >= 9 && night < 12 ? 2 : 1'
    history n* --fail-on hurt --format json
    holds "$output" '[.changes[] | select(.key) | [.folder, .verdict, .remains]] == [["n009", "hurt", false], ["n012", "helped", true]]'
    holds "$output" '[.changes[] | select(.key)][0].b.duration.nanoseconds - ([.passes[4].durations[9:12][].nanoseconds] | sort[1]) | fabs < 1'
    run -1 utc-compare history n00? n01[01] --fail-on hurt
}

@test "an edited shader is the same pass, and the headline names the loss before a gain" {
    EDIT=7 write_nights 14 'i == 2 && night >= 7 ? 1.71 : i == 0 && night >= 3 ? 0.9 : 1'
    history n* --format json
    holds "$output" '(.passes | length) == 6 and [.changes[] | select(.key) | .verdict] == ["helped", "hurt"]'
    history n*
    [[ ${lines[0]} == 'The worst lasting change is at n007: '*' is hurt, +'* ]]
}

@test "against a fixed build, the machine's drift drops out and a small change shows" {
    local machine='(night < 5 ? 1 : 1.3) * (1 + night % 3 / 10)'
    write_nights 20 "$machine"
    write_nights 20 "$machine * (night < 12 ? 1 : 1.05)" tonight
    run -1 --separate-stderr utc-compare history n* --alias tonight --fail-on hurt --format json
    holds "$output" '.fixed_alias == "default" and ([.changes[].folder] | unique) == ["n012"]
        and (.changes[0].change.percent | . > 4 and . < 6)'
    history n00? n01[01] --alias tonight --fail-on hurt

    # With records, the alias whose build changes is the one that is followed.
    for folder in n*; do
        echo '{"schema": 1, "succeeded": true, "driver": {"build_id": "old"}}' >"$folder/w/w_default_0.json"
        echo '{"schema": 1, "succeeded": true, "driver": {"build_id": "'"$folder"'"}}' >"$folder/w/w_tonight_0.json"
    done
    history n*
    contains "${lines[0]}" 'at n012'
    contains "${lines[0]}" 'those of tonight, less the drift of the fixed build default'
}
