#!/usr/bin/env bash
# What the layer costs, beside no layer and beside Mesa's overlay layer. Exits 1 on a missed target.
# ../hardware/measure.sh has the methods. ROUNDS sets the number of rounds.
set -euo pipefail
export LC_ALL=C
build=${UTC_BUILD:-$(cd "$(dirname "$0")/../.." && pwd)/build}
rounds=${ROUNDS:-15}
missed=0
# shellcheck source=tests/hardware/measure.sh
source "$(dirname "$0")/../hardware/measure.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset VK_INSTANCE_LAYERS VK_LOADER_LAYERS_ENABLE UTC_EVENTS UTC_FRAMES UTC_SERIALIZE UTC_DISABLE
export XDG_DATA_DIRS=$build/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
export UTC_TRACEFILE=$work/trace.csv UTC_FRAME_END=submit
export VK_LAYER_MESA_OVERLAY_CONFIG=gpu_timing,no_display

bare() { "$build/tests/utc-scenes" "$@"; }
overlay() { VK_INSTANCE_LAYERS=VK_LAYER_MESA_overlay bare "$@" 2>&1; }

show() { printf '%-58s %7.3f%s\n' "$1" "$2" "${3:-}"; }

# judge TITLE VALUE LIMIT
judge() {
    local verdict=met
    at_most "$2" "$3" || verdict=MISSED missed=1
    show "$1" "$2" "   target <= $3   $verdict"
}

layer heavy 1 1 >/dev/null
echo "Layer, on $(sed -n 's/.*,device,name=\([^,]*\),.*/\1/p' trace.csv)"
peer=overlay
if [[ $(VK_LOADER_DEBUG=layer overlay idle 2>&1) != *'Insert instance layer'?*VK_LAYER_MESA_overlay* ]]; then
    echo "Mesa's overlay layer is not installed, so it is left out"
    peer=''
fi

judge "Recording 500 draws a pass: thread CPU time / no layer" "$(recording 500 VK_LAYER_UTC_trace)" $MOST_RECORDING
timed $((recorded_frames * 8))
show "  no layer, likewise" "$(recording 500)"
[ -z "$peer" ] || show "  Mesa's overlay layer, likewise" "$(recording 500 VK_LAYER_MESA_overlay 2>/dev/null)"
show "  the layer, with another pipeline every 5 draws" "$(recording 5 VK_LAYER_UTC_trace)"
timed $((recorded_frames * 8))
judge "Recording with UTC_EVENTS=batch, likewise" "$(UTC_EVENTS='batch' recording 500 VK_LAYER_UTC_trace)" $MOST_BARE_RECORDING
timed_batches "$recorded_frames"

race "bare stamped layer $peer" heavy 12 20
timed 96
judge "Frame wall time / the program timing itself" "$(ratios layer stamped | median)" $MOST_FRAME
[ -z "$peer" ] || show "  Mesa's overlay layer, likewise" "$(ratios overlay stamped | median)"
show "  no timestamps at all, likewise" "$(ratios bare stamped | median)"

error=$(span_error 10 100)
judge "Spans against the program's own timestamps: median, % off" "$error" $MOST_SPAN_ERROR

# growth CONTENDER: of resident memory, once the first fifth of the run has filled every pool.
growth() { "$1" endurance 100000 | values resident_kib | awk 'NR == 2 { early = $1 } END { print $1 / early }'; }
after=$(growth layer)
timed 100000
judge "Resident memory after 100,000 frames / after 20,000" "$after" 1.02
show "  no layer, likewise" "$(growth bare)"

exit $missed
