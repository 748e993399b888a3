#!/usr/bin/env bats
# Command buffers: each execution is timed once, however they are reused.
# shellcheck disable=SC2154 # rigs.bash sets rig and held

load rigs

@test "a resubmitted buffer is timed at each execution" {
    play resubmit
    spans_are "$(repeat 3 'pass:3 compute:2')"
    logs_are ""
}

@test "a simultaneous buffer is timed twice in a batch, in a submit and in flight" {
    play simultaneous
    spans_are "pass:3 compute:2 compute:5 $(repeat 5 'pass:3 compute:2')"
    spans_are "0*5 1*2 2*2 3*2 4*2" batch
}

@test "buffers that never run leave no rows" {
    play unsubmitted
    spans_are "compute:1:" "kind size label"
}

@test "every way to reset or free a buffer ends its recording" {
    play resets
    spans_are "1: 2: 3: 4: 5: 6: 7: 8: 9:" "size label"
}

@test "thousands of buffers at once are kept apart" {
    RIGS=$FAKES play many_buffers
    spans_are "$(repeat 2 "$(echo {1..5000})")" size
}

@test "inheritance that Vulkan ignores is never read" {
    VALIDATE=no RIGS="lavapipe $FAKES" play stale_inheritance
    spans_are "compute:1 compute:2"
}

@test "passes and dispatches inside a secondary are timed" {
    play secondary_work
    spans_are "$(repeat 2 'compute:1 pass:3 compute:2 compute:4')"
}

# repeats_are COUNT
repeats_are() {
    local inner='pass:3 compute:2' first second
    first="$inner compute:1 $(repeat $(($1 - 1)) "$inner")" second="compute:4 $inner"
    spans_are "$first $second $second $first"
}

@test "a secondary executed many times is timed each time" {
    play secondary_repeats 3
    repeats_are 3
    VALIDATE=no play secondary_repeats 500
    repeats_are 500
}

@test "nested secondaries are timed and counted at every level" {
    RIGS="newest $FAKES" play nested
    spans_are "compute:1*2 compute:2 compute:1*3 compute:2 pass:23"
}

@test "four threads record and submit at once, and the GPU's own count agrees" {
    play threads 25
    SORTED=yes spans_are "$(echo {compute,pass}:{1..4}:thread'*25')" "kind size label"
    for name in "${PLAYED[@]}"; do
        [[ $name == fake* ]] || equals "$(<"$name.log")" "groups 250"
    done
}

@test "memory does not grow with the number of frames" {
    rig_command fake
    # A sanitizer holds freed memory back, so this takes the plain build.
    timeout 200 "${rig[@]//$BUILD\/asan/$BUILD}" endurance 100000 paced >memory
    equals "$(grep -c ,end_render_pass, fake.csv)" 100000
    awk 'NR == 2 { early = $2 } END { exit !(NR == 10 && $2 - early < 1024) }' memory ||
        fail "$(<memory)"
}

# shuffle_agrees REASON: the trace holds the spans that the scene printed, and has no other excuse.
shuffle_agrees() {
    local name
    for name in "${PLAYED[@]}"; do
        [ -s "$name.log" ]
        equals "$(grep -c bad_timestamp "$name.csv")" 0
        list_spans "$name.csv" "kind size label" | sed "s/!$1\$//" | diff "$name.log" - | head -n 20 >wrong
        equals "$name: $(<wrong)" "$name: "
    done
}

@test "random mixtures of suspension, secondaries and labels are all timed" {
    RIGS=$FAKES play shuffle 1 300
    shuffle_agrees none
    RIGS=fake UTC_SERIALIZE=1 play shuffle 2 300 views
    shuffle_agrees none
}

@test "random mixtures with reuse are timed or said not to be" {
    RIGS=$FAKES play shuffle 3 500 reuse
    shuffle_agrees suspended_pass
    RIGS=fake UTC_SERIALIZE=1 play shuffle 4 500 reuse views
    shuffle_agrees suspended_pass
    RIGS=newest play shuffle 5 100 reuse validated
    shuffle_agrees suspended_pass
}
