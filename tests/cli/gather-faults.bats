#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
# Runs that go wrong, with a fake workload.

load gather

# fails_with CAUSE COMMANDS [FLAG...]: the first of two workloads ends in those commands.
fails_with() {
    make_captures bad.gfxr good.gfxr
    export THEN="if [[ \$1 == */bad.gfxr ]]; then $2; fi"
    run -1 gather --launcher "'$FAKE'" --traces-dir traces "${@:3}"
    contains "${output#*1 run failed:}" "bad.gfxr, alias default, loop 0: $1"
    contains "$output" "log: results/bad.gfxr/bad.gfxr_default_0.log"
    contains "$(<results/bad.gfxr/bad.gfxr_default_0.log)" "call 1"
    record_holds results/bad.gfxr/bad.gfxr_default_0.json ".succeeded == false and .failure != null"
    equals "$(traces_in results/bad.gfxr)" ""
    equals "$(traces_in results/good.gfxr)" trace_good.gfxr_default_0.csv
}

@test "a crash fails the run, and its trace is kept where it cannot count" {
    ulimit -c 0
    fails_with "crashed with SIGSEGV" 'kill -SEGV $$'
    record_holds results/bad.gfxr/bad.gfxr_default_0.json '.exit.signal == "SIGSEGV"'
    grep -q end_render_pass results/bad.gfxr/failed/default/loop0.*.csv
}

@test "a non-zero exit fails the run, with what the workload said" {
    fails_with "exit status 3; the GPU ran out of memory; it said: Error: VK_ERROR_OUT" \
        'echo Error: VK_ERROR_OUT_OF_DEVICE_MEMORY >&2; echo bye; exit 3'
}

@test "a timeout fails the run" {
    run -1 gather --name w --timeout 0.05 -- sleep 300
    contains "$output" "loop 0: timed out after 0.05 s; it hung"
}

@test "ending a run ends every process, even one that ignores SIGTERM or leaves the group" {
    UTC_GRACE=0.05 FRAMES=-1 gather --stop-after 1 -- sh -c \
        'trap "" TERM; sleep 300 & echo $! >child; setsid sleep 300 & echo $! >escaped; "$0"' "$FAKE"
    is_dead child
    is_dead escaped
}

@test "a lost device fails the run, though it exits with 0" {
    fails_with "device lost" 'echo "3,0,0,unmeasured,kind=compute, count=1, reason=device_lost, " >>"$trace"'
}

@test "a GPU fault in the kernel log fails the run; older and other lines do not" {
    echo "3,1,5,-;msm_dpu: gpu fault ring 0, long ago" >kernel.log
    fails_with "GPU fault in the kernel log: adreno: GPU fault ring 0" \
        'printf "%s\n" "6,2,8,-;usb 1-1: reset" "3,3,9,-;adreno: GPU fault ring 0" >>kernel.log'
}

@test "a trace without spans fails the run" {
    fails_with "wrote an empty trace" 'sed -i /render_pass,/d "$trace"'
}

@test "no trace fails the run" {
    fails_with "wrote no trace" 'rm "$trace"'
}

@test "two failures in a row end an alias's tries; one does not" {
    run -1 gather --alias a --alias b --env 'a:THEN=exit 1' --name w --loops 4 --warmup 3 -- "$FAKE"
    contains "$output" "2 runs failed"
    contains "$output" "3 later runs"
    [ -s results/w/failed/a/warmup0.log ]
    contains "$output" "3 runs of their other alias not made"
    equals "$(traces_in results/w)" trace_w_b_0.csv

    rm calls
    THEN='((call % 2))' run -1 gather --name v --loops 5 -- "$FAKE"
    equals "$(traces_in results/v)" "$(echo trace_v_default_{0,2,4}.csv)"
}

@test "an alias goes on alone while there is something to compare it with" {
    gather --alias base --name w -- "$FAKE"
    run -1 gather --alias a --alias b --env a:THEN=false --loops 3
    equals "$(traces_in results/w)" "$(echo trace_w_b_{0..2}.csv trace_w_base_0.csv)"
}

@test "--resume is proposed only where it could help" {
    THEN='((call != 1))' run -1 gather --name chance --loops 2 -- "$FAKE"
    contains "$output" "try the missing runs again with: utc-gather --resume"
    for script in 'exit 1' true '[ $UTC_LOOP = 0 ] || export BUILD_ID=fff; exec "$0"'; do
        run -1 gather --name w --loops 2 -- sh -c "$script" "$FAKE"
        lacks "$output" --resume
        contains "$output" "utc-gather --again --alias default"
    done
}

@test "a program or a capture that is replaced during the gather fails the later runs" {
    make_captures a.gfxr
    THEN='echo >>"$1"' run -1 gather --launcher "'$FAKE'" --traces-dir traces --loops 2
    contains "$output" "loop 1: $PWD/traces/a.gfxr changed since the earlier loops"
    cp "$FAKE" app
    THEN='echo >>app' run -1 gather --name w --loops 2 -- env bash app
    contains "$output" "loop 1: $PWD/app changed since the earlier loops"
    THEN='echo >>"$1"' gather --name output --loops 3 -- "$FAKE" out.trace
}

@test "a --frame-end label that ends no frame is reported, with the labels that occur" {
    export FRAMES=1 THEN='sed -i "s|width=64|label=Frame/shadow map|" "$trace"'
    run -0 gather --quiet --loops 2 --name w --frame-end label:frame -- "$FAKE"
    equals "${#lines[@]}" 1
    contains "$output" "label:frame ended no frame; its labels are: Frame 'shadow map' (did you mean 'Frame'?)"
    run -0 gather --quiet --name once --frame-end label:Frame -- "$FAKE"
    equals "$output" ""
    FRAMES=2 run -0 gather --quiet --name inserted --frame-end label:other -- "$FAKE"
    equals "$output" ""
}

@test "a driver that is rebuilt during the gather fails the later runs" {
    run -1 gather --name w --loops 2 -- sh -c '[ -e calls ] && export BUILD_ID=fff; exec "$0"' "$FAKE"
    contains "$output" "the driver changed"
    equals "$(traces_in results/w)" trace_w_default_0.csv
}

@test "of several processes the real one's trace is kept, and the others are not lost" {
    gather --name w -- sh -c 'FRAMES=1 "$0"; FRAMES=6 "$0" & FRAMES=2 "$0"; wait; FRAMES=3 "$0"' "$FAKE"
    equals "$(traces_in results/w)" trace_w_default_0.csv
    equals "$(frames_of results/w/trace_w_default_0.csv)" "0 1 2 3 4 5"
    cd results/w
    equals "$(jq -r '.trace.others[]' w_default_0.json | xargs grep -hc ,end_ | sort | paste -sd ' ')" "1 2 3"
}

@test "a workload that outlives its launcher is waited for, and a daemon is ended" {
    UTC_GRACE=0.05 THEN='echo >traced; sleep 0.3; echo 9,0,9,end_late, >>"$trace"' gather --name w \
        -- sh -c 'mkfifo traced; "$0" & setsid sleep 300 & echo $! >daemon; cat traced' "$FAKE"
    equals "$(frames_of results/w/trace_w_default_0.csv)" "0 1 2 9"
    is_dead daemon
}

@test "gathering an alias again moves its runs aside, and only its own" {
    gather --alias a --alias a_1 --name w --loops 3 -- "$FAKE"
    before=$(cat results/w/w_a_2.json)
    run -0 gather --alias a
    contains "$output" "moved earlier runs of w, alias a, aside to results/w/earlier/a.1"
    gather --alias a
    equals "$(traces_in results/w)" "$(echo trace_w_a_0.csv trace_w_a_1_{0,1,2}.csv)"
    equals "$(traces_in results/w/earlier/a.1)" "$(echo trace_w_a_{0,1,2}.csv)"
    equals "$(traces_in results/w/earlier/a.2)" trace_w_a_0.csv
    equals "$(<results/w/earlier/a.1/w_a_2.json)" "$before"
    equals "$(folders_in results)" w
}

@test "two gathers cannot write the same workload and alias" {
    THEN='((call < 2)) || { touch waiting; sleep 300; }' start_gather --alias a --name w --loops 2 -- "$FAKE"
    eventually test -e waiting
    gather --alias b --name w -- "$FAKE"
    gather --alias a --name v -- "$FAKE"
    run -2 gather --alias c --alias a --name w -- "$FAKE"
    contains "$output" "another utc-gather (process $background) is already writing workload w, alias a"
    equals "$(traces_in results/w)" "trace_w_a_0.csv trace_w_b_0.csv"
    stop_gather KILL
    gather --alias a --name w -- "$FAKE"
}

@test "work that the layer could not time fails the run, with the layer's reason" {
    fails_with "wrote an empty trace: the layer could time none of its work (no_timestamps)" \
        'sed -i "/render_pass,/c 0,0,0,unmeasured,kind=compute, count=1, reason=no_timestamps, " "$trace"'
}

@test "a repeat takes the command that worked, not a later one that failed" {
    export THEN='[ "$1" = right ]'
    gather --alias a --name w -- "$FAKE" right
    run -1 gather --alias b --name w -- "$FAKE" wrong
    gather --alias b
    record_holds results/w/w_b_0.json '.command[1] == "right"'
}

@test "moving a large suite aside takes a few lines to say" {
    make_captures {1..10}.gfxr
    gather --launcher "'$FAKE'" --traces-dir traces
    run -0 gather --alias default --quiet
    equals "${#lines[@]}" 9
    contains "${lines[8]}" "likewise 2 more"
    equals "$(find results -path '*/earlier/*.csv' | wc -l)" 10
}

@test "a driver without a build id is known by its contents, so a rebuild is still seen" {
    echo 'int a;' | cc -shared -Wl,--build-id=none -x c - -o driver.so
    export DRIVER=$PWD/driver.so BUILD_ID=
    THEN='((call != 3)) || echo >>driver.so' run -1 gather --name w --loops 3 -- "$FAKE"
    contains "$output" "loop 2: the driver changed"
    record_holds results/w/w_default_1.json '.driver.build_id | test("^[0-9a-f]{16}-contents$")'
}

@test "the cause is quoted, not the symptoms that follow it" {
    fails_with "exit status 1; libraries do not match" \
        'printf "%s\n" "ERROR: lvp.so: undefined symbol: f" ERROR_INCOMPATIBLE_DRIVER failed; exit 1'
    contains "$output" "it said: ERROR: lvp.so: undefined symbol: f"
}

@test "a Vulkan error is quoted before a later complaint" {
    fails_with "exit status 1; it said: semaphore: VK_ERROR_UNKNOWN" \
        'printf "%s\n" "semaphore: VK_ERROR_UNKNOWN" "Conversion failed!"; exit 1'
}

@test "no comparison is proposed when a side has no runs" {
    run -1 gather --alias default --alias b --env b:THEN=false -- "$FAKE"
    lacks "$output" utc-compare
    run -1 gather --alias c --env THEN=false
    lacks "$output" utc-compare
}

@test "a workload that crashes after its launcher has gone fails the run" {
    ulimit -c 0
    THEN='tail -s 0.01 --pid $LAUNCHER -f /dev/null; kill -SEGV $$' UTC_GRACE=100 \
        run -1 gather --name w -- sh -c 'LAUNCHER=$$ "$0" &' "$FAKE"
    contains "$output" "crashed with SIGSEGV"
    equals "$(traces_in results/w)" ""
    record_holds results/w/w_default_0.json '.exit == {status: 139, signal: "SIGSEGV", stopped: false}'
}

@test "a crash behind a shell is in the record, whether or not the shell passes it on" {
    ulimit -c 0
    while IFS='|' read -r shell script; do
        THEN='kill -ABRT $$' UTC_GRACE=100 run -1 gather --name w -- "$shell" -c "$script" "$FAKE"
        record_holds results/w/w_default_0.json '.exit.signal == "SIGABRT" and (.failure | test("SIGABRT"))'
    done <<'END'
sh|"$0"; exit
bash|"$0"; true
sh|FRAMES=0 "$0"; true
bash|(tail -s 0.01 --pid $$ -f /dev/null; kill -ABRT $BASHPID) &
END
    run -0 gather --name w -- bash -c 'FRAMES=1 THEN="kill -ABRT \$\$" "$0"; "$0"' "$FAKE"
    contains "$output" "warning: a process of w crashed, and its launcher went on"
}

@test "a trace that its writer marked as cut fails the run, and ends one that waits for frames" {
    fails_with "the trace is incomplete" 'chmod +t "$trace"'
    THEN='chmod +t "$trace"; sleep 300' run -1 gather --name w --stop-after 9 -- "$FAKE"
    contains "$output" "loop 0: the trace is incomplete"
}

# bats test_tags=slow
@test "a disk that was full during a run fails it, whatever wrote the trace" {
    need_small_disk
    # The last row fits in the trace's last block, and ends the run while the disk is full.
    THEN='trap "rm disk/filler; exit" TERM; cat /dev/zero >disk/filler
        echo 20,0,9,end_late, >>"$trace"; sleep 300 & wait' UTC_GRACE=100 run -1 "${apart[@]}" sh -c '
        mount -t tmpfs -o size=256k none disk &&
        utc-gather --results disk --source mesa --stop-after 19 --loops 1 --warmup 0 -- "$0"' "$FAKE"
    contains "$output" "loop 0: the trace may be incomplete: the disk was full during the run"
}

@test "a replay that lacks the capture's memory types gets a hint" {
    fails_with "exit status 1; the capture may be from another GPU" 'printf "%s\n" \
        "[gfxrecon] FATAL - Memory allocation failed: specified memory type index exceeds number of available memory types." \
        "API call vkAllocateMemory returned error value VK_ERROR_OUT_OF_DEVICE_MEMORY"; exit 1'
    contains "$output" "-m rebind"
}

@test "a driver that is rebuilt between two workloads fails the second" {
    make_captures a.gfxr b.gfxr
    run -1 gather --traces-dir traces --launcher "sh -c 'BUILD_ID=\$(basename \$1) exec \$0' '$FAKE'"
    contains "$output" "b.gfxr, alias default, loop 0: the driver changed"
}

@test "a repeat finds the command that worked even after it was moved aside" {
    gather --name w -- "$FAKE" right
    run -1 gather --name w -- false mistyped
    gather --alias b
    equals "$(tail -n 1 calls)" " right"
}
