#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Gathers that are cut short, and --resume.

load gather

SUITE=(--alias a --alias b --env b:TAG=b --loops 3 --launcher "'$FAKE'" --traces-dir traces)

# cut_short SIGNAL: stops a gather of two workloads during its fourth run.
cut_short() {
    make_captures one.gfxr two.gfxr
    rm -f calls
    THEN='((call != 4)) || { sleep 300 & echo $! >pid; mv pid child; wait; }' start_gather "${SUITE[@]}"
    eventually test -e child
    stop_gather "$1"
    eventually is_dead child
    equals "$(traces_in results/one.gfxr | wc -w)" 3
    find results/one.gfxr -maxdepth 1 \( -name 'trace_*' -o -name '*.json' \) -exec cksum {} + >finished
}

is_completed() {
    equals "$(cut -d' ' -f3 finished | xargs cksum)" "$(<finished)"
    equals "$(wc -l <calls)" 13
    for workload in one.gfxr two.gfxr; do
        equals "$(traces_in results/$workload)" "$(echo trace_${workload}_{a,b}_{0,1,2}.csv)"
        equals "$(jq -r .gather.id results/$workload/*.json | sort -u | wc -l)" 1
    done
    equals "$(find results -name '.*' -o -name '*.pending')" ""
}

@test "Ctrl-C keeps the finished runs, and the same line with --resume does the rest" {
    cut_short INT
    equals "$status" 130
    contains "$(<background.log)" "utc-gather --resume"
    gather "${SUITE[@]}" --resume
    is_completed
}

@test "SIGKILL keeps the finished runs and ends the workload, and --resume alone does the rest" {
    cut_short KILL
    (cd / && utc-gather --resume --results "$OLDPWD/results")
    is_completed
    record_holds results/two.gfxr/two.gfxr_b_2.json '.environment | index("TAG=b")'
    run -0 utc-gather --resume
    contains "$output" "nothing to resume"
}

@test "an interrupted second gather mixes in no run of the first, and forgets no workload" {
    make_captures one.gfxr two.gfxr
    gather "${SUITE[@]}"
    cut_short TERM
    equals "$status" 143
    equals "$(traces_in results/two.gfxr)" ""
    record_holds results/two.gfxr/b.pending '.settings.loops.count == 3'
    run -0 utc-gather --alias c --dry-run
    contains "$output" "repeating two.gfxr"
    utc-gather --alias a --alias b --resume
    is_completed
}

@test "--resume refuses settings that differ from those of the finished runs" {
    cut_short INT
    run -2 gather "${SUITE[@]}" --env b:TAG=c --resume
    contains "$output" "its finished runs ran with TAG=b"
    LP_NUM_THREADS=7 run -2 utc-gather --resume
    contains "$output" "LP_NUM_THREADS"
    run -2 gather "${SUITE[@]}" --wrapper nice --resume
    contains "$output" "--wrapper"
    equals "$(wc -l <calls)" 4
}

@test "--resume redoes failed and damaged runs, keeps their logs, and can add loops" {
    THEN='((call != 2))' run -1 gather --name w --loops 3 -- "$FAKE"
    truncate -s 10 results/w/trace_w_default_2.csv
    utc-gather --resume --loops 4
    equals "$(cat results/w/w_default_?.log | paste -sd ' ')" "call 1 call 4 call 5 call 6"
    equals "$(<results/w/earlier/default.1/w_default_1.log)" "call 2"
}

@test "a full disk stops the gather with its finished runs whole, and --resume does the rest" {
    need_small_disk
    THEN='((call != 3)) || cat /dev/zero >>"$trace" || true' run -0 "${apart[@]}" sh -c '
        mount -t tmpfs -o size=256k none disk
        utc-gather --results disk --name w --warmup 0 --loops 4 --no-inspect -- "$0"
        echo "status $?"
        cp -r disk stopped
        utc-gather --results disk --resume && cp -r disk resumed' "$FAKE"
    contains "$output" "loop 2: the disk is full"
    contains "$output" "status 1"
    lacks "${output%status 1*}" "make your change"
    equals "$(traces_in stopped/w)" "$(echo trace_w_default_{0,1}.csv)"
    equals "$(traces_in resumed/w)" "$(echo trace_w_default_{0..3}.csv)"
    equals "$(wc -l <calls)" 5
}

@test "--resume refuses a driver that was rebuilt in the meantime" {
    build_driver() {
        echo 'int a;' | cc -shared "-Wl,--build-id=0x$1" -x c - -o driver.so
    }
    build_driver abc123
    flags=(--name w --env "DRIVER=$PWD/driver.so" --resume)
    gather "${flags[@]}" -- "$FAKE"
    gather "${flags[@]}" --loops 2 -- "$FAKE"
    build_driver def456
    run -2 gather "${flags[@]}" --loops 3 -- "$FAKE"
    contains "$output" "on an earlier build of $PWD/driver.so"
    equals "$(wc -l <calls)" 2
}

@test "--resume refuses another version of the program or the capture" {
    make_captures a.gfxr
    cp "$FAKE" replay
    flags=(--alias a --alias b --launcher ./replay --traces-dir traces --resume)
    THEN='[ $UTC_ALIAS = a ]' run -1 gather "${flags[@]}"
    for file in replay traces/a.gfxr; do
        cp $file saved
        echo >>$file
        run -2 gather "${flags[@]}"
        contains "$output" "alias a: its finished runs ran on an earlier version of $PWD/$file"
        cp saved $file
    done
    gather "${flags[@]}"
}

@test "--resume finishes an interrupted --again" {
    make_captures one.gfxr two.gfxr
    gather "${SUITE[@]}"
    rm calls
    THEN='((call != 4)) || { touch waiting; sleep 300; }' start_gather --again --loops 3
    eventually test -e waiting
    stop_gather KILL
    find results/one.gfxr -maxdepth 1 -name 'trace_*' -exec cksum {} + >finished
    utc-gather --resume
    is_completed
    equals "$(grep -c '^b' calls)" "$((6 + $(sed -n 4p calls | grep -c '^b' || true)))"
}

@test "--resume refuses a change to an alias that has a complete workload" {
    make_captures a.gfxr b.gfxr
    THEN='[[ $1 == */a.gfxr ]]' run -1 gather --launcher "'$FAKE'" --traces-dir traces
    LP_NATIVE_VECTOR_WIDTH=128 run -2 utc-gather --resume
    contains "$output" "without LP_NATIVE_VECTOR_WIDTH=128"
    utc-gather --resume
}

@test "--resume refuses the same command in another folder" {
    gather --name w -- "$FAKE"
    mkdir elsewhere
    cd elsewhere
    run -2 gather --results ../results --name w --loops 2 --resume -- "$FAKE"
    contains "$output" "its finished runs ran in "
}

@test "flags given with --resume hold for the next --resume" {
    THEN=false run -1 gather --name w -- "$FAKE"
    THEN=false run -1 utc-gather --resume --loops 3
    utc-gather --resume
    equals "$(traces_in results/w)" "$(echo trace_w_default_{0..2}.csv)"
}
