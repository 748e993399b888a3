#!/usr/bin/env bats
# Render passes: styles, subpasses, views and suspension.

load rigs

@test "each style of pass reports its size, attachments and draws" {
    play styles
    spans_are "pass:0 pass:10 pass:1 pass:11 pass:2 pass:12"
    spans_are "$(repeat 3 '32:16:1:1:false:0.0 16:8:2:4:true:0.0')" \
        "width height attachment_count maxSamples hasDepth queue"
    spans_are "$(repeat 3 'R8G8B8A8_UNORM:clear:store R8G8B8A8_UNORM+D16_UNORM:clear+clear:store+dont_care')" \
        "formats load_ops store_ops"
}

@test "attachments without a view do not count" {
    play no_attachments
    spans_are "8:4:0:false:0*2" "width height attachment_count hasDepth drawCount"
}

@test "thousands of passes in one buffer are each timed at each execution" {
    VALIDATE=no play many_passes 3000
    spans_are "$(repeat 2000 'pass:0 pass:1 pass:2')"
}

@test "draws in secondaries count toward the pass, once for each execution" {
    play secondary_draws
    spans_are "pass:33*3"
}

@test "subpasses of secondaries get no inline timestamp" {
    play subpasses
    spans_are "$(repeat 2 'pass:3 pass:7')"
    RIGS=fake UTC_EVENTS=draw play subpasses
    KINDS=draw spans_are "draw:1*20"
}

@test "a label where only secondaries may stand is unmeasured" {
    export UTC_EVENTS=label RIGS=$FAKES
    play label_by_secondaries
    spans_are "outer!secondary_contents inner" str
}

@test "timestamps inside multiview passes take a query for each view" {
    export UTC_EVENTS=all
    play multiview
    KINDS=render_pass,compute spans_are "$(repeat 3 'pass:100 pass:50') compute:1"
    KINDS=draw spans_are "draw:1*450"
}

@test "a pass suspended and resumed across buffers is one span" {
    play suspend
    spans_are "$(repeat 2 'pass:3: pass:15:around compute:7: pass:9:')" "kind size label"
}

@test "a pass suspended into and out of secondaries is one span" {
    play suspend_secondaries
    spans_are "pass:7 pass:24 compute:3"
}

@test "a buffer that ends suspended can run twice in a batch" {
    play suspend_again
    spans_are "compute:7 pass:3 compute:7 pass:5"
}

@test "a simultaneous buffer that starts resumed is unmeasured, with true counts" {
    local blind='!suspended_pass'
    for level in primary secondary; do
        play suspend_repeats $level
        spans_are "pass:3$blind compute:9$blind pass:6$blind compute:9$blind pass:12$blind compute:5"
    done
}

@test "serialising puts no barrier in a pass or a gap" {
    export RIGS="newest fake" UTC_SERIALIZE=1
    play suspend
    spans_are "$(repeat 2 'pass:3 pass:15 compute:7 pass:9')"
    play suspend_secondaries
    spans_are "pass:7 pass:24 compute:3"
}

@test "vkCmdEndRendering2 ends a pass under both its names" {
    RIGS="newest $FAKES" play end_rendering2 KHR
    spans_are "pass:3 compute:2"
    RIGS=$FAKES play end_rendering2 EXT
    spans_are "pass:3 compute:2"
}

@test "with tile shading, a pass is timed and its draws are unmeasured" {
    export UTC_EVENTS=render_pass,draw RIGS=$FAKES
    play tile_shading
    spans_are "pass:2 draw:1!tile_shading*2"
}
