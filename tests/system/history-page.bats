#!/usr/bin/env bats
# A history's chart in headless Chromium.

load ../common
load ../cli/report

@test "a point of a history's chart gives its night's value, by tap and by key" {
    need chromium node
    local old='100000:label=a' new='300000:label=a' reading=(text '#reading')
    plant_nights "$old" "$old" "$old" "$new" "$new"
    utc-compare history n? -o page.html
    run -0 "$ROOT/tests/system/browse.js" page.html \
        print '(p => (p.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true, pointerType: "touch",
            clientX: p.getBoundingClientRect().x})), byId("reading").innerText))(document.querySelectorAll("#chart circle")[1])' \
        print 'byId("chart").focus(), "focused"' key ArrowRight key ArrowRight "${reading[@]}" key Home "${reading[@]}"
    [[ ${lines[0]} == 'n1: 100.'*' µs' && ${lines[2]} == 'n3: 300.'*' µs' && ${lines[3]} == 'n0: '* ]]
}
