#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Replays with no display and no flags, with fake replayers.

load gather

# replayer NAME [TEXT]: puts a program on the PATH that holds the text.
replayer() {
    printf '#!/bin/sh\n# %s\nexec "%s" "$@"\n' "${2:-}" "$FAKE" >"$1"
    chmod +x "$1"
    PATH=$PWD:$PATH
    unset DISPLAY WAYLAND_DISPLAY
}

@test "a replayer with an offscreen mode uses it, unless told otherwise or without the layer" {
    make_captures a.gfxr
    replayer gfxrecon-replay --offscreen-swapchain-frame-boundary
    THEN='[ -z "${DISPLAY:-}" ]' gather --no-inspect --traces-dir traces
    gather --no-inspect --again
    DISPLAY=none gather --no-inspect --name own -- gfxrecon-replay --swapchain virtual x
    DISPLAY=none gather --no-inspect --name mesa --source mesa -- gfxrecon-replay x
    equals "$(uniq calls)" " --omit-pipeline-cache-data --swapchain offscreen --offscreen-swapchain-frame-boundary --remove-unsupported $PWD/traces/a.gfxr
 --omit-pipeline-cache-data --swapchain virtual x
 --omit-pipeline-cache-data x"
}

@test "any other gets a private virtual display, which ends with the gather" {
    need Xvfb xdpyinfo
    make_captures a.rdc
    replayer renderdoccmd
    THEN='echo "$DISPLAY" >display; [ "$MESA_VK_WSI_DEBUG" = sw ] && xdpyinfo && ! XAUTHORITY=/dev/null xdpyinfo &&
        pgrep -f "^Xvfb .* $XAUTHORITY" >server' gather --no-inspect --traces-dir traces
    is_dead server
}

@test "under xvfb-run, Mesa's hardware drivers are told to present by copying" {
    need xvfb-run
    on_display env THEN='[ "$MESA_VK_WSI_DEBUG" = sw ]' utc-gather --loops 1 --warmup 0 --no-inspect -- "$FAKE"
    DISPLAY=none THEN='[ -z "${MESA_VK_WSI_DEBUG:-}" ]' gather --no-inspect -- "$FAKE"
}

@test "a renderdoccmd that found no display has failed, though it exits with 0" {
    make_captures a.rdc
    replayer renderdoccmd
    DISPLAY=none THEN="echo \"Couldn't open X Display\"" run -1 gather --no-inspect --traces-dir traces
    contains "$output" "it needs a display"
    equals "$(traces_in results/a.rdc)" ""
}
