#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
# What a run cost the CPU, and the state of its shader cache, with a fake workload.

load gather

# Uses a tenth of a second of CPU time, however busy the machine is, and 40 MiB.
WORK='dd if=/dev/zero of=/dev/null bs=40M count=1
    while read -ra stat </proc/$BASHPID/stat && ((stat[13] + stat[14] < 10)); do :; done'
WORKED='.cpu.time.nanoseconds >= 1e8 and .cpu.peak_memory.bytes >= 40 * 1048576'

@test "CPU time and memory include a process that outlives its launcher, and one that is stopped" {
    THEN=$WORK UTC_GRACE=100 gather --name orphan -- sh -c '"$0" &' "$FAKE"
    record_holds results/orphan/orphan_default_0.json "$WORKED and .duration.nanoseconds >= 1e8"

    FRAMES=-1 gather --name stopped --stop-after 2 -- bash -c "$WORK"'; "$0"; true' "$FAKE"
    record_holds results/stopped/stopped_default_0.json "$WORKED and .exit.stopped"
}

@test "compile time is the sum over a run's processes, and null where the layer did not measure it" {
    export THEN='printf "%s,0,0,compiled,pipelines=1, shaders=2, duration_ns=%s, \n" 0 500 1 20 >>"$trace"'
    DEVICE='compile_time=1, ' gather --name both -- sh -c '"$0"; "$0"' "$FAKE"
    record_holds results/both/both_default_0.json '.cpu.compile_time == {nanoseconds: 1040}'
    DEVICE='compile_time=1, ' THEN='' gather --name none -- "$FAKE"
    record_holds results/none/none_default_0.json '.cpu.compile_time == {nanoseconds: 0}'
    gather --name old -- "$FAKE"
    record_holds results/old/old_default_0.json '.cpu.compile_time == null and .shader_cache == null'
}

@test "a run that adds to its shader cache is cold, and the next is warm" {
    export XDG_CACHE_HOME=$PWD/'{ca,che}*' DEVICE='driver_info=Mesa 99, '
    export THEN='file=${!FOLDER:-}/$FILE; [ -e "$file" ] || { mkdir -p "${file%/*}"; seq 99 >"$file"; }'
    gather --name w --loops 2 --env FOLDER=MESA_SHADER_CACHE_DIR \
        --alias 1 --env 1:FILE=mesa_shader_cache/0a/key \
        --alias 2 --env 2:FILE=mesa_shader_cache_db/part0/mesa_cache.db \
        --alias 3 --env 3:FOLDER=__GL_SHADER_DISK_CACHE_PATH --env 3:FILE=GLCache/a/b/c.bin \
        --env 3:DRIVER_NAME=NVIDIA --env 3:DEVICE= \
        --alias 4 --env 4:THEN= --env 4:MESA_SHADER_CACHE_DISABLE=1 \
        --alias 5 --env 5:THEN= -- "$FAKE"
    equals "$(jq -r .shader_cache results/w/*.json | paste -sd ' ')" \
        "cold warm cold warm cold warm off off null null"
}
