#!/usr/bin/env bats
# What a gather does when it is given no flag beyond what differs.
# shellcheck disable=SC2016,SC2154

load ../cli/gather

SCENES=$BUILD/tests/utc-scenes

# pair ARGUMENTS...: aliases a and b on the fake driver, whose times are exact.
pair() {
    timeout 100 utc-gather --name w --alias a --alias b --env "VK_DRIVER_FILES=$BUILD/tests/fake_driver.json" "$@"
}

# falls_back REASON SCRIPT: the script, which has the scenes as $0, gets whole runs for that reason.
falls_back() {
    run -0 pair --loops 3 --no-inspect --frame-end submit -- sh -c "$2" "$SCENES"
    contains "$output" "w gets whole runs in place of turns, since $1"
    lacks "$output" error:
    holds "$(jq -s . results/w/*.json)" 'length == 6 and all(.succeeded and .turns.count == 0 and (.settings.turns | not))'
    holds "$(utc-compare --format json 2>/dev/null)" '.evidence == "paired" and (.turns | not)'
}

# bats test_tags=slow
@test "a headless program takes turns and is inspected, and its slow and wrong passes are found" {
    need "$LAVAPIPE"
    utc-gather -q --alias a --alias b --icd "$LAVAPIPE" --var a:extra=0 --var b:extra=400 --loops 4 \
        -- "$SCENES" ladder 3 4 '{extra}'
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '.turns and (.passes[] | select(.name == "ladder/pass3")
        | .change.percent > 100 and .picture.verdict == "different")'
}

@test "two aliases run until decided, --loops N means N, and what was chosen carries over" {
    run -0 pair -- "$SCENES" demo 3
    contains "$output" "until decided to 2%, at most 50 loops in turns, budget 60 s, 1 warm-up, inspected"
    record_holds results/w/w_b_0.json '.turns.count > 0'
    holds "$(utc-compare --format json 2>/dev/null)" '.picture.verdict == "identical"
        and (.workloads[0].decision | .decided and .pairs.count < 10)'
    contains "$(utc-gather --again --until-decided 0 -n)" "(10 loops in turns, 1 warm-up, inspected)"

    utc-gather -q --again --loops 2 --no-turns --no-inspect
    equals "$(traces_in results/w | wc -w)" 4
    contains "$(utc-gather --again -n)" "(2 loops, 1 warm-up, not inspected)"
    contains "$(utc-gather --again --turns --inspect --until-decided 1 -n)" "at most 50 loops in turns, budget 60 s, 1 warm-up, inspected"
}

@test "the gate's status is the gather's, and a bad limit is refused before any run" {
    run -2 pair --fail-on hurts -- "$SCENES" demo 3
    [ ! -e results ]
    run -0 pair --max-regression 3 --no-inspect -- "$SCENES" demo 3
    run -1 pair --max-regression 3 --no-inspect --var a:n=3 --var b:n=6 -- "$SCENES" demo '{n}'
    contains "$output" "broke the limit"
    run -2 pair --fail-on picture --no-inspect --loops 3 -- "$SCENES" demo 3
    run -2 pair --max-regression 3 --no-inspect -- sh -c '[ $UTC_ALIAS$UTC_LOOP != b1 ] && exec "$0" demo 3' "$SCENES"
    contains "$output" "1 run failed"
}

@test "a program that will not run twice gets whole runs" {
    need flock
    falls_back "it may not run twice at once" 'exec flock -n lock "$0" demo 3'
    UTC_GRACE=0.1 falls_back "it stood still beside another run" 'exec flock lock "$0" demo 3'
    run -1 pair --turns --loops 1 --no-inspect -- flock -n lock "$SCENES" demo 3
}

@test "so does one that lacks video memory, runs elsewhere or moves by the clock" {
    need flock
    falls_back "its runs do not fit in video memory together" \
        'flock -n lock "$0" demo 3 || { echo VK_ERROR_OUT_OF_DEVICE_MEMORY; kill -ABRT $$; }'
    falls_back "it writes its own trace, or runs on another machine" 'unset UTC_TURNS; exec "$0" demo 3'
    falls_back "it moves by the clock (20 frames alone, 10 in turns)" \
        'case $UTC_LOOP in warm*) exec "$0" demo 20 ;; *) exec "$0" demo 10 ;; esac'
}

@test "a crash in turns is a failure, and no reason to give them up" {
    run -1 pair --loops 1 --no-inspect --frame-end submit \
        -- sh -c '[ $UTC_ALIAS$UTC_LOOP != b0 ] || export FAULT=crash; exec "$0" paced 4' "$SCENES"
    lacks "$output" "whole runs"
}

@test "a run that hangs is ended after a multiple of its warm-up" {
    THEN='[ $UTC_LOOP != 1 ] || sleep 100' UTC_GRACE=0.01 run -1 gather --warmup 1 --loops 2 -- "$FAKE"
    contains "$output" "loop 1: timed out after"
}

@test "an inspection that fails is reported, and fails the gather only if it was asked for" {
    export THEN='[ -z "${UTC_INSPECT:-}" ] || exit 9'
    run -0 utc-gather -q --loops 2 --name w -- "$FAKE"
    contains "$output" "the output of w, alias default, is not checked, since its inspection failed: exit status 9"
    equals "$(traces_in results/w | wc -w)" 2
    run -1 utc-gather -q --loops 2 --name w --inspect -- "$FAKE"
}
