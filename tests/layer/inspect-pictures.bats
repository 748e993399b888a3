#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
# The pictures that an inspecting run reads back.

load inspect

REAL="lavapipe newest swiftshader"

@test "every usual format gives the exact values that were drawn" {
    cat >expected <<'END'
R8_UNORM 0 0.2*23
R8G8_UNORM 0,0 1,0.3333333*23
R8G8B8A8_UNORM 0,0,0,0 0.2,0,1,1*23
B8G8R8A8_UNORM 0,0,0,0 0.2,0,1,1*23
R8G8B8A8_SRGB 0,0,0,0 0.5019608,0,1,0.2*23
B8G8R8A8_SRGB 0,0,0,0 0.5019608,0,1,0.2*23
R8G8B8A8_SNORM 0,0,0,0 -1,0,1,-1*23
R8G8B8A8_UINT 0,0,0,0 200,7,0,3*23
A8B8G8R8_UNORM_PACK32 0,0,0,0 0.2,0,1,1*23
R5G6B5_UNORM_PACK16 0,0,0 1,0.3333333,0*23
A1R5G5B5_UNORM_PACK16 0,0,0,0 1,0,1,1*23
B4G4R4A4_UNORM_PACK16 0,0,0,0 1,0.3333333,0,1*23
A2B10G10R10_UNORM_PACK32 0,0,0,0 1,0.3333333,0,1*23
A2R10G10B10_UNORM_PACK32 0,0,0,0 1,0.3333333,0,1*23
A2B10G10R10_UINT_PACK32 0,0,0,0 200,7,0,3*23
R16_UNORM 0 0.2*23
R16G16_SNORM 0,0 -1,0*23
R16G16B16A16_UNORM 0,0,0,0 1,0.3333333,0,1*23
R16G16_SINT 0,0 -100,7*23
R16_SFLOAT 0 1000*23
R16G16_SFLOAT 0,0 1000,2.5*23
R16G16B16A16_SFLOAT 0,0,0,0 1000,2.5,0.125,-3*23
B10G11R11_UFLOAT_PACK32 0,0,0 1000,2.5,0.125*23
R32_UINT 0 200*23
R32_SFLOAT 0 1000*23
R32G32_SFLOAT 0,0 1000,2.5*23
R32G32B32A32_SFLOAT 0,0,0,0 1000,2.5,0.125,-3*23
D16_UNORM 0 0.2*23
X8_D24_UNORM_PACK32 0 0.2*23
D24_UNORM_S8_UINT 0 0.2*23
D24_UNORM_S8_UINT 0 7*23
D32_SFLOAT 0 0.2*23
D32_SFLOAT_S8_UINT 0 0.2*23
D32_SFLOAT_S8_UINT 0 7*23
S8_UINT 0 7*23
A4R4G4B4_UNORM_PACK16!format
END
    RIGS="lavapipe newest" play formats
    pictures_are label <expected
    rig_exists swiftshader || return 0
    RIGS=swiftshader play formats
    grep -vE 'SNORM|D24' expected | pictures_are label
}

@test "a picture is the render area of each layer, and a resolve target stands for its samples" {
    for style in classic dynamic; do
        RIGS=$REAL play attachments $style
        # Only the classic pass stores the stencil's samples, and lists each attachment in one piece.
        resolved=('0:0!not_stored' '1:0 0.2*24' '0:0!not_stored' '1:0 7*24')
        [ $style = dynamic ] || resolved=('0:0!not_stored' '0:0!multisampled' '1:0 0.2*24' '1:0 7*24')
        pictures_are "label attachment layer" <<END
sampled:0:0 0.2,0,1,1*24
area:0:0 0,1,0,0 0.2,0,1,1*5
dropped:0:0!not_stored
level:0:0 0.2,0,1,1*24
level:0:1 0,1,0,0 0.2,0,1,1*23
slices:0:0 0,1,0,0*24
slices:0:1 0.2,0,1,1 0,1,0,0*23
resolved:0:0!multisampled
resolved:1:0 0,1,0,0*24
transient:0:0!transient
$(printf 'depth_resolved:%s\n' "${resolved[@]}")
depth:0:0 1 0.2*23
depth:0:0 9 7*23
read_only:0:0!read_only
read_only:0:0!read_only
END
    done
}

@test "imageless framebuffers and separate depth layouts are read, and linear images left alone" {
    RIGS="lavapipe newest" play odd_images
    pictures_are label <<'END'
imageless 0.2,0,1,1*24
apart 0.2*24
apart 7*24
shared_layout 1*24
shared_layout 9*24
linear!image_usage
END
    # There, a readable image needs more memory than the one that the application asked about.
    RIGS=fake play odd_images
}

@test "a suspended pass is read once at its end, and a multiview pass once for each view" {
    export RIGS=fake
    play suspend
    # The fake driver's bytes count the draws so far: 3, 18 and 27, and then 27 more.
    equals "$(list_pictures fake.csv frame | sed 's/,.*//' | awk '{ print $2 * 255 }' | paste -sd ' ')" \
        "3 18 27 30 45 54"
    play multiview
    rows_are picture layer "$(repeat 4 '0 1 2 3') 0 1 2 0 1 2"
}

@test "each execution of one buffer has its own picture, in the chosen frames only" {
    export UTC_FRAME_END=submit UTC_INSPECT_FRAMES=1,3:9
    RIGS=$REAL play repaint
    # The copy into the image and the pass each have a row.
    printf '%s\n' {'1 3','1 4','3 7','3 8'}'*24'{,} | pictures_are frame
    equals "$(find found -name '*.raw' | wc -l)" 4
    RIGS=newest play repaint secondary
    rows_are picture by "$(repeat 2 "$(repeat 2 'copy_buffer_to_image!upload pass!simultaneous_use') frame_end")"
}

@test "frames that labels end are chosen as the trace numbers them" {
    export UTC_FRAME_END=label:flip UTC_INSPECT_FRAMES=1,3 RIGS=fake
    for way in close insert; do
        play labelled_frames $way
        rows_are picture "frame drawCount width" "1::16 3::16"
        equals "$(list_pictures fake.csv frame | sed 's/,.*//' | awk '{ print $2 * 255 }' | paste -sd ' ')" "3 10"
    done
}

@test "a one-time buffer that was recorded long before its frame is read at the end of it" {
    export UTC_FRAME_END=submit RIGS=fake
    UTC_INSPECT_FRAMES=64 play recorded_early
    rows_are picture frame 64
    UTC_INSPECT_FRAMES=65 play recorded_early
    rows_are picture frame "65!recorded_early 65"
}

@test "the presented image is read after its semaphore, and stored once with its pass's" {
    export UTC_INSPECT_FRAMES=1:2,4
    RIGS="newest swiftshader" play present_colours
    pictures_are "frame opaque" <<'END'
1 0.2,0,1,1*256
1:true 0.2,0,1,1*256
2 0.4,0,1,1*256
2:true 0.4,0,1,1*256
4 0.8,0,1,1*256
4:true 0.8,0,1,1*256
END
    equals "$(find found -name '*.raw' | wc -l)" 3

    export RIGS=$FAKES
    UTC_FRAME_END=submit play present_colours
    rows_are picture "frame opaque" "1: 1:true 2: 2:true 4: 4:true"
    play present boundary
    rows_are picture frame "1 2"
    FAKE_BARE=1 play present
    rows_are picture frame "1!image_usage 2!image_usage"
}

@test "each frame keeps to its share of the limit, and what is beyond it has a thumbnail" {
    export UTC_FRAME_END=submit UTC_INSPECT_LIMIT=4 RIGS=lavapipe VALIDATE=no
    UTC_INSPECT_FRAMES=0,1,500,600 play large_pictures 2 6
    rows_are picture frame "0*4 0!disk_limit*2 1*4 1!disk_limit*2"
    equals "$(cat found/*.raw | wc -c)" $((8 * 256 * 256 * 4 + 4 * 128 * 128 * 4))

    RIGS=fake play large_pictures 1 1 8200
    rows_are picture by "pass!too_large frame_end!too_large"
}

@test "a folder that cannot be written is reported once, and the program runs on" {
    touch file
    UTC_INSPECT=file/found RIGS=fake play resubmit
    logs_are "VK_LAYER_UTC_trace: cannot write file/found/$(grep -o '[0-9a-f]*\.spv' fake.log): Not a directory. Inspect again, into a folder that has room"
    rows_are picture frame "0!cannot_write*3"
    rows_are stage stage "compute!cannot_write vertex!cannot_write fragment!cannot_write"

    rig_command fake-tsan
    (ulimit -f 1 && UTC_TRACEFILE=/dev/null "${rig[@]}" resubmit 2>errors)
    contains "$(<errors)" "File too large"
    equals "$(find found -name '*.spv*')" ""
}
