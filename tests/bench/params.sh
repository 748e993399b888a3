#!/usr/bin/env bash
# Ten times the params in a row must cost about ten times as much, in every command and format.
# Each figure is the least CPU time of three rounds.
set -euo pipefail
export LC_ALL=C
build=$(realpath "${UTC_BUILD:-$(dirname "$0")/../../build}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# The larger rows outgrow the caches, which can double their cost. A search per param gives over 50.
FEW=3000 MOST_RATIO=25 missed=0

# write_results PARAMS: two passes that change, in which every other param differs between A and B.
write_results() {
    mkdir -p "$1/w"
    awk -v count="$1" 'BEGIN {
        for (side = 0; side < 2; side++) {
            file = count "/w/trace_w_" (side ? "new" : "default") "_0.csv"
            for (row = 0; row < 48; row++) {
                now += row % 2 * (1000 + 500 * side + row)
                printf "%d,0,%d,%s_render_pass,width=%d, ", row / 4, now + 1, row % 2 ? "end" : "start",
                    row / 2 % 2 + 1 >file
                for (i = 0; i < count; i++)
                    printf "%s%d%s=%d, ", row % 2 ? "e" : "s", i, i % 3 ? "" : "_hash", i % 2 * side >file
                print "" >file
            }
        }
    }'
}

seconds() {
    local TIMEFORMAT='%U %S'
    for _ in 1 2 3; do
        { time "$build/bin/utc-compare" "$@" >/dev/null 2>errors || { cat errors >&3 && false; }; } 2>&1
    done 3>&2 | awk '{ print $1 + $2 }' | sort -n | head -n 1
}

measure() {
    awk -v name="$*" -v most=$MOST_RATIO -v few="$(seconds "$@" --results $FEW)" \
        -v many="$(seconds "$@" --results $((10 * FEW)))" 'BEGIN {
        met = many <= most * few
        printf "ten times the params, %s: %.0f ms, %.1f times; target %d times: %s\n", name,
            1000 * many, many / few, most, met ? "met" : "MISSED"
        exit !met
    }' || missed=1
}

write_results $FEW
write_results $((10 * FEW))
for format in text markdown csv json html gnuplot; do
    measure --format $format
    [ $format = html ] || measure details --format $format
    [ $format = html ] || measure summary --format $format
done
measure --mesa --csv table.tsv
measure --filter 'a != b and params["s1"] != "x"'
measure --export-dir tables
measure timeline
exit $missed
