#!/usr/bin/env bats
# shellcheck disable=SC2154
# How the layer is turned on and off and reads its variables, under each loader.

load ../common

NAME=VK_LAYER_UTC_trace
VALIDATION=VK_LAYER_KHRONOS_validation

setup() {
    enter_scratch
    need "$LAVAPIPE"
    export XDG_DATA_DIRS=$BUILD/share:/usr/share VK_DRIVER_FILES=$LAVAPIPE NODEVICE_SELECT=1
    export UTC_TRACEFILE=trace.csv
}

use_new_loader() {
    need "$EXTRA/lib/libvulkan.so.1"
    export LD_LIBRARY_PATH=$EXTRA/lib
}

# resubmit [VARIABLE=VALUE]...: three submits, each of a pass and a dispatch.
resubmit() {
    rm -f ./*.csv
    run -0 --separate-stderr env "$@" "$BUILD/tests/utc-scenes" resubmit
}

traced() {
    resubmit VK_INSTANCE_LAYERS=$NAME "$@"
}

# FRAME:KIND of each span.
spans() {
    sed -n 's/^\([0-9]*\),.*,end_\([a-z_]*\),.*/\1:\2/p' "${1:-trace.csv}" | paste -sd ' '
}

DEFAULT_SPANS="0:render_pass 0:compute 0:render_pass 0:compute 0:render_pass 0:compute"

check_enabling() {
    for variable in VK_INSTANCE_LAYERS VK_LOADER_LAYERS_ENABLE; do
        resubmit $variable=$NAME
        equals "$(spans)" "$DEFAULT_SPANS"
        equals "$output$stderr" ""
    done
}

check_not_loaded_unasked() {
    traced LD_DEBUG=files
    contains "$stderr" libVkLayer_utc_trace.so
    resubmit LD_DEBUG=files
    lacks "$stderr" libVkLayer_utc_trace.so
    [ ! -e trace.csv ]
}

check_disabling() {
    for variable in VK_INSTANCE_LAYERS VK_LOADER_LAYERS_ENABLE; do
        resubmit $variable=$NAME UTC_DISABLE=1 UTC_EVENTS=misspelt
        lacks "$stderr" misspelt
        [ ! -e trace.csv ]
    done
}

# The layer's row names the driver's own library, although validation hides the driver's functions.
check_above_validation() {
    need /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    resubmit VK_LOADER_LAYERS_ENABLE=$NAME VK_INSTANCE_LAYERS=$VALIDATION VK_LOADER_DEBUG=layer
    equals "$(sed -n '/vkCreateDevice layer callstack/,$p' <<<"$stderr" |
        grep -oE "$NAME|$VALIDATION" | uniq | head -2 | paste -sd ' ')" "$NAME $VALIDATION"
    equals "$(spans)" "$DEFAULT_SPANS"
    library=$(sed -n 's/.* driver_path=\([^,]*\),.*/\1/p' trace.csv)
    contains "$library" libvulkan_lvp.so
    contains "$(<trace.csv)" "driver_build_id=$(readelf -n "$library" | sed -n 's/.*Build ID: //p'),"
}

@test "either loader variable turns the layer on" {
    check_enabling
}

@test "either loader variable turns the layer on, with the 1.4 loader" {
    use_new_loader
    check_enabling
}

@test "an installed layer that is not asked for is not loaded" {
    check_not_loaded_unasked
}

@test "an installed layer that is not asked for is not loaded, with the 1.4 loader" {
    use_new_loader
    check_not_loaded_unasked
}

@test "UTC_DISABLE beats a request for the layer" {
    check_disabling
}

@test "UTC_DISABLE beats a request for the layer, with the 1.4 loader" {
    use_new_loader
    check_disabling
}

@test "the layer stands above validation and still names the real driver" {
    check_above_validation
}

@test "the layer stands above validation and still names the real driver, with the 1.4 loader" {
    use_new_loader
    check_above_validation
}

@test "the 1.4 loader takes the layer from a list" {
    use_new_loader
    resubmit VK_INSTANCE_LAYERS=VK_LAYER_absent:$NAME
    equals "$(spans)" "$DEFAULT_SPANS"
}

@test "the library exports one function, needs only libc and is never unloaded" {
    library=$BUILD/lib/libVkLayer_utc_trace.so
    equals "$(nm -D --defined-only --format=just-symbols "$library")" \
        vkNegotiateLoaderLayerInterfaceVersion
    equals "$(readelf -d "$library" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p')" libc.so.6
    contains "$(readelf -d "$library")" NODELETE
}

@test "without UTC_TRACEFILE the file is named after the program and announced" {
    traced UTC_TRACEFILE=
    files=(utc_utc-scenes_[0-9]*.csv)
    equals "$stderr" "$NAME: writing $(pwd -P)/${files[*]}"
    equals "$(spans "${files[0]}")" "$DEFAULT_SPANS"
}

@test "in UTC_TRACEFILE only %p and %% expand" {
    traced UTC_TRACEFILE='a%2Fb%%p.%p.csv'
    equals "$(spans a%2Fb%p.[0-9]*.csv)" "$DEFAULT_SPANS"
}

@test "a path that cannot be written gets one line, and the program runs on" {
    traced UTC_TRACEFILE=absent/trace.csv
    equals "${#stderr_lines[@]}" 1
    contains "$stderr" "absent/trace.csv: No such file or directory"
}

@test "the variables choose the kinds and the frames, and the device row records them" {
    traced UTC_EVENTS=compute,cmd_buffer UTC_FRAME_END=submit UTC_FRAMES=1:1 UTC_SERIALIZE=1
    equals "$(spans)" "1:compute 1:cmd_buffer"
    contains "$(<trace.csv)" "events=compute+cmd_buffer, frame_end=submit, frames=1:1, serialize=1,"

    traced UTC_EVENTS=compute UTC_FRAME_END=submit UTC_FRAMES=1:
    equals "$(spans)" "1:compute 2:compute"
}

@test "a misspelt value gets one line that says what is expected, and the default holds" {
    while read -r setting expected; do
        traced "$setting"
        equals "${#stderr_lines[@]}" 1
        contains "$stderr" "$NAME: $setting is not understood"
        contains "$stderr" "$expected"
        equals "$(spans)" "$DEFAULT_SPANS"
    done <<'END'
UTC_EVENTS=renderpass render_pass, compute
UTC_EVENTS=, render_pass, compute
UTC_FRAME_END=sumbit present, submit or label:NAME
UTC_FRAME_END=label: present, submit or label:NAME
UTC_FRAMES=5 FIRST:LAST
UTC_FRAMES=9:5 FIRST:LAST
UTC_FRAMES=-1:5 FIRST:LAST
UTC_FRAMES=1:99999999999999999999 FIRST:LAST
UTC_SERIALIZE=yes 0 or 1
END
}

@test "the well-spelt kinds of a list still count" {
    traced UTC_EVENTS=$'compute,dra\nws'
    equals "${#stderr_lines[@]}" 1
    equals "$(spans)" "0:compute 0:compute 0:compute"
}
