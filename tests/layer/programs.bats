#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Real programs under the layer, on lavapipe.

load programs

# Sets `calls` to the trace's passes, or else its dispatches, all of which must have been timed.
read_calls() {
    lacks "$(<trace.csv)" unmeasured
    run -0 --separate-stderr utc-compare details trace.csv --format json
    holds "$output" '.warnings == [] and all(.calls[]; .duration.nanoseconds > 0)'
    calls=$(jq -c .calls <<<"$output")
}

@test "vkcube gives one timed pass for each of 100 frames" {
    need vkcube xvfb-run
    on_display env VK_INSTANCE_LAYERS=VK_LAYER_UTC_trace vkcube --c 100
    read_calls
    holds "$calls" 'map(.frame) == [range(100)] and (map(.params) | unique | length) == 1'
    holds "$calls" '.[0].params | .width == "500" and .height == "500" and .drawCount == "1" and
        .hasDepth == "true" and .formats == "B8G8R8A8_UNORM+D16_UNORM"'
}

@test "validation has nothing new to say of vkcube" {
    need vkcube xvfb-run
    adds_no_complaint vkcube --c 20
}

@test "glmark2 on zink gives the passes of its two scenes" {
    need glmark2 xvfb-run
    on_display "${TRACED[@]}" "${GLMARK[@]}"
    read_calls
    holds "$calls" 'group_by(.frame) | map(length) |
        length == 20 and (.[1:10] | unique) == [3] and (.[11:] | unique) == [11]'
    holds "$calls" 'all(.[].params; (.drawCount != "0") == has("shaders"))'
}

@test "validation has nothing new to say of glmark2 on zink" {
    need glmark2 xvfb-run
    adds_no_complaint "${GLMARK[@]}"
}

@test "a GFXReconstruct replay has the passes and draws that gfxrecon-convert lists" {
    need glmark2 xvfb-run gfxrecon-replay gfxrecon-convert
    on_display env VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=x.gfxr \
        GFXRECON_CAPTURE_FILE_TIMESTAMP=false "${GLMARK[@]}"
    on_display "${TRACED[@]}" gfxrecon-replay --remove-unsupported x.gfxr
    gfxrecon-convert x.gfxr

    # [frame, draws] for each pass, in the order of submission.
    expected=$(jq -nc 'reduce (inputs | .vkFunc // .function // empty) as $call
        ({frame: 0, passes: []};
         ($call.args.commandBuffer | tostring) as $buffer |
         if $call.name == "vkBeginCommandBuffer" then .recorded[$buffer] = []
         elif $call.name | test("^vkCmdBeginRender") then .recorded[$buffer] += [0]
         elif $call.name | test("^vkCmdDraw") then .recorded[$buffer][-1] += ($call.args.drawCount // 1)
         elif $call.name == "vkQueuePresentKHR" then .frame += 1
         elif $call.name == "vkQueueSubmit" then .passes +=
             [.recorded[$call.args.pSubmits[]?.pCommandBuffers[]? | tostring][] as $draws | [.frame, $draws]]
         else . end) | .passes' x.jsonl)
    holds "$expected" 'length > 100'
    read_calls
    equals "$(jq -c 'map([.frame, (.params.drawCount | tonumber)])' <<<"$calls")" "$expected"
}

@test "ffmpeg's Vulkan filters give the same checksums with the layer" {
    need ffmpeg
    plain=$("${FFMPEG[@]}")
    equals "$(grep -c '^0,' <<<"$plain")" 10
    equals "$("${TRACED[@]}" UTC_EVENTS=all UTC_SERIALIZE=1 "${FFMPEG[@]}")" "$plain"
    equals "$("${TRACED[@]}" "${FFMPEG[@]}")" "$plain"
    read_calls
    holds "$calls" 'all(.event == "compute") and
        (group_by(.params.shaders) | map(length)) == [10, 10, 10]'
}

@test "mpv, which writes timestamps of its own, gives the same labelled passes in every frame" {
    need mpv vulkaninfo xvfb-run
    device=$(vulkaninfo --summary 2>/dev/null | sed -n 's/.*deviceName *= //p')
    on_display "${TRACED[@]}" mpv --no-config --no-audio --vo=gpu --gpu-api=vulkan \
        --gpu-context=x11vk --vulkan-device="$device" --profile=gpu-hq --untimed --frames=8 \
        av://lavfi:testsrc2
    read_calls
    holds "$calls" 'group_by(.frame) | map(map(.params.shaders)) |
        length >= 8 and (unique | length) == 1 and (.[0] | length) > 3'
    holds "$calls" 'all(.[].params; .label == "vk_pass_run" and .drawCount == "1")'
}
