#!/usr/bin/env bats
# Work that overlaps, from the gather to the report. The fake driver runs four kernels at once, and
# a round of a kernel takes 1 µs. Each timestamp takes 2 µs, and later work may not wait for it.
# shellcheck disable=SC2016,SC2154

load ../common

setup() {
    enter_scratch
    export XDG_CACHE_HOME=$PWD/cache VK_DRIVER_FILES=$BUILD/tests/fake_driver.json NODEVICE_SELECT=1
    export FAKE_LANES=4 FAKE_STAMP_NS=2000
}

# on_both_drivers CHECK A B ARGUMENTS...: {x} is A and then B in the arguments of the scene. CHECK
# finds the JSON in $json and the text, on one line, in $text.
on_both_drivers() {
    for driver in FAKE_ORDERED FAKE_LOOSE; do
        rm -rf results
        env "$driver=1" utc-gather -q --name w --alias a --alias b --var "a:x=$2" --var "b:x=$3" \
            -- "$BUILD/tests/utc-scenes" kernels 3 "${@:4}"
        json=$(utc-compare --format json) text=$(utc-compare | tr -s ' \n' ' ')
        "$1" || fail "with $driver" || return
    done
}

# gpu_time_is VERDICT PERCENT
gpu_time_is() {
    holds "$json" ".workloads[0].gpu_time | .verdict == \"$1\" and (.change.percent - $2 | fabs) < 0.3"
}

without_barriers() {
    gpu_time_is helped -75 &&
        holds "$json" '[.passes[].verdict] == ["same", "same", "same", "same"]' &&
        contains "$text" "Timing each pass by itself slows b by 30" &&
        contains "$text" "In b, 4 passes from kernel 0 to kernel 3 can overlap" &&
        [[ $text =~ \ 1(\.002)?\ ms\ together,\ and\ 4(\.008)?\ ms\ one ]]
}

@test "removing the barriers between independent kernels is helped by its true amount" {
    on_both_drivers without_barriers apart together 1000 4 1000 '{x}'
}

tiny_dispatches() {
    gpu_time_is hurt 10 && [[ $text =~ slows\ a\ by\ [24]0%\ and\ b ]] &&
        lacks "$text" overlap
}

@test "a tenth more in each of 500 tiny dispatches reads as a tenth" {
    on_both_drivers tiny_dispatches 10 11 '{x}' 500 '{x}' apart
}

hidden_kernel() {
    gpu_time_is same 0 &&
        holds "$json" '[.passes[].verdict] == ["hurt", "same"] and (.passes[0].change.percent - 50 | fabs) < 1' &&
        contains "$text" "In b, 2 passes from kernel 0 to kernel 1 can overlap"
}

@test "a kernel that grows behind another leaves the frame the same, and is itself blamed" {
    on_both_drivers hidden_kernel 400 600 1000 2 '{x}'
}

@test "a group of like passes with no names is found too" {
    utc-gather -q --loops 2 --no-inspect -- "$BUILD/tests/utc-scenes" kernels 3 100 12
    contains "$(utc-compare 2>&1 | tr -s ' \n' ' ')" \
        "12 passes that begin with a compute span can overlap: between the program's barriers they take 0.302 ms together, and 1.224 ms one by one."
}

@test "where timestamps disturb nothing, one set of runs serves after the first loop" {
    utc-gather -q --name w --alias a --alias b --loops 3 --no-inspect -- sh -c \
        'echo "${UTC_EVENTS:-all}" >>calls; exec "$0" kernels 4 1000 2 1000 apart' "$BUILD/tests/utc-scenes"
    equals "$(sort calls | uniq -c | xargs)" "8 all 2 batch"
    equals "$(find results/w -mindepth 1 -type d)" ""
    lacks "$(utc-compare)" "Timing each pass"
}

@test "GPU time is not called the same when only one side has its bare runs" {
    utc-gather -q --name w --alias a --alias b --loops 3 --no-inspect --var a:x=apart --var b:x=together \
        -- "$BUILD/tests/utc-scenes" kernels 4 1000 4 1000 '{x}'
    rm results/w/bare/*_a_*
    run -2 utc-compare --fail-on hurt
    contains "$(tr -s ' \n' ' ' <<<"$output")" "too few runs were made without that"
}
