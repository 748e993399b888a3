#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# utc-gather with the real layer, drivers, replayer and terminal.

load ../cli/gather

SCENES=$BUILD/tests/utc-scenes

# capture FILE COMMAND...
capture() {
    mkdir -p "$(dirname "$1")"
    VK_DRIVER_FILES=$LAVAPIPE VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct \
        GFXRECON_CAPTURE_FILE=$1 GFXRECON_CAPTURE_FILE_TIMESTAMP=false "${@:2}" >/dev/null
}

# names_its_driver RECORD: the build id is that of the file at the recorded path, if it has one.
names_its_driver() {
    id=$(readelf -n "$(jq -r .driver.path "$1")" | sed -n 's/.*Build ID: //p')
    record_holds "$1" ".driver.build_id | test(\"^${id:-[0-9a-f]+-contents}\$\")"
}

@test "one command compares two lavapipes over a folder of captures, one of them corrupt" {
    need gfxrecon-replay vkcube xvfb-run "$LAVAPIPE" "$NEW_LAVAPIPE"
    capture 'traces/demo scene.gfxr' "$SCENES" demo 2
    capture traces/cube/cube.gfxr on_display vkcube --c 8
    { head -c 64 /dev/zero; tail -c +65 traces/cube/cube.gfxr; } >traces/corrupt.gfxr

    run -1 on_display utc-gather --alias old --alias new --icd "old:$LAVAPIPE" \
        --icd "new:$NEW_LAVAPIPE" --traces-dir traces --loops 2 --no-inspect --no-bare
    contains "${output#*runs failed:}" "corrupt.gfxr, alias new, warm-up 0: exit status 255; the capture is damaged"
    contains "$output" "utc-compare --alias-a old --alias-b new"
    lacks "$output" warning:
    equals "$(traces_in results/corrupt.gfxr)" ""
    equals "$(find results -name 'trace_*' | wc -l)" 8

    old=results/cube%2Fcube.gfxr/cube%2Fcube.gfxr_old_1.json new=${old/_old_/_new_}
    names_its_driver "$old"
    names_its_driver "$new"
    record_holds "$old" '.trace.spans.count == 8 and (.driver.path | startswith("/usr/lib"))'
    contains "$(jq -r .driver.path "$new")" "$(realpath "$EXTRA")"
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '.aliases == {a: "old", b: "new"}
        and ([.events[].workload] | unique | length) == 2'
}

@test "a capture that lacks its end is measured with a warning, and one that lacks all fails" {
    need gfxrecon-replay "$LAVAPIPE"
    capture whole.gfxr "$SCENES" demo 3
    mkdir traces
    head -c -5 whole.gfxr >traces/late.gfxr
    head -c 3001 whole.gfxr >traces/early.gfxr
    run -1 gather --icd "$LAVAPIPE" --traces-dir traces
    contains "$output" "warning: late.gfxr is cut short"
    contains "$output" "early.gfxr, alias default, loop 0: wrote no trace; the capture is damaged"
    equals "$(traces_in results/late.gfxr)" trace_late.gfxr_default_0.csv
}

@test "shards under GNU parallel merge by copying, or are read where they are" {
    need parallel "$LAVAPIPE"
    make_captures {1..3}.scene
    printf '#!/bin/sh\nexec "%s" demo 1\n' "$SCENES" >replay
    chmod +x replay
    seq 2 | HOME=$PWD parallel --will-cite -q -j2 utc-gather --alias old --alias new \
        --icd "$LAVAPIPE" --launcher ./replay --traces-dir traces --loops 2 --warmup 0 \
        --shard '{}/2' --results 'shard-{}'
    equals "$(folders_in shard-1) $(folders_in shard-2)" '1.scene|3.scene 2.scene'

    mkdir results
    cp -r shard-*/* results
    merged=$(utc-compare --format json | jq .events)
    holds "$merged" 'length == 24 and all(.a.runs.count == 2 and .b.runs.count == 2)'
    equals "$(utc-compare --results shard-1 --results shard-2 --format json | jq .events)" "$merged"
}

@test "--stop-after ends a real program after whole frames" {
    need vkcube xvfb-run "$LAVAPIPE"
    on_display utc-gather --icd "$LAVAPIPE" --loops 1 --warmup 0 --timeout 100 --stop-after 6 -- vkcube
    equals "$(frames_of results/vkcube/trace_vkcube_default_0.csv)" "0 1 2 3 4 5"
    record_holds results/vkcube/vkcube_default_0.json '.exit.stopped and .application == "vkcube"'
}

@test "--stop-after keeps whole frames beside the CPU's spans, and with those alone" {
    need "$LAVAPIPE"
    for events in cpu,render_pass cpu; do
        gather --no-keep --alias "${events/,/-}" --name w --icd "$LAVAPIPE" --events $events --frame-end submit \
            --stop-after 3 -- "$SCENES" demo 100000
    done
    equals "$(grep -c ,end_render_pass results/w/trace_w_cpu-render_pass_0.csv)" 24
    equals "$(grep ,end_cpu_submit results/w/trace_w_cpu_0.csv | cut -d, -f1 | paste -sd ' ')" "0 1 2"
}

@test "of two real processes the busier one's trace is kept, beside the user's own layer" {
    need "$LAVAPIPE" /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    mkdir '100%p'
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer gather --name w \
        --icd "$LAVAPIPE" --results '100%p/%%' -- sh -c '"$0" demo 2 & "$0" demo 1; wait' "$SCENES"
    cd '100%p/%%/w'
    equals "$(grep -c ,end_ trace_w_default_0.csv) $(grep -c ,end_ other/default/*)" "16 8"
    grep -q 'Insert instance layer.*VK_LAYER_KHRONOS_validation' w_default_0.log
}

@test "a trace that the layer could not write to its end fails the run" {
    need "$LAVAPIPE"
    run -1 gather --name w --icd "$LAVAPIPE" --env MESA_SHADER_CACHE_DISABLE=true \
        -- bash -c 'trap "" XFSZ; ulimit -f 4; exec "$0" demo 6' "$SCENES"
    contains "$output" "the trace is incomplete"
    equals "$(traces_in results/w)" ""
}

@test "a disk that is full for a moment fails the run, though the log says nothing of it" {
    need "$LAVAPIPE"
    need_small_disk
    cat >workload <<END
#!/bin/sh
cat /dev/zero >disk/filler
truncate -s -8K disk/filler
"$SCENES" demo 8 2>/dev/null
rm disk/filler
END
    run -1 "${apart[@]}" sh -c 'mount -t tmpfs -o size=256k none disk &&
        utc-gather --results disk --icd "$0" --loops 1 --warmup 0 -- sh workload' "$LAVAPIPE"
    contains "$output" "loop 0: the trace is incomplete: the layer could not write all of it"
}

@test "a device that the layer sees lost fails the run, though the program carries on" {
    run -1 gather --name w --env "VK_DRIVER_FILES=$BUILD/tests/fake_driver.json" \
        --env FAKE_LOSE=3 -- "$SCENES" failing_submits
    contains "$output" "loop 0: device lost"
    record_holds results/w/w_default_0.json '.exit.status == 0'
}

@test "--source mesa on a driver without u_trace says so, and records which driver it was" {
    need "$LAVAPIPE"
    run -1 gather --name w --icd "$LAVAPIPE" --source mesa -- "$SCENES" demo 1
    contains "$output" "the driver that loaded has no u_trace"
    contains "$(jq -r .driver.path results/w/w_default_0.json)" libvulkan_lvp
    names_its_driver results/w/w_default_0.json
}

@test "in a narrow terminal the bar keeps to one line, and is gone after Ctrl-C" {
    need tmux
    terminal() {
        tmux -S socket -f /dev/null "$@" 3>&-
    }
    shows() {
        terminal capture-pane -p >screen
        grep -qE "$1" screen
    }
    THEN='((call < 3)) || sleep 300' terminal new-session -d -x 50 -y 30 \
        "trap : INT; utc-gather --name a-long-name --loops 4 --warmup 0 --no-inspect -- '$FAKE'; echo ended \$?; sleep 300"
    eventually shows '^\[#{10}-{10}\] 2/4, [0-9.]+ s left'
    equals "$(grep -c '^\[' screen) $(grep . screen | tail -1 | cut -c1)" "1 ["
    terminal send-keys C-c
    eventually shows '^ended 130'
    terminal kill-server
    lacks "$(<screen)" '[#'
    contains "$(tr -d '\n' <screen)" "finished runs are kept"
}

@test "two manifests that load one driver get a warning, once" {
    need "$LAVAPIPE"
    cp "$LAVAPIPE" copy.json
    flags=(--alias a --alias b --icd "a:$LAVAPIPE" --icd b:copy.json --loops 2 --quiet)
    run -0 gather "${flags[@]}" -- "$FAKE"
    equals "${#lines[@]}" 1
    contains "$output" "aliases a and b have different --icd, yet load the same driver"
    run -0 gather "${flags[@]}" --env b:BUILD_ID=def --results differ -- "$FAKE"
    equals "$output" ""
}


@test "lavapipe's shader cache is cold in the first run, warm in the next, and off when told so" {
    need "$LAVAPIPE"
    XDG_CACHE_HOME=$PWD/cache gather --name w --icd "$LAVAPIPE" --loops 2 --alias a \
        --alias b --env b:MESA_SHADER_CACHE_DISABLE=true -- "$SCENES" demo 1
    equals "$(jq -r .shader_cache results/w/*.json | paste -sd ' ')" "cold warm off off"
    record_holds results/w/w_a_0.json '.cpu.compile_time.nanoseconds > 0
        and .cpu.compile_time.nanoseconds < .duration.nanoseconds'
}

@test "the layer stands above the user's implicit layers, which the record lists" {
    local overlay=/usr/share/vulkan/explicit_layer.d/VkLayer_MESA_overlay.json
    need vkcube xvfb-run "$LAVAPIPE" $overlay "$EXTRA/lib/libvulkan.so.1"
    mkdir -p home/vulkan/implicit_layer.d
    jq '.layer.disable_environment = {NO_OVERLAY: "1"}' $overlay >home/vulkan/implicit_layer.d/overlay.json
    local new=LD_PRELOAD=$EXTRA/lib/libvulkan.so.1
    run -0 on_display utc-gather --icd "$LAVAPIPE" --loops 1 --warmup 0 --results 'a:b' \
        --alias old --env "old:XDG_DATA_HOME=$PWD/home" --env "old:XDG_DATA_DIRS=/usr/share:$BUILD/share" \
        --alias new --env "new:XDG_CONFIG_HOME=$PWD/home" --env "new:$new" \
        --alias filtered --env 'filtered:VK_LOADER_LAYERS_DISABLE=~implicit~' \
        --alias first --env "first:XDG_CONFIG_HOME=$PWD/home" -- vkcube --c 10
    cd a:b/vkcube
    for alias in old new; do
        record_holds vkcube_${alias}_0.json '.trace.spans.count == 10
            and .layers[:2] == ["VK_LAYER_UTC_trace", "VK_LAYER_MESA_overlay"]'
        lacks "$(<vkcube_${alias}_0.log)" LAYER:
    done
    record_holds vkcube_filtered_0.json '.layers == ["VK_LAYER_UTC_trace"]'
    # An old loader has no place that it searches before XDG_CONFIG_HOME.
    if jq -e '.layers[0] != "VK_LAYER_UTC_trace"' vkcube_first_0.json; then
        contains "$output" "layer VK_LAYER_MESA_overlay loads above utc's"
    fi
}

@test "a program of another word size than the layer is diagnosed as that" {
    need i686-linux-gnu-gcc
    [ "$(uname -m)" = x86_64 ] || skip "needs a CPU that runs 32-bit x86"
    echo 'int main(void) { return 0; }' | i686-linux-gnu-gcc -static -x c - -o game
    run -1 gather -- env ./game
    contains "$output" "wrote no trace: it is a 32-bit program"

    # The loader's own word, for a program that no command names. Here the layer has the other size.
    mkdir -p prefix/{bin,lib}
    cp -r "$BUILD/share" prefix
    cp "$BUILD/bin/utc-gather" prefix/bin
    echo 'int a;' | i686-linux-gnu-gcc -shared -x c - -o prefix/lib/libVkLayer_utc_trace.so
    run -1 prefix/bin/utc-gather --loops 1 --warmup 0 \
        --env "VK_DRIVER_FILES=$BUILD/tests/fake_driver.json" -- "$SCENES" devices
    contains "$output" "the layer is not installed for that word size"
}
