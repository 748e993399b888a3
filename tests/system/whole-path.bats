#!/usr/bin/env bats
# The layer, gather and compare together, on real drivers.
# shellcheck disable=SC2154 # run sets stderr

load ../cli/gather
load ../turns

verdict_of() {
    jq -r --arg name "$1" '.events[] | select(.params.label == $name) | .verdict' <<<"$output"
}

@test "the demo finds its helped pass and its hurt pass, without a display" {
    run -0 env -u DISPLAY -u WAYLAND_DISPLAY -u MAKEFLAGS make -s -C "$ROOT" --old-file=all \
        --old-file="$BUILD/tests/utc-scenes" BUILD="$BUILD" DEMO_RESULTS="$PWD/results" demo
    contains "$output" "that took turns"
    contains "$output" "its picture is different"
    contains "$output" "first in pass #1, scene/shadow"
    contains "$output" "2 times the vertices, 2 times the primitives, 83% more fragments"
    run -0 --separate-stderr utc-compare --format json
    equals "$(verdict_of scene/shadow)" helped
    equals "$(verdict_of post/bloom)" hurt
    holds "$output" '(.events | length) == 8 and .evidence == "paired" and .turns'
}

@test "narrower vectors in lavapipe hurt the shader-heavy pass" {
    need "$LAVAPIPE"
    grep -q avx2 /proc/cpuinfo || skip "needs a CPU with AVX2"
    # A shader cache warmed by the default width must not serve the narrow alias.
    export XDG_CACHE_HOME=$PWD/cache
    VK_DRIVER_FILES=$LAVAPIPE "$BUILD/tests/utc-scenes" demo 1
    utc-gather --alias default --alias narrow --env narrow:LP_NATIVE_VECTOR_WIDTH=128 \
        --icd "$LAVAPIPE" --frame-end submit --no-inspect -- "$BUILD/tests/utc-scenes" demo 8
    run -0 --separate-stderr utc-compare --format json
    equals "$(verdict_of scene/lighting)" hurt
}

@test "an alias alone repeats the workload, and the sameness of the two is pointed out" {
    utc-gather --alias default --loops 3 --no-inspect --frame-end submit -- "$BUILD/tests/utc-scenes" demo 4
    utc-gather --alias new-opt
    run -0 --separate-stderr utc-compare --event-start start_render_pass \
        --filter "int(params['drawCount']) > 10" --format json
    holds "$output" '(.events | length) == 4 and .evidence == "paired"'
    contains "$stderr" "loaded the same driver"
}

@test "a turn lasts until work that the program does not wait for has finished" {
    need "$LAVAPIPE" /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    UTC_GRACE=20 gather --turns --name w --alias a --alias b --icd "$LAVAPIPE" --frame-end submit \
        --env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation -- "$BUILD/tests/utc-scenes" paced 3 heavy
    frame_by_frame 0 3
    lacks "$(cat results/w/*.log)" "Validation Error"
}

@test "two vkcubes take turns, and so do two replays of one" {
    need vkcube xvfb-run gfxrecon-replay "$LAVAPIPE"
    flags=(--turns --alias a --alias b --icd "$LAVAPIPE" --loops 1 --warmup 0 --timeout 100)
    on_display utc-gather "${flags[@]}" --name w --stop-after 12 -- vkcube
    in_step 0
    equals "$(frames_of results/w/trace_w_a_0.csv)" "$(seq -s ' ' 0 11)"

    VK_DRIVER_FILES=$LAVAPIPE VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=w \
        GFXRECON_CAPTURE_FILE_TIMESTAMP=false on_display vkcube --c 12 >/dev/null
    echo w >list
    on_display utc-gather "${flags[@]}" --traces-list list --launcher 'gfxrecon-replay --remove-unsupported'
    in_step 0
    record_holds results/w/w_b_0.json '.capture != null and .trace.frames.count == 12'
}

@test "ffmpeg, which has no frames, takes turns at its submits and gives the same checksums" {
    need ffmpeg "$LAVAPIPE"
    filter=(ffmpeg -v error -nostdin -init_hw_device vulkan=vk:0 -filter_hw_device vk -f lavfi
        -i testsrc2=s=160x120:r=5:d=1 -vf 'format=rgba,hwupload,gblur_vulkan,hwdownload,format=rgba'
        -f framecrc -)
    gather --turns --name w --alias a --alias b --icd "$LAVAPIPE" --warmup 1 -- "${filter[@]}"
    lacks "$(turns_of 0)" OVERLAP
    contains "$(turns_of 0)" "a0 b0 a0 b0"
    equals "$(grep '^0,' results/w/w_b_0.log)" "$(VK_DRIVER_FILES=$LAVAPIPE "${filter[@]}" | grep '^0,')"
}
