#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Taking turns, on the fake driver with the sanitized layers. docs/turns.md lists the hazards.

load ../cli/gather
load ../turns

# Older sanitizers cannot cope with the address randomisation of newer kernels.
FIXED_ADDRESSES=(setarch -R)
"${FIXED_ADDRESSES[@]}" true 2>/dev/null || FIXED_ADDRESSES=()

# use_layer asan|tsan: makes a utc-gather that loads that build, and sets SCENES to its scenes.
use_layer() {
    mkdir -p "$1/bin"
    cp "$BUILD/bin/utc-gather" "$1/bin"
    ln -s "$BUILD/$1/share" "$BUILD/$1/lib" "$1"
    PATH=$PWD/$1/bin:$PATH SCENES=$BUILD/$1/tests/utc-scenes
    export VK_DRIVER_FILES=$BUILD/$1/tests/fake_driver.json NODEVICE_SELECT=1
    export FAKE_FIRST_TICK=now UTC_GRACE=${UTC_GRACE:-20} TSAN_OPTIONS='atexit_sleep_ms=0 die_after_fork=0'
    TURNS=(--turns --name w --alias a --alias b --wrapper "${FIXED_ADDRESSES[*]:-env}")
}

# take_turns ARGUMENTS...: a gather in which each submit is a frame, and nothing complains.
take_turns() {
    local status=0
    gather "${TURNS[@]}" --frame-end "${FRAME_END:-submit}" "$@" || status=$?
    ! grep -aE '^fake driver:|Sanitizer|runtime error' results/w/*.log || return 99
    return $status
}

# has_frames ALIAS COUNT: whether the trace that is being written has so many.
has_frames() {
    [ "$(cat "results/w/.running-$1"/*.part 2>/dev/null | grep -c ,end_compute)" -ge "$2" ]
}

@test "three aliases go frame by frame, and each goes first once" {
    use_layer tsan
    # Too deep a folder for a socket's address.
    deep=$(printf 'deep%.0s' {1..30})
    mkdir "$deep" && cd "$deep"
    take_turns --alias c --loops 3 -- "$SCENES" paced 3
    for loop in 0 1 2; do
        frame_by_frame $loop 3
        equals "$(turn_starts c $loop)" "0 1 2"
    done
    equals "$(for loop in 0 1 2; do order_of $loop | cut -c 1; done | sort | paste -sd '')" abc
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '.turns and .evidence == "paired" and .workloads[0].frame_time.a.duration.nanoseconds > 1e7'
}

@test "a turn row says for how long the process was parked" {
    use_layer asan
    take_turns -- "$SCENES" paced 4
    # A frame sleeps for 11 ms. Parked time lies between two batches, and holds the other's frame.
    awk -F '[,=]' '$4 == "turn" { parked = $6 }
        $4 == "batch" { if (last && (parked < 11e6 || $3 - last - parked < 10e6)) bad++; last = $3; n++ }
        END { exit bad || n != 4 }' results/w/trace_w_a_0.csv || fail "$(<results/w/trace_w_a_0.csv)"
}

@test "a turn lasts until the work of its present has ended" {
    use_layer tsan
    FAKE_PRESENT=60 FRAME_END=present take_turns -- "$SCENES" present
    # No frame of either alias starts within 60 ms of the one before it.
    awk -F , '$4 == "batch" && $2 == 0 { print $3 }' results/w/trace_w_?_0.csv | sort -n |
        awk 'NR > 1 && $1 - last < 60e6 { bad++ } { last = $1 } END { exit bad || NR != 6 }' ||
        fail "$(grep ,batch, results/w/trace_w_?_0.csv)"
}

@test "quick frames share a turn, the same ones under every alias" {
    use_layer asan
    take_turns -- "$SCENES" hold
    in_step 0
    record_holds results/w/w_a_0.json '.trace.frames.count == 101 and .turns.count < 101'
}

@test "a start and an exit overlap nobody's frames, and waiting is neither run time nor CPU time" {
    use_layer asan
    take_turns -- sh -c 'echo "start $UTC_ALIAS" >>calls; [ $UTC_ALIAS = a ] || sleep 0.8
        "$0" paced 2; sleep 0.05; echo "exit $UTC_ALIAS" >>calls' "$SCENES"
    equals "$(paste -sd ' ' calls)" "start a start b exit a exit b"
    frame_by_frame 0 2
    record_holds results/w/w_a_0.json 'def seconds: (.[:19] + "Z" | fromdate) + (.[19:-1] | "0" + . | tonumber);
        (.turns.parked.nanoseconds / 1e9) as $parked | (.duration.nanoseconds / 1e9) as $own
        | $parked > 0.8 and ((.finished | seconds) - (.started | seconds) - $parked - $own | fabs) < 0.01
        and .cpu.time.nanoseconds / 1e9 < 2 * $own'
}

@test "no run exits before the others have done its last frame" {
    use_layer asan
    take_turns -- sh -c '"$0" paced 2; cat results/w/.running-*/*.part | grep -c ,end_compute >>counts' "$SCENES"
    equals "$(paste -sd ' ' counts)" "4 4"
}

@test "work that waits for a later signal, from its own thread or another, finishes within its turn" {
    use_layer tsan
    take_turns --loops 2 --var a:source=thread --var b:source=late -- "$SCENES" paced 4 '{source}'
    for loop in 0 1; do
        frame_by_frame $loop 4
        in_step $loop
    done
}

@test "work that waits for the next submit delays one turn only, and is warned of" {
    use_layer tsan
    UTC_GRACE=0.1 run -0 take_turns -- "$SCENES" paced 25 later
    contains "$output" "some work of w had not finished when its turn had to end"
    record_holds results/w/w_a_0.json '.trace.spans.count == 25 and .turns.overlaps.count > 10
        and .duration.nanoseconds < 0.2e9 * 24'
    run -0 utc-compare
    contains "$output" "Work of a may have overlapped another alias's"
}

@test "a turn lasts until its untimed work has finished too" {
    use_layer asan
    UTC_GRACE=0.05 run -0 take_turns --events cpu_submit -- "$SCENES" paced 3 later
    contains "$output" "had not finished when its turn had to end"
}

@test "threads, devices, children and every way out get through their turns" {
    use_layer tsan
    while read -r spans scene; do
        # shellcheck disable=SC2086 # a scene and its argument
        take_turns -- "$SCENES" $scene
        lacks "$(turns_of 0)" OVERLAP
        record_holds results/w/w_b_0.json ".trace.spans.count == $spans and .turns.count > 1"
    done <<'END'
400 queue_threads
5 devices
3 instances
2 leave thread
2 leave atexit
END
    use_layer asan
    ASAN_OPTIONS=detect_leaks=0 take_turns -- \
        sh -c 'UTC_TRACEFILE=${UTC_TRACEFILE%/*}/$$.part exec "$0" fork_and_draw' "$SCENES"
    record_holds results/w/w_b_0.json '.trace.spans.count == 2 and (.trace.others | length) == 1'
}

@test "a launcher's processes share its turns, one after another or side by side" {
    use_layer asan
    take_turns -- sh -c '"$0" paced 2; "$0" paced 4 & "$0" paced 3; wait' "$SCENES"
    record_holds results/w/w_a_0.json '.trace.frames.count == 4 and (.trace.others | length) == 2'
    for alias in a b; do
        cat results/w/other/$alias/* >>results/w/trace_w_${alias}_0.csv
    done
    lacks "$(turns_of 0)" OVERLAP

    # One that goes idle in mid-turn, and outlives the workload, holds nobody up.
    UTC_GRACE=0.2 take_turns -- sh -c 'FAULT=hang "$0" paced 3 & "$0" paced 6' "$SCENES"
    record_holds results/w/w_a_0.json '.trace.frames.count == 6'
}

@test "frames that labels end are turns, and so are the submits of a program without frames" {
    use_layer asan
    for form in region insert queue; do
        FRAME_END=label:flip take_turns -- "$SCENES" label_frames $form
        in_step 0
        contains "$(turn_starts a 0)" "0 1"
    done
    FRAME_END=present take_turns --warmup 1 -- "$SCENES" paced 3
    equals "$(turn_starts a 0) $(turns_of 0 | wc -w)" "0 0 0 6"
}

@test "the others finish when a run crashes, ends early or times out" {
    use_layer asan
    run -1 take_turns --loops 2 --env b:FAULT=crash -- "$SCENES" paced 5
    contains "$output" "alias b, loop 1: killed by SIGKILL"
    lacks "$output" "cannot run twice"
    equals "$(frames_of results/w/trace_w_a_0.csv) $(frames_of results/w/trace_w_a_1.csv)" \
        "0 1 2 3 4 0 1 2 3 4"

    take_turns --loops 2 --env b:FAULT=quit -- "$SCENES" paced 5
    equals "$(turns_of 0 | cut -d ' ' -f 5-) $(turns_of 1 | cut -d ' ' -f 5-)" "a2 a3 a4 a2 a3 a4"

    run -1 take_turns --timeout 2 --env b:FAULT=hang -- "$SCENES" paced 3
    contains "$output" "alias b, loop 0: timed out after 2 s"
    equals "$(traces_in results/w)" trace_w_a_0.csv
}

@test "with no timeout the others go on past a run that hangs, and Ctrl-C ends it" {
    use_layer asan
    UTC_GRACE=0.1 start_gather "${TURNS[@]}" --frame-end submit --env b:FAULT=hang -- \
        sh -c 'echo $$ >"$UTC_ALIAS.pid"; exec "$0" paced 5' "$SCENES"
    eventually has_frames a 5
    eventually grep -q 'alias b, kept its turn for over 0.5 s' background.log
    stop_gather TERM
    is_dead b.pid
}

@test "nobody stays parked when gather is killed, not even a process that escapes it" {
    use_layer asan
    # The test starts a's process itself, as a server would, so gather cannot end it.
    start_gather "${TURNS[@]}" --frame-end submit -- sh -c 'echo $$ >"$UTC_ALIAS.pid"
        [ $UTC_ALIAS = b ] && exec "$0" paced 100000
        export -p >exports && mv exports ready && exec sleep 300' "$SCENES"
    eventually test -e ready
    timeout 60 sh -c '. ./ready; exec "$@"' - "${FIXED_ADDRESSES[@]}" "$SCENES" paced 40 3>&- &
    outsider=$!
    eventually has_frames a 2
    stop_gather KILL
    wait $outsider
    has_frames a 40
    eventually is_dead a.pid
    eventually is_dead b.pid
}

@test "a program that will not run twice is told apart from one that is broken" {
    use_layer asan
    run -1 take_turns --warmup 1 --loops 10 -- flock -n lock "$SCENES" paced 3
    contains "$output" "was alive, and if it cannot run twice at once, gather it with --no-turns"
    contains "$output" "16 later runs of those workloads and aliases not tried"
    utc-gather --again --no-turns --loops 1
    record_holds results/w/w_b_0.json '.succeeded and .settings.turns == false and .turns.count == 0'

    UTC_GRACE=0.1 run -0 take_turns -- flock lock "$SCENES" paced 3
    contains "$output" "It hung, slept, or cannot run twice at once"
    equals "$(traces_in results/w)" "trace_w_a_0.csv trace_w_b_0.csv"
}

@test "a run whose layer cannot reach gather fails, and the program runs on" {
    use_layer asan
    run -1 take_turns -- env UTC_TURNS=/nonexistent "$SCENES" paced 2
    contains "$output" "it took no turns: its layer never reached gather's socket"
    contains "$(<results/w/w_a_0.log)" "cannot reach /nonexistent"
    record_holds results/w/w_a_0.json '.exit.status == 0 and .trace.spans.count == 2'
}

@test "--stop-after keeps the same frames of runs that never end" {
    use_layer asan
    take_turns --stop-after 4 -- "$SCENES" paced 100000
    frame_by_frame 0 4
    record_holds results/w/w_a_0.json '.exit.stopped and .turns.parked.nanoseconds > 33e6'
}

@test "--resume makes a broken loop anew for all its aliases, and only in turns" {
    use_layer asan
    workload=(sh -c '[ $UTC_ALIAS$UTC_LOOP != b1 ] || [ -e mended ] || export FAULT=crash
        exec "$0" paced 3' "$SCENES")
    run -1 take_turns --loops 3 --shard 1/2 -- "${workload[@]}"
    touch mended
    run -2 utc-gather --resume --no-turns
    contains "$output" "its finished runs ran with --turns"
    run -0 utc-gather --resume
    contains "$output" "resuming: 4 runs finished already"
    frame_by_frame 1 3
    equals "$(traces_in results/w/earlier/a.1)" trace_w_a_1.csv
}

# Each start-up notes its beginning and its end. The warm-ups are the first four lines.
STARTING='echo "+$UTC_ALIAS" >>calls; sleep 0.3; echo "-$UTC_ALIAS" >>calls; exec "$0" paced 2'
starts() { tail -n +5 calls | paste -sd ' '; }

@test "a run starts beside its bare run if there are cores, and never beside another alias" {
    (($(nproc) > 1)) || skip "needs two cores"
    use_layer asan
    take_turns --warmup 1 -- sh -c "$STARTING" "$SCENES"
    read -r first second <<<"$(order_of 0)"
    equals "$(starts | cut -d ' ' -f -8)" "+$first +$first -$first -$first +$second +$second -$second -$second"
    frame_by_frame 0 2

    rm calls
    taskset -cp "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" $BASHPID
    take_turns --warmup 1 -- sh -c "$STARTING" "$SCENES"
    equals "$(starts)" "+$first -$first +$first -$first +$second -$second +$second -$second"
}

@test "runs that fail or are slow when they start side by side are made again, one by one" {
    (($(nproc) > 1)) || skip "needs two cores"
    use_layer asan
    run -0 take_turns --warmup 1 -- sh -c 'flock -n lock sleep 0.3 || kill -ABRT $$; exec "$0" paced 2' "$SCENES"
    contains "$output" "failed to start beside its bare run"
    frame_by_frame 0 2

    take_turns --warmup 1 -- sh -c "flock -n lock sleep 0.1 || sleep 2; $STARTING" "$SCENES"
    equals "$(starts | wc -w)" 16
}

@test "a failure to start in a later loop is the workload's own" {
    use_layer asan
    run -1 take_turns --warmup 1 --loops 2 -- sh -c 'sleep 0.1
        [ "$UTC_ALIAS$UTC_LOOP$UTC_EVENTS" != b1 ] || ! mkdir once || exit 7; exec "$0" paced 2' "$SCENES"
    contains "$output" "exit status 7"
}
