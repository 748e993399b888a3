#!/usr/bin/env bats
# The rigs themselves: each is present, and its checker really sees what the layer adds.

load rigs

# A copy of the layer that sets a line width wherever it means to reset queries.
break_layer() {
    mkdir -p broken/lib
    cp -r "$1/share" broken
    LC_ALL=C sed 's/vkCmdResetQueryPool/vkCmdSetLineWidth\x00\x00/' "$1/lib/libVkLayer_utc_trace.so" \
        >broken/lib/libVkLayer_utc_trace.so
}

check_rig() {
    rig_exists "$1" || skip "needs $2"
    RIGS=$1 VK_LOADER_DEBUG=layer play resubmit
    spans_are "$(repeat 3 'pass:3 compute:2')"
    equals "$(sed -n '/vkCreateDevice layer callstack/,/<Device>/p' "$1.log" |
        grep -oE '\bVK_LAYER_(UTC|KHRONOS)\w+' | in_brief)" \
        "VK_LAYER_UTC_trace VK_LAYER_KHRONOS_validation"

    UTC_EVENTS=render_pass play_on "$1" hazard
    contains "$(complaints "$1.log")" SYNC-HAZARD

    break_layer "$BUILD"
    LAYER_PREFIX=$PWD/broken play_on "$1" resubmit || true
    grep -aqiE 'vkCmdWriteTimestamp.*not reset' "$1.log" || fail "$(head -c 3000 "$1.log")"
}

@test "on Debian's lavapipe, validation is below the layer and sees a hazard and a skipped reset" {
    check_rig lavapipe "$LAVAPIPE"
}

@test "on the newest lavapipe and loader, validation is below the layer and sees a hazard and a skipped reset" {
    check_rig newest "a newer lavapipe in UTC_EXTRA_PREFIX"
}

@test "on SwiftShader, validation is below the layer and sees a hazard and a skipped reset" {
    check_rig swiftshader "$SWIFTSHADER"
}

@test "the fake driver reports a skipped reset" {
    break_layer "$BUILD"
    LAYER_PREFIX=$PWD/broken play_on fake resubmit
    contains "$(complaints fake.log)" "timestamp into a query that was not reset"
}

@test "the sanitized layers are sanitized" {
    contains "$(nm -D "$BUILD/asan/lib/libVkLayer_utc_trace.so")" __asan_report
    contains "$(nm -D "$BUILD/asan/lib/libVkLayer_utc_trace.so")" __ubsan_handle
    contains "$(nm -D "$BUILD/tsan/lib/libVkLayer_utc_trace.so")" __tsan_write
}

@test "the tests' own reader refuses wrong durations, stale times and broken rows" {
    RIGS=fake-tsan play resubmit
    sed 's/drawCount=3/drawCount=4/' fake-tsan.csv >fake-edited.csv
    contains "$(list_spans fake-edited.csv)" "lasts 3200 ns and not 4200"
    grep -m 2 _render_pass, fake-tsan.csv | cat fake-tsan.csv - >stale.csv
    contains "$(list_spans stale.csv)" "starts before the previous one ended"
    head -n -1 fake-tsan.csv >open.csv
    contains "$(list_spans open.csv)" "never ends"
    head -c -3 fake-tsan.csv >torn.csv
    contains "$(list_spans torn.csv)" "torn"
}
