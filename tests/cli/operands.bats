#!/usr/bin/env bats
# Comparing two files, two folders, and runs that were moved aside.
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

# night FOLDER ALIAS NANOSECONDS: adds an alias to a folder. All records name the same gather.
night() {
    plant city "$2" 4 "$3:label=a" '5000:label=b'
    record city "$2" '{gather: {aliases: ["main", "branch"]}}'
    mkdir -p "$1"
    cp -r results/city "$1"
    rm -r results
}

# finds SIDES_AND_CHANGE ARGUMENT...
finds() {
    run -0 --separate-stderr utc-compare --format json "${@:2}"
    equals "$(jq -r '"\(.aliases.a) \(.aliases.b) \(.passes[0].change.percent | round + 0)"' <<<"$output")" "$1"
}

@test "two trace files are A and B, wherever they lie" {
    night one main 1000
    night two main 2000
    finds 'two/city/trace_city_main_0.csv one/city/trace_city_main_1.csv -50' \
        two/city/trace_city_main_0.csv one/city/trace_city_main_1.csv
    holds "$output" '.workloads[0].name == "city"'
    cp one/city/trace_city_main_0.csv old.csv
    gzip <two/city/trace_city_main_0.csv >new.csv.gz
    finds 'old.csv new.csv.gz 100' old.csv new.csv.gz
    holds "$output" '.evidence == "frames" and [.passes[].verdict] == ["hurt", "same"]'
    finds 'old.csv old.csv 0' old.csv old.csv
    run -1 utc-compare old.csv - --fail-on hurt <new.csv.gz
}

@test "two folders with the same alias are A and B, and their runs are never paired" {
    night one main 1000
    night two main 2000
    finds 'one two 100' one two/
    holds "$output" '.evidence == "sequential" and .workloads[0].a.runs.count == 4'
    run -2 utc-compare one two --paired
    contains "$output" 'never paired'
    night three other 1500
    finds 'one three 50' one three two
    holds "$output" '[.candidates[].alias] == ["three", "two"]'
}

# bats test_tags=slow
@test "of several aliases, the baseline is read unless a flag names another" {
    night one main 1000
    night one branch 2000
    night two main 1500
    night two branch 6000
    finds 'one two 50' one two
    contains "$stderr" 'Only the alias main is read; --alias chooses another of branch, main.'
    finds 'one two 200' one two --alias branch
    lacks "$stderr" 'Only the alias'
    finds 'one:main two:branch 500' one two --alias-a main --alias-b branch
    finds 'main branch 100' one
    night three branch 3000
    finds 'one three 50' one three
    night four other 3000
    run -2 utc-compare one four
    contains "$output" 'one holds more than one alias; choose with --alias from: branch, main'
}

@test "runs in earlier/ are chosen by name, and never inferred" {
    night moved main 1000
    night now main 2000
    mkdir now/city/earlier
    mv moved/city now/city/earlier/main.1
    run -0 utc-compare now
    contains "$output" 'of GPU time per frame under main.'
    finds 'earlier/main.1 main 100' now --alias-a earlier/main.1
    finds 'main earlier/main.1 -50' now --alias-b earlier/main.1
    run -2 utc-compare now --alias-a earlier/main.2
    contains "$output" 'from: main, earlier/main.1'
    run -0 utc-compare summary --results now --alias earlier/main.1 --format json
    holds "$output" '.passes[0].mean.nanoseconds / 100 | round == 10'
}

@test "operands that cannot be compared are refused, with the remedy" {
    night one main 1000
    run -2 utc-compare one missing
    contains "$output" 'cannot open missing'
    run -2 utc-compare one one/city/trace_city_main_0.csv
    contains "$output" 'name results folders alone, or trace files alone'
    run -2 utc-compare one/city/trace_city_main_0.csv --fail-on hurt
    contains "$output" 'name two traces'
    run -2 utc-compare sumary
    contains "$output" "did you mean 'summary'?"
    run -2 utc-compare one one --alias mian
    contains "$output" "did you mean 'main'"
    mkdir empty
    run -2 utc-compare one empty
    contains "$output" 'no workload in one, empty could be compared'
}
