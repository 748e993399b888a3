#!/usr/bin/env bats
# Traces in every dialect, clean and damaged.
# shellcheck disable=SC2154 # run sets stderr

load ../common

CLEAN=$DATA/mesa-drop-in/merged/city.rdc/trace_city.rdc_default_0.csv

calls() {
    utc-compare details "$@" --format json | jq -c '[.calls[] | [.frame, .index, .duration, .params]], .warnings'
}

# reads_the_same COMMAND...: the clean trace, through that command.
reads_the_same() {
    "$@" <"$CLEAN" >changed
    ! cmp -s changed "$CLEAN" || fail "$* changed nothing"
    equals "$(calls changed)" "$(calls "$CLEAN")"
}

# bats test_tags=slow
@test "every reference trace reads as expected.json says" {
    local name want
    for name in $(jq -r 'keys[]' "$DATA/traces/expected.json"); do
        want=$(jq -c --arg name "$name" '.[$name]' "$DATA/traces/expected.json")
        echo "$name"
        # shellcheck disable=SC2046 # the flag and its value, or nothing
        run --separate-stderr utc-compare details "$DATA/traces/$name" --format json \
            $(jq -r '.event // empty | "--event-start \(.)"' <<<"$want")
        if jq -e .error <<<"$want" >/dev/null; then
            equals "$status" 2
            contains "$stderr" "$name"
            contains "$stderr" "$(jq -r .error <<<"$want")"
            continue
        fi
        holds "$output" "$want as \$want | [.calls[].duration.nanoseconds] == \$want.durations
            and (.warnings | length) == (if \$want.warns then 1 else 0 end)
            and (.calls[0].params | . + (\$want.params // {}) == .)"
    done
}

@test "gzip, standard input and a pipe read the same" {
    reads_the_same gzip
    equals "$(calls - <changed)" "$(calls "$CLEAN")"
    equals "$(calls <(cat "$CLEAN"))" "$(calls "$CLEAN")"
}

@test "gzip files joined end to end read as one, and corrupt gzip is refused" {
    in_two_members() { head -n 101 "$CLEAN" | gzip && tail -n +102 | gzip; }
    reads_the_same in_two_members
    printf xxxx | dd of=changed bs=1 seek=200 conv=notrunc status=none
    run -2 utc-compare details changed
    contains "$output" 'changed: the gzip data is corrupt'
}

@test "a file from Windows reads the same" {
    reads_the_same sed 's/$/\r/'
    reads_the_same sed '1s/^/\xef\xbb\xbf/'
    reads_the_same tr '\n' '\r'
}

# bats test_tags=slow
@test "a file from a spreadsheet reads the same" {
    reads_the_same tr , ';'
    reads_the_same tr , '\t'
    reads_the_same sed 's/[^,]*/"&"/g'
    reads_the_same sed 's/$/,,,,/; 5a,,,,,,'
    reads_the_same sed '1iGPU times, second try'
    reads_the_same sed -E '1s/.*/\U&/; s/(start|end)_render_pass/\U&/'
    reads_the_same sed 's/drawCount=/DRAWCOUNT=/; s/width=/Width=/'
    reads_the_same sed 1d
}

@test "UTF-16 and thousands separators are refused with the form of a row" {
    iconv -t UTF-16 "$CLEAN" >wide.csv
    sed -E 's/([0-9]{3})([0-9]{3}),/.\1.\2,/' "$CLEAN" >grouped.csv
    for name in wide.csv grouped.csv; do
        run -2 utc-compare details $name
        contains "$output" "$name:"
        contains "$output" 'a row is UTF-8 text such as 3,0,81234000120,start_render_pass,'
    done
}

@test "a trace in which no row can be read names the first" {
    printf '%s\n' frame,batch,time_ns,event, 0E+00,0,10,start_compute, 0E+00,0,20,end_compute, >t.csv
    run -2 utc-compare details t.csv
    contains "$output" "t.csv:2: no row can be read"
}

@test "--event finds the render passes of every driver" {
    for driver in anv radv no-params; do
        run -0 utc-compare details "$DATA/traces/$driver.csv" --event render_pass --format json
        holds "$output" '.calls[0] | .event == "render_pass" and .duration.nanoseconds == 100'
    done
}

@test "compute is the default where there is no render pass" {
    printf '%s\n' 0,0,10,start_blit, 0,0,20,end_blit, 0,0,30,start_compute, 0,0,70,end_compute, >t.csv
    run -0 utc-compare details t.csv --format json
    holds "$output" '[.calls[] | [.event, .duration.nanoseconds]] == [["compute", 40]]'
}

@test "a lost start row inflates nothing, keeps later indices, and is one warning with its line" {
    printf '0,0,%s_render_pass,\n' 10,start 20,end 90,end 100,start 130,end 150,end >t.csv
    run -0 --separate-stderr utc-compare details t.csv --format json
    holds "$output" '[.calls[] | [.index, .duration.nanoseconds]] == [[0, 10], [2, 30]]'
    equals "${#stderr_lines[@]}" 1
    contains "$stderr" "t.csv:3:"
}

@test "a folder, a missing file and a program are refused by name" {
    for path in . absent.csv /bin/sh; do
        run -2 utc-compare details "$path"
        contains "$output" "$path"
    done
}

@test "of several devices, the one that did the work is reported" {
    local side
    for side in a b; do
        printf '0,0,0,device,name=%s, ctx=%s\n' first 0 "busy-$side" 1 last 2 >$side.csv
        printf '0,0,%s_compute,ctx=1\n' 1,start 9,end >>$side.csv
    done
    run -0 --separate-stderr utc-compare a.csv b.csv --format json
    contains "$output" busy-a
    contains "$output" busy-b
}

@test "rows that repeat keep their own times, frames and devices where only a few digits differ" {
    local start frame context want=()
    while read -r start frame context; do
        printf "$frame,0,%s,ctx=$context\n" "$start,start_render_pass" $((start + 1)),start_binning_ib \
            $((start + 2)),end_binning_ib $((start + 20)),end_render_pass
        want+=("$frame:$start:20")
    done >t.csv <<'END'
81299999900 1 0
81299999950 1 1
81299999990 1 0
81300000050 2 0
91300000100 2 0
END
    run -0 utc-compare details t.csv --format csv --no-header --columns frame,start,duration
    equals "$(tr , : <<<"$output" | sort -t: -k2 | xargs)" "${want[*]}"
    run -0 --separate-stderr utc-compare summary t.csv --frames 0: --format json
    holds "$output" '[.frames[] | [.frame, .ctx]] | sort == [[1, 0], [1, 1], [2, 0]]'
}
