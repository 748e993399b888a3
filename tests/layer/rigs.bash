# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# Plays scenes of utc-scenes under the layer and reads what it wrote.
#
# A rig is a driver, a loader, a checker below the layer and a build of the layer:
#
#   lavapipe     Debian's lavapipe, loader and validation layer
#   newest       the same three from UTC_EXTRA_PREFIX, with every kind of event timed
#   swiftshader  Debian's loader and validation layer, under ASan and UBSan
#   fake         tests/driver under ASan and UBSan, with every kind of event timed
#   fake-tsan    tests/driver under TSan
#
# A test narrows RIGS to those that can play its scene. matrix.bats reports the rigs that are absent.

load ../common

RIGS="lavapipe newest swiftshader fake fake-tsan"
FAKES="fake fake-tsan"
VALIDATE=yes # or no, or core for validation without its synchronisation checks

rig_exists() {
    case $1 in
    lavapipe*) [ -e "$LAVAPIPE" ] ;;
    newest) [ -e "$NEW_LAVAPIPE" ] ;;
    swiftshader) [ -e "$SWIFTSHADER" ] ;;
    esac
}

# rig_command RIG: sets the array `rig` to a command that takes a scene and its arguments.
# LAYER_PREFIX selects another copy of the layer; LAYER=no leaves it out.
rig_command() {
    local build=$BUILD driver events='' more=()
    local sync=VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
    case $1 in
    lavapipe) driver=$LAVAPIPE ;;
    newest)
        driver=$NEW_LAVAPIPE events=all sync=VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true
        more=("LD_LIBRARY_PATH=$EXTRA/lib" "VK_LAYER_PATH=$EXTRA/share/vulkan/explicit_layer.d")
        ;;
    swiftshader) build=$BUILD/asan driver=$SWIFTSHADER more=(ASAN_OPTIONS=detect_leaks=0) ;;
    fake) build=$BUILD/asan events=all ;;
    fake-tsan) build=$BUILD/tsan more=("TSAN_OPTIONS=atexit_sleep_ms=0 die_after_fork=0") ;;
    esac
    if [[ $1 == fake* ]]; then
        driver=$build/tests/fake_driver.json
    elif [ "$VALIDATE" != no ]; then
        more+=(VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
        [ "$VALIDATE" = core ] || more+=("$sync")
    fi
    [ "${LAYER:-yes}" = no ] || more+=(VK_LOADER_LAYERS_ENABLE=VK_LAYER_UTC_trace)
    events=${UTC_EVENTS-$events}

    # Older sanitizers cannot cope with the address randomisation of newer kernels.
    rig=(env "XDG_DATA_DIRS=${LAYER_PREFIX:-$build}/share:/usr/share" "VK_DRIVER_FILES=$driver"
        "UTC_TRACEFILE=${UTC_TRACEFILE-$1.csv}" ${events:+"UTC_EVENTS=$events"} NODEVICE_SELECT=1
        "${more[@]}" "${FIXED_ADDRESSES[@]}" "$build/tests/utc-scenes")
}

FIXED_ADDRESSES=(setarch -R)
"${FIXED_ADDRESSES[@]}" true 2>/dev/null || FIXED_ADDRESSES=()

# play_on RIG SCENE [ARGUMENTS]: leaves RIG.csv and RIG.log, and returns the scene's status.
play_on() {
    rig_command "$1"
    rm -f "$1.csv"
    timeout -k 5 90 "${rig[@]}" "${@:2}" >"$1.log" 2>&1 3>&-
}

# Lines from validation, the fake driver or a sanitizer.
complaints() {
    grep -aE 'Validation (Error|Warning)|^fake driver:|Sanitizer|runtime error' "$1" || true
}

no_complaints() {
    [ -z "$(complaints "$1")" ] || fail "$1:" "$(uniq "$1" | head -c 4000)"
}

# play SCENE [ARGUMENTS]: on every rig it must succeed and draw no complaint.
play() {
    local name
    PLAYED=()
    for name in $RIGS; do
        rig_exists "$name" || continue
        play_on "$name" "$@" || fail "$* on $name: status $?" "$(head -c 4000 "$name.log")" || return
        no_complaints "$name.log" || return
        PLAYED+=("$name")
    done
    [ ${#PLAYED[@]} -gt 0 ] || skip "needs one of these rigs: $RIGS"
}

# list_spans FILE [KEYS]: see spans.awk. KINDS picks the kinds; it follows UTC_EVENTS by default.
list_spans() {
    local kinds=${KINDS:-${UTC_EVENTS:-render_pass,compute,trace_rays}} slack=''
    [[ $1 != fake* ]] || slack=${SLACK:-0}
    [ -z "$(tail -c 1 "$1")" ] || echo "BAD: the last row is torn"
    LC_ALL=C awk -v "keys=${2:-kind size}" -v "kinds=${kinds#all}" -v "slack=$slack" \
        -f "$ROOT/tests/layer/spans.awk" "$1"
}

# Joins lines with spaces, and writes N equal neighbours as WORD*N.
in_brief() {
    uniq -c | sed -E 's/^ *1 //; t; s/^ *([0-9]+) (.*)/\2*\1/' | paste -sd ' '
}

# spans_are EXPECTED [KEYS]: in the trace of every rig just played. SORTED=yes ignores their order.
spans_are() {
    local name order=(cat)
    [ -z "${SORTED:-}" ] || order=(sort)
    for name in "${PLAYED[@]}"; do
        equals "$name: $(list_spans "$name.csv" "${2:-}" | LC_ALL=C "${order[@]}" | in_brief)" \
            "$name: $1" || return
    done
}

# repeat COUNT WORDS
repeat() {
    yes "$2" | head -n "$1" | paste -sd ' '
}

# logs_are EXPECTED: all that each rig printed.
logs_are() {
    local name
    for name in "${PLAYED[@]}"; do
        equals "$name: $(<"$name.log")" "$name: $1" || return
    done
}

# hold RIG SCENE [ARGUMENTS]: starts a scene as $held, and returns once it is holding.
hold() {
    mkfifo input
    rig_command "$1"
    "${rig[@]}" "${@:2}" <input >held.log 2>&1 3>&- &
    held=$!
    exec 4>input
    eventually grep -qs holding held.log
}

release() {
    exec 4>&-
    wait "$held"
    held=''
}

teardown() {
    [ -z "${held:-}" ] || { kill -KILL "$held"; wait "$held"; } 2>/dev/null || true
}
