#!/usr/bin/env bats
# u_trace's text form, and its JSON where several devices or a program's own output share the file.
# shellcheck disable=SC2154 # run sets stderr

load ../common

TEXT=$DATA/traces/text-form.txt

# batch START NANOSECONDS: of one render pass.
batch() {
    printf '+----- NS -----+ +-- Δ --+  +----- MSG -----\n'
    printf '%016d %+9d: %s_render_pass\n' "$1" 0 start $(($1 + $2)) "$2" end
    printf 'ELAPSED: %d ns\n' "$2"
}

# reads_as 'FRAME:NANOSECONDS...' WARNINGS [FLAG]...: the trace on stdin.
reads_as() {
    run -0 --separate-stderr utc-compare details - --format json "${@:3}"
    equals "$(jq -r '[.calls[] | "\(.frame):\(.duration.nanoseconds)"] | join(" ")' <<<"$output")" "$1"
    equals "${#stderr_lines[@]}" "$2"
}

@test "frames take the number at their end, which --frames goes by" {
    { batch 1000 10 && echo 'END OF FRAME 500' && echo 'END OF FRAME 501' &&
        batch 2000 20 && echo 'END OF FRAME 507' && batch 3000 30; } >t
    reads_as '500:10 507:20 508:30' 0 <t
    reads_as '507:20' 0 --frames 502:507 <t
}

@test "a frame's end is found beyond a long frame, and after much of the program's own output" {
    { seq 100000 && batch 1000 10 && seq 100000 && echo 'END OF FRAME 7'; } | gzip >t
    reads_as '7:10' 0 <t
}

@test "batches are kept apart, so the wait between them is not GPU time" {
    { batch 1000 10 && batch 5000 20 && echo 'END OF FRAME 0'; } >t
    run -0 utc-compare summary t --format json
    holds "$output" '[.frames[].gpu_time.nanoseconds] == [30]'
}

@test "devices that follow each other are kept apart, and those that alternate get a warning" {
    local end
    for end in 0 1 0 1; do batch $((++now * 1000)) 10 && echo "END OF FRAME $end"; done >t
    reads_as '0:10 1:10 0:10 1:10' 0 <t
    holds "$output" '[.calls[].index] == [0, 0, 0, 0]'

    for end in '0 (ctx 0)' '0 (ctx 1)' '1 (ctx 0)' '1 (ctx 1)'; do
        batch $((++now * 1000)) 10 && echo "END OF FRAME $end"
    done >t
    run -0 --separate-stderr utc-compare summary t --format json
    holds "$output" '[.frames[] | [.frame, .ctx]] | sort == [[0, 0], [0, 1], [1, 0], [1, 1]]'
    contains "$stderr" 't:12: several devices share this file'
}

@test "rows that two devices wrote at once never pair with each other" {
    { paste -d '\n' <(batch 1000 10) <(batch 1005 700) && batch 9000 30; } >t
    reads_as '0:30' 1 <t
    contains "$stderr" 'two devices wrote at once'
}

@test "a garbled row, a hole and a torn last line lose only the spans that they touch" {
    reads_as '0:2000 1:2000 1:500' 1 < <(sed '5s/^0001/00x1/' "$TEXT")
    contains "$stderr" 'stdin:5: damaged'
    # The program wrote in the middle of an end row and of the next start row.
    reads_as '1:2000 1:500' 1 < <(sed '4,5s/: /: -- saving --\n/' "$TEXT")
    reads_as '0:500 1:2000 1:500' 1 < <(sed '4s/^/\x00\x00\x00/' "$TEXT")
    reads_as '0:2000 0:500 1:2000' 1 < <(head -n 15 "$TEXT" | head -c -5)
}

@test "a garbled end of a frame, which joins two frames, gets a warning" {
    reads_as '1:2000 1:500 1:2000 1:500' 1 < <(sed '9s/OF/0F/' "$TEXT")
    contains "$stderr" 'stdin:9: damaged from line 9 (the end of a frame may be lost)'
    reads_as '0:10 0:20' 0 < <(batch 1000 10 && echo 60 fps && batch 2000 20 && echo END OF FRAME 0)
}

@test "the text form is read in a results folder, under any of a trace's names" {
    local suffix loop=0
    mkdir -p results/w
    for suffix in .txt .csv .log '' .txt.gz; do
        cp "$TEXT" "results/w/trace_w_default_$loop$suffix"
        sed 's/02100 /02090 /' "$TEXT" | gzip >"results/w/trace_w_new_$loop$suffix"
        loop=$((loop + 1))
    done
    run -0 --separate-stderr utc-compare --frames 0:
    contains "$output" '5 runs a side'
    run -0 --separate-stderr utc-compare --frames 0: --format json
    holds "$output" '[.passes[] | [.a, .b | .duration.nanoseconds]] | sort == [[500, 500], [2000, 1990]]'
}

@test "JSON is known by its members, whatever comes before them" {
    local json=$DATA/traces/two-contexts.json before
    for before in '' '[\n[\n' '[\n]\n}\n,\n' '[\n\n][\n' '[INFO] loading "city"\n3 textures\n'; do
        { printf '%b' "$before" && cat "$json" && tr -cd '[' <<<"$before" | tr '[' ']'; } >t
        run -0 --separate-stderr utc-compare summary t --frames 0: --format json
        # Each device's command buffer takes 13 µs. The waits for the other and for the copy do not count.
        holds "$output" '[.frames[].gpu_time.nanoseconds] == [range(10) | 26000] and .warnings == []'
    done
    run -2 utc-compare details - <<<$'[\n[\n\n]\n]'
    contains "$output" 'holds no events'
}

@test "JSON may be reformatted, but is refused with its keys sorted" {
    local json='[{"frame": 3, "batches": [{"events": [{"event": "start_compute", "time_ns": "10"},
        {"event": "end_compute", "time_ns": "30"}]}]}]'
    reads_as 3:20 0 < <(jq . <<<"$json")
    reads_as 3:20 0 < <(jq -c . <<<"$json")
    run -2 utc-compare details <(jq -S . <<<"$json")
    contains "$output" 'sorts the keys'
}
