#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

setup() {
    enter_scratch
    plant_city
}

report() {
    run -0 --separate-stderr utc-compare "$@"
}

# The pass names in the output, in order.
names() {
    grep -owE 'shadow|scene|post|bloom|extra' <<<"$output" | xargs
}

@test "text gives the answer, then hurt and helped by time, then Mesa's closing lines" {
    report --paired
    equals "${lines[0]}" 'new against default'
    [[ ${lines[3]} == 'new is faster than default: GPU time -2.0% [-'*'mean of 2 workloads.' ]]
    contains "$output" '6 passes: 1 helped, 2 hurt, 1 added, 2 same (within ±2%).'
    contains "$output" 'Evidence: paired'
    contains "$output" 'These runs can detect about'
    contains "$output" 'tiled: true → false'
    equals "$(names)" 'bloom post shadow extra'
    [[ ${lines[-4]} == 'TOTAL: 5 Δ -4.'?????% ]]
    [[ ${lines[-3]} == "TOTAL HELPED: 1 Δ -"*"% (where 'new' is faster than 'default')" ]]
    [[ ${lines[-2]} == "TOTAL HURT: 2 ∇ 23."?"% (where 'new' is slower than 'default')" ]]
    equals "${lines[-1]}" 'FILTER: None'

    report --all
    equals "$(names)" 'bloom post shadow extra scene'
    contains "$output" '640x480'
}

@test "a large report fits two screens until --all" {
    local before=() after=() i
    for i in $(seq 150); do
        before+=("100000:label=pass$i") after+=("$((i % 2 ? 200000 : 50000)):label=pass$i")
    done
    plant big default 3 "${before[@]}"
    plant big new 3 "${after[@]}"
    report
    [ "${#lines[@]}" -lt 70 ]
    contains "$output" 'more passes (--all shows them)'
    report --all
    equals "$(grep -c 'pass[0-9]' <<<"$output")" 150
}

@test "colour follows the verdict, on a terminal or on request" {
    need script
    report
    lacks "$output" $'\e'
    report --color always
    contains "$(grep shadow <<<"$output")" $'\e[32m'
    contains "$(grep bloom <<<"$output")" $'\e[31m'
    contains "$(NO_COLOR='' on_terminal 120 utc-compare)" $'\e[31m'
    lacks "$(NO_COLOR=1 on_terminal 120 utc-compare)" $'\e'
    lacks "$(on_terminal 120 'utc-compare --color never')" $'\e'
}

@test "text fits the terminal, and lines up wide and combining characters" {
    need script
    local long width
    long=$(printf '影の描画/%.0s' {1..12})end
    plant wide default 6 "100000:label=$long" $'200000:label=e\xcc\x81te\xcc\x81'
    plant wide new 6 "200000:label=$long" $'400000:label=e\xcc\x81te\xcc\x81'
    for width in 80 120; do
        on_terminal $width 'utc-compare --color never' >screen
        [ "$(LC_ALL=C.UTF-8 wc -L <screen)" -le $width ]
        grep -q '影の.*/end' screen
    done
    equals "$(grep -E '/end|bloom|te' screen | grep '^\(wide\|city\).* +' | while IFS= read -r line; do
        LC_ALL=C.UTF-8 wc -L <<<"$line"
    done | uniq -c | awk '{ print $1 }')" 3
}

@test "a terminal breaks lines between words, and never before a unit" {
    need script
    local width
    for width in $(seq 64 2 84); do
        on_terminal "$width" 'utc-compare --color never --trace-name cave'
    done >screen
    run ! grep -E '^ *(µs|ms)\b' screen
    on_terminal 60 'utc-compare details --color never --trace-name city --alias new --top 1' >screen
    contains "$(cat screen)" "µs  width=512, height=512,$(printf '\n%37s' '')tiled=false,"
}

@test "--columns picks and orders columns and params, and keeps unmatched rows" {
    report --trace-name city --format csv --features width,name,a.tiled,b.tiled,verdict --sort width,-name
    equals "$output" '"width","name","a.tiled","b.tiled","verdict"
"8","extra",,,"unmatched"
"64","bloom",,,"hurt"
"512","shadow","true","false","helped"
"512","post",,,"hurt"
"1920","scene",,,"same"'
    report --trace-name city --columns name,tiled --no-header --sort name --top 2
    equals "$output" $'bloom  -\nextra  -'
}

@test "--top ranks by time, and --total covers every row" {
    report --format csv --top 2 --total --columns name,delta
    equals "$(names)" 'shadow bloom'
    [[ ${lines[3]} =~ ^\"TOTAL\",-(79|80)[0-9]{3} ]]
    report --sort -change --top 1
    equals "$(names)" post
}

@test "a wrong name lists the valid ones, and writes nothing" {
    local flag
    for flag in --columns --sort --group-by; do
        run -2 utc-compare $flag widht -o out.txt --csv out.tsv
        contains "$output" "$flag: unknown column or param 'widht'; did you mean 'width'?"
        contains "$output" 'verdict, '
        contains "$output" 'drawCount'
    done
    run -2 utc-compare --columns ,
    equals "$(ls -A)" results
}

@test "--group-by adds up events, with an interval" {
    report --group-by width --format json --sort width
    holds "$output" '[.groups[] | [.key.width, .total.events.count // 0, .unmatched.count]]
        == [["8", 0, 1], ["64", 1, 0], ["512", 2, 0], ["640", 1, 0], ["1920", 1, 0]]'
    holds "$output" '.groups[2].total.change | (.percent | round) == -43
        and .interval.low.percent < .percent and .percent < .interval.high.percent'
    holds "$output" '.events | length == 5'
    local json=$output
    report --group-by label
    contains "$output" '(none)'
    conforms compare "$json"
}

@test "each key of a group has its own value, in every format" {
    local command format
    for command in compare 'summary --alias new' 'details --alias new --trace-name city'; do
        for format in text markdown csv gnuplot json; do
            # shellcheck disable=SC2086 # several words
            report $command --group-by width,height --format $format
            [[ $output =~ 1920[\ \|,\"]+(height\":\ \")?1080 ]] || fail "$command, $format: $output"
        done
    done
    report --group-by a.tiled,b.tiled --format csv --columns a.tiled,b.tiled --no-header --top 1 --sort b
    equals "$output" '"true","false"'
}

@test "JSON is complete, in order, and follows its schema" {
    rm results/cave/*_new_*
    report --format json
    holds "$output" '.aliases == {a: "default", b: "new"} and .evidence == "sequential"'
    holds "$output" '[.events[] | [.index, .verdict]] == [[0, "helped"], [1, "same"], [2, "hurt"], [3, "hurt"]]'
    holds "$output" '.events[0] | .differences == {tiled: {a: "true", b: "false"}} and (has("frame") | not)'
    holds "$output" '.events[2] | .b.index == 3 and .a.runs.count == 6 and .ks.statistic == 1'
    holds "$output" '[.unmatched[] | [.alias, .index, .params.label]] == [["new", 2, "extra"]]'
    holds "$output" '.workloads[0] | .name == "cave" and .error != null and .total == null'
    holds "$output" '(.notes | length > 0) and (.warnings | length > 0)'
    local json=$output
    report --format json --loops-merged false --frames 3:4
    holds "$output" '[.events[].frame] | unique == [3, 4]'
    conforms compare "$json"
    run ! conforms compare "$(jq '.events[0].a.duration = 5' <<<"$json")"
}

@test "Markdown carries the notes and the warnings" {
    rm results/cave/*_new_*
    report -o report.md
    equals "$output" ''
    equals "$(grep '^#' report.md | xargs)" \
        '## new against default ### Workloads ### Where the change is ### Not compared ### Hurt (2) ### Helped (1) ### Added or removed (1) ### Notes ### Warnings'
    grep -q '^| city | 0 | shadow | .* | tiled: true → false |$' report.md
    equals "$(tail -2 report.md)" $'FILTER: None\n```'
}

@test "CSV has every param and the evidence; gnuplot has a field for every column" {
    report --format csv
    contains "${lines[0]}" '"evidence","a_ns","b_ns","delta_ns","change_percent","low_percent"'
    contains "${lines[0]}" '"width","height","drawCount","tiled","label"'
    equals "$(grep -c '"sequential"' <<<"$output")" 5
    report --gp --trace-name city --columns index,name,interval,evidence --total
    equals "${lines[0]}" '# index name low_percent high_percent evidence'
    equals "${lines[5]}" '2 "extra" NaN NaN ""'
    [[ ${lines[6]} == '# TOTAL '* ]]
}

@test "--export-dir writes whole tables, whatever the report shows" {
    report --export-dir out/tables --top 1 --columns name
    equals "$(cd out/tables && wc -l -- * | xargs)" '5 devices.csv 7 events.csv 7 passes.csv 3 workloads.csv 22 total'
}

@test "gnuplot reads the numbers, whatever the labels hold" {
    need gnuplot
    local label=$'a "b" # `c` \\'
    plant odd default 3 "1000:label=$label" '3000:width=8'
    plant odd new 3 "1000:label=$label" '3000:width=8'
    report --gp --trace-name odd --columns name,label,a --total -o odd.dat
    run -0 gnuplot -e "stats 'odd.dat' using 3 nooutput; print STATS_records, floor(STATS_sum / 100 + 0.5)"
    equals "$output" '2 40'
}

@test "a B that follows from A and the change is marked, and the measured one is kept" {
    local loop alias scale passes i
    for loop in 0 1 2 3 4 5; do
        for alias in default new; do
            scale=$((100 + (loop * 7 + ${#alias} * (loop + 1)) % 9)) passes=()
            for i in 1 2 3 4 5 6 7; do passes+=("$((scale * i * 1000)):label=p$i"); done
            plant one $alias 1 "$((scale * (${#alias} == 3 ? 1300 : 1000))):label=slow" "${passes[@]}"
            mkdir -p results/drifty
            mv "results/one/trace_one_${alias}_0.csv" "results/drifty/trace_drifty_${alias}_$loop.csv"
        done
    done
    rmdir results/one
    report --trace-name drifty --paired
    contains "$output" 'For 1 pass, noise that whole runs share was taken out'
    report --trace-name drifty --paired --format json
    holds "$output" '[.events[] | select(.adjusted).name] == ["slow"]'
    holds "$output" '.events[0] | (.change.percent | round) == 30
        and (.b.duration.nanoseconds / .a.duration.nanoseconds * 100 | round) == 130
        and (.b.mean.nanoseconds / .a.mean.nanoseconds * 100 | round) != 130'
}
