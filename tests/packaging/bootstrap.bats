#!/usr/bin/env bats
# ./bootstrap, with stand-ins for the package tools and for make that record their calls.
# shellcheck disable=SC2016,SC2154

load ../common

# stand_in NAME [BODY]
stand_in() {
    printf '#!/bin/sh\n%s\n' "${2:-echo $1 \"\$@\" >>\"$PWD/calls\"}" >"bin/$1"
    chmod +x "bin/$1"
}

setup() {
    enter_scratch
    mkdir bin
    for tool in basename dirname env grep nproc sed sort tr; do
        ln -s "$(command -v $tool)" bin
    done
    stand_in make
    stand_in apt-get
    stand_in apt-cache 'echo "Candidate: 1.0"'
    stand_in dpkg-query 'case " $MISSING " in *" $4 "*) exit 1 ;; *) echo installed ;; esac'
    stand_in id 'echo ${USER_ID:-0}'
}

bootstrap() {
    PATH=$PWD/bin "$ROOT/bootstrap" "$@"
}

@test "it names and installs only what the target lacks, then makes the target" {
    MISSING="libgsl-dev glslang-tools bats" run -0 bootstrap demo WERROR=1
    equals "$output" "bootstrap: installing glslang-tools libgsl-dev"
    [[ $(grep 'apt-get install' calls) == *"recommends glslang-tools libgsl-dev" ]]
    [[ $(tail -n 1 calls) == "make "*" demo WERROR=1" ]]
}

@test "with nothing missing it leaves apt alone" {
    run -0 bootstrap test
    [[ $(<calls) == "make "*" test" ]]
}

@test "a user other than root gets sudo, or is told what to run" {
    export USER_ID=1000 MISSING=bats
    run -2 bootstrap test
    contains "$output" "run this as root"
    stand_in sudo
    run -0 bootstrap test
    grep -q '^sudo .*apt-get install .* bats$' calls
}

@test "on another distribution it lists what is needed" {
    rm bin/apt-get
    run -0 bootstrap demo
    contains "$output" "libcsv-dev"
    [[ $(<calls) == "make "*" demo" ]]
}
