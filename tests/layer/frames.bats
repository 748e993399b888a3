#!/usr/bin/env bats
# What ends a frame, and the other variables.
# shellcheck disable=SC2154 # rigs.bash sets rig and held

load rigs

TWO_A_FRAME="0:1 0:2 1:3 1:4 2:5 2:6"

@test "a present ends a frame, and batches count from it" {
    RIGS="newest swiftshader $FAKES" play present
    spans_are "$TWO_A_FRAME" "frame size"
    spans_are "$(repeat 3 '0 1')" batch
}

@test "a frame boundary ends a frame, on a submit, an empty submit or a bind" {
    RIGS=$FAKES play boundaries
    spans_are "$TWO_A_FRAME 3:7 3:8" "frame size"
}

@test "a frame with both a boundary and a present counts once" {
    RIGS=$FAKES play present boundary
    spans_are "$TWO_A_FRAME" "frame size"
}

@test "UTC_FRAME_END=submit makes each submit a frame, and presents count for nothing" {
    UTC_FRAME_END=submit RIGS="swiftshader $FAKES" play present
    spans_are "0:0 1:0 2:0 3:0 4:0 5:0" "frame batch"
}

@test "UTC_FRAME_END=label:NAME ends a frame at that label, in each of its forms" {
    for form in region insert queue; do
        UTC_FRAME_END=label:flip RIGS="lavapipe $FAKES" play label_frames $form
        spans_are "$TWO_A_FRAME" "frame size"
    done
}

@test "while that label ends no frame, the labels that are inserted get a row each" {
    for form in insert queue; do
        UTC_FRAME_END=label:flop RIGS=$FAKES play label_frames $form
        equals "$(grep -h inserted_label fake.csv fake-tsan.csv | uniq -c)" "      2 0,0,0,inserted_label,str=flip, "
    done
    for rule in label:flipper submit; do
        UTC_FRAME_END=$rule RIGS=fake play label_frames insert
        lacks "$(<fake.csv)" inserted_label
    done
    UTC_FRAME_END=label:flop RIGS=fake play inserted_labels
    equals "$(grep -c inserted_label fake.csv) $(grep -m 1 inserted_label fake.csv)" \
        "24 0,0,0,inserted_label,str=mark; 0, "
    run -0 utc-gather --loops 1 --warmup 0 --env "VK_DRIVER_FILES=$BUILD/tests/fake_driver.json" \
        --frame-end label:flop -- "$BUILD/tests/utc-scenes" label_frames insert
    contains "$output" "its labels are: flipper flip (did you mean 'flip'?)"
}

@test "UTC_FRAMES keeps only its frames, and the others still get their resets" {
    export UTC_FRAME_END=submit
    UTC_FRAMES=1:1 play resubmit
    spans_are "1:pass 1:compute" "frame kind"
    UTC_FRAMES=2:3 RIGS=$FAKES play labels_across
    spans_are "2:3:long 2:4: 3:1:long" "frame size label"
}

@test "UTC_FRAMES applies to frames that end inside a buffer" {
    UTC_FRAME_END=label:flipper UTC_FRAMES=1:2 RIGS=$FAKES play label_frames
    spans_are "1:2 1:3 2:4 2:5" "frame size"
}

@test "a barrier follows each span's start, and UTC_SERIALIZE puts another before it" {
    export FAKE_ECHO=1 RIGS=fake-tsan
    play unsubmitted
    contains "$(<fake-tsan.log)" "reset timestamp timestamp barrier work timestamp barrier "
    UTC_SERIALIZE=1 play unsubmitted
    contains "$(<fake-tsan.log)" "timestamp barrier timestamp barrier work timestamp barrier "
    UTC_SERIALIZE=1 RIGS="lavapipe newest swiftshader" play labels
    spans_are "1 2 3 4 5" size
}

@test "UTC_DISABLE leaves the program's commands as they are, even on a new loader" {
    UTC_DISABLE=1 FAKE_ECHO=1 RIGS="fake newest" play unsubmitted
    equals "$(<fake.log)" "work barrier "
    equals "$(echo ./*.csv)" "./*.csv"
}

@test "a misspelt value gets one line, and the default applies" {
    for setting in UTC_EVENTS=render_pas UTC_FRAME_END=presnt UTC_FRAME_END=label: UTC_FRAMES=5 \
        UTC_FRAMES=9:2 UTC_FRAMES=-1:4 UTC_SERIALIZE=maybe; do
        rig_command fake-tsan
        env "$setting" "${rig[@]}" instances 2>errors
        equals "$(wc -l <errors)" 1
        contains "$(<errors)" "$setting"
        equals "$(list_spans fake-tsan.csv | in_brief)" "compute:1 compute:2 compute:3"
    done
}
