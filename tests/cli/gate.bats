#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq has variables too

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

# bats test_tags=slow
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

# gate STATUS FLAG...: compares paired runs, with the JSON in $output.
gate() {
    run "-$1" --separate-stderr utc-compare --paired --format json "${@:2}"
}

@test "GPU time breaks the gate though no pass is hurt, and a narrower gate sees only its passes" {
    plant w default 6 '100000:label=a'
    plant w new 6 '99000:label=a' '50000:label=added'
    gate 1 --max-regression 40
    contains "$stderr" 'w GPU time: +49.'
    holds "$output" 'all(.passes[]; .verdict != "hurt")'
    gate 0 --max-regression 60
    gate 0 --fail-on hurt --filter "label == 'a'"
    holds "$output" '.workloads[0] | .gpu_time.verdict == "hurt" and .chosen_passes.verdict == "helped"'
    gate 1 --fail-on hurt --filter "label != 'b'"
    contains "$stderr" 'w the sum of the chosen passes: +49.'
    lacks "$stderr" 'GPU time:'
}

@test "the geometric mean breaks the gate where no workload does by itself" {
    local name=w
    for _ in {1..8}; do
        name+=w
        SPREAD=6 plant $name default 5 '100000:label=a'
        SPREAD=6 plant $name new 5 '102200:label=a'
    done
    gate 1 --fail-on hurt
    holds "$output" '.overall.verdict == "hurt" and all(.workloads[].gpu_time, .passes[]; .verdict != "hurt")'
    contains "$stderr" "the workloads' GPU time: +"
    gate 0 --max-regression 15
}

@test "--fail-on frame-time sees waiting, which --fail-on hurt does not" {
    plant w default 6 '100000:label=a'
    WAIT=50000 plant w new 6 '100000:label=a'
    gate 0 --fail-on hurt
    gate 1 --fail-on hurt,frame-time
    contains "$stderr" 'w frame time: +49.'
    run -1 --separate-stderr utc-compare --paired --fail-on frame-time
    [[ ${lines[0]} == 'new is as fast as default on the GPU, but worse in frame time:'* ]]
    gate 2 --fail-on frame-time --frames 3:3
    contains "$stderr" 'frame time of w was not measured'
}

@test "runs that cannot tell are undecided, and pass no gate" {
    SPREAD=20 plant w default 5 '100000:label=a'
    SPREAD=20 plant w new 5 '100000:label=a'
    SPREAD=20 plant w slow 5 '300000:label=a'
    gate 1 --fail-on hurt --require-sensitivity 2
    holds "$output" '[.candidates[] | [.alias, .limits, .meets_limits]]
        == [["new", "undecided", false], ["slow", "not met", false]]'
    gate 0 --alias-b new --max-regression 50
    gate 2 --alias-b new --max-regression 50 --require-sensitivity 2
    holds "$output" '.gate.not_judged[0] | test("could have missed a change of 2% in GPU time")'
    gate 0 --alias-b new --max-regression 50 --require-sensitivity 90
    gate 2 --alias-b slow --max-regression 220
    holds "$output" '.overall | .verdict == "hurt" and .change.percent < 220 and .change.interval.high.percent > 220'
}

@test "a gain in the usual frames passes no gate while stalls could outweigh it" {
    plant w default 6 '100000:label=a'
    plant w new 6 '90000:label=a'
    for trace in results/w/trace_w_{default_{0,2,4},new_{1,3,5}}.csv; do
        awk -F , -v OFS=, 'NR > 14 { $3 += 400000 } 1' "$trace" >stalled
        mv stalled "$trace"
    done
    gate 2 --max-regression 3
    holds "$output" '.overall.verdict == "helped" and (.gate.not_judged[0] | test("may be up to"))'
    gate 0 --max-regression 60
}

@test "an unfinished gather is incomplete" {
    cp -r "$DATA/results-pending" results
    plant one new 3 '500:width=64'
    plant one N-1 1 '500:width=64'
    run -0 --separate-stderr utc-compare --alias-a N-1 --format markdown
    contains "${output%%<details>*}" 'The gather is unfinished: one, alias N-1, has 1 of 2 loops'
    gate 2 --alias-a N-1 --fail-on hurt --trace-name one
    holds "$output" '.gate | .status == "incomplete" and any(.not_judged[]; test("has 1 of 2 loops"))'
}

@test "a candidate that never ran, or always crashed, gets a report and an incomplete gate" {
    local format
    plant w default 3 '1000:label=a'
    gate 2 --alias-b new --fail-on hurt --filter "label == 'a'"
    holds "$output" '.gate.status == "incomplete" and .overall == null and .passes == []'
    conforms compare "$output"

    # It is not left out of the candidates because only the other aliases' records name it.
    plant w fine 3 '1000:label=a'
    record w default '{gather: {aliases: ["default", "fine", "new"]}, settings: {loops: {count: 3}}}'
    gate 2 --fail-on hurt
    holds "$output" '[.candidates[] | [.alias, .limits]] == [["fine", "met"], ["new", "incomplete"]]'

    crash w new 0 1 2
    run -2 --separate-stderr utc-compare --alias-b new
    equals "$output" ''
    contains "$stderr" SIGSEGV
    for format in text markdown html; do
        run -2 --separate-stderr utc-compare --alias-b new --fail-on hurt --format $format
        [[ $output == *'No GPU time of new could be compared'*'every run of new failed: it crashed with SIGSEGV'*'incomplete.'* ]]
    done
}

@test "some failed runs and a cost to the CPU are reported, and break no gate" {
    plant w default 6 '100000:label=a'
    plant w new 6 '100000:label=a'
    record w default '{cpu: {time: {nanoseconds: (1e9 + 1e6 * $loop)}, peak_memory: {bytes: 1e8}}}'
    record w new '{cpu: {time: {nanoseconds: (3e9 - 1e6 * $loop)}, peak_memory: {bytes: (5e7 + $loop)}}}'
    crash w new 5
    gate 0 --fail-on hurt,frame-time
    holds "$output" '.workloads[0].b.failures == ["loop 5: it crashed with SIGSEGV"]'
    holds "$output" '.workloads[0].cpu | .compile_time == null and .run_time == null
        and (.cpu_time | .verdict == "hurt" and (.change.percent | round) == 199)
        and (.peak_memory | .verdict == "helped" and .a.size.bytes == 1e8)'
}
