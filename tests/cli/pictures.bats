#!/usr/bin/env bats
# The verdicts on pictures, and their gate.
# shellcheck disable=SC2154

load ../common
load inspected

INSPECT=results/broken/inspect
# The pictures of the pass in broken, and of two frames of screen.
SOUND=b952351f9d1dd03f
BROKEN=15ff27ab13a1d2e1
FIRST=ab1bf51b13e765b3
THIRD=285d240b29eb4817

# gate STATUS [FLAG]...
gate() {
    run "-$1" --separate-stderr utc-compare --fail-on picture "${@:2}"
}

@test "a different picture is in the headline of every format" {
    inspected broken
    slow_down broken default
    local format headline='new is faster than default, but its picture is different'
    for format in text markdown json html gnuplot; do
        contains "$(utc-compare --format $format 2>/dev/null)" "$headline"
    done
    run -0 --separate-stderr utc-compare --format csv
    [[ $stderr == *"$headline"* && ${lines[0]} == *'"picture"'* && ${lines[1]} == *'"different"'* ]]
    contains "$(utc-compare --mesa 2>&1 >/dev/null)" "its picture is different"
}

@test "the gate fails on a different picture, and names its first pass" {
    inspected broken screen
    gate 1
    contains "$stderr" "broken: different (25% of pixels) first in pass #0, scene, in frame 1"
    gate 0 --filter "workload == 'screen'"
    run -0 utc-compare
    gate 2 --filter "event == 'compute'" --trace-name broken
    contains "$stderr" "an output of broken may be different: dispatch output of compute #0"
    rm -r $INSPECT
    gate 2
    contains "$stderr" "broken was not inspected on both sides; run utc-gather --inspect"
}

@test "what differs from itself is unstable, and cannot pass the gate" {
    inspected broken
    sed -i "s/$BROKEN/$SOUND/" $INSPECT/new_1.csv
    gate 1
    contains "$output" "Picture: unstable (only the candidate differs between its own runs)"
    sed -i "s/$SOUND/$BROKEN/" $INSPECT/default_1.csv
    inspected screen
    gate 2
    lacks "$output" "picture is different"
    contains "$stderr" "it differs from itself"

    # Frame 1 differs between the sides alone, but frame 3 shows that this may be chance.
    sed -i "s/$FIRST/$THIRD/" results/screen/inspect/new_?.csv
    sed -i "s/$THIRD/$FIRST/" results/screen/inspect/default_1.csv
    gate 2 --trace-name screen --format json
    holds "$output" '[.workloads[0], .passes[0] | .picture.verdict] == ["unstable", "unstable"]'
}

@test "a picture that was seen once, or cannot be read, is not judged" {
    inspected broken
    mv $INSPECT/new_1.json .
    gate 2 --format json
    holds "$output" '.passes[0].picture | .verdict == "not_captured" and .reason == "seen_once"'
    mv new_1.json $INSPECT
    truncate -s 100 $INSPECT/pictures/$BROKEN.png
    gate 2 -o page.html
    contains "$stderr" "An output is not judged: "
    contains "$stderr" "$BROKEN.png"
}

@test "identical pictures do not hide one that may be different" {
    inspected screen
    sed -i "s/$FIRST/$THIRD/" results/screen/inspect/new_0.csv
    mv results/screen/inspect/new_1.json .
    gate 2 --format json
    holds "$output" '[.workloads[].picture.verdict] == ["not_captured"]'
    contains "$stderr" "an output of screen may be different"
    cp results/screen/inspect/new_{0,1}.csv
    mv new_1.json results/screen/inspect
    rm -r results/screen/inspect/pictures
    gate 2
    contains "$output" "Picture: not captured (its file is missing or damaged"
}

@test "with nothing hurt explain takes the pass that broke the picture" {
    inspected broken screen spills
    slow_down broken default
    contains "$(utc-compare explain 2>/dev/null)" "Picture: different"
}

@test "a presented image is judged where no pass differs" {
    inspected screen
    sed -i "/opaque=true/s/$FIRST/$THIRD/" results/screen/inspect/new_?.csv
    gate 1
    contains "$output" "Picture: different (100% of pixels) in the presented image in frame 1"
    gate 0 --frames 2:4
}

@test "the first stored inspections say what they do not cover" {
    inspected screen
    gate 0
    contains "$output" "Picture: identical in its attachments; this inspection does not cover copies"
    inspected spills
    gate 2
    contains "$stderr" "compute #0 (this inspection saw only attachments; run utc-gather --again)"
}
