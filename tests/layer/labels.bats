#!/usr/bin/env bats
# Debug labels: as paths on other spans, as spans, and as text.

load rigs

@test "label= is the path of the labels open where a span starts" {
    play labels
    spans_are "1: 2:scene/shadow 3:scene 4:scene/inner 5:" "size label"
}

@test "labels are spans on request" {
    UTC_EVENTS=label play labels
    KINDS=label spans_are "scene: shadow: inside: inner:" "str outlasts_batch"
    equals "$(KINDS=label list_spans fake.csv duration | in_brief)" "9400 2200 3000 4000"
}

@test "a label may close in a later submit than it opened" {
    play labels_across
    spans_are "$(repeat 2 '1:long 2:long 3:long 4:') 2:" "size label"
    RIGS=fake UTC_EVENTS=label play labels_across
    KINDS=label spans_are "long:true*2" "str outlasts_batch"
}

@test "unbalanced labels do no harm" {
    RIGS=$FAKES play labels_unbalanced
    for name in $FAKES; do
        [[ $(list_spans "$name.csv" "size label" | in_brief) =~ ^'1: 2:fine 3:deeper'(/deeper)+$ ]]
    done
}

@test "debug markers nest with labels" {
    RIGS="lavapipe $FAKES" play markers
    spans_are "1:new/old 2:new" "size label"
}

@test "awkward label text stays inside its own value, as UTF-8" {
    UTC_EVENTS=label,compute RIGS="lavapipe fake" play labels_awkward
    spans_are "$(echo compute:{1..9})"
    iconv -f UTF-8 -t UTF-8 fake.csv >/dev/null
    equals "$(list_spans fake.csv label | head -n 8 | paste -sd '|')" \
        "a; num_groups_x:99; b|line 0;0;5;end_compute;  |'quoted|%s%n%999d| [2J  |café ÿÀ|影 ✓|"
    [[ $(list_spans fake.csv label | tail -n 1) =~ ^(é){20,}$ ]]
}

@test "queue labels come first in the path" {
    play queue_labels
    spans_are "1:outer/inner 2:" "size label"
}

# paths_are EXPECTED STEPS: as queue labels and as labels in command buffers.
paths_are() {
    local where
    for where in queue buffer; do
        # shellcheck disable=SC2086 # a list of words
        RIGS=fake play label_script $where $2
        spans_are "$1" "frame label" || return
    done
}

@test "a label that is never closed keeps its path short and the same" {
    paths_are "0:graph*100" "$(repeat 100 '+graph .')"
    paths_are "$(repeat 3 '0:a 0:a/b 0:a/b/c') 0:a/b" "$(repeat 3 '+a . +b . +c . -') ."
    equals "$(KINDS=label list_spans fake.csv str | sort | in_brief)" "a!unfinished*3 b!unfinished*3 c*3"
}

@test "a label that is never closed ends a frame where it begins again" {
    UTC_FRAME_END=label:graph paths_are "0:graph*2 1:graph 2:graph" "+graph . . +graph . +graph ."
}

@test "the late end of a label that began again closes no other" {
    paths_are "0:x/a*2 0:x*2 0:" "+x +a . +a . - . - . - ."
}

@test "a label may nest in itself within one command buffer" {
    RIGS=fake play label_script +a +a . - . - .
    spans_are "compute:a/a compute:a compute:" "kind label"
}

@test "a backlog leaves later spans their true labels and frames" {
    UTC_FRAME_END=label:flip hold fake-tsan labels_backlog
    eventually counts 6001
    release
    equals "$(list_spans fake-tsan.csv "frame size label" | tail -n 1)" "6000:3:"
}

counts() {
    [ "$(list_spans fake-tsan.csv | grep -c ^compute)" -ge "$1" ]
}

@test "a label around query commands alone has two timestamps of its own" {
    UTC_EVENTS=label RIGS="lavapipe newest" play labels_on_queries
    for name in "${PLAYED[@]}"; do
        [[ $(KINDS=label list_spans "$name.csv" "kind duration") == label:[1-9]* ]]
    done
}
