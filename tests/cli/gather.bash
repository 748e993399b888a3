# shellcheck shell=bash disable=SC2034
# Shared by the tests of utc-gather.

load ../common

FAKE=$ROOT/tests/cli/gather-fake

setup() {
    enter_scratch
    export CALLS=$PWD/calls UTC_KERNEL_LOG=$PWD/kernel.log XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    touch "$UTC_KERNEL_LOG"
}

teardown() {
    [ -z "${background:-}" ] || kill -KILL "$background" 2>/dev/null || true
}

# Sets plain to the flags for one loop of whole runs and nothing else, unless the arguments say otherwise.
plain_flags() {
    plain=(--loops 1 --warmup 0)
    [[ " $* " == *' --turns '* ]] || plain+=(--no-turns)
    [[ " $* " == *' --inspect'* ]] || plain+=(--no-inspect)
}

# gather ARGUMENTS...: with those flags.
gather() {
    plain_flags "$@"
    timeout 100 utc-gather "${plain[@]}" "$@"
}

# start_gather ARGUMENTS...: the same in the background, as process $background.
start_gather() {
    plain_flags "$@"
    utc-gather "${plain[@]}" "$@" >background.log 2>&1 3>&- &
    background=$!
}

# stop_gather SIGNAL: leaves its exit status in $status.
stop_gather() {
    kill "-$1" "$background"
    status=0
    wait "$background" || status=$?
    background=
}

# is_dead PID_FILE
is_dead() {
    local state
    state=$(grep -s '^State:' "/proc/$(<"$1")/status") || return 0
    [[ $state == *zombie* ]]
}

# traces_in FOLDER: the names of the runs' traces, on one line.
traces_in() {
    find "$1" -maxdepth 1 -name 'trace_*' -printf '%f\n' | LC_ALL=C sort | paste -sd ' '
}

# folders_in FOLDER
folders_in() {
    find "$1" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | LC_ALL=C sort | paste -sd '|'
}

# frames_of TRACE
frames_of() {
    grep ',end_' "$1" | cut -d, -f1 | uniq | paste -sd ' '
}

# record_holds FILE JQ_EXPRESSION
record_holds() {
    holds "$(<"$1")" "$2"
}

# make_captures FILE...: empty files below traces/.
make_captures() {
    local name
    for name; do
        mkdir -p "$(dirname "traces/$name")"
        touch "traces/$name"
    done
}

# Sets apart to a command in which a test can mount a file system on the new folder disk.
need_small_disk() {
    apart=(unshare -Urm)
    [ "$EUID" != 0 ] || apart=(unshare -m)
    "${apart[@]}" true 2>/dev/null || skip "needs a mount namespace, for a small file system"
    mkdir disk
}
