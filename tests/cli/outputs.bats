#!/usr/bin/env bats
# Which outputs are compared with which, on made-up inspections of programs that write buffers.
# shellcheck disable=SC2154

load ../common

FOLDER=results/w

# write_step RUN SPAN STEP: its rows in frame 2. A step is LABEL:READS:BUFFER=VALUE, with one letter
# for each buffer and one for its value. Two letters are the values of the two runs, and a longer
# word is why it was not seen. An upper-case value is not kept.
write_step() {
    local reads=${3#*:} buffer=${3##*:} value=${3#*=} found i
    reads=${reads%:*}
    for ((i = 0; i < ${#reads}; i++)); do
        echo "2,0,0,inspect_read,span=$2, by=dispatch, resource=${reads:i:1}, "
    done
    found="not_available=$value"
    if ((${#value} <= 2)); then
        value=${value:$1 * (${#value} - 1):1}
        printf -v found %016x "'$value"
        if [[ $value == [[:lower:]] ]]; then
            printf %s "$value" >"$FOLDER/inspect/buffers/$found.bin"
        fi
        found="checksum=$found, not_available=not_kept"
    fi
    echo "2,0,0,inspect_buffer,span=$2, by=dispatch, resource=${buffer%=*}, like=byte, ${ALIKE:+alike=$ALIKE, }binding=0.0.0," \
        "offset=0, size=1, element=int8, whole=1, $found, "
}

# write_trace RUN STEP...: with no outputs if RUN is empty.
write_trace() {
    local frame step span=0
    echo frame,batch,time_ns,event,
    for frame in 0 1 2 3; do
        for step in "${@:2}"; do
            span=$((span + 1))
            [[ $frame != 2 || -z $1 ]] || write_step "$1" $span "$step"
            echo "$frame,0,${span}000,start_compute,label=${step%%:*}, id=$span, "
            echo "$frame,0,${span}900,end_compute,"
        done
    done
}

# write_run ALIAS RUN TRACE RECORD STEP...
write_run() {
    write_trace "$2" "${@:5}" >"$3"
    printf '{"schema": 1, "workload": "w", "alias": "%s", "loop": 0, "succeeded": true,
        "gather": {"id": "1"}, "trace": {"size": {"bytes": %d}}}' "$1" "$(stat -c %s "$3")" >"$4"
}

# program ALIAS STEP...
program() {
    mkdir -p $FOLDER/inspect/buffers
    write_run "$1" '' "$FOLDER/trace_w_$1_0.csv" "$FOLDER/w_$1_0.json" "${@:2}"
    write_run "$1" 0 "$FOLDER/inspect/$1_0".{csv,json} "${@:2}"
    write_run "$1" 1 "$FOLDER/inspect/$1_1".{csv,json} "${@:2}"
}

# judge STATUS WORDS STEP...: of that candidate.
judge() {
    program new "${@:3}"
    run "-$1" utc-compare --fail-on "${LIMIT:-picture}"
    contains "$output" "$2"
}

# tells VERDICT: the headline and the JSON give that one verdict.
tells() {
    holds "$(utc-compare --format json 2>/dev/null)" "(.answer | contains(\"its picture is $1\")) and
        [.picture.verdict, .workloads[].picture.verdict] == [\"$1\", \"$1\"]"
}

@test "the first kernel that differs is named, even if its output is written over" {
    program default one::t=a two:t:u=b three:u:o=c
    judge 0 "Picture: identical." one::t=a two:t:u=b three:u:o=c
    judge 1 "first in kernel #1, two, in frame 2" one::t=a two:t:u=x three:u:o=y
    contains "$output" "first and worst at element 0: 98 → 120"
    program default one::o=a two::o=b three::o=c
    judge 1 "first in kernel #1, two," one::o=a two::o=x three::o=c
    judge 1 "two," two::o=x three::o=c
}

@test "a correct fusion passes, and a wrong one fails" {
    program default one::t=a two:t:u=b three:u:o=c
    judge 0 "identical in what the frame leaves behind" fused::o=c
    judge 0 "identical in what" one::t=b three:t:u=c
    judge 0 "identical in what" one::t=a extra:t:v=d two:v:u=b three:u:o=c
    judge 1 "first in kernel #0, fused," fused::o=x
    # Its scratch holds the right value, and its result does not.
    judge 1 "different" one::o=c three:o:t=x
}

@test "dropped and added work is judged by its effect" {
    program default one::o=a two::o=b other::p=c
    judge 0 "identical in what" two::o=b other::p=c
    judge 0 "identical in what" one::o=a two::o=b other::p=c extra::q=d
    judge 1 "first in kernel #1, two," one::o=a other::p=c
    judge 1 "first in kernel #3, extra," one::o=a two::o=b other::p=c extra::o=d
    judge 1 "(the candidate no longer leaves it behind) first in kernel #2, other," one::o=a two::o=b
}

@test "a result in another of the same buffers may be a fusion or a dropped copy" {
    ALIKE=2 program default one::t=a copy:t:o=a
    ALIKE=1 judge 0 "identical in what" one::t=a
    ALIKE=2 judge 0 "identical in what" one::o=a
    ALIKE=2 judge 2 "the candidate leaves it in another resource" one::t=a
}

@test "what could hide a difference is named, and keeps the gate from passing" {
    program default one::t=a two::o=b
    judge 2 "of compute #0 one (it did not fit in the layer's memory)" one::t=memory_limit two::o=b
    lacks "$output" identical
    judge 2 "the contents were not kept" one::t=X two::o=b
    LIMIT=picture-exact judge 1 "one," one::t=X two::o=b
    judge 1 "two," one::t=memory_limit two::o=x
}

@test "a candidate that varies fails against a stable baseline, and is open against another" {
    program default one::t=a two::o=b
    judge 1 "only the candidate differs between its own runs) first in kernel #0" one::t=ax two::o=b
    tells unstable
    judge 1 "different (100% of elements) first in kernel #1" one::t=ax two::o=x
    # A result that only one of the candidate's runs lacks is not lost.
    write_run new 0 "$FOLDER/inspect/new_0".{csv,json} one::t=a
    write_run new 1 "$FOLDER/inspect/new_1".{csv,json} one::t=a two::o=b
    tells unstable
    program default one::t=ay two::o=b
    judge 2 "it differs from itself" one::t=ax two::o=b
    judge 2 "it differs from itself" one::t=a two::o=b
    judge 1 "two, in frame 2" one::t=ax two::o=x
    contains "$output" "other pictures are unstable"
    tells different
}

@test "stored inspections of every kind of output open" {
    run -1 --separate-stderr utc-compare "$DATA/results-outputs" --fail-on picture --format json
    holds "$output" '[.workloads[].picture.verdict] == ["identical", "different"]'
    contains "$stderr" "kernel #1, second, in frame 0; buffer shared, first and worst at element 0: 2 → 1.5"
    holds "$(utc-compare explain "$DATA/results-outputs" second --format json 2>/dev/null)" \
        '.pictures[0] | .largest_gap == {element: 0, a: 2, b: 1.5} and .b.size == 16'
    contains "$(utc-compare explain "$DATA/results-outputs" mask 2>&1)" "image mask (stencil), frame 1, 6x4 S8_UINT: identical"
}
