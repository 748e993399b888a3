#!/usr/bin/env bash
# What the layer costs, beside no layer and beside Mesa's overlay layer. Exits 1 on a missed target.
#
# For recording, the contenders share a process and take turns frame by frame, and a ratio is the
# median over all frames. For wall time they take turns in every round: a run's figure is its fastest
# frame, since noise only adds time, and a ratio is the median over rounds. ROUNDS sets their number.
set -euo pipefail
export LC_ALL=C
build=${UTC_BUILD:-$(cd "$(dirname "$0")/../.." && pwd)/build}
rounds=${ROUNDS:-15}
missed=0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset VK_INSTANCE_LAYERS VK_LOADER_LAYERS_ENABLE UTC_EVENTS UTC_FRAMES UTC_SERIALIZE UTC_DISABLE
export XDG_DATA_DIRS=$build/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
export UTC_TRACEFILE=$work/trace.csv UTC_FRAME_END=submit
export VK_LAYER_MESA_OVERLAY_CONFIG=gpu_timing,no_display

bare() { "$build/tests/utc-scenes" "$@"; }
# shellcheck disable=SC2317 # race calls it by name
stamped() { bare "$@" stamped; }
layer() { VK_INSTANCE_LAYERS=VK_LAYER_UTC_trace bare "$@"; }
overlay() { VK_INSTANCE_LAYERS=VK_LAYER_MESA_overlay bare "$@" 2>&1; }

values() { sed -n "s/^$1 //p"; }
median() { sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }
# ratios FILE FILE: line by line.
ratios() { paste "$1" "$2" | awk '{ print $1 / $2 }'; }

# race KEY CONTENDERS SCENE [ARGUMENTS]: leaves a file for each contender, with a line for each round.
race() {
    local round turn names
    read -ra names <<<"$2"
    rm -f "${names[@]}"
    for ((round = 0; round < rounds; round++)); do
        for turn in "${!names[@]}"; do
            local name=${names[(round + turn) % ${#names[@]}]}
            # shellcheck disable=SC2094 # a function, and a file named after it
            "$name" "${@:3}" | values "$1" | sort -g | sed -n 1p >>"$name"
        done
    done
}

show() { printf '%-58s %7.3f%s\n' "$1" "$2" "${3:-}"; }

# judge TITLE VALUE LIMIT
judge() {
    local verdict=met
    awk -v value="$2" -v limit="$3" 'BEGIN { exit !(value != "" && value <= limit) }' ||
        verdict=MISSED missed=1
    show "$1" "$2" "   target <= $3   $verdict"
}

# timed COUNT: a layer that measured nothing would win every race.
timed() {
    [ "$(grep -cE '^[0-9,]+end_' trace.csv)" = "$1" ] && return
    echo "layer.sh: the trace should hold $1 spans" >&2
    exit 2
}

layer heavy 1 1 >/dev/null
echo "Layer, on $(sed -n 's/.*,device,name=\([^,]*\),.*/\1/p' trace.csv)"
peer=overlay
if [[ $(VK_LOADER_DEBUG=layer overlay idle 2>&1) != *'Insert instance layer'?*VK_LAYER_MESA_overlay* ]]; then
    echo "Mesa's overlay layer is not installed, so it is left out"
    peer=''
fi

# recording DRAWS_PER_BIND [LAYER]: against a device of the same process that has no layer.
# Each process has a bias of its own, so there are many short ones. The first two frames warm up.
record_frames=14
recording() {
    local round
    for ((round = 0; round < 3 * rounds; round++)); do
        bare record_cost $record_frames "$@" 2>&1 | values record_ns | tail -n +3
    done | awk '{ print $2 / $1 }' | median
}

judge "Recording 500 draws a pass: thread CPU time / no layer" "$(recording 500 VK_LAYER_UTC_trace)" 1.10
timed $((record_frames * 8))
show "  no layer, likewise" "$(recording 500)"
[ -z "$peer" ] || show "  Mesa's overlay layer, likewise" "$(recording 500 VK_LAYER_MESA_overlay)"
show "  the layer, with another pipeline every 5 draws" "$(recording 5 VK_LAYER_UTC_trace)"
timed $((record_frames * 8))

race frame_ns "bare stamped layer $peer" heavy 12 20
timed 96
judge "Frame wall time / the program timing itself" "$(ratios layer stamped | median)" 1.03
[ -z "$peer" ] || show "  Mesa's overlay layer, likewise" "$(ratios overlay stamped | median)"
show "  no timestamps at all, likewise" "$(ratios bare stamped | median)"

layer heavy 10 100 stamped | values span_ns >own
timed 80
awk -F , '$4 ~ /^start_/ { start = $3 } $4 ~ /^end_/ { print $3 - start }' trace.csv >spans
judge "Spans against the program's own timestamps: median, % off" \
    "$(ratios spans own | awk '{ print 100 * ($1 > 1 ? $1 - 1 : 1 - $1) }' | median)" 2

# growth CONTENDER: of resident memory, once the first fifth of the run has filled every pool.
growth() { "$1" endurance 100000 | values resident_kib | awk 'NR == 2 { early = $1 } END { print $1 / early }'; }
after=$(growth layer)
timed 100000
judge "Resident memory after 100,000 frames / after 20,000" "$after" 1.02
show "  no layer, likewise" "$(growth bare)"

exit $missed
