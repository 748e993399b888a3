#!/usr/bin/env bats
# Each limit on a trace ends in a refusal that says what to do, within bounded memory and time.
# shellcheck disable=SC2317 # run calls the functions

load ../common

# capped ULIMIT_FLAG KIB ARGUMENT...: runs utc-compare.
capped() {
    (ulimit "$1" "$2" && exec timeout 120 utc-compare "${@:3}")
}

endless_spans() {
    yes $'0,0,10,start_compute,\n0,0,20,end_compute,'
}

# bats test_tags=slow
@test "gzip that unpacks without end is refused" {
    yes '' | head -c 100M | gzip >blank.gz
    run -2 capped -v 200000 details blank.gz
    contains "$output" 'blank.gz: it unpacks to more than the limit of 200 times its size'
    contains "$output" gunzip
}

# bats test_tags=slow
@test "a long hole is read, packed or not, and an endless one is refused" {
    { head -c 50M /dev/zero && endless_spans | head -n 2; } | gzip -1 >hole.gz
    run -0 capped -v 200000 details hole.gz
    contains "$output" '10 ns'
    run -2 capped -v 200000 details /dev/zero
    contains "$output" '/dev/zero: it holds more than the limit of 8 GiB of NUL bytes'
}

@test "an endless line is refused without reading it all" {
    endless() { yes x | tr -d '\n' | capped -v 200000 details -; }
    run -2 endless
    contains "$output" "longer than 1 MiB"
}

# bats test_tags=slow
@test "too many spans for any limit on memory name the file, the limit and the remedy" {
    local flag
    endless() { endless_spans | capped "$flag" 102400 summary -; }
    for flag in -v -d -m; do
        run -2 endless
        contains "$output" "stdin: too many spans for the memory limit of 100 MiB (ulimit $flag)"
        contains "$output" --frames
    done
}

@test "a comparison that does not fit names its largest trace, and the remedy works" {
    mkdir -p results/w
    awk 'BEGIN { for (i = 1; i <= 300000; i++) printf "%d,0,%d1,start_compute,\n%d,0,%d9,end_compute,\n", i, i, i, i }' \
        >results/w/trace_w_new_0.csv
    head -n 200000 results/w/trace_w_new_0.csv >results/w/trace_w_default_0.csv
    run -2 capped -d 65536
    contains "$output" 'results/w/trace_w_new_0.csv: too many spans for the memory limit of 64 MiB'
    run -0 capped -d 65536 --frames 100:200
}

@test "a frame number beyond 32 bits is refused in every form, and such a batch number is read" {
    printf '%s,0,%s_compute,\n' 4294967295 1,start 4294967295 2,end 4294967296 3,start >csv
    printf '{"frame": 4294967296, "batches": [{"events": [{"event": "a", "time_ns": "1"}]}]}' >json
    printf '0000000000000001 +0: start_compute\nEND OF FRAME 4294967296\n' >text
    for form in csv:3 json:1 text:1; do
        run -2 capped -v 200000 details "${form%:*}"
        contains "$output" "$form: frame 4294967296 is above the limit of 4294967295; number"
    done

    printf '0,%s_compute,\n' 0,1,start 0,2,end 4294967296,100,start 4294967296,102,end >t.csv
    run -0 capped -v 200000 summary t.csv --format json
    holds "$output" '.frames[0].gpu_time.nanoseconds == 3'
}

@test "a row may hold many params, of which the last of one name counts" {
    printf '0,0,1,start_compute,%s k7=again, \n0,0,2,end_compute,k900=end, last=1, \n' \
        "$(seq -f 'k%g=start,' 1000 | xargs)" >t.csv
    run -0 capped -v 200000 details t.csv --format json --filter 'k900 == "end" and k999 == "start"'
    holds "$output" '.calls[0].params | length == 1001 and [.k7, .k900, .last] == ["again", "end", "1"]'
}

@test "a warning never counts unreadable lines as no loss" {
    printf '0,0,%s_compute,\n' 1,start 2,end x,start x,end 5,start 6,end >t.csv
    run -0 utc-compare details t.csv
    contains "$output" 't.csv:3: damaged from line 3 (a line is not a row): any spans written there are lost'
}
