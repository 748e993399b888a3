#!/usr/bin/env bats
# What the compare command infers, how firm it says its verdicts are, and what it refuses.
# shellcheck disable=SC2154 # judge sets json, and run sets stderr

load ../common
load script

two_aliases() {
    play default "$1" <<<'10 100:a:64:3 200:b:64:30'
    play new "$1" <<<'10 100:a:64:3 300:b:64:30'
}

# write_records ALIAS JSON
write_records() {
    local trace loop
    for trace in results/w/trace_w_"$1"_*.csv; do
        loop=${trace##*_}
        jq -n "{schema: 1} + $2" >"results/w/w_$1_${loop%.csv}.json"
    done
}

# refused TEXT FLAGS...
refused() {
    run -2 --separate-stderr utc-compare "${@:2}"
    equals "$output" ""
    contains "$stderr" "$1"
}

@test "the folder, the aliases, the end event and the frames are inferred, and it says so" {
    two_aliases 5
    run -0 utc-compare --verbose --event-start start_render_pass --filter "int(params['drawCount']) > 10"
    for note in "--results ./results" "--alias-a default" "--alias-b new" \
        "--event-end end_render_pass" "--loops-merged true"; do
        contains "$output" "Inferred $note"
    done
    contains "$output" "The filter keeps 1 of 2 events."
    contains "$output" "1 pass: 1 hurt."
}

# bats test_tags=slow
@test "runs are paired only when their records or --paired say so" {
    two_aliases 5
    judge
    holds "$json" 'all(.events[]; .evidence == "sequential")'
    contains "$(cat stderr)" drift
    judge --paired
    holds "$json" 'all(.events[]; .evidence == "paired") and .warnings == []'
    write_records default '{gather: {id: "x"}}'
    write_records new '{gather: {id: "y"}}'
    judge
    holds "$json" '.evidence == "sequential"'
    write_records new '{gather: {id: "x"}}'
    judge
    holds "$json" '.evidence == "paired"'
}

@test "a missing run does not shift the pairs after it" {
    for loop in 0 1 2 3 4 5 6; do
        for side in default:100 new:104; do
            play one 1 <<<"10 $((${side#*:} * (100 + 3 * loop) / 10))"
            mv results/w/trace_w_one_0.csv "results/w/trace_w_${side%:*}_$loop.csv"
        done
    done
    rm results/w/trace_w_default_0.csv
    judge --paired
    holds "$json" '.events[0].change | .interval.low.percent > 3.7 and .interval.high.percent < 4.3'
    holds "$json" 'any(.notes[]; test("1 run without a partner"))'
}

@test "one run a side gives provisional verdicts, and says how to get firm ones" {
    two_aliases 1
    judge
    equals "$(flagged)" "1:hurt"
    holds "$json" 'all(.events[]; .evidence == "frames")'
    contains "$(cat stderr)" "provisional"
    contains "$(cat stderr)" "--loops 10"
}

@test "the threshold and the margin decide between hurt, same and inconclusive" {
    play default 8 <<<'10 1000 1000'
    play new 8 <<<'10 1000 1030'
    judge --paired
    holds "$json" '[.events | sort_by(.index)[].verdict] == ["same", "hurt"]'
    judge --paired --threshold 5
    holds "$json" 'all(.events[]; .verdict == "same")'
    judge --paired --threshold 5 --margin 1
    holds "$json" '[.events | sort_by(.index)[].verdict] == ["same", "inconclusive"]'
}

@test "events that take no time give no error and no false verdict" {
    play default 5 <<<'10 0 0 100'
    play new 5 <<<'10 0 50 0'
    judge --paired
    equals "$(flagged)" "1:hurt 2:helped"
    holds "$json" '.events[] | select(.index == 0) | .verdict == "same" and .change.percent == 0'
}

@test "an alias compared with itself is the same" {
    two_aliases 5
    judge --alias-a new --alias-b new
    equals "$(flagged)" ""
}

@test "other devices and other layer settings are warned of" {
    DEVICE='name=llvmpipe (LLVM 15), serialize=0' play default 3 <<<'5 100'
    DEVICE='name=llvmpipe (LLVM 21), serialize=0' play new 3 <<<'5 100'
    judge --paired
    holds "$json" '.warnings == []'
    DEVICE='name=Adreno 750, serialize=1' play new 3 <<<'5 100'
    judge --paired
    contains "$(cat stderr)" "different devices"
    contains "$(cat stderr)" "UTC_SERIALIZE is 0 for default and 1 for new"
}

@test "the very same driver and environment on both sides is pointed out" {
    DEVICE=driver_build_id=0123456789 two_aliases 3
    write_records default '{}'
    write_records new '{}'
    judge
    contains "$(cat stderr)" "loaded the same driver (build 01234567)"
    write_records new '{environment: ["TU_DEBUG=sysmem"]}'
    judge
    lacks "$(cat stderr)" "same driver"
}

@test "an unreadable workload is reported, and the others are still compared" {
    two_aliases 3
    play default 3 broken <<<'5 100'
    echo nonsense >results/broken/trace_broken_new_0.csv
    play default 3 absent <<<'5 100'
    judge
    equals "$(flagged)" "1:hurt"
    contains "$(cat stderr)" "broken was not compared: results/broken/trace_broken_new_0.csv:1:"
    contains "$(cat stderr)" "absent was not compared: no trace under alias new"
}

@test "an unreadable run is left out, with a warning" {
    two_aliases 5
    : >results/w/trace_w_new_2.csv
    judge
    holds "$json" '.events[0].b.runs.count == 4'
    contains "$(cat stderr)" "trace_w_new_2.csv"
}

@test "several results folders are read as one" {
    play default 3 one <<<'5 100'
    play new 3 one <<<'5 200'
    mv results first
    two_aliases 3
    judge --results first --results results
    holds "$json" '[.workloads[].name] == ["one", "w"]'
}

@test "a missing folder is refused" {
    refused "cannot open the results folder results"
    mkdir empty
    refused "no traces in empty" --results empty
}

@test "an unknown alias is refused, with the known ones" {
    two_aliases 1
    refused "no alias 'neww' (did you mean 'new'?); choose with --alias-b from: default, new" --alias-b neww
}

@test "the baseline is never guessed" {
    play old 1 <<<'5 100'
    play new 1 <<<'5 100'
    refused "name it with --alias-a"
    write_records old '{gather: {id: "x", aliases: ["old", "new"]}}'
    judge
    holds "$json" '.aliases == {a: "old", b: "new"}'
}

@test "an event that never occurs is refused, with those that do" {
    two_aliases 1
    refused "start_render_pass" --event-start start_blit
    contains "$stderr" start_blit
}

@test "a bad filter is refused, with a caret under the column" {
    two_aliases 1
    refused $'drawCount > > 3\n' --filter "drawCount > > 3"
    [[ ${stderr_lines[-1]} =~ ^\ +\^$ ]]
    equals "${#stderr_lines[-1]}" $((${#stderr_lines[-2]} - 2))
    refused "drawCount" --filter "drawcont > 3"
}
