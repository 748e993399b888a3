# shellcheck shell=bash
# Results from a script of frames, for the tests of matching.

# play ALIAS LOOPS [WORKLOAD]: writes ./results from the lines on stdin, "FRAMES PASS...".
# A PASS is MICROSECONDS[:LABEL[:WIDTH[:DRAWS[:PARAM]]]]; draws of ? change in every frame and run.
# A label of ! makes an unmeasured row. DEVICE holds the params of a device row.
play() {
    local workload=${3:-w}
    mkdir -p "results/$workload"
    awk -v stem="results/$workload/trace_${workload}_$1_" -v loops="$2" -v seed="$(cksum <<<"$1")" '
    function random() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
    function row(event, params) { printf "%d,0,%.0f,%s,%s\n", frame, now, event, params >file }
    function pass(text, p) {
        split(text, p, ":")
        if (p[2] == "!")
            return row("unmeasured", "kind=render_pass, count=1, reason=protected, ")
        row("start_render_pass", "width=" (p[3] ? p[3] : 64) ", height=" (p[3] == 1280 ? 720 : 64) \
            ", " (p[2] ? "label=" p[2] ", " : ""))
        now += p[1] * 1000 * (1 + 0.006 * random())
        row("end_render_pass", "drawCount=" (p[4] == "?" ? 50 + int(40 * random()) : p[4] ? p[4] : 1) \
            ", " (p[5] ? p[5] ", " : ""))
    }
    { lines[NR] = $0 }
    END {
        for (loop = 0; loop < loops; loop++) {
            file = stem loop ".csv"
            print "frame,batch,time_ns,event," >file
            if (ENVIRON["DEVICE"])
                print "0,0,0,device," ENVIRON["DEVICE"] ", " >file
            now = 1000
            frame = 0
            for (line = 1; line <= NR; line++) {
                count = split(lines[line], words, " ")
                for (last = frame + words[1]; frame < last; frame++)
                    for (i = 2; i <= count; i++)
                        pass(words[i])
            }
            close(file)
        }
    }'
}

# judge FLAGS...: compares ./results into $json, with the warnings in the file stderr.
judge() {
    json=$(utc-compare --format json "$@" 2>stderr) || fail "$(cat stderr)"
}

# flagged: the helped and hurt events, as "INDEX:VERDICT ...".
flagged() {
    jq -r '[.events[] | select(.verdict | test("^h")) | "\(.index):\(.verdict)"] | sort | join(" ")' \
        <<<"$json"
}

# unmatched: those events, as "ALIAS:INDEX ...".
unmatched() {
    jq -r '[.unmatched[] | "\(.alias):\(.index)"] | sort | join(" ")' <<<"$json"
}
