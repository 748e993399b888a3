#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

@test "a hurt event fails only a gate, which names it and its evidence" {
    plant_city
    run -0 utc-compare
    run -1 --separate-stderr utc-compare --fail-on hurt --paired -o report.json
    [[ $stderr =~ city\ render_pass\ 2\ \(post\):\ \+[0-9.]+%.*evidence:\ paired ]]
    contains "$stderr" '(bloom)'
    lacks "$stderr" '(shadow)'
    contains "$stderr" '(nothing hurt) in 2 places'
    holds "$(cat report.json)" '.gate.status == "failed"'
}

@test "--max-regression lets smaller regressions through" {
    plant_city
    run -1 --separate-stderr utc-compare --max-regression 50
    contains "$stderr" '(post)'
    lacks "$stderr" '(bloom)'
    run -0 utc-compare --max-regression 150
    contains "$output" 'Gate (nothing hurt by more than 150%): passed.'
    run -1 utc-compare --max-regression 150 --fail-on hurt
}

@test "the gate sees rows that the report does not show" {
    plant_city
    run -1 utc-compare --fail-on hurt --top 1 --format csv
    lacks "$output" '"hurt"'
    run -1 utc-compare --fail-on hurt --mesa --csv out.tsv --alias-a new --alias-b default
}

@test "a speed-up or an unchanged workload passes" {
    plant_city
    run -0 utc-compare --fail-on hurt --max-regression 0 --filter "label == 'shadow'"
    run -0 utc-compare --fail-on hurt --trace-name cave
}

@test "provisional verdicts fail the gate too, and say so" {
    plant city default 1 '1000:label=a'
    plant city new 1 '2000:label=a'
    run -1 --separate-stderr utc-compare --fail-on hurt
    contains "$stderr" 'evidence: frames (provisional)'
}

@test "a missing or unreadable workload does not pass" {
    plant_city
    rm results/cave/*_new_*
    run -0 utc-compare
    run -2 --separate-stderr utc-compare --max-regression 150
    contains "$stderr" 'workload cave was not compared'
    contains "$output" 'incomplete'
    run -1 utc-compare --fail-on hurt

    echo rubbish >results/cave/trace_cave_new_0.csv
    run -2 utc-compare --max-regression 150
}

@test "a gate on nothing does not pass" {
    plant_city
    run -2 --separate-stderr utc-compare --fail-on hurt --filter 'width > 99999'
    contains "$stderr" 'no event was compared'
}

@test "candidates are ranked, and marked as meeting the limits or not" {
    plant city default 6 '1000000:label=big' '10000:label=small'
    plant city slow 6 '1500000:label=big' '10000:label=small'
    plant city mixed 6 '500000:label=big' '20000:label=small'
    plant city fast 6 '800000:label=big' '10000:label=small'
    local candidates=(--alias-b slow --alias-b mixed --alias-b fast)

    run -1 --separate-stderr utc-compare "${candidates[@]}" --max-regression 60 --format json
    holds "$output" '[.candidates[] | [.rank, .alias, .meets_limits]]
        == [[1, "mixed", false], [2, "fast", true], [3, "slow", true]]'
    holds "$output" '[., .other_comparisons[] | .aliases.b, .events[0].verdict]
        == ["slow", "hurt", "mixed", "helped", "fast", "helped"]'
    contains "$stderr" 'mixed broke the limit'
    local json=$output

    run -0 --separate-stderr utc-compare "${candidates[@]}"
    [[ $(grep -E '^ +1 ' <<<"$output" | head -1) == *mixed*'not met' ]]
    run -0 --separate-stderr utc-compare "${candidates[@]}" --format csv --columns alias,name \
        --top 1 --sort alias --no-header
    equals "$output" $'"fast","big"\n"mixed","big"\n"slow","big"'
    conforms compare "$json"
}
