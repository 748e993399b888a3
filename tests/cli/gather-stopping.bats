#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# --until-decided and --budget, on made-up workloads whose noise is seeded.

load gather
load report

# workload NAME PASS...: see gather-noisy.
workload() {
    mkdir -p traces
    printf '%s\n' "${@:2}" >"traces/$1"
}

until_decided() {
    timeout 100 utc-gather --warmup 0 --alias a --alias b --launcher "$ROOT/tests/cli/gather-noisy" \
        --no-turns --no-inspect --traces-dir traces --until-decided "$@"
}

# report ARGUMENTS...: sets $json.
report() {
    json=$(utc-compare --format json "$@" 2>stderr) || fail "$(<stderr)"
}

# loops_of WORKLOAD
loops_of() {
    find "results/$1" -maxdepth 1 -name "trace_$1_b_*" | wc -l
}

# bats test_tags=slow
@test "plain workloads stop early, a noisy one gets the rest, and all have a look before any has two" {
    workload hurt 'main 900 0.05 1.3'
    workload noisy 'main 900 30 1'
    workload same 'main 900 0.05 1'
    run -0 until_decided 3 --loops 9
    equals "$(loops_of hurt) $(loops_of noisy) $(loops_of same)" "3 8 3"
    equals "$(cut -d ' ' -f 1 calls | uniq | paste -sd ' ')" "hurt noisy same noisy"
    contains "$output" "hurt after 3 loops: b +30.1% ["
    contains "${output#*1 workload is undecided}" "noisy, after 8 loops: b "
    contains "$output" "open: GPU time"
    contains "$output" "a gather without --no-turns"
    record_holds results/same/same_b_2.json '.settings.until_decided.percent == 3 and (.stopping
        | .rule == "planned looks" and .comparisons.count == 4 and .looks[0].loops.count == 3
        and ([.looks[].share] | add - 1 | fabs) < 1e-9)'

    report
    conforms compare "$json"
    holds "$json" '.warnings == [] and .criteria.margin.percent == 3 and [.workloads[]
        | [.gpu_time.verdict, .decision.decided, .decision.loops.count, .decision.open.passes[].name]]
        == [["hurt", true, 3], ["inconclusive", false, 8], ["same", true, 3]]'
    contains "$(utc-compare)" "Undecided for b: noisy after 8 loops (GPU time)."
    report --margin 0.01
    holds "$json" '.workloads[2].decision | .within.percent == 0.01 and .decided == false'
}

@test "a noisy pass does not keep its workload going once the frame is decided" {
    workload w 'main 940 0.01 1' 'shaky 60 9 1'
    run -0 until_decided 2
    report
    holds "$json" '(.workloads[0] | .gpu_time.verdict == "same" and .decision.decided and .decision.pairs.count < 10)
        and (.passes[] | select(.name == "shaky").verdict) == "inconclusive"'
}

@test "a gate ends the gather as soon as it is decided, for all workloads once it is broken" {
    workload noisy 'main 900 30 1'
    run -0 until_decided 2 --max-regression 100 --quiet
    (($(loops_of noisy) < 10))
    workload worse 'main 900 0.05 3'
    run -1 until_decided 2 --max-regression 1 --quiet
    equals "$(loops_of noisy) $(loops_of worse)" "3 3"
}

# bats test_tags=slow
@test "a workload's verdicts are the same alone, in the whole report, and among shards and candidates" {
    for name in {1..4}; do
        workload "w$name" "main 900 1 1.0$((name + 3))" 'rest 500 1 1'
    done
    for shard in 1 2; do
        until_decided 5 --alias c --shard $shard/2 --results shard$shard --quiet
    done
    figures='[.workloads[] | select(.name == "w1") | .gpu_time, .decision]'
    report --results shard1 --alias-b b --trace-name w1
    alone=$(jq -c "$figures" <<<"$json")
    report --results shard1 --results shard2
    equals "$(jq -c "$figures" <<<"$json")" "$alone"
    holds "$json" '[., .other_comparisons[] | .workloads[].decision.decided] == [range(8) | true]'

    # A report with more workloads than the gather knew of must divide alpha further.
    cp -r shard2/w2 shard2/w9
    for file in shard2/w9/*; do mv "$file" "${file/w2_/w9_}"; done
    report --results shard1 --results shard2
    holds "[$alone, $(jq -c "$figures" <<<"$json")]" \
        '.[1][0].between_runs.pvalue / .[0][0].between_runs.pvalue | . > 1.19 and . < 1.21'
}

@test "an interval is as wide as its look's share of alpha says" {
    workload w 'main 900 5 1.5'
    until_decided 2 --quiet
    report
    ruled=$(jq -c '.workloads[0].gpu_time.change.interval' <<<"$json")
    share=$(jq --argjson loops "$(loops_of w)" '.stopping.looks[] | select(.loops.count == $loops).share' \
        results/w/w_a_0.json)
    sed -i 's/"planned looks"/"newer"/' results/w/*.json
    report --alpha "$(jq -n "0.05 * 2 * $share")"
    equals "$(jq -c '.workloads[0].gpu_time.change.interval' <<<"$json")" "$ruled"
    contains "$(<stderr)" "by a rule that is damaged or of a newer utc"
}

# bats test_tags=slow
@test "a gather that is interrupted, resumed or made longer is judged at its last look only" {
    workload w 'main 900 30 1'
    workload plain 'main 900 0.05 1'
    THEN='[ $UTC_LOOP != 7 ] || [ -e held ] || { touch held; sleep 300; }' start_gather --alias a --alias b \
        --launcher "$ROOT/tests/cli/gather-noisy" --traces-dir traces --until-decided 2 --loops 10
    eventually test -e held
    stop_gather TERM
    report --trace-name w
    holds "$json" '.workloads[0] | .a.runs.count == 6 and .decision.pairs.count == 7'
    contains "$json" "Left out 1 loop since the last planned look"
    contains "$(<stderr)" "unfinished: w, alias a"

    utc-gather --resume
    equals "$(loops_of w) $(loops_of plain)" "10 3"
    report
    lacks "$(<stderr)" unfinished
    until_decided 2 --loops 15 --resume
    equals "$(loops_of w) $(loops_of plain)" "14 3"
    run -2 until_decided 5 --loops 20 --resume
    contains "$output" "its finished runs ran with --until-decided 2"
    run -2 until_decided 0 --loops 20 --resume
}

@test "a failed run delays a look, and making up for it does not change what that look was of" {
    workload w 'main 900 30 1'
    THEN='[ $UTC_ALIAS$UTC_LOOP != b1 ]' run -1 until_decided 2 --loops 7
    report
    holds "$json" '.workloads[0].decision | .loops.count == 6 and .pairs.count == 6'
    before=$(jq -c '.workloads[0].gpu_time' <<<"$json")
    THEN='[ $UTC_LOOP != 7 ]' run -1 utc-gather --resume --loops 8
    report
    holds "$json" '.workloads[0].decision | .loops.count == 6 and .pairs.count == 7'
    equals "$(jq -c '.workloads[0].gpu_time' <<<"$json")" "$before"
}

@test "a budget that is spent leaves unjudged workloads unfinished, and --resume goes on" {
    workload one 'main 900 0.05 1'
    workload two 'main 900 0.05 1'
    run -0 until_decided 2 --budget 0.000001
    contains "$output" "two: too few loops to judge"
    contains "$output" "the budget is spent; to spend as much again: utc-gather --resume"
    equals "$(wc -l <calls)" 2
    run -2 utc-compare --fail-on hurt
    contains "$output" "Undecided for b: one (too few loops)"
    contains "$output" "two, alias a, never ran"
    utc-gather --resume --budget 1000
    utc-compare --fail-on hurt
}

# bats test_tags=slow
@test "a workload does not set out for a look that the budget cannot reach" {
    workload w 'main 900 30 1'
    until_decided 2 --loops 14 --quiet 2>/dev/null
    rm results/w/*_13.*
    # The next look is six loops on, and they cannot fit, whatever this machine's speed.
    THEN='sleep 0.25' run -0 until_decided 2 --loops 20 --budget 3 --resume
    equals "$(loops_of w)" 14
    contains "$output" "the budget is spent"
    run -2 utc-compare --fail-on hurt
    contains "$output" "loops would tell"
}

@test "both flags carry over to two aliases, and are refused where they cannot work" {
    workload w 'main 900 0.05 1'
    until_decided 2 --budget 500 --quiet
    contains "$(utc-gather --again --turns --dry-run)" \
        "until decided to 2%, at most 50 loops in turns, budget 500 s"
    contains "$(utc-gather --again --until-decided 0 --dry-run)" "w (10 loops, 0 warm-ups, not inspected)"
    contains "$(utc-gather --alias c --dry-run)" "w (10 loops, 0 warm-ups, not inspected)"
    while IFS='|' read -r flags expected; do
        eval "run -2 utc-gather $flags -- true"
        contains "$output" "$expected"
    done <<'END'
--turns|--turns needs two or more aliases in one gather
--until-decided 2|--until-decided needs two or more aliases
--alias a --alias b --turns --source mesa|turns are taken by utc's layer
--alias a --alias b --until-decided 0.2|takes 0.5 or more
--alias a --alias b --until-decided 2 --loops 2|nothing in under 3 loops
--alias a --alias b --loops 4 --budget 5|--budget limits a gather that runs until decided
END
}

@test "runs that took turns are not set against others in silence" {
    workload w 'main 900 0.05 1'
    until_decided 0 --loops 3 --quiet
    lacks "$(utc-compare)" "--turns"
    sed -i 's/"turns": false/"turns": true/' results/*/*_a_*.json
    contains "$(utc-compare)" "a was gathered with --turns and b without"
}

@test "stored results of a kept baseline still open" {
    report --results "$DATA/results-kept"
    holds "$json" '.evidence == "paired" and .turns and .aliases == {a: "default", b: "new"}'
    cp -r "$DATA/results-kept" results
    run -0 utc-gather --again --dry-run
    contains "$output" "alias default stays as it was"
    contains "$output" "the copy of its build is gone from the cache"
}

@test "stored results of turns and early stopping still open" {
    report --results "$DATA/results-turns"
    holds "$json" '.turns and .warnings == [] and (.workloads[0] | .gpu_time.verdict == "hurt"
        and .frame_time == null and .decision.decided and .decision.within.percent == 2)'
}
