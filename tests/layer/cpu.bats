#!/usr/bin/env bats
# What the program costs the CPU: compiled rows, and the cpu_ kinds.
# shellcheck disable=SC2154 # rigs.bash sets held

load rigs

SLOW_NS=20000000 # what FAKE_SLOW adds to a call

# compiled FILE: FRAME:PIPELINES:SHADERS of each compiled row.
compiled() {
    sed -n 's/^\([0-9]*\),0,0,compiled,pipelines=\([0-9]*\), shaders=\([0-9]*\), .*/\1:\2:\3/p' "$1" |
        paste -sd ' '
}

# total_of PARAM FILE: over the compiled rows.
total_of() {
    sed -n "s/.*,compiled,.*\b$1=\([0-9]*\).*/\1/p" "$2" | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

compiled_are() {
    local name
    for name in "${PLAYED[@]}"; do
        equals "$name: $(compiled "$name.csv")" "$name: $1" || return
    done
}

@test "every trace says what was compiled, in the frame that first ran after it" {
    export UTC_FRAME_END=submit UTC_EVENTS=compute
    play compiling
    compiled_are "0:1:1 1:2:2 2:1:1"
    contains "$(sed -n 2p fake.csv)" " compile_time=1, "
    RIGS=$FAKES play compiling exit
    compiled_are "0:1:1 1:2:2 2:1:1"
    RIGS=fake play shader_object_names
    compiled_are "0:1:2"
}

@test "compile time holds the driver's time for modules and for pipelines" {
    for slow in vkCreateShaderModule:4 vkCreatePipelines:3; do
        FAKE_SLOW=${slow%:*} RIGS=fake-tsan play compiling
        total=$(total_of duration_ns fake-tsan.csv)
        ((total >= ${slow#*:} * SLOW_NS && total <= (SECONDS + 1) * 10 ** 9)) || fail "$slow: $total ns"
    done
}

@test "compiling in frames that are left out is still written, unless no frame is" {
    export UTC_FRAME_END=submit UTC_EVENTS=compute RIGS=$FAKES
    UTC_FRAMES=2: play compiling
    compiled_are "2:3:3 2:1:1"
    UTC_FRAMES=:0 play compiling
    compiled_are "0:1:1 0:2:2 0:1:1"
    UTC_FRAMES=9: play compiling
    play compile_only
    equals "$(echo ./*.csv)" "./*.csv"
}

@test "a killed program's trace has the compiling that came before its spans" {
    UTC_FRAME_END=submit hold fake-tsan compiling hold
    eventually grep -qs '^2,.*,end_compute' fake-tsan.csv
    kill -KILL "$held"
    equals "$(compiled fake-tsan.csv)" "0:1:1 1:2:2"
}

@test "several devices and a forked child count each pipeline once" {
    RIGS=fake-tsan play devices
    equals "$(total_of pipelines fake-tsan.csv)" 3
    RIGS=fake ASAN_OPTIONS=detect_leaks=0 play fork_and_draw
    equals "$(compiled fake.csv) $(compiled fake.[0-9]*.csv)" "0:1:1 0:1:1 0:1:1"
}

@test "cpu asks for recording, submitting and pipelines, each in the frame in which it ended" {
    local frame='N:cpu_record N:cpu_submit'
    UTC_EVENTS=cpu UTC_FRAME_END=submit play compiling
    KINDS=all spans_are "0:cpu_pipeline ${frame//N/0} 1:cpu_pipeline*2 ${frame//N/1} ${frame//N/2} 3:cpu_pipeline" \
        "frame kind"
    contains "$(sed -n 2p fake.csv)" "events=cpu_record+cpu_submit+cpu_pipeline, "
}

@test "CPU spans are off by default, and each kind can be had alone" {
    export RIGS=fake-tsan KINDS=all
    play secondary_work
    lacks "$(<fake-tsan.csv)" cpu_
    UTC_EVENTS=cpu_record play secondary_work
    spans_are "cpu_record:true: cpu_record:false:" "kind secondary queue"
    UTC_EVENTS=cpu_submit play submit_forms
    spans_are "cpu_submit:0.0*5" "kind queue"
}

@test "a pipeline's creation has its name and the hashes of its dispatches" {
    UTC_EVENTS=compute,cpu_pipeline RIGS=$FAKES play compiling
    hashes=$(KINDS=compute list_spans fake.csv "variant shaders" | head -n 1)
    [[ $hashes =~ ^[0-9a-f]{16}:[0-9a-f]{16}$ ]]
    KINDS=cpu_pipeline spans_are "::$hashes first:2:$hashes second:2:$hashes first::$hashes" \
        "pipeline shared_by variant shaders"
}

@test "pipelines are written even if the program never submits" {
    for way in destroy exit; do
        UTC_EVENTS=cpu_pipeline FAKE_SLOW=vkCreatePipelines RIGS=$FAKES play compile_only $way
        KINDS=all spans_are cpu_pipeline kind
        (($(KINDS=all list_spans fake.csv duration) >= SLOW_NS))
    done
}

@test "CPU spans hold the driver's time for the program's calls, and not for the layer's" {
    FAKE_SLOW="vkEndCommandBuffer vkCreateQueryPool vkQueueSubmit vkCreateFence" UTC_EVENTS=compute,cpu \
        RIGS=fake-tsan play own_cpu_times
    # Each has one slow call of the program's. The layer adds two to the recording, four to the submit.
    for case in record:2 submit:4; do
        whole=$(sed -n "s/^${case%:*}_ns //p" fake-tsan.log)
        span=$(KINDS=cpu_${case%:*} list_spans fake-tsan.csv duration)
        ((span >= SLOW_NS && span <= whole - ${case#*:} * SLOW_NS)) || fail "$case: $span of $whole ns"
    done
}

@test "CPU spans follow frames that end inside a buffer" {
    UTC_EVENTS=compute,cpu_submit UTC_FRAME_END=label:flip RIGS=$FAKES play label_frames
    KINDS=cpu_submit spans_are "0:0 1:0 2:0" "frame batch"
}

@test "CPU spans of four threads, and behind a backlog, are all written or counted" {
    export UTC_EVENTS=cpu_record,cpu_submit,compute RIGS=fake-tsan
    play threads 25
    SORTED=yes spans_are "compute*100 cpu_record*100 cpu_submit*100" kind
    play late_signal 6000
    equals "$(list_spans fake-tsan.csv kind | sed 's/!backlog$//' | sort | in_brief)" \
        "compute*6002 cpu_record*4 cpu_submit*6002"
}
