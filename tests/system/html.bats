#!/usr/bin/env bats
# The HTML report in headless Chromium. browse.js fails on any error in the page, and any request.
# shellcheck disable=SC2154,SC2016 # run sets stderr; the labels are meant literally

load ../common
load ../cli/report

setup() {
    enter_scratch
    need chromium node
}

# page [FLAG]...: writes page.html.
page() {
    utc-compare -o page.html "$@" 2>/dev/null
}

browse() {
    run -0 "$ROOT/tests/system/browse.js" "$@"
}

# Actions that print the chosen event's name, and the names in the table.
CHOSEN=(text '#detail h2')
NAMES=(print '[...document.querySelectorAll("#events td span[title]:last-child")].map(n => n.title).join()')

@test "the page gives the answer, and an event's distributions, gap and runs" {
    plant_city
    page --paired --max-regression 150
    browse page.html text '#summary' "${NAMES[@]}" text '#detail' \
        print 'document.querySelectorAll("#detail path.stroke.a, #detail path.stroke.b, #gap").length' \
        print 'document.querySelectorAll("#detail circle.dot").length'
    [[ ${lines[0]} == '−2.0% GPU time new is faster than default'*'Evidence: paired'*passed ]]
    [[ ${lines[1]} == shadow,bloom,post,*,extra ]]
    [[ ${lines[2]} == 'shadow ● helped city · render_pass 0 · 512x512 −'*'D = 1.00'* ]]
    [[ ${lines[2]} == *'Params that differ default new tiled true false'*'Run 5 '* ]]
    equals "${lines[3]} ${lines[4]}" '3 12'
}

@test "clicks choose, sort and narrow" {
    plant_city
    page
    browse page.html \
        click '#events tr[aria-rowindex="3"]' "${CHOSEN[@]}" \
        click-at '{ const {x, y} = byId("scatter").getBoundingClientRect();
            const point = scatter.points.find(({event}) => event.title === "post");
            [x + point.x, y + point.y]; }' "${CHOSEN[@]}" \
        click '[data-verdict=hurt]' "${NAMES[@]}" \
        click '#events th:nth-child(8) button' "${NAMES[@]}" \
        click '#events th:nth-child(8) button' "${NAMES[@]}" \
        click '#reset' click '#workloads tbody tr:last-child button' text '#count'
    equals "$output" 'bloom
post
bloom,post
post,bloom
bloom,post
1 of 6 events, in cave'
}

@test "the keyboard alone searches, steps and sorts, and an address leads to an event" {
    plant_city
    page
    browse 'page.html#show-3' "${CHOSEN[@]}" key k "${CHOSEN[@]}" \
        key / type 'width=512' "${NAMES[@]}" key Enter key End "${CHOSEN[@]}" \
        key Home "${CHOSEN[@]}" key Tab key Enter "${NAMES[@]}" key Escape text '#count'
    equals "$output" 'post
bloom
shadow,post
post
shadow
post,shadow
6 events'
}

@test "it follows the system's theme or the button, and fits a phone" {
    local shade=(print 'getComputedStyle(document.body).backgroundColor')
    plant_city
    page
    browse page.html scheme light "${shade[@]}" scheme dark "${shade[@]}" \
        click '#theme' "${shade[@]}" size 380x800 print 'document.documentElement.scrollWidth'
    equals "$output" $'rgb(243, 244, 247)\nrgb(15, 18, 23)\nrgb(243, 244, 247)\n380'
}

@test "candidates can be switched, and a workload that failed is in sight" {
    plant_city
    plant city other 6 '100000:width=512, height=512, label=shadow'
    page --alias-b other --alias-b new
    browse page.html text h1 click '#candidates tbody tr:last-child button' text h1 \
        text '#summary .hurt' text '#workloads tbody tr:first-child'
    equals "${lines[0]}, ${lines[1]}" 'default → new utc-compare, default → other utc-compare'
    contains "${lines[2]}" '1 workload could not be compared'
    contains "${lines[3]}" 'cave Not compared: no trace under alias other'
}

@test "markup in a label, a workload or a filter stays text" {
    local label='</script><!--<script><img src=x onerror=alert(1)> ${a} /* data */ &amp;'
    plant '<i>w' default 3 "1000:label=$label"
    plant '<i>w' new 3 "2000:label=$label"
    page --filter "label != '</code><b>'"
    browse page.html "${CHOSEN[@]}" text '#workloads button' text '#summary code' \
        print 'document.querySelectorAll("img, i, b").length + " " + document.scripts.length'
    equals "$output" "$label
<i>w
label != '</code><b>'
0 2"
}

@test "with 10,000 events, only the rows in view exist, and each can be reached" {
    local passes
    mapfile -t passes < <(seq 10000 | awk '{ print 1000 + $1 ":label=pass" $1 "." }')
    plant big default 1 "${passes[@]}"
    plant big new 1 "${passes[@]}"
    page
    browse page.html text '#count' click '#events th:nth-child(2) button' \
        key / key Enter key End "${CHOSEN[@]}" print 'document.querySelectorAll("*").length' \
        key / type 's7777.' "${NAMES[@]}"
    equals "${lines[0]}, ${lines[1]}, ${lines[3]}" '10,000 events, pass10000., pass7777.'
    [ "${lines[2]}" -lt 1500 ]
}
