#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq has variables too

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

# The lines of Markdown that a reviewer sees before opening the fold.
above_fold() {
    sed '/^<details>/,$d' <<<"$output"
}

@test "text gives the answer, the workloads, losses before gains, the evidence and the next command" {
    report --paired
    [[ ${lines[0]} == 'new is faster than default: GPU time -2.0% [-'*'mean of 2 workloads.' ]]
    [[ ${lines[1]} == workload*verdict*default*new*'GPU time'*interval*'frame time'*p99 ]]
    [[ ${lines[2]} == city*helped*'-4.0% '*'[-'*'-4.0% helped'*helped ]]
    [[ ${lines[4]} == cave*same* ]]
    contains "$output" '6 passes: 2 hurt, 1 helped, 1 added, 2 same (within ±2%).'
    contains "$output" 'Evidence: paired, from 6 runs a side'
    contains "$output" 'tiled: true → false'
    equals "$(names)" 'bloom post extra shadow bloom'
    equals "${lines[-1]}" 'Next: utc-compare explain --paired bloom'
    run ! grep -E '^(TOTAL|FILTER)|Inferred' <<<"$output"
    run -0 eval "$(utc-compare --paired 2>/dev/null | sed -n 's/^Next: //p')"
    contains "$output" 'bloom in new: hurt'
    report --paired --verbose
    contains "$output" 'Inferred --alias-b new.'

    # The parts of city's change add up to it, in microseconds.
    contains "${lines[3]}" 'per frame, from changed passes -79.8 µs, added passes +7.00 µs'
    grep -oE '[-+][0-9.]+ [nµ]s' <<<"${lines[3]}" | awk '{ time = $1 / ($2 == "ns" ? 1000 : 1)
        gap += NR == 1 ? -time : time } END { exit !(NR == 4 && gap * gap < 0.01) }'

    report --all
    equals "$(names)" 'shadow bloom post extra scene bloom'
    contains "$output" '640x480'
}

@test "a large report fits a screen above its fold, with each workload's verdict and the largest gain" {
    local before=() after=() i
    for i in $(seq 150); do
        before+=("100000:label=pass$i") after+=("$((i == 7 ? 90000 : 200000)):label=pass$i")
    done
    plant big default 3 "${before[@]}"
    plant big new 3 "${after[@]}"
    for i in {1..9}; do
        mkdir "results/w$i"
        cp results/cave/trace_cave_new_0.csv "results/w$i/trace_w${i}_new_0.csv"
        cp results/cave/trace_cave_new_0.csv "results/w$i/trace_w${i}_default_0.csv"
    done
    run -2 --separate-stderr utc-compare --format markdown --max-regression 500
    [ "$(above_fold | wc -l)" -le 40 ]
    for i in big city cave w{1..9}; do
        above_fold | grep -qE "^\| $i \| (hurt|helped|same) |^Also .*same: .*\b$i\b" || fail "$i"
    done
    contains "$(above_fold)" '| pass7 | helped |'
    contains "$output" 'More passes (--all shows more)'
    report
    [ "${#lines[@]}" -le 32 ]
    report --all
    equals "$(grep -cE ' pass[0-9]+ .*%' <<<"$output")" 150
}

@test "what differs between the aliases comes from the records, each thing once" {
    local both='host: {name: "rig"}, shader_cache: "warm", device: {name: "GPU (LLVM \($loop))"}'
    record cave default "{$both"', driver: {name: "turnip", build_id: "aaaaaaaa11"},
        command: ["game", "--level", "3", "--msaa", "2", "x"], vars: ["N=1"],
        environment: ["GONE=1", "N=1", "SAME=1", "VK_DRIVER_FILES=a.json"]}'
    record cave new "{$both"', driver: {name: "turnip", build_id: "bbbbbbbb22"},
        command: ["game", "--level", "3", "--msaa", "4", "x"], vars: ["N=2"], wrapper: ["nice", "-n 1"],
        environment: ["LP_NATIVE_VECTOR_WIDTH=128", "N=2", "SAME=1", "VK_DRIVER_FILES=b.json"]}'
    report --trace-name cave --format markdown -o -
    equals "$(above_fold | grep '^- What')" "- What differs in new: driver build bbbbbbbb (was aaaaaaaa); \
LP_NATIVE_VECTOR_WIDTH=128 (was unset); N=2 (was 1); GONE unset (was 1); \
arguments --msaa 4 (was --msaa 2); wrapper nice '-n 1' (was none)."
    contains "$output" 'In common: device GPU, driver turnip, host rig, shader cache warm.'
    contains "$output" "utc-gather --name cave --alias new --env new:LP_NATIVE_VECTOR_WIDTH=128 \
--env new:N=2 --icd new:b.json --var new:N=2"
    equals "$(grep -oE 'rig|LP_NATIVE' <<<"$output" | xargs)" 'LP_NATIVE rig LP_NATIVE'
    equals "$(tail -n 4 <<<"$output" | xargs)" 'utc-compare --alias-a default --trace-name cave ``` </details>'
    report --trace-name cave --format json
    holds "$output" '.differences[2] == "N=2 (was 1)"'
}

@test "a speed-up that costs run time says so in its headline, and a trifle does not" {
    # costs ALIAS CACHE RUN_SECONDS COMPILE_SECONDS
    costs() {
        record city "$1" '(1e9 + 1e6 * $loop) as $s | {shader_cache: "'"$2"'",
            duration: {nanoseconds: ('"$3"' * $s | floor)}, cpu: {time: {nanoseconds: $s},
            compile_time: {nanoseconds: ('"$4"' * $s | floor)}, peak_memory: {bytes: 104857600}}}'
    }
    costs default warm 1 0.001
    costs new cold 2 1
    report --trace-name city
    [[ ${lines[0]} == 'new is faster than default on the GPU, but worse in run time and compile time: GPU time -4.0%'*'per frame of city.' ]]
    contains "$output" 'shader cache cold (was warm)'
    [[ $output == *'; run time +100.0% hurt (1.00'?' s → 2.00'?' s)'* ]]
    lacks "$output" 'CPU time'
    report
    [[ ${lines[0]} == *'overall, but worse in run time'* && $output == *'; run time +100.0% hurt'* ]]
    report --trace-name city --all
    [[ $(grep '^peak memory' <<<"$output") == *'same '*'100 MiB'* ]]
    costs new warm 1 0.002
    report --trace-name city
    [[ ${lines[0]} == 'new is faster than default: GPU'* && $output == *'; compile time +100.0% hurt'* ]]
}

@test "failed runs stand above the fold with their cause, and a run that is set aside is named" {
    plant slow new 1 '300000:width=640, height=480, drawCount=3'
    mv results/slow/*.csv results/cave/trace_cave_new_2.csv
    rmdir results/slow
    crash city new 1 4
    report --format markdown
    contains "$(above_fold)" '- city: 2 of 6 runs of new failed (loops 1, 4): it crashed with SIGSEGV'
    equals "$(grep -c SIGSEGV <<<"$output")" 1
    contains "$(above_fold)" '- Caution: cave: Loop 2 of new is set aside'
    report
    [[ ${lines[1]} == *'Loop 2 of new is set aside'* && ${lines[2]} == *SIGSEGV* && $stderr == *SIGSEGV* ]]
    report --format csv
    contains "$stderr" 'Loop 2 of new is set aside'
    report --format json
    holds "$output" '.caveats[0] == .warnings[0] and (.caveats[0] | contains("Loop 2"))'
    need script
    equals "$(TERM=xterm script -qec utc-compare /dev/null </dev/null | grep -c SIGSEGV)" 1
}

@test "a pass that runs more often says so, and so does a pairing that is a guess" {
    local same=('100000:width=8' '100000:width=8')
    plant w default 6 '50000:label=a' '70000:label=b' "${same[@]}" '100000:width=8'
    plant w new 6 '50000:label=a' '70000:label=b' '300000:width=8' '300000:width=8'
    report --trace-name w --paired
    [[ $output == *'paired by a guess)'*$'\n    the pairing is a guess, so it gets no verdict'* ]]
    sed -i '/^[2468],.*label=b/,+1d' results/w/trace_w_default_*.csv
    report --trace-name w --paired
    [[ $output == *'1 runs more or less often'*' b '*'more often '*'0.64 → 1 '* ]]
}

@test "no figure contradicts the verdict beside it" {
    plant w default 6 '1000000:label=barely' '100000:label=much'
    plant w new 6 '1003000:label=barely' '200000:label=much'
    report --trace-name w --paired --format json
    holds "$output" '.passes[0] | .verdict == "same" and .ks.pvalue < 0.001'
    local flag
    for flag in --all '--rows=events'; do
        report --trace-name w --paired "$flag"
        [[ $(grep barely <<<"$output") =~ same.*(µs|\])$ && $(grep ' much  ' <<<"$output") =~ hurt.*e-[0-9]+$ ]]
    done
}

@test "a baseline of no time reads well" {
    plant w default 3 '0:label=a' '1000:label=b'
    plant w new 3 '500:label=a' '1000:label=b'
    run -1 utc-compare --trace-name w --fail-on hurt --event render_pass
    contains "$output" '(a): up from nothing, +499 ns; evidence'
    run ! grep -E '(: |  |\()[,;]|\[\]|nan' <<<"$output"
}

@test "several candidates get one table by workload, and a sweep is in the order of its values" {
    local n workload
    rm -r results
    for n in 1 2 16; do
        for workload in one two; do
            plant $workload N-$n 4 "$((n == 2 ? 50000 : n == 1 ? 100000 : 80000)):label=a"
            record $workload N-$n "{gather: {sweep: \"N\", aliases: [\"N-1\", \"N-2\", \"N-16\"]},
                vars: [\"N=$n\"], environment: [\"N=$n\"]}"
        done
    done
    crash two N-2 0 1 2 3
    report
    [[ ${lines[0]} == 'Of 2 candidates, 2 are clearly faster than N-1.'* ]]
    [[ ${lines[2]} == rank*candidate*'GPU time'*one*two*picture*'nothing hurt' ]]
    [[ ${lines[3]} == '   2  N-2 '*'-50.0% helped '*'not compared '*'not checked '*incomplete ]]
    [[ ${lines[4]} == '   1  N-16 '*'-20.0% helped '*'-20.0% helped '*' met' ]]
    [[ ${lines[5]} != ' '* && $output != *'is faster than N-1:'* && ${lines[-1]} == 'Next: utc-compare --all' ]]
    report --all
    contains "$output" 'What differs in N-16: N=16 (was 1).'

    for n in 3 4 5; do plant "w$n" N-1 1 1000:label=a; done
    report --alias-a N-1
    contains "$(tr -s ' ' <<<"$output")" $'workload N-2 N-16\none -50.0% helped -20.0% helped'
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
    report --sort -change --top 1 --no-header --rows passes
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

# bats test_tags=slow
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

@test "CSV has every param and the evidence; gnuplot has a field for every column" {
    report --format csv
    contains "${lines[0]}" '"evidence","a_ns","b_ns","delta_ns","change_percent","low_percent"'
    contains "${lines[0]}" '"width","height","drawCount","tiled","label"'
    equals "$(grep -c '"sequential"' <<<"$output")" 6
    report --gp --trace-name city --columns index,name,interval,evidence --total
    equals "${lines[0]}" '# index name low_percent high_percent evidence'
    equals "${lines[5]}" '2 "extra" NaN NaN "sequential"'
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

@test "JSON holds the very lines and cells of the text" {
    report --paired --verbose
    local text=$output line
    report --paired --format json
    jq -r '.report[] | .text // (.rows[].cells | map(arrays[0] // . | select(. != "")) | join(" "))' \
        <<<"$output" >lines
    [ "$(wc -l <lines)" -gt 20 ]
    while read -r line; do contains "$(tr -s ' \n' ' ' <<<"$text")" "$line"; done <lines
}

@test "an interval that says nothing is too few runs yet" {
    local loop=0 ns
    for ns in 1000 100000 9000; do
        plant one new 1 "$ns:label=a"
        mkdir -p results/w
        mv results/one/*.csv "results/w/trace_w_new_$((loop++)).csv"
    done
    plant w default 3 '10000:label=a'
    report --trace-name w --paired
    [[ ${lines[0]} == 'new cannot yet be told from default: GPU time '*' (too few runs yet), '* ]]
}

@test "an edited shader is named, and names of unlabelled passes hold no commas" {
    local size='width=400, height=300, attachment_count=2'
    plant w default 6 "100000:$size, shaders=aaaaaaaa11" "100000:$size, shaders=bbbbbbbb11"
    plant w new 6 "100000:$size, shaders=aaaaaaaa11" "200000:$size, shaders=cccccccc11"
    report --trace-name w --paired
    contains "$output" '- What differs in new: the shaders of #1 400x300 2 att (shader bbbbbbbb).'
}

@test "a pass that was split in two has its gain attributed" {
    plant w default 6 '50000:width=8, shaders=aa' '400000:width=64, shaders=bb'
    plant w new 6 '50000:width=8, shaders=aa' '100000:width=64, shaders=cc' '100000:width=64, shaders=dd'
    report --trace-name w --paired --format json
    holds "$output" '.workloads[0] | (.gpu_time.change.nanoseconds / 1000 | round) == -200
        and (.breakdown.rest.nanoseconds | fabs) < 2000'
}

@test "the commands to repeat it run without the results, and keep shared variables private" {
    local fake="$ROOT/tests/cli/gather-fake"
    rm -r results
    utc-gather -q --results mine --name 'a b' --loops 3 --warmup 0 --no-inspect --env TOKEN=private \
        --alias old --alias new --env 'new:MODE=x y' -- "$fake"
    report mine --format markdown
    lacks "$output" private
    sed -n '/^```text/,/^```$/p' <<<"$output" | sed '1d;$d; s/^utc-gather/& -q --loops 3 --no-inspect/' >script
    rm -r mine
    run -0 sh -e script
    [[ $output == *'What differs in new: MODE=x y (was unset)'* && -d 'results/a b' ]]
}

@test "explain and summary take a folder, whatever else is there" {
    cp -r results other
    rm -r other/city
    report explain other
    contains "$output" 'of cave'
    report summary other --alias new
    [[ $output == *cave* && $output != *city* ]]
}

@test "the next command names the pass that explain chooses, and not one that only clears" {
    rm -r results
    plant w default 4 100000:label=clear,\ drawCount=0 50000:label=sky,\ drawCount=2
    plant w new 4 300000:label=clear,\ drawCount=0 70000:label=sky,\ drawCount=2
    report --filter='index >= 0'
    equals "${lines[-1]}" "Next: utc-compare explain --filter 'index >= 0' sky"
    [[ $(utc-compare explain 2>/dev/null) == 'sky in new: hurt'* ]]
}
