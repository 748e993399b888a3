#!/bin/sh
# Measures the layer's cost and accuracy, for the hardware check and for tests/bench/layer.sh.
#
# Whoever sources this defines `bare`, which runs utc-scenes, and `rounds`. It makes the layer
# findable, and has it write trace.csv in the working folder with a frame for each submit.
# shellcheck disable=SC2034,SC2154

# The targets: three ratios and a percentage.
MOST_RECORDING=1.10 MOST_BARE_RECORDING=1.03 MOST_FRAME=1.03 MOST_SPAN_ERROR=2

# The contenders, beside `bare`.
stamped() { bare "$@" stamped; }
layer() (
    export VK_INSTANCE_LAYERS=VK_LAYER_UTC_trace
    bare "$@"
)

values() { sed -n "s/^$1 //p"; }
median() { sort -n | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }
# ratios FILE FILE: line by line.
ratios() { paste "$1" "$2" | awk '$2 > 0 { printf "%.6f\n", $1 / $2 }'; }
at_most() { awk -v value="$1" -v limit="$2" 'BEGIN { exit !(value != "" && value + 0 <= limit) }'; }

# timed COUNT: a layer that measured nothing would win every race.
timed() {
    [ "$(grep -cE '^[0-9,]+end_' trace.csv)" = "$1" ] && return
    echo "the layer's trace should hold $1 spans" >&2
    return 2
}

# timed_batches COUNT: the same, where only batches are timed.
timed_batches() {
    [ "$(grep -c ',batch,queue' trace.csv)" = "$1" ] && timed 0 && return
    echo "the layer's trace should hold $1 batches" >&2
    return 2
}

# recording DRAWS_PER_BIND [LAYER]: the CPU time to record, over that of a device of the same process
# that has no layer. The two take turns frame by frame, and the figure is the median over all frames.
# Each process has a bias of its own, so there are many short ones. The first two frames warm up.
# Each frame's two times are left in the file `recorded`.
recorded_frames=14
recording() (
    round=0
    while [ $((round += 1)) -le $((3 * rounds)) ]; do
        bare record_cost "$recorded_frames" "$@" | values record_ns | tail -n +3
    done >recorded
    awk '{ printf "%.6f\n", $2 / $1 }' recorded | median
)

# race CONTENDERS SCENE [ARGUMENTS]: leaves a file for each contender, with a line for each round.
# That is its fastest frame, since noise only adds time. Each round begins with another contender.
race() (
    names=${1% } round=0
    shift
    for name in $names; do : >"$name"; done
    while [ $((round += 1)) -le "$rounds" ]; do
        for name in $names; do
            # shellcheck disable=SC2094 # a function, and a file named after it
            "$name" "$@" | values frame_ns | sort -n | sed -n 1p >>"$name"
        done
        names="${names#* } ${names%% *}"
    done
)

# Those of the spans in trace.csv. awk's numbers hold 53 bits, so it takes a time's last 12 digits.
durations() {
    awk -F , '{ time = substr($3, length($3) > 12 ? length($3) - 11 : 1) }
        $4 ~ /^start_/ { start = time }
        $4 ~ /^end_/ { printf "%.0f\n", (time - start + 1e12) % 1e12 }' trace.csv
}

# span_error FRAMES SHADER_ROUNDS: how many percent the median span is off the program's own timestamps.
span_error() {
    layer heavy "$1" "$2" stamped | values span_ns >own
    timed $(($1 * 8)) || return
    durations >spans
    ratios spans own | awk '{ printf "%.6f\n", 100 * ($1 > 1 ? $1 - 1 : 1 - $1) }' | median
}
