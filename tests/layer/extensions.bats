#!/usr/bin/env bats
# What the layer offers, enables and changes: frame boundaries, calibrated timestamps and vsync.

load rigs

TWO_A_FRAME="0:1 0:2 1:3 1:4 2:5 2:6"

swapchain_row() {
    sed -n 's/^0,0,0,swapchain,\(.*\), $/\1/p' "$1.csv"
}

@test "every driver has VK_EXT_frame_boundary under the layer" {
    FAKE_BARE=1 play boundary_offer
    logs_are $'version 1\nfeature 1'
    FAKE_BARE=1 LAYER=no RIGS=fake-tsan play boundary_offer
    logs_are 'feature 0'
}

@test "frame boundaries end frames, and a driver without them never sees one" {
    FAKE_BARE=1 play boundaries
    spans_are "$TWO_A_FRAME 3:7 3:8" "frame size"
    FAKE_BARE=1 RIGS="newest swiftshader $FAKES" play present boundary
    spans_are "$TWO_A_FRAME" "frame size"
    FAKE_BARE=1 RIGS=$FAKES play present boundary switching
}

@test "the driver gets frame boundaries and calibrated timestamps only if it has them" {
    export FAKE_EXTENSIONS=1 RIGS=fake-tsan
    play boundaries
    logs_are $'VK_EXT_frame_boundary\nVK_EXT_calibrated_timestamps'
    FAKE_BARE=1 play boundaries
    logs_are ''
}

@test "UTC_NO_VSYNC takes the fastest present mode that the surface has" {
    export RIGS=fake
    play present
    equals "$(swapchain_row fake)" "asked=fifo, mode=fifo, capped=1"
    export UTC_NO_VSYNC=1
    for surface in 210:immediate,\ capped=0 21:mailbox,\ capped=0 23:fifo,\ capped=1; do
        FAKE_MODES=${surface%:*} play present switching boundary
        equals "$(swapchain_row fake)" "asked=fifo, mode=${surface#*:}"
    done
    RIGS="newest swiftshader" play present
    spans_are "$TWO_A_FRAME" "frame size"
    for name in "${PLAYED[@]}"; do
        equals "$(swapchain_row "$name")" "asked=fifo, mode=mailbox, capped=0"
    done
}
