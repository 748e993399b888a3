#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
# Inspecting must change nothing that a program does or that a checker says.
#
# Every scene plays on the fake driver and on one of the other rigs in turn. With UTC_ALL_RIGS=1,
# every scene plays on every rig and every call fails in its turn, which takes some minutes.

load inspect

# list_scenes RIG: each scene with its arguments.
list_scenes() {
    # Three only measure the layer, one needs RADV, and one loses as many spans as chance decides.
    local left_out='record_cost|attachments_4k|endurance|compiler_alone|labels_backlog'
    # A real driver's threads take the signal, are missed by a forked child, or outlive a scene that
    # exits for want of a second queue.
    [[ $1 == fake* ]] || left_out+='|signals|forks|fork_and_draw|queue_threads'
    # The fake driver has no samplers.
    [[ $1 != fake* ]] || left_out+='|bound'
    [ -n "${UTC_ALL_RIGS:-}" ] || left_out+='|many_buffers|ladder|patch'
    "$BUILD/tests/utc-scenes" 2>&1 | awk 'NR > 2 { print $1 }' |
        sed -E -e "/^($left_out)\$/d" -e 's/^(demo|heavy|pauses)$/& 2 1/
            s/^many_passes$/& 30/; s/^threads$/& 3/; s/^shuffle$/& 1 6 validated/
            s/^label_script$/& +a . -/'
}

# outcome RIG SCENE...: its status, the kinds of complaint, and its spans with their params.
outcome() {
    local status=0
    # A forked child's search for leaks can wait for ever for a lock that another thread held.
    [[ $2 != fork* ]] || local -x ASAN_OPTIONS=detect_leaks=0
    play_on "$@" </dev/null || status=$?
    echo "status $status"
    complaints "$1.log" | sed -E 's/(\[ [^ ]+ \]).*/\1/; s/^.*Validation/Validation/; s/^==[0-9]+//; s/0x[0-9a-f]+/0x/g' |
        sort -u
    [ ! -e "$1.csv" ] || list_rows "$1.csv" none none
    [ ! -e "$1.csv" ] || grep -E ',(start|end)_|,unmeasured,' "$1.csv" | grep -v cpu_ |
        sed -E 's/^([0-9]+),[0-9]+,[0-9]+/\1/; s/\bid=[0-9]+, //' | LC_ALL=C sort
}

# is_as_when_timed RIG SCENE...: a clean run needs no timed one, unless `compare_spans` is set.
is_as_when_timed() {
    outcome "$@" >inspected
    [ "$(head -n 1 inspected)" != "status 124" ] || fail "${*:2} on $1 timed out" || return
    if [[ -z $compare_spans && $(head -n 1 inspected) = "status 0" ]] &&
        ! grep -qv '^[0-9s]' inspected; then
        return
    fi
    UTC_INSPECT='' outcome "$@" >timed
    diff timed inspected >difference || fail "${*:2} on $1:" "$(head -c 2000 difference)" "$(head -c 2000 "$1.log")"
}

# play_share RIG SHARE SHARES
play_share() {
    local scene compare_spans number=0 played=0 failed=0
    rig_exists "$1" || skip "needs the rig $1"
    export UTC_INSPECT_FRAMES=0:3
    while read -ra scene; do
        [[ -n ${UTC_ALL_RIGS:-} || $((number++ % $3)) = "$2" ]] || continue
        compare_spans=${UTC_ALL_RIGS:-}
        [[ $1 != fake || $((number % 3)) != 0 ]] || compare_spans=yes
        # The trap with which bats follows each command would cost more than the scenes.
        (trap - DEBUG && is_as_when_timed "$1" "${scene[@]}") || failed=1
        played=$((played + 1))
    done < <(list_scenes "$1")
    [ $played -gt 15 ] && [ $failed = 0 ]
}

@test "on the fake driver under ASan and UBSan, every scene is as when timed" {
    play_share fake 0 1
}

@test "on the fake driver under TSan, scenes are as when timed" {
    play_share fake-tsan 0 4
    RIGS=fake-tsan play threads 5
}

@test "on Debian's lavapipe, scenes are as when timed" {
    play_share lavapipe 1 4
}

@test "on the newest lavapipe, scenes are as when timed" {
    play_share newest 2 4
}

@test "on SwiftShader, scenes are as when timed" {
    play_share swiftshader 3 4
}

# fail_each VARIABLE SCENE...: sets the variable to 1, 5, 9 and so on. What is found must stay true.
fail_each() {
    local point status found whole step=4
    [ -z "${UTC_ALL_RIGS:-}" ] || step=1
    findings() {
        list_rows fake.csv counts "frame vertices compute_invocations"
        list_rows fake.csv picture "frame opaque file"
    }
    play_on fake "${@:2}"
    whole=$(findings)
    for ((point = 1; ; point += step)); do
        status=0
        env "$1=$point" "${rig[@]}" "${@:2}" >fake.log 2>&1 || status=$?
        grep -q '^injected failure' fake.log || break
        no_complaints fake.log || fail "$1=$point" || return
        if [ $status -ne 0 ]; then
            [[ $1 == STARVE && $(tail -n 1 fake.log) == *"VkResult -1" ]] || fail "$1=$point" "$(<fake.log)" || return
            continue
        fi
        found=$(findings | grep -v '!' | grep -vxFf <(echo "$whole")) || true
        equals "$1=$point $found" "$1=$point " || return
    done
    [ $point -gt 15 ]
}

@test "the Vulkan calls and allocations of an inspecting run may fail" {
    export UTC_EVENTS=render_pass,compute UTC_INSPECT_FRAMES=1
    fail_each FAKE_FAIL present_colours 2
    UTC_INSPECT_FRAMES=0 LAYER_PREFIX=$BUILD/asan/starved fail_each STARVE two_pipelines
}
