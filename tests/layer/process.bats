#!/usr/bin/env bats
# Devices and instances, the end of the process, and other processes.
# shellcheck disable=SC2154 # rigs.bash sets rig and held

load rigs

@test "each device has its own ctx and device row" {
    play devices
    SORTED=yes spans_are "1: 2:1 3:2 4: 5:" "size ctx"
}

@test "an instance made again appends to the same trace" {
    play instances
    spans_are "compute:1 compute:2 compute:3"
}

@test "exit without destroying the device loses no finished work" {
    for way in exit thread; do
        play leave $way
        spans_are "compute:1 compute:2"
    done
}

@test "the layer calls no driver that exit has already torn down" {
    FAKE_TEARDOWN=1 RIGS=$FAKES play leave exit
    spans_are "compute:1 compute:2"
}

@test "a device destroyed by an exit handler loses nothing" {
    VALIDATE=no RIGS="lavapipe $FAKES" play leave atexit
    spans_are "compute:1 compute:2"
}

@test "the layer's own fence may trail the program's at the end" {
    for way in destroy exit; do
        FAKE_LAG=150 RIGS=$FAKES play leave $way
        spans_are "compute:1 compute:2"
    done
}

@test "exit with a blocked queue ends, and reports the unfinished work" {
    VALIDATE=no RIGS="lavapipe fake" play leave blocked
    spans_are "compute:1 compute:2 compute:3!unfinished"
}

ends_are() {
    [ "$(grep -sc ,end_ "$1")" = "$2" ]
}

@test "finished work is written while the program idles, and survives SIGKILL" {
    need "$LAVAPIPE"
    VALIDATE=no hold lavapipe hold
    eventually ends_are lavapipe.csv 100
    kill -KILL "$held"
    equals "$(list_spans lavapipe.csv | in_brief)" "compute:1*100"
}

@test "a stuck queue does not hold up another's rows" {
    hold fake stuck_queue
    eventually grep -qs end_compute fake.csv
    equals "$(list_spans fake.csv "queue size")" "0.1:2"
}

@test "a second process writes a sibling while the first still runs" {
    export UTC_TRACEFILE=fake-shared.csv
    hold fake hold 7
    eventually test -s fake-shared.csv
    play_on fake resubmit
    release
    equals "$(list_spans fake-shared.csv | in_brief)" "compute:7*101"
    local sibling=(fake-shared.[0-9]*.csv)
    equals "$(list_spans "${sibling[0]}" | in_brief)" "$(repeat 3 'pass:3 compute:2')"
    contains "$(<fake.log)" "${sibling[0]}"
}

@test "an earlier trace is replaced by a process that submits something, and by no other" {
    export UTC_TRACEFILE=fake-old.csv RIGS=fake-tsan
    seq 10000 | tee before >fake-old.csv
    play compile_only
    cmp before fake-old.csv
    play unsubmitted
    equals "$(list_spans fake-old.csv)" "compute:1"
}

@test "the default path is announced, and %p is the process id" {
    UTC_TRACEFILE='' hold fake hold
    local file=utc_utc-scenes_$held.csv
    release
    contains "$(<held.log)" "$file"
    equals "$(list_spans "$file" | in_brief)" "compute:1*101"

    rm input held.log
    UTC_TRACEFILE=a%pb.csv hold fake hold
    file=a${held}b.csv
    release
    equals "$(list_spans "$file" | in_brief)" "compute:1*101"
}

@test "a forked child neither repeats rows nor inherits the trace" {
    VALIDATE=no RIGS="lavapipe fake" ASAN_OPTIONS=detect_leaks=0 play forks
    spans_are "compute:1 compute:2 compute:3"
    contains "$(<lavapipe.log)" lavapipe.log
    lacks "$(<lavapipe.log)" lavapipe.csv
}

@test "a forked child with a device of its own writes a sibling" {
    RIGS=fake ASAN_OPTIONS=detect_leaks=0 play fork_and_draw
    spans_are "compute:1 compute:3"
    equals "$(list_spans fake.[0-9]*.csv)" "compute:2"
}

@test "the layer's thread takes none of the program's signals" {
    RIGS=fake play signals
    spans_are "compute:1"
}

@test "numbers ignore the program's locale" {
    printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' 'END LC_NUMERIC' >source
    localedef -c -i source ./commas 2>/dev/null || [ -e commas/LC_NUMERIC ] || skip "needs localedef"
    LOCPATH=$PWD LC_ALL='' LANG=C LC_NUMERIC=commas RIGS=fake-tsan play localised
    logs_are "half 0,5"
    spans_are "1234:1234000:0.0" "size duration queue"
}

@test "a trace that cannot be written gets one line, and the program runs on" {
    for path in /dev/full missing/trace.csv .; do
        UTC_TRACEFILE=$path RIGS=fake play instances
        equals "$(wc -l <fake.log)" 1
        contains "$(<fake.log)" "$path"
    done
}

@test "a disk that fills up leaves whole rows, and the program runs on" {
    rig_command fake-tsan
    (ulimit -f 4 && "${rig[@]}" many_passes 300 2>errors)
    equals "$(wc -l <errors)" 1
    [[ $(list_spans fake-tsan.csv | grep -vE 'never ends|^pass:$' | in_brief) =~ ^(pass:[012] ?){6,}$ ]]
}

# cut_short BLOCKS: writes fake.csv with so little room, and none for a message.
cut_short() {
    rig_command fake
    (ulimit -f "$1" && "${rig[@]}" many_passes 300 2>/dev/full)
}

@test "a trace that lost rows is marked, until another replaces it" {
    umask 027
    for blocks in 0 4; do
        cut_short $blocks
        equals "$(stat -c %a fake.csv)" 1640
        UTC_NO_REPLACE=1 cut_short unlimited
        equals "$(stat -c %a fake.csv fake.*.csv | in_brief)" "1640 640"
        rm fake.*.csv
        cut_short unlimited
        equals "$(stat -c %a fake.csv)" 640
    done
}

@test "the library exports one symbol and is never unloaded" {
    local library=$BUILD/lib/libVkLayer_utc_trace.so
    equals "$(nm -D --defined-only "$library" | cut -d ' ' -f 3)" vkNegotiateLoaderLayerInterfaceVersion
    contains "$(readelf -d "$library")" NODELETE
}

@test "with UTC_NO_REPLACE, a finished trace stays and the next is its sibling" {
    rig_command fake-tsan
    "${rig[@]}" leave destroy
    cp fake-tsan.csv first
    UTC_NO_REPLACE=1 "${rig[@]}" leave destroy
    cmp fake-tsan.csv first
    equals "$(list_spans fake-tsan.*.csv | in_brief)" "compute:1 compute:2"
}
