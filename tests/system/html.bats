#!/usr/bin/env bats
# The HTML report in headless Chromium. browse.js fails on any error in the page, and any request.
# shellcheck disable=SC2154,SC2016 # run sets stderr; the labels are meant literally

load ../common
load ../cli/report
load ../cli/inspected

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

# Actions that print the chosen pass's name, and the names in the table.
CHOSEN=(text '#detail h2')
NAMES=(print '[...document.querySelectorAll("#passes td[data-name=name]")].map(n => n.innerText).join()')

# plant_many COUNT: one run a side of so many passes. Pass N has N draws.
plant_many() {
    local passes
    mapfile -t passes < <(seq 0 $(($1 - 1)) | awk '{ print 1000 + $1 ":drawCount=" $1 ", label=pass" $1 "." }')
    plant big default 1 "${passes[@]}"
    plant big new 1 "${passes[@]}"
}

@test "the page has the text report's words and figures, and a pass's distributions and runs" {
    local line flags=(--paired --trace-name city --max-regression 150)
    plant_city
    record city default '{duration: {nanoseconds: (1e9 + 1e6 * $loop)}}'
    record city new '{duration: {nanoseconds: (2e9 + 3e6 * $loop)}, environment: ["TU_DEBUG=sysmem"]}'
    page "${flags[@]}"
    browse page.html text ':is(#summary, #notes) :is(.answer, li, .caption, tbody tr, .command)' \
        text '#passes tr[id]'
    [ "${#lines[@]}" -gt 20 ]
    local text
    text=$(for line in --verbose --all; do utc-compare "${flags[@]}" $line 2>/dev/null; done | tr -s ' ')
    for line in "${lines[@]}"; do contains "$text" "$(sed -E 's/(≠|◆|●|\+|▪) //g' <<<"$line")"; done
    contains "$output" 'but worse in run time'

    browse page.html text '#detail' \
        print 'document.querySelectorAll("#detail path.stroke.a, #detail path.stroke.b, #gap").length' \
        print 'document.querySelectorAll("#detail circle.dot").length' text '#detail .legend, #gap-words' \
        click '[data-verdict=added]' text '#detail'
    [[ ${lines[0]} == 'shadow ● helped shadow in new: helped, -50.0%'*'tiled true false'* ]]
    equals "${lines[1]} ${lines[2]}" '3 12'
    equals "${lines[3]}, ${lines[5]}" '╌ default ━ new, ○ default ● new'
    [[ ${lines[4]} == *"0% of default's samples are faster than that, and 100% of new's. This gap, 1.00, is"* ]]
    [[ ${lines[6]} == 'extra + added '*' +7.00 µs per frame'* ]]
}

@test "clicks choose, sort and narrow, and keys work after them" {
    plant_city
    page
    browse page.html \
        click '#passes tbody tr:nth-child(2)' "${CHOSEN[@]}" \
        click-at '{ const {x, y} = byId("scatter").getBoundingClientRect();
            const point = scatter.points.find(({pass}) => pass.text.name === "post");
            [x + point.x, y + point.y]; }' "${CHOSEN[@]}" \
        click '[data-verdict=hurt]' "${NAMES[@]}" key k "${CHOSEN[@]}" \
        click '[data-sort=change]' "${NAMES[@]}" click '[data-sort=change]' "${NAMES[@]}" \
        click '#reset' click '#summary [data-id=cave] button' text '#count' \
        key Escape key / type 'width=512' "${NAMES[@]}" key Enter key End "${CHOSEN[@]}" \
        size 1440x800 print 'byId("detail").scrollTop = 200, byId("detail").scrollTop > 0' \
        key k print 'byId("detail").scrollTop'
    equals "$output" 'bloom
post
bloom,post
bloom
post,bloom
bloom,post
1 of 6 passes, in cave
≠ shadow,post
post
true
0'
}

@test "the address names what is on screen, and a link to what is not there says so" {
    local screen=(print '[document.title, byId("count").innerText, byId("search").value,
        document.querySelector("#detail h2").innerText, table.rows[0].text.name].join()')
    local follow=("${screen[@]}" reopen location.hash "${screen[@]}")
    plant_city
    plant city other 6 '100000:width=512, height=512, label=shadow' '9000:width=512, height=288, label=post'
    page --alias-b other --alias-b new
    local key
    key=$(utc-compare --alias-b new --format json 2>/dev/null | jq -r '.passes[] | select(.name == "bloom").key')
    browse page.html key / type post "${follow[@]}" \
        click '#candidates tbody:last-child button' "${follow[@]}" \
        key Escape click '[data-verdict=helped]' click '[data-sort=name]' key j "${follow[@]}" \
        reopen '"#candidate=gone&pass=123"' text '#lost:not([hidden])' \
        size 360x640 reopen "'#candidate=new&pass=$key'" "${CHOSEN[@]}" text '#lost:not([hidden])' \
        print '{ const {top} = byId("detail").getBoundingClientRect(); top > -1 && top < 320; }'
    equals "$output" 'default → new · utc-compare,1 of 6 passes,post,post,post
default → new · utc-compare,1 of 6 passes,post,post,post
default → other · utc-compare,1 of 4 passes,post,post,post
default → other · utc-compare,1 of 4 passes,post,post,post
default → other · utc-compare,2 of 4 passes,,shadow,post
default → other · utc-compare,2 of 4 passes,,shadow,post
This report has no candidate gone and no pass 123, which the link names. It shows another.
bloom

true'
}

@test "each candidate has its own words and counts, and says that its picture was not checked" {
    plant_city
    plant city other 6 '100000:width=512, height=512, label=shadow'
    page --alias-b other --alias-b new
    local own=(text '#verdicts button:not([hidden]), #summary .aside')
    browse page.html text '#candidates td[data-name=limits]' "${own[@]}"
    equals "${lines[0]}, ${lines[1]}" 'not met, incomplete'
    [[ $output == *'+ 1 added'* && $output != *removed* ]]
    browse 'page.html#candidate=other' "${own[@]}" text '#summary li, #summary [data-id=cave]' \
        text '#candidates td[data-name^=picture]'
    [[ $output == *'− 3 removed'* && $output != *'1 added'* && ${lines[-1]} == 'not checked' ]]
    contains "$output" 'cave was not compared: no trace under alias other'
    contains "$output" 'cave not compared'
}

@test "in either theme all text has contrast; on a phone passes and columns stay distinct" {
    local shade=(print 'getComputedStyle(document.body).backgroundColor') i theme steps=()
    local path=scene/deferred/directional_light/shadow_maps
    plant_city
    for i in default:1 new:2; do
        plant long "${i%:*}" 3 "${i#*:}000:label=$path/Cascade0" "${i#*:}000:label=$path/Cascade1" \
            "1000:label=$path/Spot"{0,1}"/$path" "$((3 - ${i#*:}))000:label=x${i%:*}, width=${i#*:}"
    done
    for i in {1..12}; do
        mkdir "results/w$i"
        cp results/cave/trace_cave_new_0.csv "results/w$i/trace_w${i}_new_0.csv"
        cp results/cave/trace_cave_new_1.csv "results/w$i/trace_w${i}_default_0.csv"
    done
    page
    # Every row and button takes the tint of a chosen one, which is the hardest ground to read on.
    for theme in light dark; do
        steps+=(scheme "$theme" contrast '#report *' print 'document.querySelectorAll("tr, button, .badge")
            .forEach(node => node.classList.add("chosen")), "tinted"' contrast '#report *' reopen '""')
    done
    browse page.html "${steps[@]}" "${shade[@]}" click '#theme' "${shade[@]}" size 360x800 \
        print 'document.documentElement.scrollWidth' \
        print '[...document.querySelectorAll("#passes th")].filter(n => n.offsetWidth).map(n => n.innerText).join()' \
        key / type shadow_maps text '#passes td[data-name=name]' \
        print '[...document.querySelectorAll("#passes td")].some(n => n.scrollWidth > n.clientWidth)'
    for i in 0 2 3 5; do
        holds "${lines[i]%% *}" '. >= 4.5' || fail "${lines[i]}"
    done
    equals "${lines[*]:6:4}" 'rgb(15, 18, 23) rgb(243, 244, 247) 360 workload,#,name,verdict,change,per frame'
    equals "$(printf '%s\n' "${lines[@]:10:4}" | sort | xargs)" \
        "$path/Cascade0 $path/Cascade1 $path/Spot0/$path $path/Spot1/$path"
    equals "${lines[14]}" false
}

@test "markup in a label, a workload or a filter stays text" {
    local label='</script><!--<script><img src=x onerror=alert(1)> ${a} /* data */ &amp;'
    plant '<i>w' default 3 "1000:label=$label"
    plant '<i>w' new 3 "2000:label=$label"
    record '<i>w' default '{}'
    record '<i>w' new '{environment: ["A=<b>"]}'
    page --filter "label != '</code><b>'"
    browse page.html "${CHOSEN[@]}" text '#notes li' text '#summary .answer, #summary li' \
        print 'document.querySelectorAll("img, i, b").length + " " + document.scripts.length'
    equals "${lines[0]} ${lines[-1]}" "$label 0 2"
    contains "$output" "Filter: label != '</code><b>'"
    [[ $output == *'per frame of <i>w'*'A=<b> (was unset)'* ]]
}

@test "with 10,000 passes only a page of rows exists, a search is exact, and steps start in view" {
    plant_many 10000
    page
    browse page.html text '#count' click '[data-sort=index]' key / key Enter key End "${CHOSEN[@]}" \
        print 'document.querySelectorAll("*").length' \
        click '[data-sort=name]' key ArrowDown "${CHOSEN[@]}" key ArrowDown "${CHOSEN[@]}" \
        key / type 'drawCount=3' "${NAMES[@]}" key Escape type '#3' "${NAMES[@]}" \
        key Escape type 's7777' "${NAMES[@]}"
    equals "${lines[*]:0:2} ${lines[*]:3}" '10000 passes pass9999. pass0. pass1. pass3. pass3. pass7777.'
    [ "${lines[2]}" -lt 2500 ]
}

@test "the page stays where its reader left it, and long aliases stay distinct" {
    local i before=() after=() alias=mesa-main-2031-04-
    local down=(key ArrowDown key ArrowDown print 'new Promise(done => setTimeout(done, 400, "scrolled"))')
    for i in {1..300}; do
        before+=("$((i == 1 ? 900000 : 1000)):label=pass$i.") after+=("$((i == 1 ? 1200000 : 1500 + 9 * i)):label=pass$i.")
    done
    plant big "${alias}01-release" 3 "${before[@]}"
    plant big "${alias}02-release" 3 "${after[@]}"
    page --paired --alias-a "${alias}01-release"
    browse page.html size 1280x720 reopen location.hash \
        print '[scrollY, location.hash, document.querySelector("#summary [data-id] button").innerText,
            document.querySelector("#summary [data-id]").getBoundingClientRect().bottom < innerHeight].join()' \
        print '[...document.querySelectorAll("#passes [data-sort=a], #passes [data-sort=b]")]
            .map(node => node.scrollWidth > node.clientWidth ? "cut" : node.textContent).join()' \
        click '#passes tr[id]' click '[data-sort=change]' click '[data-verdict=hurt]' \
        print '[byId("scroller").scrollTop, byId("passes").rows[1].cells[1].innerText].join()' \
        click '#later' text '#page' \
        click '#detail h2' "${down[@]}" "${CHOSEN[@]}" print 'byId("detail").scrollTop > 0'
    equals "$output" "0,,pass1.,true
${alias}01-release,${alias}02-release
0,pass300.
101 to 200
scrolled
pass1.
true"
}

@test "an inspected pass has its thumbnail, its pictures to choose from, and what explain prints" {
    local shown=(text '.choices [aria-pressed=true]') theme steps=()
    inspected broken screen spills
    sed -i 's/name=sky/name=<i>/' results/spills/inspect/*.csv
    page
    for theme in light dark; do steps+=(scheme "$theme" contrast '#report *'); done
    browse page.html print '[...document.querySelectorAll("#passes .thumbnail")]
            .map(image => `${image.alt} ${image.naturalWidth}`).sort().join()' \
        click '#differs' text '#pictures p.different' "${shown[@]}" key f "${shown[@]}" \
        click '#zoom-in' print 'byId("stage").offsetHeight > byId("stage").parentNode.clientHeight' \
        "${steps[@]}" key / type picture=different text '#count' key Escape type 'spills scene' \
        text '#detail' text '#notes' size 1280x800 print '[...document.querySelectorAll("#detail td.number")]
            .filter(cell => /^\d+$/.test(cell.innerText)).map(cell => {
                const range = new Range();
                cell.append("000000");
                range.selectNodeContents(cell);
                return new Set([...range.getClientRects()].map(box => box.top)).size;
            }).reduce((most, lines) => Math.max(most, lines))' size 360x800 print 'document.documentElement.scrollWidth'
    equals "$(printf '%s|' "${lines[@]:0:5}")" \
        'picture: different 16,picture: identical 16,picture: identical 16|different (25% of pixels)|new|default|true|'
    holds "[${lines[5]%% *}, ${lines[6]%% *}]" 'min >= 4.5'
    equals "${lines[7]}" '1 of 5 passes'
    [[ ${lines[8]} == *'fragment_invocations 400 400'*'Pipeline <i>: fragment shader'*'VGPRs 64 96 +50.0%'* ]]
    [[ ${lines[8]} == *'/shaders/0d256e51077fcbf1.spv'*'+spill'* && ${lines[9]} == *'VGPRs 448 → 672'* ]]
    equals "${lines[*]:10}" '1 360'
}

@test "with one alias the page ranks its passes, with their thumbnails and charts" {
    inspected spills
    page --alias new
    browse page.html text '#summary .answer' print 'table.rows.map(({text}) => text.share).join(" ")' \
        print 'document.querySelectorAll("#passes .thumbnail, #detail path.stroke.a").length > 1' \
        print 'byId("scatter").hidden' "${CHOSEN[@]}" text '#detail'
    equals "${lines[0]}" "$(utc-compare --alias new | head -n 1)"
    equals "${lines[1]}" "$(tr ' ' '\n' <<<"${lines[1]}" | sort -rn | xargs)"
    equals "${lines[*]:2:2}" 'true true'
    contains "${lines[0]}" " ${lines[4]}, with"
    [[ ${lines[5]} == *fragment_invocations* && ${lines[5]} != *null* ]]
}

@test "Down pans a zoomed picture, and chooses no other pass" {
    local view=(print 'new Promise(done => setTimeout(done, 400)).then(() => [document.querySelector("#detail h2").innerText,
        byId("stage").offsetWidth, Math.round(byId("stage").parentNode.scrollTop)].join(" "))')
    inspected broken
    page
    browse page.html click '#differs' click '#passes .chosen' click '#stage' "${view[@]}" key ArrowDown "${view[@]}"
    equals "${lines[1]% *}" "${lines[0]% *}"
    [ "${lines[1]##* }" -gt "${lines[0]##* }" ]
}

@test "a history's page draws each series with its step, and its tables and address lead to them" {
    local old='100000:label=<i>a 50000:label=b' new='100000:label=<i>a 750000:label=b'
    local drawn=(print '[byId("series").selectedOptions[0].text, byId("reading").innerText,
        ...["circle", ".step"].map(part => byId("chart").querySelectorAll(part).length)].join()')
    plant_nights "$old" "$old" "$old" "$new" "$new"
    utc-compare history n? -o page.html
    browse page.html text '#answer' "${drawn[@]}" text '#chart .callout' \
        click '#changes tbody:last-child button' reopen location.hash "${drawn[@]}" \
        print 'byId("series").focus(), "focused"' key ArrowUp "${drawn[@]}" \
        size 360x800 scheme dark contrast '#report *' print 'document.documentElement.scrollWidth'
    equals "${lines[0]}" "$(utc-compare history n? | head -n 1)"
    [[ ${lines[1]} == 'city: GPU time,n4: 850.'?' µs,5,1' && ${lines[2]} == '+46'?.?'% at n3' ]]
    [[ ${lines[3]} == 'city: b,n4: 7'*' µs,5,1' && ${lines[5]} == 'city: <i>a,'*',5,0' ]]
    holds "${lines[6]%% *}" '. >= 4.5'
    equals "${lines[7]}" 360
}
