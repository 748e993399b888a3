#!/usr/bin/env bash
# What utc-gather adds to each run: a gather of RUNS runs, against the same command run bare as
# often. The command copies a trace of 1,000 passes into place, so no driver adds its noise.
# The two take turns, and the figure is the median of the rounds' differences.
set -euo pipefail
export LC_ALL=C
gather=$(realpath "${UTC_BUILD:-$(dirname "$0")/../../build}")/bin/utc-gather
RUNS=100 ROUNDS=7 TARGET_MS=10 CAPTURES=2000 TARGET_GROWTH=13

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache
awk 'BEGIN {
    print "frame,batch,time_ns,event,"
    for (i = 0; i < 1000; i++) {
        printf "%d,0,%d,start_render_pass,width=640, height=480, label=scene/shadow, \n", i / 10, i * 900
        printf "%d,0,%d,end_render_pass,drawCount=12, shaders=9f3c01aa52e07b14, \n", i / 10, i * 900 + 500
    }
}' >trace.csv
# shellcheck disable=SC2016 # the inner shell expands it
workload=(sh -c 'exec cp trace.csv "$UTC_TRACEFILE"')

bare() {
    mkdir out
    for ((run = 0; run < RUNS; run++)); do
        UTC_TRACEFILE=out/$run.csv "${workload[@]}" >"out/$run.log" 2>&1
    done
}

gathered() {
    "$gather" --quiet --no-inspect --results out --warmup 0 --loops $RUNS -- "${workload[@]}"
}

plan() {
    "$gather" --dry-run --results out --alias a --alias b --launcher true --traces-dir "$1" >/dev/null
}

microseconds() {
    local start=${EPOCHREALTIME/./}
    "$@"
    echo -n "$((${EPOCHREALTIME/./} - start)) "
    rm -r out
}

for ((round = 0; round < ROUNDS; round++)); do
    microseconds bare
    microseconds gathered
    echo
done >rounds

awk '{ print $2 - $1, $0 }' rounds | sort -n | awk -v runs=$RUNS -v rounds=$ROUNDS -v target=$TARGET_MS '
    NR == (rounds + 1) / 2 {
        cost = $1 / runs / 1000
        printf "gather: %.2f ms of its own a run (%.2f ms gathered, %.2f ms bare); target under %d ms: %s\n",
            cost, $3 / runs / 1000, $2 / runs / 1000, target, cost < target ? "met" : "MISSED"
        exit cost >= target
    }' || missed=1

# Planning ten times the captures, as the best of the rounds for each.
for count in $CAPTURES $((CAPTURES * 10)); do
    mkdir "$count"
    (cd "$count" && seq -f 'capture-%g.gfxr' "$count" | xargs touch)
done
for ((round = 0; round < ROUNDS; round++)); do
    for count in $CAPTURES $((CAPTURES * 10)); do
        mkdir out
        microseconds plan "$count"
    done
    echo
done | awk -v count=$CAPTURES -v target=$TARGET_GROWTH '
    NR == 1 || $1 < few { few = $1 }
    NR == 1 || $2 < many { many = $2 }
    END {
        printf "gather: --dry-run of %d captures takes %.1f times that of %d (%.0f ms); target under %d: %s\n",
            count * 10, many / few, count, many / 1000, target, many / few < target ? "met" : "MISSED"
        exit many / few >= target
    }' || missed=1
[ -z "${missed:-}" ]
