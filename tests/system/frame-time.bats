#!/usr/bin/env bats
# GPU time covers whole batches, and frame time is known with turns and without vsync.
# shellcheck disable=SC2016,SC2154

load ../common

setup() {
    enter_scratch
    export XDG_CACHE_HOME=$PWD/cache VK_DRIVER_FILES=$LAVAPIPE
    need "$LAVAPIPE"
}

# measure LOOPS ARGUMENTS...: gathers the aliases a and b, and leaves their workload as $output.
measure() {
    utc-gather -q --name w --alias a --alias b --no-inspect --frame-end "${FRAME_END:-submit}" --loops "$@"
    output=$(utc-compare --format json | jq -c '.workloads[0] | {gpu_time, frame_time}')
}

@test "turns do not hide a stall before every heavy frame" {
    measure 4 --var a:stall=0 --var b:stall=100 -- "$BUILD/tests/utc-scenes" uneven 8 2 '{stall}'
    # On a busy machine, four loops may be too few to call it hurt.
    holds "$output" '.frame_time | .change.nanoseconds > 25e6 and .verdict != "same"'
    run ! utc-compare --fail-on frame-time
}

@test "with turns, a frame takes no less than its GPU time" {
    measure 2 -- "$BUILD/tests/utc-scenes" uneven 15 3
    holds "$output" '.frame_time.a.duration.nanoseconds >= 0.9 * .gpu_time.a.duration.nanoseconds'
}

@test "fills before the first pass are GPU time" {
    measure 2 --var a:fills=1 --var b:fills=80 -- "$BUILD/tests/utc-scenes" uneven 6 0 0 '{fills}'
    holds "$output" '.gpu_time.change.percent > 100'
}

@test "runs present without waiting, and frame time that stays capped is never the same" {
    export VK_DRIVER_FILES=$BUILD/tests/fake_driver.json FRAME_END=present
    measure 3 -- "$BUILD/tests/utc-scenes" present
    holds "$(<results/w/w_a_0.json)" '.present == {asked: "fifo", mode: "immediate", capped: false}'
    lacks "$(utc-compare)" capped

    rm -r results
    FAKE_MODES=2 measure 3 -- "$BUILD/tests/utc-scenes" present
    holds "$(<results/w/w_a_0.json)" '.present == {asked: "fifo", mode: "fifo", capped: true}'
    contains "$(utc-compare)" "Frame time is capped"
    holds "$output" '.frame_time.verdict | . != "same" and . != "helped"'
}
