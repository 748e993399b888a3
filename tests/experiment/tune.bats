#!/usr/bin/env bats
# Grids of variants.

load experiment

@test "a grid of 27 finds the planted optimum, rejects a faster wrong one, and saves most runs" {
    gather_sources bound 10 shading
    # Each step away from 2, 3, 1 adds three times the best cost. At 1, 1, 1 the work is skipped.
    edit src/shading-*.frag '
        s/\* REPEATS/* (A * B * C == 1 ? 0 : 1 + 3 * (abs(A - 2) + abs(B - 3) + abs(C - 1))) \/ 5/
        s/place, BLUE/place, A * B * C == 1/'
    loops=10
    run -0 utc-gather --replace src --sweep A=1,2,3 --sweep B=1,2,3 --sweep C=1,2,3 --loops $loops \
        --no-bare --wrapper "sh -c 'echo >>$PWD/runs; exec \"\$0\" \"\$@\"'"
    contains "$output" "A-1_B-1_C-1: its output is different"
    holds "$(utc-compare --format json)" '.best == "A-2_B-3_C-1"'
    # Every run counts here, also those that inspect, and only the timed ones of the full grid.
    (($(wc -l <runs) < 27 * loops / 3)) || fail "$(wc -l <runs) runs"
}

@test "several sweeps give each variant its variables" {
    run -0 utc-gather --dry-run --sweep X=1,2 --sweep Y=a/b,c -- echo '{X}{Y}'
    contains "$output" "alias X-1_Y-a_b: --env X=1 --env Y=a/b"
    contains "$output" "alias X-2_Y-c: --env X=2 --env Y=c"
    [ ! -e results ]
}
