#!/usr/bin/env bats
# From ticks to nanoseconds. list_spans holds each duration to the fake driver's exact one.

load rigs

@test "a 36-bit counter that wraps inside a span" {
    FAKE_BITS=36 FAKE_FIRST_TICK=$((2 ** 36 - 500)) RIGS=$FAKES play resubmit
    spans_are "$(repeat 3 '3200 2000')" duration
}

@test "a 64-bit counter that wraps inside a span" {
    FAKE_FIRST_TICK=0xfffffffffffffe00 RIGS=$FAKES play resubmit
    spans_are "$(repeat 3 '3200 2000')" duration
}

@test "a period of 52.083 ns loses no precision, however large the counter" {
    export FAKE_PERIOD=52.083 SLACK=53 RIGS=fake-tsan
    for first in 1000 $((2 ** 36 - 5)) $((2 ** 54)) $((2 ** 62)); do
        FAKE_FIRST_TICK=$first play pauses 0 65535
        spans_are "compute:65535*3"
    done
    FAKE_BITS=36 FAKE_FIRST_TICK=$((2 ** 36 - 5)) play pauses 0 65535
    spans_are "compute:65535*3"
}

@test "an idle gap longer than the counter's whole range keeps its length" {
    # This counter wraps every 0.69 s.
    FAKE_BITS=36 FAKE_PERIOD=0.01 SLACK=1 RIGS=fake-tsan play pauses 800 1
    SLACK=1 spans_are "compute:1*3"
    SLACK=1 list_spans fake-tsan.csv start |
        awk -v most=$((SECONDS + 1)) 'NR > 1 && ($1 - last < 0.8e9 || $1 - last > most * 1e9) { exit 1 }
            { last = $1 }' || fail "$(<fake-tsan.csv)"
}

@test "a timestamp that runs backwards or reads zero is unmeasured" {
    export RIGS=fake-tsan
    FAKE_BACKWARDS=7 play pauses 0 5
    spans_are "compute:5 compute:5!bad_timestamp compute:5"
    FAKE_FIRST_TICK=0 play pauses 0 5
    spans_are "compute:5!bad_timestamp compute:5*2"
}

@test "a start that lies before the previous end is unmeasured, and its neighbours are not" {
    export RIGS=fake-tsan
    FAKE_BACKWARDS=4 play resubmit
    spans_are "pass:3 compute:2!bad_timestamp $(repeat 2 'pass:3 compute:2')"
    # Dispatches of a minute keep the fake GPU busy, so that one submit follows right on another.
    FAKE_BACKWARDS=5 play pauses 0 60000000
    KINDS='batch' spans_are "batch batch!bad_timestamp batch" kind
    spans_are "compute*3" kind
}

@test "a counter that is reset between submits costs no span" {
    FAKE_FIRST_TICK=$((10 ** 12)) FAKE_RESTART=5 RIGS=fake-tsan play pauses 0 5
    equals "$(list_spans fake-tsan.csv duration | grep -v 'starts before the previous' | in_brief)" "5000*3"
}

@test "spans agree with the program's own timestamps" {
    VALIDATE=no RIGS="lavapipe swiftshader newest" UTC_EVENTS=render_pass,compute \
        play heavy 3 100 stamped
    for name in "${PLAYED[@]}"; do
        # Ours lie within the program's, so none is longer. The median shrugs off a busy machine.
        paste <(list_spans "$name.csv" duration) <(sed -n 's/^span_ns //p' "$name.log") |
            awk '{ print $1 / $2 }' | sort -g >ratios
        awk 'NR == 12 { median = $1 } END { exit !(NR == 24 && median >= 0.98 && $1 <= 1) }' ratios ||
            fail "$name: $(paste -sd ' ' ratios)"
    done
}

@test "a dispatch after a pass is not lost in the driver's late timestamps" {
    VALIDATE=no RIGS="lavapipe newest" play heavy 3 50
    for name in "${PLAYED[@]}"; do
        # A dispatch does half the arithmetic of a pass. A late start reads as a thousandth.
        list_spans "$name.csv" "kind duration" | awk -F : '
            !($1 in least) || $2 < least[$1] { least[$1] = $2 }
            END { exit least["compute"] < least["pass"] / 50 }' ||
            fail "$name: $(list_spans "$name.csv" "kind duration" | in_brief)"
    done
}
