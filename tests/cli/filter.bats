#!/usr/bin/env bats
# Filters through the command line. tests/unit/test_filter.c covers the language.
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

setup() {
    enter_scratch
    plant_city
}

# keeps FILTER NAMES: the events that stay, matched or not.
keeps() {
    run -0 --separate-stderr utc-compare --filter "$1" --format csv --columns name --no-header
    equals "$(cut -d, -f1 <<<"${output//\"/}" | cut -d ' ' -f1 | xargs)" "$2"
}

@test "Mesa's form and the short form keep the same events" {
    keeps "int(params['width']) * int(params['height']) > 2e5" '640x480 shadow scene'
    keeps 'width * height > 2e5' '640x480 shadow scene'
    keeps "64 <= width < 640 and not label.startswith('sh')" 'post bloom'
    keeps "params.get('label', 'none') in ('none', 'extra')" '640x480 extra'
    keeps "workload == 'city' and index in [1, 3]" 'scene bloom'
}

@test "a pair stays if either side passes, and keeps its index and partner" {
    keeps "params['tiled'] == 'true'" shadow
    keeps "params['tiled'] == 'false'" shadow
    keeps "a['tiled'] != b['tiled']" shadow
    keeps "b['tiled']" ''
    run -0 --separate-stderr utc-compare --filter "label == 'bloom'" --format json
    holds "$output" '[.events[] | .index, .b.index, (.change.percent | round)] == [3, 4, 20]'
    holds "$output" '.total.events.count == 1 and .criteria.filter == "label == '\''bloom'\''"'
}

@test "under --mesa, a param that differs does not misalign the rest" {
    plant flip default 1 '1000:tiled=true' '2000:tiled=true' '4000:tiled=false'
    plant flip new 1 '1000:tiled=false' '2000:tiled=true' '4000:tiled=false'
    run -0 --separate-stderr utc-compare --mesa --trace-name flip --loops-merged true \
        --filter "params['tiled'] == 'true'"
    equals "$(grep -oE '\[[0-9]\] . -?0\.[0-9]%' <<<"$output" | cut -c2 | sort | xargs)" '0 1'
    equals "${lines[-1]}" "FILTER: params['tiled'] == 'true'"
}

@test "an event that lacks a key does not match; a key that none has is an error" {
    keeps 'drawCount > 0' 640x480
    keeps 'not drawCount > 9' 640x480
    keeps "'nope' in params or params.get('nada')" ''
    contains "$stderr" 'keeps 0 of 5 events'
    run -2 --separate-stderr utc-compare --filter "int(params['drawcount']) > 1" -o out.txt
    contains "$stderr" "no event has the param 'drawcount'; did you mean 'drawCount'?"
    [ ! -e out.txt ]
}

@test "a filter cannot run code, and a mistake is shown before any trace is read" {
    run -2 utc-compare --filter "__import__('os').system('touch ran')"
    contains "$output" "there is no function '__import__'"
    [ ! -e ran ]
    run -2 utc-compare --results missing --filter 'width > 3 && height > 3'
    contains "$output" "column 11: write 'and' instead of '&&'"
}

@test "the commands for one trace give the same errors and warnings" {
    local command trace=results/city/trace_city_new_0.csv
    for command in details summary timeline; do
        run -2 utc-compare $command $trace --filter 'widht > 1'
        contains "$output" "did you mean 'width'?"
        run -0 --separate-stderr utc-compare $command $trace --filter "params['width'] == 512"
        contains "$stderr" 'never equals a number'
        contains "$stderr" 'The filter keeps no span.'
        run -0 --separate-stderr utc-compare $command $trace --filter 'width == 64'
        equals "$stderr" ''
        contains "$output" bloom
        lacks "$output" shadow
    done
}
