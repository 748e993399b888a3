#!/usr/bin/env bash
# utc-compare against `wc -l` on the same files in the page cache. The two take turns, and each
# figure is the median of the rounds. The large cases need 4.3 GB in TMPDIR.
set -euo pipefail
export LC_ALL=C
build=$(realpath "${UTC_BUILD:-$(dirname "$0")/../../build}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
compare=("$build/bin/utc-compare" --results corpus --alias-a a)
missed=0

microseconds() {
    local start=${EPOCHREALTIME/./}
    "$@" >/dev/null 2>errors || { cat errors >&2 && false; }
    echo $((${EPOCHREALTIME/./} - start))
}

median() {
    sort -n "$1" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# measure NAME ROUNDS MOST_RATIO MOST_MIB WORKLOADS FRAMES PASSES LOOPS
measure() {
    local round
    "$build/tests/utc-corpus" corpus "${@:5}"
    sync -f corpus
    for ((round = 0; round < $2; round++)); do
        microseconds wc -l corpus/*/*.csv >>wc.times
        microseconds "${compare[@]}" >>our.times
    done
    /usr/bin/time -f %M -o peak "${compare[@]}" >/dev/null 2>&1
    awk -v name="$1" -v most_ratio="$3" -v most_mib="$4" -v wc="$(median wc.times)" -v ours="$(median our.times)" \
        -v bytes="$(du -sb corpus | cut -f1)" -v spans=$((2 * $5 * $6 * $7 * $8)) '{
        met = ours <= most_ratio * wc && $1 <= most_mib * 1024
        printf "compare, %s (%d MB): %.0f ms, %.2f times wc -l (%.0f ms); %.1f MiB, %.0f bytes a span; " \
            "target %s times and %s MiB: %s\n", name, bytes / 1e6, ours / 1000, ours / wc, wc / 1000,
            $1 / 1024, $1 * 1024 / spans, most_ratio, most_mib, met ? "met" : "MISSED"
        exit !met
    }' peak || missed=1
    rm -r corpus ./*.times
}

# Every night is a link to the same folder, which keeps the files in the page cache.
measure_history() {
    local round
    "$build/tests/utc-corpus" corpus 2 14 40 5
    for ((round = 0; round < 365; round++)); do ln -s corpus "night$round"; done
    for ((round = 0; round < 5; round++)); do
        microseconds wc -l night*/*/*_a_*.csv >>wc.times
        microseconds "$build/bin/utc-compare" history night* --alias a >>our.times
    done
    awk -v most="$1" -v wc="$(median wc.times)" -v ours="$(median our.times)" 'BEGIN {
        printf "history, 365 folders: %.0f ms, %.2f times wc -l (%.0f ms); target %s times: %s\n",
            ours / 1000, ours / wc, wc / 1000, most, ours <= most * wc ? "met" : "MISSED"
        exit ours > most * wc
    }' || missed=1
    rm -r corpus night* ./*.times
}

measure_history 8
measure "6,000 events" 21 3 32 20 30 300 1
# Growth is linear if the ratio stays within twice that target at ten times the size.
measure "200 workloads" 3 6 320 200 30 300 1
measure "10 loops" 3 6 320 20 30 300 10
measure "60,000 passes a frame" 3 6 320 1 30 60000 1
measure "two files of 2 GB" 3 6 640 1 11700 300 1
measure "100,000 samples of one pass" 5 12 64 1 100000 1 1

# live FOLDER PASSES KINDS: frames in which a fifth of the passes come and go and every draw count
# varies. With KINDS, each pass is one of that many, at random; with 0, each has a label.
live() {
    mkdir -p "$1/w"
    awk -v stem="$1/w/trace_w_" -v passes="$2" -v kinds="$3" 'BEGIN {
        for (run = 0; run < 6; run++)
            for (frame = 0; frame < 30; frame++)
                for (i = 0; i < passes; i++) {
                    if (i % 5 == 4 && rand() < 0.5)
                        continue
                    file = stem (run % 2 ? "a_" : "b_") int(run / 2) ".csv"
                    id = kinds ? int(rand() * kinds) : i
                    printf "%d,0,%.0f,start_render_pass,width=%d, label=%s, \n", frame, now += 700,
                        64 + id % 4 * 64, kinds ? "" : "pass" id >file
                    printf "%d,0,%.0f,end_render_pass,drawCount=%d, shaders=%x, \n", frame,
                        now += (20000 + id * 7919 % 500000) * (1 + rand() / 50), 1 + rand() * 20, id + 1 >file
                }
    }'
}

for kinds in 0 8; do
    live few 500 $kinds
    live many 5000 $kinds
    for _ in {1..7}; do
        for size in few many; do
            microseconds "${compare[0]}" --results $size --alias-a a >>$size.times
        done
    done
    awk -v few="$(median few.times)" -v many="$(median many.times)" -v kinds=$kinds 'BEGIN {
        printf "compare, ten times the passes in live frames (%s): %.1f times as long; target 15: %s\n",
            kinds ? "a few kinds" : "labelled", many / few, many <= 15 * few ? "met" : "MISSED"
        exit many > 15 * few
    }' || missed=1
    rm -r few many ./*.times
done
exit $missed
