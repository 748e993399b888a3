#!/usr/bin/env bats
# The frame and its passes, as the JSON gives them. tests/unit/test_answers.c has the harder workloads.
# shellcheck disable=SC2154 # judge sets json

load ../common
load script

# frames ALIAS ROW...: 5 loops of 8 equal frames. A ROW is "MICROSECONDS EVENT PARAMS".
frames() {
    local loop frame row time event params
    mkdir -p results/w
    for loop in {0..4}; do
        for frame in {0..7}; do
            for row in "${@:2}"; do
                read -r time event params <<<"$row"
                echo "$frame,0,$(((frame * 1000 + time + 1) * 1000)),$event,${params:+$params, }"
            done
        done >"results/w/trace_w_$1_$loop.csv"
    done
}

@test "GPU time holds what one side added, and its parts add up" {
    play default 5 <<<'8 100:a 200:b 300:c'
    play new 5 <<<'8 50:a 900:x:77 300:c'
    judge --paired
    holds "$json" '.overall.verdict == "hurt" and (.workloads[0].gpu_time.change.percent | round) == 108'
    holds "$json" '.workloads[0].breakdown | map_values(.nanoseconds / 1e4 | round * 10 + 0)
        == {changed_passes: -50, added_passes: 900, removed_passes: -200, frequency: 0, untimed_gaps: 0, rest: 0}'
    holds "$json" '.workloads[0] | (.gpu_time.change.nanoseconds - ([.breakdown[].nanoseconds] | add) | fabs) < 1'
    holds "$json" '[.passes[] | [.name, .verdict]] | sort == [["a", "helped"], ["b", "removed"], ["c", "same"], ["x", "added"]]'
    holds "$json" '.total.change.percent < 0'
}

@test "the overall change is the geometric mean of the workloads" {
    play default 5 small <<<'8 100'
    play new 5 small <<<'8 400'
    play default 5 large <<<'8 9000'
    play new 5 large <<<'8 9000'
    judge --paired
    holds "$json" '.overall | .verdict == "hurt" and (.change.percent | round) == 100'
}

@test "a nested span counts once" {
    frames default '0 start_cmd_buffer' '10 start_render_pass' '20 start_draw' '90 end_draw' \
        '110 end_render_pass' '120 end_cmd_buffer'
    frames new '0 start_cmd_buffer' '10 start_render_pass' '20 start_draw' '190 end_draw' \
        '210 end_render_pass' '220 end_cmd_buffer'
    judge --event all
    holds "$json" '[.total, .workloads[0].gpu_time, .workloads[0].chosen_passes | .a.duration.nanoseconds | round]
        == [120000, 120000, 120000] and (.passes | length) == 3'
    judge --event all --filter 'event != "cmd_buffer"'
    holds "$json" '(.total.a.duration.nanoseconds | round) == 100000'
    judge
    holds "$json" '[.passes[].event] == ["render_pass"]'
}

@test "a stall between frames shows in frame time and not in GPU time" {
    play default 5 <<<'50 1000'
    play new 5 <<<'50 1000'
    for trace in results/w/*_new_*; do
        awk -F , -v OFS=, 'NR > 1 && $1 >= 30 { $3 += 150e6 } 1' "$trace" >stalled
        mv stalled "$trace"
    done
    judge --paired
    holds "$json" '.workloads[0] | [.gpu_time, .frame_time, .frame_time_p99 | .verdict] == ["same", "hurt", "hurt"]'
}

@test "A's time does not depend on the candidate" {
    play default 6 <<<'12 100:a 200:b'
    play steady 6 <<<'12 100:a 200:b'
    printf '%s\n' '3 900:a 200:b' '4 100:a 200:b' '1 100:a 2000:b' '4 100:a 200:b' | play hitching 6
    judge --paired
    holds "$json" '[., .other_comparisons[] | [.workloads[0].gpu_time, .passes[] | .a.duration]] | .[0] == .[1]'
}

@test "a run that is set aside is named" {
    play default 6 <<<'8 100:a 200:b'
    play new 6 <<<'8 120:a 240:b'
    play slow 1 <<<'8 200:a 400:b'
    mv results/w/trace_w_{slow_0,default_4}.csv
    judge --paired
    holds "$json" '.workloads[0] | .a.loops_set_aside == [4] and (.gpu_time.change.percent | round) == 20'
    holds "$json" '.caveats[0] | test("Loop 4 of default is set aside")'
}

@test "a guessed pairing gets no verdict" {
    play default 5 <<<'8 100 200 400 5:z:9'
    play new 5 <<<'8 100 300 3000 400 5:z:9'
    judge --paired
    holds "$json" '[.passes[] | select(.guessed) | .verdict] == ["inconclusive", "inconclusive", "inconclusive"]'
    holds "$json" '.workloads[0].gpu_time.verdict == "hurt"'
}

@test "names use pipelines and targets, add the shape where they repeat, and hold no draw count" {
    for alias in default new; do
        play $alias 3 <<<'8 1:blur:32:? 1:blur:16:? 1::8:?:target=depth 1:post:8:?:pipeline=tonemap 1::4:? 1::2:1:shaders=aa 1::2:1:shaders=bb'
    done
    judge
    holds "$json" '[.passes[].name] == ["blur (32x64)", "blur (16x64)", "depth", "post/tonemap", "4x64",
        "2x64 (shader aa)", "2x64 (shader bb)"] and all(.passes[]; .differences == {})'
}

@test "traces from before pipeline= and variant= still match later ones" {
    play default 5 <<<'8 100:a 200:b'
    play new 5 <<<'8 200:b:64:1:pipeline=x 200:a:64:1:variant=1'
    judge
    equals "$(flagged)$(unmatched)" "0:hurt"
}

@test "an inspected span that did other work than its pass always does is not that pass" {
    mkdir results
    cp -r "$DATA/results-inspected/broken" results
    judge
    holds "$json" 'all(.notes[]; test("in doubt") | not) and .picture.verdict == "different"'
    sed -i -E 's/drawCount=[0-9]+/drawCount=9/' results/broken/trace_*.csv
    judge
    holds "$json" 'any(.notes[]; test("inspected spans whose pass is in doubt"))'
    holds "$json" 'all(.passes[]; .picture.verdict == "not_captured")'
}
