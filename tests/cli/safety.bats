#!/usr/bin/env bats
# What every command and format owes its reader: application text stays text, and a failed write
# is an error that spoils nothing.
# shellcheck disable=SC2154,SC2016 # run sets stderr; the labels are meant literally

load ../common
load report
load inspected

LABEL=$'=cmd|"x" <b>*y*</b> [l](http://e) @all \e[31m caf\xe9'

# Each line is a command, without the flags that choose its input.
COMMANDS=(
    'compare --format '{text,markdown,csv,json,gnuplot,html}
    'compare --mesa'
    {details,summary}' --alias default --format '{text,markdown,csv,json,gnuplot}
    'details --alias default --mesa'
    timeline
    'history results --alias default --all --format '{text,markdown,csv,json,gnuplot,html}
)

# The text is in a label, a param's value, a param's name and a workload's name.
plant_hostile() {
    plant "$1" default 6 "100000:label=$LABEL" "5000:label=b, why=$LABEL, k"$'\e\xff=1'
    plant "$1" new 6 "200000:label=$LABEL" "9000:label=b, why=-$LABEL" "70:label=+$LABEL"
    record "$1" default '{command: ["\u001b[2J"]}'
    record "$1" new '{command: ["\u001b[2J"], environment: ["A=\u001b[2J"]}'
}

# is_inert FILE: valid UTF-8 without control codes, in which the label can still be read.
is_inert() {
    iconv -f UTF-8 -t UTF-8 "$1" >/dev/null
    equals "$(LC_ALL=C tr -d '\n\t -~\200-\377' <"$1" | od -c | head -3)" 0000000
    grep -q 'café' "$1"
}

# bats test_tags=slow
@test "no command writes an escape code or invalid UTF-8" {
    local command
    plant_hostile $'\e[2J@w\xff'
    for command in "${COMMANDS[@]}"; do
        echo "$command"
        # shellcheck disable=SC2086 # several words
        utc-compare $command >out 2>&1
        is_inert out
    done
    run -1 utc-compare --fail-on hurt --group-by why --csv out.tsv --export-dir tables -o out
    printf '%s\n' "$output" >messages
    for file in messages out out.tsv tables/{events,groups}.csv; do is_inert "$file"; done
}

@test "a newline in a workload's name starts no line of a report or a gate" {
    inspected broken
    local name=$'w\nforged' file
    cp -r results/broken "results/$name"
    for file in "results/$name"/*broken*; do
        mv "$file" "${file/broken/$name}"
    done
    plant $'x\nforged' default 1 1000:label=a
    run -1 utc-compare --fail-on picture --verbose
    contains "$output" 'picture in new: w\x0aforged'
    run ! grep '^forged' <<<"$output"
}

@test "JSON keeps the text exact" {
    plant_hostile w
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '.events[0].name | startswith("=cmd|\"x\"") and endswith("\u001b[31m café")'
}

@test "no field of a CSV file is a formula" {
    plant_hostile '=w'
    utc-compare --group-by label --export-dir . --csv mesa.tsv
    utc-compare summary --alias new -o summary.csv
    utc-compare details --alias new -o details.csv
    run ! grep -E $'(^|[,\t])"?([=@]|[-+]=)' ./*.csv mesa.tsv
    contains "$(cat events.csv)" "\"'=cmd|\"\"x\"\""
}

@test "Markdown renders to the same text, with no markup from it" {
    need cmark-gfm
    local label='# `a` **b** _c_ ~~d~~ <img src=x> ![e](f) www.g.org h@i.org &amp; \| $j$ :tada:'
    plant '_w_' default 6 "100000:label=$label"
    plant '_w_' new 6 "200000:label=$label"
    record '_w_' default '{}'
    record '_w_' new '{environment: ["A=</details><h1>*x*"]}'
    utc-compare --format markdown --filter "label != '\`\`\`<b>'" |
        cmark-gfm --unsafe -e table -e autolink -e strikethrough | sed 's/\xe2\x81\xa0//g' >page
    equals "$(grep -oE '<[a-z0-9]+' page | sort -u | tr -d '<' | xargs)" \
        'code details li p pre strong summary table tbody td th thead tr ul'
    equals "$(grep -c '<strong>' page)" 1
    contains "$(cat page)" "<td>$(sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' <<<"$label")</td>"
}

@test "a full disk is an error for every command" {
    local command
    plant city default 3 '1000:label=a'
    plant city new 3 '2000:label=a'
    for command in "${COMMANDS[@]}"; do
        run -2 bash -c "utc-compare $command >/dev/full"
        contains "$output" 'cannot write standard output'
    done
    run -2 utc-compare --csv /dev/full
    contains "$output" 'cannot write /dev/full'
    run -2 utc-compare --fail-on hurt -o /dev/full
}

@test "a write that fails midway keeps the old file and leaves nothing behind" {
    local command
    plant_city
    mkdir out
    echo old | tee out/kept >out/devices.csv
    for command in 'compare --format html -o out/kept' 'compare --csv out/kept' \
        'timeline -o out/kept' 'compare --export-dir out'; do
        run -2 bash -c "trap '' XFSZ; (ulimit -f 0; exec utc-compare $command) 2>&1 | cat; exit \${PIPESTATUS[0]}"
        contains "$output" 'cannot write'
        equals "$(find out -type f -exec cat {} +)" $'old\nold'
        equals "$(find out -type f | wc -l)" 2
    done
}

@test "a place that cannot be written is named" {
    plant_city
    run -2 utc-compare -o missing/report.md
    contains "$output" 'cannot write missing/report.md'
    touch file
    run -2 utc-compare --export-dir file
    contains "$output" 'cannot make the folder file'
}
