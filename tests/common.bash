# shellcheck shell=bash disable=SC2034,SC2154
# Loaded by every bats file: where things are, and assertions that say what went wrong.

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=${UTC_BUILD:-$ROOT/build}
DATA=$ROOT/tests/data
PATH=$BUILD/bin:$PATH
export LC_ALL=C.UTF-8
# Gather keeps builds and shader caches there.
export XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache

# Drivers. UTC_EXTRA_PREFIX may name a prefix that holds a newer lavapipe, loader and validation layer.
LAVAPIPE=/usr/share/vulkan/icd.d/lvp_icd.$HOSTTYPE.json
[ -e "$LAVAPIPE" ] || LAVAPIPE=/usr/share/vulkan/icd.d/lvp_icd.json
SWIFTSHADER=/usr/lib/chromium/vk_swiftshader_icd.json
EXTRA=${UTC_EXTRA_PREFIX:-/nonexistent}
NEW_LAVAPIPE=$EXTRA/share/vulkan/icd.d/lvp_icd.$HOSTTYPE.json

# Each test starts in an empty folder of its own. A file with its own setup calls this first.
enter_scratch() {
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    enter_scratch
}

# need PROGRAM_OR_PATH...: skips the test where one is missing.
need() {
    local thing
    for thing; do
        [ -e "$thing" ] || command -v "$thing" >/dev/null || skip "needs $thing"
    done
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# equals ACTUAL EXPECTED
equals() {
    [ "$1" = "$2" ] || fail "expected: $2" "     got: $1"
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] || fail "did not expect: $2" "in: $1"
}

# holds JSON JQ_EXPRESSION
holds() {
    jq -e "$2" <<<"$1" >/dev/null || fail "does not hold: $2" "in: ${1:0:3000}"
}

# on_display COMMAND...: runs a windowed program on a virtual X server.
# A server that resets when a run ends would break the next one's connection.
on_display() {
    xvfb-run -a -s '-screen 0 1280x1024x24 -nolisten tcp -noreset' "$@"
}

# eventually COMMAND...: tries the command until it succeeds, for a minute at most.
eventually() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.05
    done
    fail "never held: $*"
}
