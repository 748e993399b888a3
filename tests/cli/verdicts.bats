#!/usr/bin/env bats
# What is left out of a test must never read as the same, or pass a gate.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq has variables too

load ../common
load report

# make_up ALIAS COST: writes $LOOPS (10) runs of $FRAMES (30) frames and six passes. COST is an awk
# expression of loop, frame and pass, in milliseconds. With UNFRAMED, nothing ends a frame.
make_up() {
    mkdir -p results/w
    LC_ALL=C awk -v stem="results/w/trace_w_$1_" -v seed="$(cksum <<<"$1")" -v loops="${LOOPS:-10}" \
        -v frames="${FRAMES:-30}" -v unframed="${UNFRAMED:-}" '
    function noise() { seed = seed * 16807 % 2147483647; return seed / 2147483647 - 0.5 }
    BEGIN {
        for (loop = 0; loop < loops; loop++) {
            file = stem loop ".csv"
            print "frame,batch,time_ns,event," >file
            speed = 1 + 0.01 * noise()
            now = 1000
            for (frame = 0; frame < frames; frame++)
                for (pass = 0; pass < 6; pass++) {
                    place = unframed ? "0," frame : frame ",0"
                    printf "%s,%.0f,start_render_pass,label=%c, \n", place, now, 97 + pass >file
                    now += 1e6 * ('"$2"') * speed * (1 + 0.03 * noise())
                    printf "%s,%.0f,end_render_pass,\n", place, now >file
                    now += 700
                }
            close(file)
        }
    }'
}

# judge STATUS FLAG...: compares the runs in pairs, with the JSON in $output.
judge() {
    run "-$1" --separate-stderr utc-compare --paired --format json "${@:2}"
}

@test "a quiet pair is the same, and passes" {
    make_up default 1
    make_up b 1
    judge 0 --max-regression 3
    holds "$output" '.overall.verdict == "same" and .caveats == [] and .gate.decided and .best == null'
}

@test "a hitch in some runs, or two slow runs, are part of the answer" {
    make_up default 1
    make_up b 'loop % 4 == 1 && frame == 15 ? 25 : 1'
    judge 2 --max-regression 3
    holds "$output" '.overall | .verdict == "inconclusive" and (.change.percent | round) == 25'
    make_up b 'loop % 4 == 3 ? 3 : 1'
    judge 2 --max-regression 3
    holds "$output" '.overall | .verdict == "inconclusive" and (.change.percent | round) == 40'
}

@test "one wild run is named and set aside, but among few it lets no gate pass" {
    make_up default 1
    make_up b 'loop == 3 ? 3 : 1'
    judge 0 --max-regression 3
    holds "$output" '.overall.verdict == "same" and (.caveats[0] | test("Loop 3 of b is set aside: \\+(199|20[01])%"))'
    rm results/w/*_[6-9].csv
    judge 2 --max-regression 3
    holds "$output" '.overall.verdict == "inconclusive" and .gate.decided == false'
}

@test "a slow start of B alone, or twice the work without frames, is hurt" {
    make_up default 1
    make_up b 'frame < 9 ? 3 : 1'
    judge 1 --max-regression 3
    holds "$output" '.overall.verdict == "hurt"'
    UNFRAMED=1 make_up default 1
    UNFRAMED=1 FRAMES=60 make_up b 1
    judge 1 --max-regression 3
    holds "$output" '.overall | .verdict == "hurt" and (.change.percent | round) == 100'
}

@test "cheaper usual frames do not help a pass whose mean rose" {
    LOOPS=4 make_up default 1
    LOOPS=4 make_up b 'frame % 5 ? 0.9 : 1 + (loop * 7 + pass * 3) % 5'
    judge 0
    holds "$output" '.passes | length == 6 and all(.verdict != "helped" and .b.duration.nanoseconds > 1.1e6
        and (100 * (.b.duration.nanoseconds / .a.duration.nanoseconds - 1) - .change.percent | fabs) < 1e-6)'
}

@test "blunt runs do not pass, and as many loops as they ask for decide" {
    local scatter='(1 + 0.2 * sin(2.4 * loop))' loops
    LOOPS=5 FRAMES=4 make_up default "$scatter"
    LOOPS=5 FRAMES=4 make_up b "1.12 * (1 + 0.2 * cos(2.4 * loop))"
    judge 2 --fail-on hurt
    judge 2 --max-regression 3
    [[ $stderr == *'GPU time of w may be up to '*'% worse, and the limit is 3%; about '*' loops would tell'* ]]
    holds "$output" '.gate | .status == "incomplete" and .decided == false'
    loops=$(jq .gate.loops_needed.count <<<"$output")
    LOOPS=$loops FRAMES=4 make_up default "$scatter"
    LOOPS=$loops FRAMES=4 make_up b "1.12 * (1 + 0.2 * cos(2.4 * loop))"
    judge 1 --max-regression 3
    holds "$output" '.gate.decided and .gate.loops_needed == null'
}

@test "two runs a side show nothing to a gate" {
    LOOPS=2 make_up default 1
    LOOPS=2 make_up b 0.5
    judge 2 --fail-on hurt
    contains "$stderr" 'gather at least 3 loops'
}

@test "between separate gathers, passes that move together may be the machine" {
    LOOPS=5 make_up default 1
    LOOPS=5 make_up b 'pass == 2 ? 0.45 : 0.3'
    run -2 --separate-stderr utc-compare --fail-on hurt
    contains "$(head -4 <<<"$output")" 'may be the machine'
    judge 0 --fail-on hurt
    LOOPS=5 make_up b 'pass == 2 ? 0.3 : 1'
    run -0 --separate-stderr utc-compare --fail-on hurt
    lacks "$output" 'may be the machine'
}

@test "frame time that the display caps is never the same" {
    LOOPS=5 make_up default 1
    LOOPS=5 make_up b 1
    judge 0 --fail-on frame-time
    sed -i '1a 0,0,0,swapchain,asked=fifo, mode=fifo, capped=1, ' results/w/*.csv
    judge 0 --fail-on hurt
    judge 2 --fail-on frame-time
    holds "$output" '.workloads[0].frame_time.verdict == "inconclusive" and .gate.decided'
}

@test "the best alias is clear of all others, or was chosen before its runs" {
    export LOOPS=6 FRAMES=8
    make_up default 1
    make_up slow 1.2
    make_up slower 1.5
    judge 0
    holds "$output" '.best == "default"'
    LOOPS=4 make_up quick 0.9
    make_up quickest 0.7
    judge 0
    holds "$output" '.best == "quickest"'
    make_up twin 0.7
    judge 0
    holds "$output" '.best == null'
    record w twin '{gather: {confirms: "twin"}}'
    judge 0
    holds "$output" '.best == "twin"'
    record w twin '{gather: {confirms: "quick"}}'
    record w quick '{gather: {confirms: "quick"}}'
    judge 0
    holds "$output" '.best == null'
}
