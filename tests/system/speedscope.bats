#!/usr/bin/env bats
# The timeline in speedscope, an importer that others wrote, running in headless Chromium.
# shellcheck disable=SC2016 # jq has variables too

load ../common

SPEEDSCOPE=${UTC_NPM_PREFIX:-${TMPDIR:-/tmp}/utc-npm}/node_modules/speedscope/dist/release

# Pastes the timeline and presses Ctrl+S. Gives what speedscope would save, and its warnings.
PASTE_AND_SAVE='new Promise(done => {
    const warnings = [], clipboardData = new DataTransfer();
    console.warn = window.alert = text => warnings.push(text);
    HTMLAnchorElement.prototype.click = () => {};
    URL.createObjectURL = blob =>
        blob.text().then(text => done(JSON.stringify({warnings, saved: JSON.parse(text)})));
    clipboardData.setData("text", document.getElementById("timeline").textContent);
    document.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
    setInterval(() => dispatchEvent(new KeyboardEvent("keydown", {key: "s", ctrlKey: true})), 100);
})'

# import_timeline FILE: into $output.
import_timeline() {
    {
        echo '<meta charset="utf-8"><body><script id="timeline" type="application/json">'
        cat "$1"
        echo '</script><script>'
        sed 's|</script|<\\/script|g' "$SPEEDSCOPE"/speedscope-*.js
        echo '</script>'
    } >page.html
    run -0 timeout 120 "$ROOT/tests/system/browse.js" page.html print "$PASTE_AND_SAVE"
}

@test "speedscope finds every span within its holder, with its duration, though they all touch" {
    need chromium node "$SPEEDSCOPE"
    # Each param holds the span's depth and duration.
    awk 'function row(event, params) { printf "%d,0,%.0f,%s,%s\n", frame, now, event, params }
    function span(kind, depth, count,    start, i) {
        start = now
        row("start_" kind)
        for (i = 0; i < count; i++)
            span(depth ? "draw" : "render_pass", depth + 1, depth ? 0 : 3)
        if (!count) {
            seed = seed * 16807 % 2147483647
            now += seed % 5 ? seed % 99991 : 0
        }
        row("end_" kind, "want=" depth ":" (now - start) ", ")
    }
    BEGIN {
        seed = 1
        now = 81234000120
        for (frame = 0; frame < 10; frame++)
            span("cmd_buffer", 0, 5)
    }' >trace.csv
    utc-compare timeline trace.csv -o timeline.json
    import_timeline timeline.json
    holds "$output" '.warnings == []'
    # An empty span at the edge of its holder may lie at any depth.
    holds "$output" '.saved as {shared: {frames: $frames}, profiles: $profiles}
        | [$profiles[] | select(.name | contains("GPU")) | foreach .events[] as $event ({open: []};
            if $event.type == "O" then {open: (.open + [$event.at])}
            else {open: .open[:-1], ns: (($event.at - .open[-1]) * 1000 | round)} end;
            select(.ns) | {ns, depth: (.open | length)}
                + ($frames[$event.frame].name | sub("^[^{]*"; "") | fromjson).params)]
        | length == 210 and all(.want == "\(.depth):\(.ns)" or (.ns == 0 and (.want | endswith(":0"))))'
}
