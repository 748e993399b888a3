#!/usr/bin/env bats
# The row of each batch, and what timestamps do to work that could overlap.

load rigs

@test "a batch's row covers the work that no span does" {
    UTC_EVENTS=render_pass play transfers
    KINDS='batch' spans_are "batch" kind
    equals "$(KINDS='batch' list_spans fake.csv duration)" 10000
}

@test "UTC_EVENTS=batch adds nothing to the program's buffers, and writes only those rows" {
    UTC_EVENTS='batch' FAKE_ECHO=1 RIGS=fake-tsan play unsubmitted
    logs_are "reset reset timestamp work barrier timestamp results barrier "
    UTC_EVENTS='batch' UTC_FRAME_END=submit play resubmit
    KINDS=all,batch,render_pass,compute spans_are "0:batch 1:batch 2:batch" "frame kind"
    contains "$(<fake.csv)" " events=batch, "
    for scene in suspend_secondaries submit_forms; do
        UTC_EVENTS='batch' play $scene
    done
}

@test "a batch that cannot be timed says why" {
    UTC_EVENTS='batch' RIGS=fake play families
    contains "$(KINDS='batch' list_spans fake.csv kind | in_brief)" "batch!queue_family batch!no_timestamps"
}

@test "a batch goes to the frame of its passes, and is cut where a label ends one" {
    export RIGS=fake-tsan KINDS='batch'
    UTC_FRAME_END=label:flip play label_frames region
    spans_are "0:3000 1:7000 2:11000" "frame duration"
    UTC_FRAME_END=label:flipper play label_frames
    spans_are "0:1000 1:2000 1:3000 2:4000 2:5000 3:6000" "frame duration"
}

@test "each kernel has its own time, whether or not later work waits for a timestamp" {
    export RIGS=fake-tsan FAKE_LANES=4 SLACK=1e9
    play kernels 1 100 3 40
    spans_are "40000 100000*2" duration
    FAKE_LOOSE=1 play kernels 1 100 3 40
    spans_are "40000 100000*2" duration
    UTC_EVENTS='batch' play kernels 1 100 3 40
    KINDS='batch' spans_are 100000 duration
}

@test "UTC_GROUPS times the work between the program's barriers, and leaves it to overlap" {
    export UTC_GROUPS=1 FAKE_LANES=4 SLACK=1e9
    RIGS=$FAKES play kernels 1 100 3 40
    spans_are "0*2 100000" duration
    RIGS=$FAKES play kernels 1 100 3 40 apart
    spans_are "40000 100000*2" duration
}

@test "UTC_GROUPS keeps every span of suspended passes, secondaries and mixed work" {
    export UTC_GROUPS=1 SLACK=1e9
    SORTED=yes play suspend
    SORTED=yes spans_are "compute:7*2 pass:15*2 pass:3*2 pass:9*2"
    play secondary_repeats 3
    SORTED=yes spans_are "compute:1*2 compute:2*8 compute:4*2 pass:3*8"
    for seed in 1 2 3; do
        RIGS=$FAKES play shuffle $seed 100
        lacks "$(list_spans fake.csv)$(list_spans fake-tsan.csv)" bad_timestamp
        lacks "$(list_spans fake.csv)$(list_spans fake-tsan.csv)" BAD
    done
}
