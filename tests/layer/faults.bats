#!/usr/bin/env bats
# Lost devices and failed allocations. The layer may measure less, but nothing wrong.

load rigs

@test "a lost device keeps the finished rows, and its error reaches the program" {
    FAKE_LOSE=3 RIGS=$FAKES play failing_submits
    logs_are "wait 3: -4"
    for name in $FAKES; do
        # Work that finished just before the loss may or may not have been read by then.
        [[ $(list_spans "$name.csv" size | in_brief) =~ ^1(!device_lost)?\ 2(!device_lost)?\ 3!device_lost$ ]] ||
            fail "$(<"$name.csv")"
    done
}

@test "a fence that signals for lost work proves nothing" {
    FAKE_LOSE=3 FAKE_QUIET_LOSS=1 RIGS=$FAKES play failing_submits
    logs_are "submit 4: -4"
    for name in $FAKES; do
        [[ $(list_spans "$name.csv" size | in_brief) =~ ^1(![a-z_]+)?\ 2(![a-z_]+)?\ 3![a-z_]+(\ 4!device_lost)?$ ]] ||
            fail "$(<"$name.csv")"
    done
}

# fail_each VARIABLE SCENE [ARGUMENTS]: sets the variable to 1, 2 and so on until nothing fails.
fail_each() {
    local point=0 status whole got
    play_on fake "${@:2}"
    whole=$(list_spans fake.csv)
    while ((++point)); do
        export "$1=$point"
        status=0
        play_on fake "${@:2}" || status=$?
        grep -q '^injected failure' fake.log || break
        echo "$1=$point ${*:2}: $(head -n 1 fake.log)" >latest
        no_complaints fake.log || fail "$(<latest)" || return

        # Only the host's memory running out may fail a call, and then with the right error.
        if [ $status -ne 0 ]; then
            [[ $1 == STARVE* && $(grep -v ^injected fake.log | tail -n 1) == *"VkResult -1" ]] ||
                fail "status $status after $(<latest)" "$(tail fake.log)" || return
            continue
        fi
        got=$([ ! -e fake.csv ] || list_spans fake.csv)
        lacks "$got" BAD || fail "$(<latest)" || return
        equals "$(grep -v '!' <<<"$got" | grep -vxFf <(echo "$whole"))" "" || fail "$(<latest)" || return
        # What is missing must be counted in the trace, or else announced.
        [ "$(wc -l <<<"$got")" = "$(wc -l <<<"$whole")" ] || grep -qv '^injected failure' fake.log ||
            fail "spans vanished after $(<latest)" "$got" || return
    done
    unset "$1"
    [ $point -gt 5 ] || fail "only $point failures were injected"
}

@test "each Vulkan call that the layer makes may fail" {
    fail_each FAKE_FAIL secondary_repeats
    fail_each FAKE_FAIL simultaneous
}

@test "all of the layer's Vulkan calls may fail from any point on" {
    fail_each FAKE_FAIL_FROM secondary_repeats
    fail_each FAKE_FAIL_FROM resubmit
}

@test "each of the layer's allocations may fail" {
    LAYER_PREFIX=$BUILD/asan/starved fail_each STARVE secondary_repeats
    LAYER_PREFIX=$BUILD/asan/starved fail_each STARVE suspend
}

@test "all of the layer's allocations may fail from any point on" {
    LAYER_PREFIX=$BUILD/asan/starved fail_each STARVE_FROM labels
}
