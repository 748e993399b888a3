#!/usr/bin/env bats
# The folder that `make hardware-check` builds: it runs anywhere, and each of its checks can fail.
# shellcheck disable=SC2016,SC2154

load ../common

FAKE=$BUILD/tests/fake_driver.json

setup() {
    enter_scratch
    need "$BUILD/hardware-check"
    cp -r "$BUILD/hardware-check" "moved here"
    CHECK="$PWD/moved here/check"
}

# shows PATTERN: a line of the page matches, with runs of spaces taken as one.
shows() {
    tr -s ' ' <<<"$output" | grep -qE "^$1" || fail "no line matches: $1" "$output"
}

# is_sound DRIVER SCENES: the page of a quick check on a sound driver.
is_sound() {
    shows "Hardware check of utc $(utc-compare --version | cut -d ' ' -f 2) "
    shows "Driver $1"
    shows 'Timestamps 64 bits, 1 ns'
    shows "ok Scenes with exactly the right spans $2 of $2"
    shows "- Median span.* [0-9.]+ % at most 2 %"
    shows " with no layer, a draw takes [0-9]+ ns"
    shows "- Frame time / the program timing itself [0-9.]+ "
    shows "- Turns: passes with 25 % more work found [0-4] of 4, [-+][0-9.]+ %"
    shows "ok Inspect: passes whose picture changed"
    lacks "$(<logs/page.txt)" "$BATS_TEST_TMPDIR"
    equals "$(<logs/page.txt)" "$(grep -v '^check: ' <<<"$output")"
}

# only_scenes 'NAME|NAME': to save time. The fake driver plays all that it can.
only_scenes() {
    grep -E "^($1)[ |]" "$ROOT/tests/hardware/scenes.txt" >"moved here/lib/scenes.txt"
}

# wrap_scenes SCRIPT: the script runs in place of utc-scenes, which is "$real" there.
wrap_scenes() {
    mv "moved here/bin/utc-scenes" real
    printf '#!/bin/sh\nreal=%q\n%s\nexec "$real" "$@"\n' "$PWD/real" "$1" >"moved here/bin/utc-scenes"
    chmod +x "moved here/bin/utc-scenes"
}

@test "the programs need only glibc and the Vulkan loader" {
    run -0 readelf -d "moved here"/bin/* "moved here"/lib/*.so
    equals "$(sed -n 's/.*NEEDED.*\[\(.*\)\.so.*/\1/p' <<<"$output" | grep -vxE 'ld-.*|libdl|libpthread' |
        sort -u | xargs)" "libc libm libvulkan"
    grep -qE 'glibc 2\.[0-9]+ or later' "moved here/README"
}

@test "it passes on lavapipe, in a root that holds only the base tools, the loader and the driver" {
    need "$LAVAPIPE"
    unshare -rm true 2>/dev/null || skip "needs a mount namespace"
    local name tools=() files
    for name in sh awk sed grep cat comm cut date dirname fold mkdir mktemp nproc paste rm sort tail \
        timeout tr uname uniq wc; do
        tools+=("$(command -v "$name")")
    done
    files=("${tools[@]}" "$(ldd "moved here/bin/utc-scenes" | awk '/libvulkan/ { print $3 }')"
        "$(jq -r .ICD.library_path "$LAVAPIPE")")
    mkdir -p root/{dev,proc,tmp}
    # shellcheck disable=SC2046 # a list of paths
    cp -L --parents "${files[@]}" "$LAVAPIPE" $(ldd "${files[@]}" | grep -oE '/[^ ]+ \(' | tr -d '(' | sort -u) root
    [ -e root/bin/sh ] || install -D /bin/sh root/bin/sh
    equals "$(find root -name '*gsl*' -o -name '*jansson*' -o -name 'libcsv*' -o -name 'libpng*')" ""
    only_scenes 'styles|suspend|threads|multi_draw'
    mv "moved here" root

    run -0 unshare -rm sh -ec 'mount --rbind /dev root/dev; mount --rbind /proc root/proc
        exec env -i PATH=/usr/bin:/bin "$(command -v chroot)" root "/moved here/check" --quick'
    mv root/utc-check-* logs
    is_sound "llvmpipe Mesa" 4
    shows "ok Inspect: vertex and compute counts"
}

@test "it passes on the newest lavapipe and loader" {
    need "$NEW_LAVAPIPE"
    only_scenes 'shuffle|present|mesh|rays'
    LD_LIBRARY_PATH=$EXTRA/lib run -0 "$CHECK" --quick --logs logs --icd "$NEW_LAVAPIPE"
    is_sound "llvmpipe Mesa 26" 4
    shows "Loader 1.4"
}

@test "it passes on SwiftShader, chosen among two devices, and skips what that lacks" {
    need "$SWIFTSHADER"
    only_scenes 'multiview|present|rays'
    export VK_DRIVER_FILES=$FAKE:$SWIFTSHADER
    run -0 "$CHECK" --list
    shows "[01]: Fake"
    run -0 "$CHECK" --quick --logs logs --device "$(sed -n 's/: SwiftShader.*//p' <<<"$output")"
    is_sound SwiftShader 2
    shows "skipped Inspect: fragments / pixels no_statistics_query"
    shows " skipped, as the driver lacks .*: rays"
    equals "$(grep -rLs --include='*.csv' ,device,name=SwiftShader logs)" ""
}

@test "bad arguments are refused, and an earlier check's logs are kept" {
    mkdir old
    while IFS='|' read -r line expected; do
        eval "VK_DRIVER_FILES=\$FAKE run -2 \"\$CHECK\" $line"
        contains "$output" "$expected"
    done <<'END'
--device 1|there is no device 1
--device first|takes a number
--icd|needs a value
--icd none.json|no driver manifest none.json
scene|no flag and no part
--logs old|give --logs a new one
END
}

@test "the scenes give the spans in the table, or are skipped with the reason" {
    run -0 "$CHECK" --icd "$FAKE" scenes
    shows "ok Scenes with exactly the right spans ([3-9][0-9]) of \1"
    shows " skipped, as they need the fake driver: "
}

@test "a wrong timestamp, a crash, a refusal and a hang each fail their scene, and the rest are played" {
    only_scenes 'styles|subpasses|resubmit|resets|draws'
    wrap_scenes 'case $1 in
        styles) kill -ABRT $$ ;;
        subpasses) exec sleep 600 ;;
        resubmit) export FAKE_BACKWARDS=5 ;;
        draws) [ -z "${VK_INSTANCE_LAYERS:-}" ] || exit 77 ;;
        esac'
    UTC_CHECK_LIMIT=3 run -1 "$CHECK" --icd "$FAKE" --logs logs scenes
    shows "FAILED Scenes with exactly the right spans 1 of 5"
    shows " styles ended with status 134, and fails without the layer"
    shows " draws ended with status 77, only with the layer"
    shows " subpasses hung"
    shows " resubmit has wrong spans \(bad_timestamp\); see scenes/resubmit.log"
    contains "$(<logs/scenes/resubmit.log)" "Expected:"
}

@test "without a layer every part fails, and leaves its log" {
    only_scenes styles
    rm "moved here/lib/libVkLayer_utc_trace.so"
    run -1 "$CHECK" --quick --icd "$FAKE" --logs logs
    shows "FAILED The loader takes"
    shows "FAILED Scenes with exactly the right spans 0 of"
    for part in spans cost overlap plain turns inspect; do
        shows "FAILED The part '$part' did not finish"
        [ -s "logs/$part/log" ]
    done
    lacks "$(<logs/page.txt)" "$BATS_TEST_TMPDIR"
}

@test "wrong spans and a costly layer fail" {
    # The fake driver's spans take no time on the clock, and the program cannot read its own.
    wrap_scenes 'case $1:${VK_INSTANCE_LAYERS:-} in
        record_cost:*) "$real" "$@" | sed "s/\$/000/"; exit ;;
        heavy:?*) "$real" "$@" | sed "/^frame_ns/s/\$/00000/"; exit ;;
        esac'
    run -1 "$CHECK" --icd "$FAKE" spans cost
    shows "FAILED Median span"
    shows "FAILED A frame's spans"
    shows "FAILED CPU time to record"
    shows "FAILED The same, with only batches"
    shows "FAILED Frame time / the program"
}

@test "changes in overlap that the program's clock does not bear out fail" {
    # The fake GPU overlaps its kernels only under utc-gather. The program's clock never moves.
    wrap_scenes '[ -n "${UTC_ALIAS:-}" ] || { echo frame_ns 9000000; exit; }
        export FAKE_LANES=4
        shift 2
        set -- kernels 3 "$@"'
    run -1 "$CHECK" --icd "$FAKE" overlap
    shows "FAILED Overlap: barriers removed -75.0 % \+0.0 by the clock"
    shows "FAILED Overlap: a tenth more in 500 dispatches \+10.0 %"
    shows "ok Overlap: a kernel grows behind another \+0.0 %"
    shows "ok Overlap: the other kernel \+0.0 %"
}

@test "a change that is missed, a false alarm and blame on other passes fail" {
    # The fake driver takes no longer for more arithmetic. In turns, two aliases get ten times the time.
    wrap_scenes 'if [ -n "${UTC_ALIAS:-}" ]; then
        [ -n "${UTC_TURNS:-}" ] && [ $UTC_ALIAS != base ] || exec "$real" ladder 2
        UTC_TRACEFILE=$$.csv "$real" ladder 2
        exec sed -E "s/,(start|end)_|,batch,q/0&/; s/(,batch,.*duration_ns=[0-9]+)/\\10/" $$.csv >"$UTC_TRACEFILE"
    fi'
    run -1 "$CHECK" --icd "$FAKE" plain turns
    shows "FAILED No turns: passes with 25 % more work found 0 of 12"
    shows "ok No turns: other passes blamed for it 0 of 3"
    shows "FAILED Turns: false alarms against itself 3 of 3"
    shows "ok Turns: passes with 25 % more work found 12 of 12, \+900.0 %"
    shows "FAILED Turns: other passes blamed for it 3 of 3"
}

@test "wrong counts, missing statistics and wrong pictures fail" {
    run -1 "$CHECK" --icd "$FAKE" inspect
    shows "ok Inspect: shader statistics"
    shows "FAILED Inspect: fragments / pixels 0.006"
    shows "FAILED Inspect: passes whose picture changed none"

    wrap_scenes 'if [ -n "${UTC_INSPECT:-}" ]; then
        UTC_TRACEFILE=$$.csv "$real" "$@"
        exec sed "s/vertices=4/vertices=5/; /inspect_statistic/d; s|ladder/pass7,|$$,|" $$.csv >"$UTC_TRACEFILE"
    fi'
    run -1 "$CHECK" --icd "$FAKE" inspect
    shows "FAILED Inspect: vertex and compute counts exact 2 of 8"
    shows "FAILED Inspect: shader statistics 0"
    shows "FAILED Inspect: pictures alike in two runs 39 of 40"
}
