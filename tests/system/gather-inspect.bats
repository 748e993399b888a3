#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154
# utc-gather --inspect with the real layer, on the fake driver.

load ../cli/gather

export SCENES=$BUILD/tests/utc-scenes

# prepare: a driver of our own, and a workload ./w that notes each call and then plays a scene.
# Its inspecting runs first run the commands in $BEFORE.
prepare() {
    cp "$BUILD"/tests/{fake_driver.json,libfake_driver.so} .
    cat >w <<'END'
#!/bin/sh
echo "$UTC_ALIAS${UTC_INSPECT:+:$UTC_INSPECT_FRAMES}${UTC_TURNS:+:turns}" >>"$CALLS"
[ -z "$UTC_INSPECT" ] || eval "$BEFORE"
exec "$SCENES" "$@"
END
    chmod +x w
    BOTH=(--alias a --alias b --env "VK_DRIVER_FILES=$PWD/fake_driver.json" --frame-end submit)
}

# calls_are EXPECTED: since the last time, with those that are alike together.
calls_are() {
    touch "$CALLS"
    equals "$(LC_ALL=C sort "$CALLS" | uniq -c | sed -E 's/^ *([0-9]+) (.*)/\2*\1/' | paste -sd ' ')" "$1"
    rm "$CALLS"
}

# is_whole FOLDER: the files below FOLDER/inspect are exactly those that its traces name.
is_whole() {
    equals "$(find "$1/inspect" -mindepth 2 -type f -printf '%f\n' | cut -d. -f1 | sort)" \
        "$(grep -oh -E '(file|thumbnail)=[0-9a-f]*' "$1"/inspect/*.csv | cut -d= -f2 | sort -u)"
}

sums() {
    find "$@" -type f ! -name '.*' -exec md5sum {} + | cut -c-32 | sort -u
}

@test "a driver without compiler statistics is inspected with its shader cache" {
    prepare
    export BEFORE='echo "off=$MESA_SHADER_CACHE_DISABLE" >>cache'
    run -0 gather "${BOTH[@]}" --env FAKE_BARE=1 --inspect -- ./w two_pipelines 2
    equals "$(sort -u cache)" off=
}

@test "inspecting runs follow the timed ones, take no turns, and leave those as they were" {
    prepare
    export BEFORE='echo "$MESA_SHADER_CACHE_DISABLE" >>cache'
    UTC_INSPECT=$PWD/stray run -0 gather "${BOTH[@]}" --turns --until-decided 50 --loops 20 \
        --inspect -- ./w two_pipelines 8
    equals "$(tail -n 4 "$CALLS" | paste -sd ' ')" "a:1,3,5,7 b:1,3,5,7 a:1,3,5,7 b:1,3,5,7"
    equals "$(head -n -4 "$CALLS" | sort -u | paste -sd ' ')" "a:turns b:turns"
    contains "$output" "; decided"
    contains "$output" "w, alias b, inspection 1: 16 spans, 8 "
    equals "$(sort -u cache)" true
    lacks "$(cat results/w/trace_*)" inspect
    [ ! -e stray ]
    is_whole results/w
    equals "$(find results/w/inspect/pictures -name '*.png' | wc -l)" 4
    equals "$(find results -name '.running*' -o -name '*.raw' -o -name '*.pending')" ""
    record_holds results/w/inspect/b_1.json ".gather.id == $(jq .gather.id results/w/w_b_0.json) and
        .settings.inspect_frames == \"1,3,5,7\" and .settings.inspect_limit.bytes == 2048 * 1048576"
}

@test "afterwards, each alias runs with its own driver, variables, wrapper and folder, and only once" {
    need "$LAVAPIPE"
    prepare
    export BEFORE='echo "$UTC_ALIAS $* $WRAPPED $(basename "$PWD")" >>seen'
    gather --alias a --alias b --icd "a:$LAVAPIPE" --env "b:VK_DRIVER_FILES=$PWD/fake_driver.json" \
        --env b:FAKE_REGISTERS=96 --wrapper 'a:env WRAPPED=yes' --var a:n=2 --var b:n=9 \
        --frame-end submit -- ./w two_pipelines '{n}'
    calls_are "a*1 b*1"
    timed=$(md5sum results/w/*.*)
    mkdir elsewhere
    (cd elsewhere && utc-gather --inspect --results ../results)
    calls_are "a:0,1*2 b:0,1*2"
    equals "$(sort -u seen)" "a two_pipelines 2 yes ${PWD##*/}"$'\n'"b two_pipelines 9  ${PWD##*/}"
    md5sum --quiet -c <<<"$timed"
    contains "$(<results/w/inspect/a_0.csv)" not_available=no_executable_properties
    contains "$(<results/w/inspect/b_0.csv)" value=96

    run -0 utc-gather --inspect
    contains "$output" "results is inspected already"
    run -0 utc-gather --inspect-frames 0:1
    calls_are ""
    rm "results/w/inspect/disassembly/$(grep -m 1 -oP 'disassembly,.*file=\K\w+' results/w/inspect/b_0.csv).txt"
    run -0 utc-gather --inspect
    contains "$output" "gathered 2 inspections"
    calls_are "b:0,1*2"
    is_whole results/w
}

@test "an alias whose driver or program was rebuilt is refused, and keeps what it had" {
    prepare
    mkdir new
    cp fake_driver.json libfake_driver.so new
    gather "${BOTH[@]}" --env "b:VK_DRIVER_FILES=$PWD/new/fake_driver.json" --inspect-frames 0 \
        -- ./w two_pipelines 2
    objcopy --remove-section .note.gnu.build-id new/libfake_driver.so
    rm "$CALLS"
    run -1 utc-gather --inspect-frames 1
    contains "$output" "cannot inspect workload w, alias b: its timed runs ran on an earlier build of $PWD/new/"
    contains "$output" "--again --alias b"
    calls_are "a:1*2"
    record_holds results/w/inspect/b_0.json '.settings.inspect_frames == "0"'

    run -0 utc-gather --again --alias b --inspect
    equals "$(grep -c '^b:1$' "$CALLS")" 2
    rm "$CALLS"
    echo >>w
    rm -r "$XDG_CACHE_HOME"
    run -2 utc-gather --inspect-frames 0
    contains "$output" "nothing in results was inspected"
    calls_are ""
}

@test "a driver that was rebuilt is noticed behind a wrapper too" {
    prepare
    gather "${BOTH[@]}" --wrapper env -- ./w two_pipelines
    objcopy --remove-section .note.gnu.build-id libfake_driver.so
    run -1 utc-gather --inspect
    contains "$output" "alias b: its timed runs ran on an earlier version of $PWD/libfake_driver.so"
    equals "$(find results/w/inspect -name 'b_*' 2>/dev/null)" ""
}

@test "an inspection moves aside with its timed runs or for other frames, and nothing is lost" {
    prepare
    gather "${BOTH[@]}" --var how=well --var b:how=broken --inspect -- ./w two_pipelines 4 '{how}'
    all=$(sums results)
    rm "$CALLS"
    rm -r "$XDG_CACHE_HOME"
    utc-gather --again --alias b --no-inspect
    calls_are "b*1"
    equals "$(cd results/w && echo inspect/*.csv earlier/*/inspect/*.csv)" \
        "inspect/a_0.csv inspect/a_1.csv earlier/b.1/inspect/b_0.csv earlier/b.1/inspect/b_1.csv"
    is_whole results/w
    is_whole results/w/earlier/b.1

    run -0 utc-gather --inspect-frames none
    contains "$output" "aside to results/w/earlier/a.1"
    calls_are "a:none*2 b:none*2"
    lacks "$(cat results/w/inspect/*.csv)" inspect_picture
    is_whole results/w
    is_whole results/w/earlier/a.1
    equals "$(comm -23 <(echo "$all") <(sums results))" ""
}

@test "--resume finishes inspecting, during a gather or afterwards, with the same frames" {
    prepare
    export BEFORE='[ "$(grep -c : "$CALLS")" != 2 ] || { touch hanging; exec sleep 100; }'
    interrupt() {
        utc-gather "$@" >background.log 2>&1 3>&- &
        background=$!
        eventually rm hanging 2>/dev/null
        stop_gather TERM
        contains "$(<background.log)" "Do the rest with: utc-gather --resume"
        echo :: >"$CALLS"
        echo :: >>"$CALLS"
        utc-gather --resume
    }
    interrupt "${BOTH[@]}" --loops 1 --warmup 0 --no-turns -- ./w two_pipelines 2
    calls_are "::*2 a:0,1*1 b:0,1*2"
    interrupt --inspect-frames 1
    calls_are "::*2 a:1*1 b:1*2"
    is_whole results/w
    run -0 utc-gather --resume
    contains "$output" "nothing to resume"
}

@test "a failed inspecting run leaves its log, and the timed runs can still be compared" {
    prepare
    export BEFORE='[ "$UTC_ALIAS" = a ] || { echo "out of luck"; exit 3; }'
    run -1 gather "${BOTH[@]}" --loops 3 --timeout 25 --inspect -- ./w two_pipelines 4
    contains "$output" "w, alias b, inspection 0: exit status 3"
    contains "$(cat results/w/failed/b/*)" "out of luck"
    equals "$(cd results/w/inspect && echo ./*.*)" "./a_0.csv ./a_0.json ./a_0.log ./a_1.csv ./a_1.json ./a_1.log"
    record_holds results/w/inspect/a_0.json '.settings.timeout.seconds == 100'
    run -0 --separate-stderr utc-compare --format json --fail-on hurt
    holds "$output" '.passes | length == 2'

    export BEFORE='exec sleep 100'
    run -1 utc-gather --inspect --timeout 0.1
    contains "$output" "w, alias b, inspection 0: timed out"
    export BEFORE='rm -r "$UTC_INSPECT"; touch "$UTC_INSPECT"; exec 2>/dev/null'
    run -1 utc-gather --inspect
    contains "$output" "the layer could not write a shader or a picture"
    BEFORE=
    run -0 utc-gather --inspect
    is_whole results/w
}

@test "what did not fit, and frames that never came, are warned of" {
    prepare
    run -0 gather "${BOTH[@]:2}" --inspect-limit 1 --inspect-frames 0:3 -- ./w large_pictures 1 2 300
    contains "$output" "warning: w: 2 outputs and 0 shader files did not fit in 1 MiB, so only their checksums are compared; raise --inspect-limit"
    contains "$output" "fake_driver.json --inspect --inspect-frames 0:3 --inspect-limit=1"
    is_whole results/w
    run -0 utc-gather --inspect-frames 50
    contains "$output" "warning: w has no pictures, since it ended before frame 50"
    record_holds results/w/inspect/b_0.json '.settings.inspect_limit.bytes == 1048576'
}

@test "--stop-after keeps the pictures within the frames that it keeps" {
    prepare
    gather "${BOTH[@]:2}" --stop-after 20 -- ./w two_pipelines 1000000
    utc-gather --inspect --stop-after 8
    equals "$(grep inspect_picture results/w/inspect/b_1.csv | grep file= | cut -d, -f1 | paste -sd ' ')" "1 3 5 7"
    equals "$(frames_of results/w/inspect/b_1.csv)" "0 1 2 3 4 5 6 7"
    is_whole results/w
}

@test "--name and --shard pick among captures, and one that has changed is refused" {
    prepare
    make_captures 1.scene 2.scene 3.scene
    printf '#!/bin/sh\nexec ./w two_pipelines\n' >play
    chmod +x play
    gather "${BOTH[@]:2}" --traces-dir traces --launcher ./play
    inspected() { (cd results && echo ./*/inspect); }
    utc-gather --inspect --shard 2/3
    equals "$(inspected)" ./2.scene/inspect
    utc-gather --inspect --name 3.scene
    equals "$(inspected)" "./2.scene/inspect ./3.scene/inspect"
    echo more >traces/1.scene
    run -2 utc-gather --inspect
    contains "$output" "cannot inspect workload 1.scene, alias b: its timed runs ran"
    contains "$output" traces/1.scene
}

@test "runs that Mesa timed are inspected by the layer" {
    prepare
    printf '#!/bin/sh\n[ -z "$MESA_GPU_TRACEFILE" ] || exec "%s"\nexec ./w present_colours\n' "$FAKE" >either
    chmod +x either
    gather "${BOTH[@]:2:4}" --source mesa -- ./either
    utc-gather --inspect
    record_holds results/either/inspect/b_0.json '.settings | .source == "layer" and .inspect_frames == "0,1,2"'
    equals "$(grep -c 'inspect_picture.*opaque=.*file=' results/either/inspect/b_0.csv)" 3
}

@test "bad usage of --inspect says what to do, and changes nothing" {
    run -2 utc-gather --inspect
    contains "$output" "holds no record of a gather to --inspect"
    run -2 utc-gather --inspect --env X=1
    contains "$output" "so it takes no --env"
    run -2 utc-gather --inspect-frames 2,1
    contains "$output" "rising frames"
    [ ! -e results ]
}
