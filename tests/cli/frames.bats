#!/usr/bin/env bats
# Which frames are samples, where their times come from, and that nothing left out reads as same.
# shellcheck disable=SC2154 # judge sets json

load ../common
load script

# headline [METRIC]: its verdict and its change in whole percent.
headline() {
    jq -r ".workloads[0].${1:-gpu_time} | \"\(.verdict) \(.change.percent | round + 0)\"" <<<"$json"
}

# batches FOLDER ALIAS AWK: 4 runs of 12 frames. For each frame f the program calls batch(MICROSECONDS
# [, PASS_MICROSECONDS]), turn(PARKED_MICROSECONDS) and row(EVENT, PARAMS), and adds to now.
batches() {
    mkdir -p "$1"
    awk -v stem="$1/trace_w_$2_" '
    function row(event, params) { printf "%d,0,%.0f,%s,%s\n", f, now * 1000, event, params >file }
    function turn(us) { row("turn", us == "" ? "" : "parked_ns=" us * 1000 ", "); now += us }
    function batch(us, pass) {
        row("batch", "queue=0.0, duration_ns=" us * 1000 ", ")
        now += us - pass
        if (pass) row("start_render_pass", "label=main, ")
        now += pass
        if (pass) row("end_render_pass", "drawCount=1, ")
    }
    BEGIN { for (loop = 0; loop < 4; loop++) { file = stem loop ".csv"; now = 1000
        print "frame,batch,time_ns,event," >file
        for (f = 0; f < 12; f++) { '"$3"' } } }'
}

@test "GPU time holds what a batch does before its first pass" {
    batches results/w default 'batch(1000, 1000)'
    batches results/w new 'batch(1700, 1000)'
    judge --paired
    equals "$(headline)" 'hurt 70'
    holds "$json" '[.passes[].verdict] == ["same"]'
}

@test "against an older trace, which has no batch rows, both sides go by their spans" {
    for alias in default new; do batches results/w $alias 'batch(1700, 1000)'; done
    sed -i /,batch,queue/d results/w/*_default_*
    judge --paired
    equals "$(headline)" 'same 0'
}

@test "traces of batch rows alone are compared" {
    batches results/w default 'batch(1000)'
    batches results/w new 'batch(500)'
    judge --paired
    equals "$(headline)" 'helped -50'
}

@test "frame time leaves out parked time, wherever in the frame the turn begins" {
    batches results/w default 'turn(7000); batch(1000, 1000); now += 1000'
    batches results/w new 'batch(500, 500); turn(9000); now += 5000; batch(500, 500)'
    judge --paired
    holds "$json" '.workloads[0].frame_time | [.a, .b | .duration.nanoseconds | round] == [2e6, 6e6]'
}

@test "there is no frame time where turns do not say how long they waited, or under RenderDoc" {
    for alias in default new; do batches results/w $alias 'if (f % 4 == 0) turn(); batch(9, 9)'; done
    judge --paired
    holds "$json" '.workloads[0] | .frame_time == null and .gpu_time.verdict == "same"'
    for alias in default new; do DEVICE=engine=RenderDoc play $alias 4 <<<'8 100'; done
    judge --paired
    holds "$json" '.workloads[0] | .frame_time == null and .gpu_time.verdict == "same"'
}

@test "frame time that waits for the display is never the same" {
    for alias in default new; do batches results/w $alias 'batch(9, 9); now += 16000'; done
    judge --paired
    equals "$(headline frame_time)" 'same 0'
    sed -i '1a0,0,0,swapchain,asked=fifo, mode=fifo, capped=1, ' results/w/*
    judge --paired
    equals "$(headline frame_time), $(headline)" 'inconclusive 0, same 0'
}

@test "bare runs give GPU time and frame time, unless they are few" {
    for alias in default new; do batches results/w $alias 'batch(2000, 2000)'; done
    batches results/w/bare default 'batch(f ? 1000 : 9000)'
    batches results/w/bare new 'batch(1100)'
    judge --paired
    equals "$(headline), $(headline frame_time)" 'hurt 10, hurt 10'
    holds "$json" '[.passes[].a.duration.nanoseconds | round] == [2e6]'
    rm results/w/bare/*new_[012].csv
    judge --paired
    holds "$json" '.workloads[0].gpu_time | [.a, .b | .duration.nanoseconds | round] == [2e6, 2e6]'
}

@test "the first frame of a bare run is warm-up, whatever its number" {
    for alias in default new; do batches results/w $alias 'batch(2000, 2000)'; done
    batches results/w/bare default 'batch(f ? 1000 : 9000)'
    batches results/w/bare new 'if (f > 1) batch(f > 2 ? 1000 : 9000)'
    judge --paired
    equals "$(headline)" 'same 0'
}

@test "GPU time that was not measured is never the same" {
    batches results/w default 'batch(1000, 1000)'
    batches results/w new 'batch(1000, 1000); if (f % 3) row("unmeasured", "kind=batch, reason=backlog, ")'
    judge --paired
    equals "$(headline)" 'inconclusive 0'
    run -2 utc-compare --paired --max-regression 3
}

@test "a slow start is warm-up only if both sides have it" {
    printf '%s\n' '4 400' '12 100' | play new 4
    play default 4 <<<'16 100'
    judge --paired
    equals "$(headline)" 'hurt 60'
    printf '%s\n' '4 200' '12 100' | play default 4
    judge --paired
    equals "$(headline)" 'hurt 33'
    printf '%s\n' '4 400' '12 100' | play default 4
    judge --paired
    equals "$(headline)" 'same 0'
    holds "$json" '[.workloads[0] | .a, .b | .warmup_frames.count] == [16, 16]'
}

@test "a first frame that costs B alone much more is never the same, and hides no gain" {
    printf '%s\n' '1 300' '19 100' | play default 4
    printf '%s\n' '1 2500' '19 100' | play new 4
    judge --paired
    equals "$(headline)" 'inconclusive 0'
    run -2 utc-compare --paired --max-regression 3
    contains "$output" 'would make its change +110%'
    run -0 utc-compare --paired --max-regression 3 --frames 1:
    printf '%s\n' '1 600' '19 50' | play new 4
    judge --paired
    equals "$(headline)" 'helped -50'
}

@test "an odd frame that one side alone has is part of its cost" {
    printf '%s\n' '6 100:a' '5 100:b' | play default 4
    printf '%s\n' '5 100:a' '1 50:x 50:y 1000:z' '5 100:b' | play new 4
    judge --paired
    equals "$(headline)" 'hurt 100'
    play default 4 <<<'11 100:a'
    printf '%s\n' '10 100:a' '1 100:a 1000:z' | play new 4
    judge --paired
    equals "$(headline)" 'hurt 100'
}

@test "without frames, twice the work takes twice the time" {
    play default 4 <<<"1$(printf ' 100:a 200:b%.0s' {1..8})"
    play new 4 <<<"1$(printf ' 100:a 200:b%.0s' {1..16})"
    judge --paired
    equals "$(headline)" 'hurt 100'
}

@test "runs of unequal length are compared over the frames that all have" {
    printf '%s\n' '10 100:a' '10 300:a' | play default 4
    play new 4 <<<'10 100:a'
    judge --paired
    equals "$(headline)" 'same 0'
    contains "$(cat stderr)" 'left out 40 frames'
}

@test "frames that only the longer runs have cannot hide a cost or other work" {
    play default 4 <<<'10 100:a'
    printf '%s\n' '10 100:a' '10 300:a' | play new 4
    judge --paired
    equals "$(headline)" 'inconclusive 0'
    run -2 utc-compare --paired --max-regression 3
    printf '%s\n' '10 100:a' '10 100:second-scene' | play default 4
    play new 4 <<<'10 100:a'
    judge --paired
    equals "$(headline)" 'inconclusive 0'
}

@test "runs that last equally long in different numbers of frames are compared whole" {
    printf '%s\n' '21 100:a' '10 200:a' | play default 4
    printf '%s\n' '11 200:a' '5 400:a' | play new 4
    judge --paired
    equals "$(headline)" 'hurt 100'
}

@test "bare runs of another gather are not used" {
    cp -r "$DATA/results-turns" results
    for folder in results/*/; do
        mkdir "$folder/bare" && cp "$folder"/*.* "$folder/bare"
    done
    judge
    contains "$json" 'from the runs that time whole batches alone'
    for record in results/*/bare/*.json; do
        jq '.gather.id = "other"' "$record" >changed && mv changed "$record"
    done
    judge
    lacks "$json" 'from the runs that time whole batches alone'
}

# never_passes: GPU time is neither the same nor helped, and the gate does not pass.
never_passes() {
    judge --paired
    holds "$json" '.workloads[0].gpu_time.verdict | . != "same" and . != "helped"'
    run ! utc-compare --paired --max-regression 3
}

@test "no cost hides in the warm-up: not in half of the runs, beside a small loss, or as a gain" {
    batches results/w default 'batch(1000, 1000)'
    for cost in 'f || loop < 2 ? 1000 : 25000' 'f ? 1023 : 25000' 'f ? 800 : 3200'; do
        batches results/w new "us = $cost; batch(us, us)"
        never_passes
    done
}
