#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report
load inspected

nested() {
    trace <<'END'
0 1000 start_label str=scene
0 1100 start_render_pass width=8, height=8, shaders=aa
0 1200 start_draw
0 1250 end_draw
0 1500 end_render_pass
0 1600 start_compute num_groups_x=4, num_groups_y=1, num_groups_z=1
0 1900 end_compute
0 2000 end_label
0 2500 start_render_pass width=8, height=8, shaders=bb
0 2600 end_render_pass
1 4000 start_render_pass width=8, height=8, shaders=aa
1 4200 end_render_pass
END
}

summary_json() {
    run -0 --separate-stderr utc-compare summary "$@" --format json
}

# times NAME: the jq expression for a pass's inclusive and exclusive time.
times() {
    echo "[.passes[] | select(.name == \"$1\") | .inclusive, .exclusive | .nanoseconds]"
}

@test "summary counts nested time once, for every kind" {
    nested
    summary_json trace.csv --group-by shape
    holds "$output" '.passes[] | select(.key.shape == "8x8") | .count.count == 3 and .params ==
        {width: "8", height: "8"} and [.median, .p95, .per_frame, .inclusive, .exclusive | .nanoseconds]
        == [200, 380, 350, 700, 650]'
    summary_json trace.csv
    holds "$output" "$(times scene) == [1000, 300]"
    holds "$output" "$(times '4x1x1 groups') == [300, 300]"
    holds "$output" '[.passes[].exclusive_share.percent] | add | round == 100'
    holds "$output" '[.frames[] | .elapsed, .busy, .idle | .nanoseconds] == [1600, 1100, 500, 200, 200, 0]'
    holds "$output" '[.workloads[] | .elapsed, .busy, .idle, .frame_mean | .nanoseconds]
        == [3200, 1300, 1900, 900]'
    conforms summary "$output"
}

@test "labels of one name under different parents stay apart" {
    trace <<'END'
0 1000 start_label str=blur, label=bloom
0 1100 end_label
0 2000 start_label str=blur, label=shadow
0 2300 end_label
END
    summary_json trace.csv
    holds "$output" "$(times bloom/blur) + $(times shadow/blur) == [100, 100, 300, 300]"
}

@test "work that overlaps is busy once, and is not nested" {
    trace <<'END'
0 1000 start_render_pass queue=0.0, label=long
0 2000 end_render_pass
0 1100 start_render_pass queue=0.0, label=pipelined
0 1200 end_render_pass
0 1150 start_compute queue=1.0, label=async
0 1180 end_compute
0 500 start_compute queue=1.0, label=early
0 700 end_compute
1 1900 start_compute queue=1.0, label=late
1 2400 end_compute
END
    summary_json trace.csv
    holds "$output" 'all(.passes[]; .inclusive == .exclusive)'
    holds "$output" '[.frames[].busy.nanoseconds] == [1200, 500]'
    holds "$output" '[.workloads[] | .elapsed, .busy | .nanoseconds] == [1900, 1600]'
}

@test "a clock that steps back between frames is neither overlap nor idle time" {
    trace <<'END'
0 9000 start_render_pass
0 9500 end_render_pass
1 1000 start_render_pass
1 1300 end_render_pass
2 1000 start_render_pass
2 1100 end_render_pass
END
    summary_json trace.csv --frames 0:
    holds "$output" '[.workloads[] | .busy, .idle | .nanoseconds] == [900, 0]'
}

@test "summary takes groups, a window, a filter and kinds" {
    nested
    summary_json trace.csv --event render_pass --group-by shader
    holds "$output" '[.passes[] | [.key.shader, .count.count]] == [["aa", 2], ["bb", 1]]'
    summary_json trace.csv --frames 1:1
    holds "$output" '[.frames[].frame] == [1] and .workloads[0].spans.count == 1'
    summary_json trace.csv --filter "shaders == 'aa'"
    holds "$output" '[.passes[].exclusive.nanoseconds] | add == 600'
    run -0 utc-compare summary trace.csv --group-by frame --gp --columns frame,busy
    equals "$output" $'# frame busy_ns\n0 1100\n1 200'
    run -2 utc-compare summary trace.csv --group-by colour
    contains "$output" 'shaders'
}

@test "with one alias, the report ranks the passes and names the hitches, without warm-up" {
    plant w default 2 '1000:label=blur, shaders=aaaaaaaa' '6000:label=blur, shaders=bbbbbbbb' '3000:label=ui'
    # Frame 0 is slow to start, and frame 7 of one run stalls before its first pass.
    awk -F , -v OFS=, 'NR > 2 { $3 += 90000 } NR > 1 && $1 >= 7 { $3 += 50000 } 1' \
        results/w/trace_w_default_1.csv >stalled.csv
    mv stalled.csv results/w/trace_w_default_1.csv
    run -0 --separate-stderr utc-compare
    [[ ${lines[0]} == 'w takes 10.'*' µs of GPU time per frame under default. Its largest pass is #1 blur (shader bbbbbbbb), with '[56][09]'%.' ]]
    [[ ${lines[2]} == '- Hitches: 1 of '*'The worst is frame 6 of loop 1: 60.'*' µs, with 10.'* ]]
    equals "$(grep -oE '^[0-9]  +[a-z]+' <<<"$output" | xargs)" '1 blur 2 ui 0 blur'
    [ "${#lines[@]}" -le 10 ]
    equals "$(utc-compare summary results | head -n -1)" "$(head -n -1 <<<"$output")"
    run -2 utc-compare --fail-on hurt
    run -2 utc-compare --alias default --fail-on hurt
}

@test "the profile gives the time for each fragment" {
    inspected spills
    summary_json --alias new
    holds "$output" '.passes[] | select(.name == "scene") | .invocations == 400
        and (.per_invocation.nanoseconds * 400 - .mean.nanoseconds | fabs) < 0.01'
    conforms summary "$output"
}

@test "summary as text shows the GPU's own work, and with table flags every kind" {
    nested
    run -0 utc-compare summary trace.csv
    [[ $output == *8x8* && $output != *scene* ]]
    run -0 utc-compare summary trace.csv --total --export-dir tables
    contains "$(grep -A2 '^Passes' <<<"$output")" scene
    [[ $(grep TOTAL <<<"$output") == TOTAL*100.0%*650\ ns* ]]
    equals "$(wc -l tables/* | xargs)" '3 tables/frames.csv 6 tables/passes.csv 2 tables/workloads.csv 11 total'
}

@test "summary of an alias pools its runs, and survives an unreadable one" {
    plant city default 3 '1000:label=a' '3000:label=b'
    plant cave default 2 '5000:label=a'
    : >results/cave/trace_cave_default_1.csv
    summary_json --alias default
    holds "$output" '[.passes[] | [.workload, .name, .count.count, (.share.percent | round)]]
        == [["cave", "a", 11, 100], ["city", "a", 33, 25], ["city", "b", 33, 75]]'
    contains "$stderr" trace_cave_default_1.csv
    summary_json --trace-name city --loop 2
    holds "$output" '[.frames[].loop] | unique == [2]'
}

@test "summary is exact on 200,000 spans" {
    awk 'BEGIN {
        for (i = 0; i < 100000; i++) {
            f = int(i / 100); t = 1000 + i * 2000
            printf "%d,0,%d,start_render_pass,width=1, \n%d,0,%d,start_draw,\n", f, t, f, t
            printf "%d,0,%d,end_draw,\n%d,0,%d,end_render_pass,\n", f, t + 1 + i * 37 % 1000, f, t + 1500
        }
    }' >trace.csv
    run -0 utc-compare summary trace.csv --format csv --no-header --frames 0: --group-by event \
        --columns event,count,median,p95,exclusive
    equals "$output" $'"draw",100000,500.5,950.05,50050000\n"render_pass",100000,1500,1500,99950000'
}

@test "a flag that takes one value never drops another in silence" {
    plant_city
    run -2 --separate-stderr utc-compare summary --alias default --alias new
    equals "$output" ''
    contains "$stderr" "--alias takes one value, but was given 'default' and 'new'"
    run -2 utc-compare --trace-name city --trace-name=cave
    run -0 --separate-stderr utc-compare summary --alias new --alias new --event render_pass \
        --event compute --group-by width --group-by height --format csv
    equals "$stderr" "utc-compare: warning: --group-by takes one value, so 'height' replaces 'width'"
}

@test "the CPU's spans get rows, but are no part of GPU time or of its shares" {
    trace <<'END'
0 1000 start_render_pass label=a
0 4000 end_render_pass
0 500 start_cpu_submit
0 90500 end_cpu_submit
0 4000 start_compute label=b
0 5000 end_compute
END
    summary_json trace.csv
    holds "$output" '[.passes[] | [.name, .inclusive.nanoseconds, .share.percent, .exclusive_share.percent]]
        | sort == [["a", 3000, 75, 75], ["b", 1000, 25, 25], ["cpu_submit", 90000, null, null]]'
    holds "$output" '[.workloads[], .frames[] | .gpu_time, .busy | .nanoseconds] | unique == [4000]'
    run -0 utc-compare summary trace.csv --total
    [[ $(grep TOTAL <<<"$output") == TOTAL*100.0%*' 4.000 µs'* ]]
    summary_json trace.csv --event cpu_submit
    holds "$output" '.workloads[0].gpu_time.nanoseconds == null and .passes[0].count.count == 1'
}

@test "one stall between two of 300 frames shows in frame time, and not in GPU time" {
    awk 'BEGIN { for (f = 0; f < 300; f++) { t = 1e6 * (f + 1) + (f > 200) * 150e6
        printf "%d %d start_render_pass\n%d %d end_render_pass\n", f, t, f, t + 5e5 } }' | trace
    run -0 utc-compare summary trace.csv --verbose
    contains "$output" 'The worst is frame 200 of loop 0: 151.0 ms, with 500.0 µs of GPU time.'
    [[ $output == *'GPU time  frame time       p99   longest'*'500.0 µs    1.50'?' ms  1.000 ms  151.0 ms'* ]]
}
