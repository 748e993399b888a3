#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
# What dispatches and transfers write, and what a frame leaves behind.

load inspect

REAL="lavapipe newest swiftshader"

# buffers_are KEYS TYPE, with the expected lines on standard input. od prints the values as TYPE.
buffers_are() {
    local name expected hash rest
    expected=$(cat)
    for name in "${PLAYED[@]}"; do
        list_rows "$name.csv" buffer "file $1" | while IFS=: read -r hash rest; do
            echo "$rest${hash:+ $(od -An -v -t "$2" "found/$hash.bin" | xargs -n 1 | in_brief)}"
        done | diff <(echo "$expected") - || fail "on $name" || return
    done
}

@test "a kernel's output is the range that it writes, however that is bound" {
    cat >expected <<'END'
first:dispatch:shared:0.1.0:256:f32 1*4
second:dispatch:shared:0.1.0:512:f32 2*4
third:dispatch:shared:0.1.0:768:f32 3*4
:copy_buffer:result::0:f32 3*4
END
    RIGS=$REAL play chained_kernels
    buffers_are "label by name binding offset element" f4 <expected
    rows_are read "label offset" "first:0 second:256 third:512 :768"
    for way in dynamic copied template push "push template"; do
        # shellcheck disable=SC2086
        RIGS=lavapipe play chained_kernels $way
        buffers_are "label by name binding offset element" f4 <expected
    done
}

@test "a kernel's image, texel buffer and mixed structs are seen, with their types" {
    RIGS=$REAL play storage
    buffers_are "name attachment element words" x4 <<'END'
particles:0::iiii:fffi 00000001 00000000*3 3f800000*3 00000007
texels:2:f32: 00000000 3f800000
END
    pictures_are "label attachment binding" <<<"kinds:1:0.2.0 1,0,1,1 0.8,0.2,0.6,1*23"
}

@test "what a pass's shaders store is seen, also from a secondary or an earlier part of the pass" {
    for way in inline secondary; do
        RIGS=$REAL play fragment_stores $way
        buffers_are "by attachment element" u4 <<<"pass:1:int32 256"
    done
    RIGS=newest play fragment_stores suspended
    printf '%s\n' 'pass!at_frame_end' 'frame_end 256' | buffers_are by u4
}

@test "buffers that are reached through an array or an address are read at the end of the frame" {
    for end in present submit; do
        UTC_FRAME_END=$end RIGS=lavapipe play reach
        buffers_are "by name maybe_written" f4 <<<"frame_end:target:1 1"
    done
    # The table holds an address, which is another on each driver.
    RIGS=$REAL play reach address
    rows_are buffer "by name maybe_written" "frame_end:target:1 frame_end:table:1"
    equals "$(for name in "${PLAYED[@]}"; do list_rows "$name.csv" buffer checksum; done | sort -u | wc -l)" 2
}

@test "query results are blanked wherever they are copied to, and nothing beside them" {
    UTC_FRAME_END=submit RIGS=$REAL play query_results
    buffers_are "by name" u4 <<'END'
fill_buffer:results 7*6
copy_buffer:copy 7*2 0*2 7*2
END
}

@test "the targets of transfers are seen, and one that was written in part is read again whole" {
    UTC_FRAME_END=submit RIGS=$REAL play transfer_targets
    pictures_are "by name level x whole" <<'END'
clear_color_image:samples:0:0:1!multisampled
resolve_image:levels:0:0:1 0,1,0,1*24
blit_image:levels:1:0:1 0,1,0,1*6
copy_image:corner:0:3:0 0,1,0,1*6
frame_end:corner:0:0:1 0.8,0.2,0.6,1*15 0,1,0,1*3 0.8,0.2,0.6,1*3 0,1,0,1*3
END
    buffers_are "by offset element" x4 <<'END'
copy_image_to_buffer:8:unorm8 ff00ff00*6
frame_end:0: 00000000*2 ff00ff00*6 00000000*8
END
    rows_are read by "resolve_image blit_image copy_image copy_image_to_buffer"
}

@test "a frame also leaves what an earlier one drew, and what it did not draw has a pattern" {
    export UTC_FRAME_END=submit UTC_INSPECT_FRAMES=1
    RIGS=$REAL play outputs 3 cached no_draws leftovers
    rows_are picture "by name aspect load_op" "clear_color_image:glow:color: pass:glow:color:dont_care \
pass:mask:depth:clear pass:mask:stencil:clear frame_end:sky:color: frame_end:final:color:"
    list_pictures lavapipe.csv "by name" >pictures
    contains "$(<pictures)" "frame_end:final 0.8,0.2,0.6,1*16384"
    contains "$(<pictures)" "pass:glow 2,1,1,1*16 0,0,0,1*48 0.8,0.2,0.6,1*64 2,"
    contains "$(<pictures)" "pass:mask 1*24"
    contains "$(<lavapipe.csv)" "load_ops=dont_care"
}

@test "a resource keeps its identity when a build adds or removes others" {
    export RIGS=lavapipe
    play outputs
    before=$(list_rows lavapipe.csv picture "name resource" | grep -E '^(glow|mask)')
    play outputs 1 fused
    equals "$(list_rows lavapipe.csv picture "name resource" | grep -E '^(glow|mask)')" "$before"
    equals "$(cut -d: -f2 <<<"$before" | sort -u | wc -l)" 2
    contains "$(list_rows lavapipe.csv picture "name alike")" final:1
    play outputs 1 dropped
    contains "$(list_rows lavapipe.csv picture "name alike")" sky:2
}

@test "an image that shares its memory is read after its pass, and never touched later" {
    UTC_FRAME_END=submit UTC_INSPECT_FRAMES=0:1 RIGS="lavapipe swiftshader" play aliases
    printf '%s\n' '0:pass 0,0,0,0*24' '1:pass 1,0,0,0*24' '1:frame_end!aliased' | pictures_are "frame by"
}

@test "all has a checksum whatever the limit, and contents are kept for what is not agreed" {
    export UTC_FRAME_END=submit RIGS=lavapipe VALIDATE=no UTC_INSPECT_FRAMES=0:63
    # Each frame may keep one of these pictures unasked, and four thumbnails.
    mkdir found
    : >found/agreed
    play large_pictures 1 4
    rows_are picture frame "0 0!not_kept*3"
    equals "$(list_rows lavapipe.csv picture checksum | cut -c-16 | sort -u | wc -l)" 4
    thumbnail=$(list_rows lavapipe.csv picture thumbnail | sed -n '4s/!.*//p')
    equals "$("$BUILD/tests/show-picture" "found/$thumbnail.raw" R32_UINT 128 128)" "4*16384"

    third=$(list_rows lavapipe.csv picture checksum | sed -n '3s/!.*//p')
    rm found/*
    printf '%b' "$(fold -w 2 <<<"$third" | tac | sed 's/^/\\x/' | tr -d '\n')" >found/agreed
    play large_pictures 1 4
    rows_are picture frame "0*2 0!not_kept 0"

    rm found/*
    UTC_INSPECT_LIMIT=1 play large_pictures 1 4
    rows_are picture frame "0!disk_limit*4"
    contains "$(<lavapipe.csv)" "checksum=$third"
}

@test "new memory holds zeroes" {
    export UTC_FRAME_END=submit
    # The C library then hands the driver memory that is full of another byte.
    MALLOC_PERTURB_=165 RIGS=lavapipe play fresh_memory
    printf '%s\n' 'fill_buffer 7' 'frame_end 7 0*1023' | buffers_are by u4
    # There the host cannot map it, and the queue fills it.
    RIGS=fake play fresh_memory
}

@test "an image's 64-bit usage and flags count, and not the fields that they override" {
    RIGS=fake play extended_flags
    rows_are picture by "pass pass!image_usage pass!image_kind"
}
