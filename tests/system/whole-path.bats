#!/usr/bin/env bats
# The layer, gather and compare together, on real drivers.
# shellcheck disable=SC2154 # run sets stderr

load ../common

verdict_of() {
    jq -r --arg name "$1" '.events[] | select(.params.label == $name) | .verdict' <<<"$output"
}

@test "the demo finds its helped pass and its hurt pass, without a display" {
    run -0 env -u DISPLAY -u WAYLAND_DISPLAY -u MAKEFLAGS make -s -C "$ROOT" --old-file=all \
        --old-file="$BUILD/tests/utc-scenes" BUILD="$BUILD" DEMO_RESULTS="$PWD/results" demo
    contains "$output" "TOTAL HELPED"
    run -0 --separate-stderr utc-compare --format json
    equals "$(verdict_of scene/shadow)" helped
    equals "$(verdict_of post/bloom)" hurt
    holds "$output" '(.events | length) == 8 and .evidence == "paired"'
}

@test "narrower vectors in lavapipe hurt the shader-heavy pass" {
    need "$LAVAPIPE"
    grep -q avx2 /proc/cpuinfo || skip "needs a CPU with AVX2"
    # A shader cache warmed by the default width must not serve the narrow alias.
    export XDG_CACHE_HOME=$PWD/cache
    VK_DRIVER_FILES=$LAVAPIPE "$BUILD/tests/utc-scenes" demo 1
    utc-gather --alias default --alias narrow --env narrow:LP_NATIVE_VECTOR_WIDTH=128 \
        --icd "$LAVAPIPE" --frame-end submit -- "$BUILD/tests/utc-scenes" demo
    run -0 --separate-stderr utc-compare --format json
    equals "$(verdict_of scene/lighting)" hurt
}

@test "an alias alone repeats the workload, and the sameness of the two is pointed out" {
    utc-gather --alias default --loops 3 --frame-end submit -- "$BUILD/tests/utc-scenes" demo 4
    utc-gather --alias new-opt
    run -0 --separate-stderr utc-compare --event-start start_render_pass \
        --filter "int(params['drawCount']) > 10" --format json
    holds "$output" '(.events | length) == 4 and .evidence == "sequential"'
    contains "$stderr" "loaded the same driver"
}
