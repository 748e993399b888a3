#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq has variables too

load ../common
load report

timeline() {
    run -0 --separate-stderr utc-compare timeline "$@"
}

# A line for each slice: its track, name, start and duration.
slices() {
    jq -r '.traceEvents
        | (map(select(.name == "thread_name") | {(.tid | tostring): .args.name}) | add) as $tracks
        | .[] | select(.ph == "X") | [$tracks[.tid | tostring], .name, .ts, .dur] | join("|")' <<<"$output"
}

processes() {
    jq -r '.traceEvents[] | select(.name == "process_name").args.name' <<<"$output"
}

@test "spans nest on their queue's track, under a track of frames" {
    trace <<'END'
0 1000 start_label str=scene, queue=0.0
0 1100 start_render_pass width=8, height=8, queue=0.0
0 1200 start_draw queue=0.0
0 1250 end_draw
0 1500 end_render_pass drawCount=1
0 2000 end_label
0 1300 start_compute label=cull, queue=1.0
0 2301 end_compute
END
    timeline trace.csv
    equals "$(slices)" 'Frames|Frame 0|0|1.301
Queue 0.0|scene|0|1
Queue 0.0|8x8|0.1|0.4
Queue 0.0|draw|0.2|0.05
Queue 1.0|cull|0.3|1.001'
    holds "$output" '.traceEvents[] | select(.cat == "render_pass").args ==
        {frame: 0, index: 0, params: {width: "8", height: "8", queue: "0.0", drawCount: "1"}}'
}

@test "a timeline calls passes what the profile does" {
    plant w default 1 '1000:width=8, shaders=aaaaaaaa' '2000:width=8, shaders=bbbbbbbb'
    timeline
    equals "$(jq -c '[.traceEvents[] | select(.cat == "render_pass").name] | unique' <<<"$output")" \
        "$(utc-compare --format json | jq -c '[.passes[].name]')"
    contains "$output" '8 (shader bbbbbbbb)'
}

@test "passes that overlap go on another track, since a viewer drops or nests them" {
    trace <<'END'
0 1000 start_render_pass label=long
0 5000 end_render_pass
0 2000 start_render_pass label=within
0 3000 end_render_pass
0 4000 start_render_pass label=across
0 6000 end_render_pass
END
    timeline - <trace.csv
    equals "$(slices | tail -3)" 'GPU|long|0|4
GPU (overlap 1)|within|1|1
GPU (overlap 1)|across|3|2'
}

@test "slices that touch stay apart when a viewer adds their times as doubles" {
    trace <<'END'
0 1000 start_label str=outer
0 1100 start_compute
0 1300 end_compute
0 1300 start_compute
0 1700 end_compute
0 1700 end_label
END
    timeline trace.csv
    # As doubles, 0.1 + 0.2 is above 0.3.
    holds "$output" '.traceEvents | map(select(.cat == "label" or .cat == "compute")) | . as [$outer, $a, $b]
        | $a.ts + $a.dur < $b.ts and $b.ts + $b.dur < $outer.ts + $outer.dur
        and map(.dur * 1000 | round) == [700, 200, 400] and map(.ts) == [0, 0.1, 0.3]'
}

@test "the CPU's spans have tracks and a time 0 of their own" {
    trace <<'END'
0 50 start_cpu_record
0 150 end_cpu_record
0 7000000 start_cpu_submit queue=0.0
0 7000300 end_cpu_submit
0 1000 start_compute queue=0.0
0 3000 end_compute
END
    timeline trace.csv
    equals "$(slices)" 'Frames|Frame 0|0|2
Queue 0.0|compute|0|2
CPU clock: record|cpu_record|0|0.1
CPU clock: submit|cpu_submit|6999.95|0.3'
}

@test "large timestamps keep every nanosecond, and damage is left out with a warning" {
    trace <<'END'
7 18446744073709000001 start_compute
7 18446744073709000002 end_compute
7 0 start_compute
7 18446744073709000005 end_compute
7 18446744073709000008 start_compute
7 18446744073709000011 end_compute
END
    timeline trace.csv
    equals "$(slices | tail -n +2)" $'GPU|compute|0|0.001\nGPU|compute|0.007|0.003'
    holds "$output" '.otherData.warnings | length == 1'
    contains "$stderr" trace.csv
}

@test "A and B lie side by side, each from time 0" {
    plant_city
    timeline --loop 2 --frames 3:4
    equals "$(processes)" 'A: default, cave, loop 2
B: new, cave, loop 2
A: default, city, loop 2
B: new, city, loop 2'
    holds "$output" '[.traceEvents | map(select(.cat == "render_pass")) | group_by(.pid)[]
        | [length, (map(.ts) | min)]] == [[2, 0], [2, 0], [8, 0], [10, 0]]'

    timeline results/cave/trace_cave_{new,default}_0.csv
    equals "$(processes | cut -d_ -f1,3)" $'A: results/cave/trace_new\nB: results/cave/trace_default'
    timeline --alias new --trace-name cave
    equals "$(processes)" 'new, cave, loop 0'
    run -2 utc-compare timeline --alias new --alias-a default
}

@test "in every driver's trace, the slices of a track nest properly" {
    local name
    for name in anv.csv radv.csv backwards.csv two-contexts.csv nul-hole.csv unclosed.json; do
        timeline "$DATA/traces/$name"
        holds "$output" '.traceEvents | map(select(.ph == "X")
                | {tid, from: (.ts * 1000 | round), to: ((.ts + .dur) * 1000 | round)})
            | length > 1 and ([.[] as $x | .[] | select(.tid == $x.tid
                and $x.from < .from and .from < $x.to and $x.to < .to)] == [])'
    done
}
