#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
# Real programs under the inspecting layer.

load programs

export UTC_INSPECT=found UTC_INSPECT_FRAMES=0,12

# count_rows PATTERN
count_rows() {
    grep -c ",inspect_$1" trace.csv
}

@test "vkcube is counted and pictured, and validation has nothing new to say" {
    need vkcube xvfb-run
    adds_no_complaint vkcube --c 14
    equals "$(count_rows 'use,.* draws=1, vertices=36, primitives=12, fragment_invocations=[1-9]')" 28
    equals "$(count_rows 'picture,by=present,.* width=500, height=500,.* file=')" 2
}

@test "glmark2 on zink is counted and pictured, and validation has nothing new to say" {
    need glmark2 xvfb-run
    adds_no_complaint "${GLMARK[@]}"
    equals "$(count_rows 'counts,.*not_available')" 0
    equals "$(grep -c '^12,.*inspect_picture,span=.* attachment=0,.* file=' trace.csv)" 11
}

@test "ffmpeg's Vulkan filters give the same checksums when inspected" {
    need ffmpeg
    plain=$("${FFMPEG[@]}")
    equals "$(grep -c '^0,' <<<"$plain")" 10
    equals "$("${TRACED[@]}" "${FFMPEG[@]}")" "$plain"
    equals "$(count_rows 'counts,.* compute_invocations=[1-9]')" 30
}
