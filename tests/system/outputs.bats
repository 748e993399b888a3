#!/usr/bin/env bats
# shellcheck disable=SC2154
# From a build's fault to the picture gate, with the real layer on lavapipe.

load ../cli/gather

# gather_builds SCENE WAY...: a baseline, and an alias for each way. Commas part a way's arguments.
gather_builds() {
    local way aliases=(--alias base --var base:way=plain)
    need "$LAVAPIPE"
    for way in "${@:2}"; do
        aliases+=(--alias "${way/,/_}" --var "${way/,/_}:way=$way")
    done
    # shellcheck disable=SC2016
    utc-gather -q "${aliases[@]}" --icd "$LAVAPIPE" --name w --frame-end "${FRAME_END:-submit}" --loops 1 \
        --warmup 0 --no-turns --inspect-frames "${FRAMES:-0}" -- \
        sh -c 'IFS=" ,"; exec "$0" $1 $2' "$BUILD/tests/utc-scenes" "$1" '{way}'
}

# gate_gives STATUS WAY [GATE]: leaves the report in $output.
gate_gives() {
    run utc-compare --alias-a base --alias-b "${2/,/_}" --fail-on "${3:-picture}"
    equals "$2: $status" "$2: $1" || fail "$output"
}

@test "a wrong, lost or unstable image fails the gate, and the same one made otherwise passes" {
    local wrong=(wrong dropped no_glow no_draws no_lines flicker stencil brighter "fused,wrong")
    FRAMES=1 gather_builds "outputs 2" "${wrong[@]}" fused cached leftovers nearly_black
    for way in "${wrong[@]}"; do
        gate_gives 1 "$way"
    done
    for way in fused cached leftovers nearly_black; do
        gate_gives 0 $way
    done
    gate_gives 1 nearly_black picture-exact
}

@test "in a program without frames, the first kernel that differs is named" {
    FRAME_END=present gather_builds chained_kernels broken nearly push
    gate_gives 0 push picture-exact
    gate_gives 0 nearly
    gate_gives 1 broken
    contains "$(grep -i 'picture' <<<"$output")" second
}

@test "a wrong value that was written to an address fails the gate, and addresses themselves do not" {
    FRAME_END=present gather_builds "reach address" broken again
    gate_gives 0 again picture-exact
    gate_gives 1 broken
}

@test "a value that was written beside acceleration structures is not called the same" {
    FRAME_END=present gather_builds "reach address shared" broken
    gate_gives 2 broken
    contains "$(tr -s ' \n' ' ' <<<"$output")" "may also hold acceleration structures"
}

@test "of large pictures, only those that differ are stored, for both sides" {
    need "$LAVAPIPE"
    # With so many frames chosen, none may keep a picture of this size unasked.
    large=(--icd "$LAVAPIPE" --name w --frame-end submit --loops 1 --warmup 0 --no-turns --inspect-frames 0:255)
    utc-gather -q --alias a --alias b --alias c --var more=2 --var c:more=3 "${large[@]}" -- \
        "$BUILD/tests/utc-scenes" large_pictures 1 '{more}'
    stored() {
        grep -oh 'checksum=[0-9a-f]*' "results/w/inspect/$1_0.csv" | cut -d= -f2 | while read -r hash; do
            [ -e "results/w/inspect/pictures/$hash.png" ] && echo yes || echo no
        done | paste -sd ' '
    }
    # The second picture is the last of a and b, and c paints over it.
    equals "$(stored a)" "no yes"
    equals "$(stored c)" "no yes yes"
    run -0 utc-compare --alias-a a --alias-b b --fail-on picture-exact
}
