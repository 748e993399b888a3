#!/usr/bin/env bats
# What is read as a pass and as a frame's GPU time, under every driver's names.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq has variables too

load ../common

# rows: turns lines of "FRAME,BATCH START-END KIND [PARAMS]" on stdin into the layer's rows. A line
# with a single time is one row, and gives its event in full.
rows() {
    local place times event params
    while read -r place times event params; do
        if [[ $times == *-* ]]; then
            echo "$place,${times%-*},start_$event,${params:+$params, }"
            echo "$place,${times#*-},end_$event,"
        else
            echo "$place,$times,$event,${params:+$params, }"
        fi
    done
}

# gpu_times [FLAG]...: of each frame of the rows on stdin, which must give no warning.
gpu_times() {
    rows | utc-compare summary - --format json "$@" 2>&1 | jq -c '[.frames[].gpu_time.nanoseconds]'
}

# compare_with_itself TRACE [FLAG]...: into $output.
compare_with_itself() {
    mkdir -p results/w
    cp "$1" results/w/trace_w_default_0.csv
    cp "$1" results/w/trace_w_new_0.csv
    run -0 --separate-stderr utc-compare --format json --frames 0: "${@:2}"
}

# driver START END WORD...: writes t.csv, of eight frames with a row every 100 ns. The word "kind" is
# a span, "kind(" opens one, ")" closes it, and "!event" is a row by itself.
driver() {
    awk 'function row(event) { printf "%d,0,%d,%s,\n", frame, now += 100, event }
    BEGIN {
        for (frame = 0; frame < 8; frame++)
            for (i = 3; i < ARGC; i++) {
                word = ARGV[i]
                if (sub(/^!/, "", word)) {
                    row(word)
                    continue
                }
                opens = sub(/\($/, "", word)
                if (word != ")")
                    row(ARGV[1] (open[++depth] = word))
                if (!opens)
                    row(ARGV[2] open[depth--])
            }
    }' "$@" >t.csv
}

# passes_are 'KIND...' GPU_TIME: what a comparison of t.csv finds, with no damage.
passes_are() {
    compare_with_itself t.csv
    lacks "$stderr" damaged
    equals "$(jq -r '[.passes[].event] | sort | join(" ")' <<<"$output")" "$1"
    holds "$output" ".workloads[0].gpu_time.a.duration.nanoseconds == $2"
}

@test "gaps within a batch are GPU time, and waits between batches are not" {
    equals "$(gpu_times <<'END'
0,0 100-200 render_pass
0,0 250-300 compute
0,1 5000-5010 transfer
1,0 9000-9100 render_pass
END
    )" '[210,100]'
}

@test "nested and overlapping work counts once, across queues and frames" {
    equals "$(gpu_times <<'END'
0,0 100 start_cmd_buffer
0,0 110 start_render_pass queue=0.0
0,0 120-180 draw
0,0 290 end_render_pass
0,0 300 end_cmd_buffer
0,1 250-1200 compute queue=1.0
1,0 1000-1500 render_pass queue=0.0
END
    )" '[1100,300]'
}

@test "a label or a container that outlasts its batch is not GPU time" {
    equals "$(gpu_times <<'END'
0,0 50 start_label str=everything
0,0 60 start_cmd_buffer
0,0 100-200 render_pass
0,1 900-1000 render_pass
0,1 1010 end_cmd_buffer
1,0 5000 start_label str=within
1,0 5010-5100 render_pass
1,0 5110 end_label
1,0 5120 end_label
END
    )" '[200,110]'
}

@test "nor is a label that the layer wrote wholly in the batch where it ended" {
    equals "$(gpu_times <<'END'
0,0 100-200 compute
0,1 900-1000 compute
0,1 100-1000 label str=older layer
1,1 2000 start_label str=opened in a batch with no spans
1,1 5000 end_label outlasts_batch=true
1,1 5000-5050 compute
END
    )" '[200,50]'
}

@test "the CPU's spans, and the rows of turns and of compiling, change no GPU time" {
    equals "$(gpu_times <<'END'
0,0 0 compiled pipelines=2, shaders=4, duration_ns=99999
0,0 10-90 cpu_record
0,0 0 turn
0,0 100-200 render_pass
0,0 210-70000 cpu_submit
0,0 300-400 render_pass
1,0 0 turn
1,0 1000-1100 render_pass
1,0 0 compiled pipelines=1, shaders=0, duration_ns=5
END
    )" '[300,100]'
}

@test "GPU time is of the whole frame, whichever event is chosen" {
    equals "$(gpu_times --event compute <<<$'0,0 100-200 render_pass\n0,0 200-250 compute')" '[150]'
}

# bats test_tags=slow
@test "a frame with a lost span is not a sample of GPU time" {
    local frame damage
    for damage in '/^5,1,.*end_compute/d' '/^5,1,.*start_compute/d' '/^5,1,.*compute/s/,/ /g' \
        '/^5,2,.*end_transfer/d' '/^5,2,.*start_transfer/d' '/^5,3,.*end_cmd_buffer/d' \
        's/^5,1,[0-9]*,start/5,1,0,start/' \
        '/^5,1,.*start/d; s/^5,1,.*/5,1,0,unmeasured,kind=compute, reason=backlog, /'; do
        for frame in {1..9}; do
            echo "$frame,0 ${frame}0000-${frame}0100 render_pass"
            echo "$frame,1 ${frame}1000-${frame}1900 compute"
            echo "$frame,2 ${frame}2000-${frame}2500 transfer"
            echo "$frame,3 ${frame}3000-${frame}3500 cmd_buffer"
        done | rows | sed "$damage" >t.csv
        echo "$damage"
        compare_with_itself t.csv
        holds "$output" '.workloads[0].gpu_time.a.duration.nanoseconds == 2000'
    done
}

@test "Turnip's indirect dispatches are judged, by default and as compute" {
    local flag
    for flag in "" --event=compute; do
        run -0 --separate-stderr utc-compare --results "$DATA/turnip-indirect" --format json ${flag:+"$flag"}
        holds "$output" '[.passes[] | [.event, .verdict]] | sort ==
            [["compute", "same"], ["compute_indirect", "hurt"]]'
        holds "$output" '.workloads[0].gpu_time.verdict == "hurt"'
    done
}

@test "the layer's passes" {
    driver start_ end_ 'cmd_buffer(' 'label(' 'render_pass(' draw ')' transfer ')' compute \
        accel_build trace_rays ')' cpu_submit
    passes_are 'accel_build compute render_pass trace_rays transfer' 1500
}

@test "Turnip's and Freedreno's passes" {
    driver start_ end_ 'cmd_buffer(' concurrent_binning_barrier concurrent_binning_ib \
        'render_pass(' binning_ib gmem_load 'draw_ib_gmem(' draw ')' gmem_store ')' \
        'cmd_buffer_annotation(' blit_image ')' compute_indirect slow_clear_lrz draw ')'
    passes_are 'blit_image compute_indirect render_pass slow_clear_lrz' 2700

    driver start_ end_ '!flush_batch' state_restore 'render_pass(' '!start_tile' tile_loads draw_ib \
        tile_stores ')' blit compute
    passes_are 'blit compute render_pass' 1400
    run -0 utc-compare details t.csv --event all
    lacks "$output" damaged
}

@test "ANV's and Iris's passes" {
    driver intel_begin_ intel_end_ 'cmd_buffer(' sba stall 'render_pass(' blorp draw_indexed xfb ')' \
        blorp write_buffer_marker compute 'as_build(' as_morton_sort ')' rays ')' trace_copy_cb
    passes_are 'as_build blorp compute rays render_pass' 2500

    driver intel_begin_ intel_end_ 'frame(' 'batch(' blorp draw stall compute ')' ')'
    passes_are 'blorp compute draw' 1100
}

@test "RADV's passes" {
    driver radv_begin_ radv_end_ 'cmd_buffer(' 'PipelineBarrier2(' image_transition ')' \
        'rendering(' 'secondary(' DrawIndexed ')' ')' DispatchBase TraceRaysKHR WaitEvents2 \
        'CopyImage2(' rendering ')' CopyImage2 'BuildAccelerationStructuresKHR(' leaves ')' ')'
    passes_are "buildaccelerationstructureskhr copyimage2 dispatchbase image_transition render_pass \
render_pass tracerayskhr" 2700
    run -0 utc-compare details t.csv --event compute --format json
    holds "$output" '[.calls[].event] | unique == ["dispatchbase"]'
}

@test "PanVK's, Panfrost's and V3DV's passes" {
    driver begin_ end_ sync64_wait 'cmdbuf(' barrier flush_cache render 'meta(' dispatch ')' meta \
        dispatch_indirect sync32_add ')'
    passes_are 'dispatch dispatch_indirect render_pass' 1700
    driver panfrost_start_ panfrost_end_ vertex_tiler fragment compute
    passes_are 'compute fragment vertex_tiler' 500
    driver begin_ end_ 'cmdbuf(' job_cpu_reset_queries job_cl job_csd job_cpu_csd_indirect job_tfu ')'
    passes_are 'job_cl job_cpu_csd_indirect job_csd job_tfu' 1100
}

@test "radeonsi's and PowerVR's passes" {
    driver si_begin_ si_end_ draw compute
    passes_are 'compute draw' 300
    driver pvr_begin_ pvr_end_ transfer draw
    passes_are 'draw transfer' 300
}

@test "work of an unknown kind is a pass, unless that kind holds passes" {
    driver start_ end_ 'job(' render_pass ')' job decode
    passes_are 'decode render_pass' 700
}

@test "each driver's shader hashes name a pass, and its other hashes do not" {
    local key
    for key in shaders cs_sha1 fs_hash tcs_blake3 preempt_latency_rp_hash; do
        rows <<<"0,0 1-2 compute $key=abc123" >t.csv
        utc-compare summary t.csv --format json | jq -r '.passes[0].shader'
    done >found
    equals "$(grep -n abc123 found | cut -c1 | xargs)" '1 2 3 4'
}
