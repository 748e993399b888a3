# shellcheck shell=bash disable=SC2154
# Plays scenes under the inspecting layer, with pictures of frame 0, and reads what it found.

load rigs

setup() {
    enter_scratch
    export UTC_INSPECT=found UTC_INSPECT_FRAMES=0
}

# list_rows FILE EVENT KEYS: see inspected.awk.
list_rows() {
    LC_ALL=C awk -v "event=$2" -v "keys=$3" -f "$ROOT/tests/layer/inspected.awk" "$1"
}

# rows_are EVENT KEYS EXPECTED: in the trace of every rig just played.
rows_are() {
    local name
    for name in "${PLAYED[@]}"; do
        equals "$name: $(list_rows "$name.csv" "$1" "$2" | in_brief)" "$name: $3" || return
    done
}

# list_pictures FILE KEYS: a line for each, with its reason or else its pixels.
list_pictures() {
    local hash format width height rest
    list_rows "$1" picture "file format width height $2" |
        while IFS=: read -r hash format width height rest; do
            echo "$rest${hash:+ $("$BUILD/tests/show-picture" "found/$hash.raw" "$format" "$width" "$height")}"
        done
}

# pictures_are KEYS, with the expected lines on standard input: for every rig just played.
pictures_are() {
    local name expected
    expected=$(cat)
    for name in "${PLAYED[@]}"; do
        diff <(echo "$expected") <(list_pictures "$name.csv" "$1") || fail "on $name" || return
    done
}
