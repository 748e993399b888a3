#!/usr/bin/env bats
# Submission, queues and queue families.

load rigs

@test "Submit and Submit2 keep their batches, empty ones and lone fences included" {
    play submit_forms
    spans_are "1:0 2:0 3:2 4:3 5:5 6:5" "size batch"
}

@test "a device group struct is extended wherever it stands in a read-only chain" {
    play submit_chains
    spans_are "$(repeat 3 'compute:1 compute:2')"
}

@test "a chain with an unknown struct reaches the driver whole, and its work is timed" {
    FAKE_ECHO=1 RIGS=$FAKES play submit_chains unknown
    spans_are "$(repeat 3 'compute:1 compute:2')"
    equals "$(grep -oE 'chain:[01]+' fake.log | in_brief)" "chain:1111*3"
}

@test "submits that wait for a later signal from the same thread do not block" {
    # Debian's synchronisation validation can deadlock on this; see docs/layer-internals.md.
    VALIDATE=core RIGS="lavapipe swiftshader $FAKES" play late_signal 3
    spans_are "compute:1 compute:2*3 compute:3"
}

@test "submits that wait for a later signal are clean under synchronisation validation 1.4" {
    RIGS=newest play late_signal 3
    spans_are "compute:1 compute:2*3 compute:3"
}

@test "a long backlog is timed or counted, and never waited for" {
    RIGS=fake-tsan play late_signal 6000
    equals "$(list_spans fake-tsan.csv kind | sed 's/!backlog$//' | in_brief)" "compute*6002"
}

@test "a submit that fails leaves no rows, and its error reaches the program" {
    FAKE_REFUSE=2 UTC_FRAME_END=submit RIGS=$FAKES play failing_submits
    logs_are "submit 2: -2"
    spans_are "0:1:try 1:2:try 2:3:try 3:4:try" "frame size label"
}

@test "every family's work is timed or reported as unmeasured" {
    export UTC_EVENTS=compute,transfer RIGS=$FAKES SORTED=yes
    play families
    KINDS=compute spans_are "0.0:1 0.1:2 1.0:11 3.0:31!no_timestamps" "queue size"
    KINDS=transfer spans_are "0.0 0.1 1.0 2.0!queue_family 3.0!no_timestamps" queue
}

@test "commands that may run on two queues at once are timed from outside only" {
    export RIGS=$FAKES SORTED=yes UTC_EVENTS=compute,cmd_buffer
    for level in primary secondary; do
        play two_queues_one_buffer $level
        KINDS=compute spans_are "0.0:2!simultaneous_use 0.1:2!simultaneous_use" "queue size"
        KINDS=cmd_buffer spans_are "0.0 0.1" queue
    done
}

@test "an ordinary buffer is timed on whichever queue runs it" {
    RIGS=$FAKES play queue_hopping
    SORTED=yes spans_are "0.0:2*2 0.1:2*2" "queue size"
}

@test "two threads feed two queues" {
    RIGS=$FAKES play queue_threads
    SORTED=yes spans_are "0.0:1*200 0.1:2*200" "queue size"
}

@test "protected work is untouched and unmeasured" {
    RIGS=$FAKES play protected_work
    spans_are "compute:1!protected compute:2 compute:3!protected"
}

@test "a device group is timed only when it holds one device" {
    play device_group
    spans_are "compute:2"
    FAKE_GROUP=2 RIGS=$FAKES play device_group
    spans_are "compute:2!device_group"
}
