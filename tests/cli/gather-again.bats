#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
# The daily loop: --again, --compare, --var and --sweep, with a fake workload.

load gather

# ran ARGUMENTS...: gathers, and leaves the sorted calls that it made in $ran.
ran() {
    rm -f calls
    run -0 utc-gather --no-inspect "$@"
    ran=$(sort calls | paste -sd '|')
}

@test "flags that do not carry over get a warning, before anything moves" {
    LP_NUM_THREADS=3 gather --alias new --env TAG=x --wrapper nice --frame-end submit -- "$FAKE"
    run -0 gather --alias new --dry-run
    contains "$output" "warning: alias new last ran with --env LP_NUM_THREADS=3 --env TAG=x --wrapper nice, which"
    LP_NUM_THREADS=4 run -0 gather --alias new --env TAG=y --wrapper env --dry-run
    lacks "$output" warning
    run -0 gather --alias new --quiet
    [[ $output == *warning:*--again*moved\ earlier* ]] || fail "no warning before the move in: $output"
}

@test "at a terminal, Ctrl-C after that warning changes nothing" {
    need script
    gather --alias new --env TAG=x -- "$FAKE"
    before=$(find results)
    { eventually grep -qs 'Ctrl-C changes nothing' screen && printf '\3'; } |
        UTC_GRACE=100 env --default-signal=INT script -qefc 'utc-gather --alias new' screen || true
    contains "$(<screen)" "alias new last ran with --env TAG=x"
    equals "$(find results)" "$before"
}

@test "--again repeats each alias with its own flags, shell variables and command" {
    export THEN='echo "$UTC_ALIAS ${LP_NUM_THREADS:-} ${W:-}" >>seen'
    gather --alias old --env TAG=old --name w -- "$FAKE" one
    LP_NUM_THREADS=3 gather --alias new --wrapper 'env W=w' --name w -- "$FAKE" two
    gather --alias new --env TAG=other --name v -- "$FAKE"
    rm seen
    RADV_DEBUG=x LP_NUM_THREADS=9 ran --again
    equals "$ran" " two|old one|other"
    equals "$(sort seen | paste -sd '|')" "new  |new 3 w|old  "
    contains "$output" "--again leaves out RADV_DEBUG=x"
    equals "$(jq -c '.gather | [.id, .aliases]' results/w/*.json | uniq | cut -d, -f2-)" '["old","new"]]'

    ran --again --alias old --env TAG=changed
    equals "$ran" "changed one"
    contains "$output" "utc-compare --alias-a old --alias-b new"
    ran --again --name w -- "$FAKE" three
    equals "$ran" " three|changed three"
}

@test "--again leaves alone an alias that measured an earlier build" {
    cp "$FAKE" app
    gather --alias before -- ./app
    ran --alias after
    ran --again
    equals "$(folders_in results/app/earlier)" after.1
    contains "$output" "alias before stays as it was"

    # With other flags, only the build of the program or the driver can tell.
    echo >>app
    gather --alias program --env TAG=program
    BUILD_ID=fff gather --alias driver --env TAG=driver
    ran --again
    equals "$ran" driver
    contains "$output" "utc-compare --alias-a before --alias-b driver"
}

@test "--again --compare keeps the only alias as the baseline, and compares each rebuild with it" {
    gather --loops 3 --env TAG=x -- "$FAKE"
    for _ in 1 2; do
        THEN='sed -i s/600,end/900,end/ "$trace"' ran --again --compare --quiet
        equals "$ran" "x|x|x"
        contains "$output" "new is slower than default"
    done
    equals "$(folders_in results/gather-fake/earlier)" new.1
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '.aliases == {a: "default", b: "new"} and .events[0].change.percent > 50'
}

@test "--compare runs the utc-compare beside it, on this gather's aliases and workload" {
    mkdir bin
    cp "$BUILD/bin/utc-gather" bin
    printf '#!/bin/sh\necho "compared $*"; exit $STATUS\n' >bin/utc-compare
    chmod +x bin/utc-compare
    flags=(--source mesa --loops 1 --warmup 0 --quiet --compare)
    run -0 bin/utc-gather "${flags[@]}" --alias other --name v -- "$FAKE"
    contains "$output" "nothing to compare"
    run -0 bin/utc-gather "${flags[@]}" --alias z --alias a --name w -- "$FAKE"
    equals "$output" "compared --results results --alias-a z --alias-b a --trace-name w"
    STATUS=3 run -2 bin/utc-gather "${flags[@]}" --again --alias z
    contains "$output" "--alias-a z --alias-b a"
}

@test "--var gives each alias its own program and argument, and other braces stay" {
    mkdir old new
    cp "$FAKE" old/app
    cp "$FAKE" new/app
    ran --loops 1 --warmup 0 --alias a --alias b --var a:build=old --var b:build=new \
        --var 'n={build} x' -- '{build}/app' '-{n}-' '{m}' '${n}' '{}'
    equals "$ran" ' -{build} x- {m} ${n} {}| -{build} x- {m} ${n} {}'
    record_holds results/app/app_b_0.json '.command[0] == "new/app" and .command_template[0] == "{build}/app"
        and .vars == ["n={build} x", "build=new"]'

    run -2 gather --alias c --var n=1
    contains "$output" "has {build}, and alias c has no value for it"
    gather --again --alias b --var n=2
    record_holds results/app/app_b_0.json '.command[:2] == ["new/app", "-2-"]'

    make_captures '{n}.gfxr'
    ran --loops 1 --warmup 0 --var n=1 --launcher "'$FAKE' {n}" --traces-dir traces
    equals "$ran" " 1 $PWD/traces/{n}.gfxr"
}

@test "--sweep declares an alias for each value, in order, and --again keeps them" {
    ran --loops 1 --warmup 0 --sweep 'TAG=z,a/b,a b,' --name w -- "$FAKE" '{TAG}'
    equals "$ran" "|a b a b|a/b a/b|z z"
    ran --again
    equals "$ran" "|a b a b|a/b a/b|z z"
    record_holds results/w/w_TAG-a_b_0.json '.gather.sweep == "TAG" and .vars == ["TAG=a/b"]
        and .gather.aliases == ["TAG-z", "TAG-a_b", "TAG-a_b.2", "TAG-empty"]'
    run -0 --separate-stderr utc-compare --alias-b TAG-empty --format json
    holds "$output" '.aliases.a == "TAG-z"'
}

@test "a workload sees its alias and its loop" {
    THEN='echo $UTC_ALIAS.$UTC_LOOP >>seen' gather --alias a --warmup 1 --loops 2 -- "$FAKE"
    equals "$(paste -sd ' ' seen)" "a.warmup0 a.0 a.1"
}
