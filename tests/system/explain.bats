#!/usr/bin/env bats
# From utc-gather --inspect to the verdicts on pictures and the causes of changes, on real drivers.
# shellcheck disable=SC2154,SC2016

load ../cli/gather
load ../cli/inspected

SCENES=$BUILD/tests/utc-scenes
# What the picture viewer says of the pixel under the mouse, once it has decoded it.
PIXEL=(print 'new Promise(done => setTimeout(() => done(byId("pixel").textContent), 500))')
REPLAY=(gfxrecon-replay --remove-unsupported)

# Once for the file: a replay of glmark2's shadow scene, whose frame is a clear, a shadow map
# and the scene that reads it. Leaves its folder in $replays.
gather_replays() {
    need glmark2 gfxrecon-replay xvfb-run "$LAVAPIPE"
    replays=$BATS_FILE_TMPDIR/results
    [ ! -e "$replays" ] || return 0
    local flags=(--alias default --alias again --alias no_shade --alias no_tex --icd "$LAVAPIPE"
        --env no_shade:LP_PERF=no_shade --env no_tex:LP_PERF=no_tex)
    [ ! -e "$NEW_LAVAPIPE" ] || flags+=(--alias new --icd "new:$NEW_LAVAPIPE")
    VK_DRIVER_FILES=$LAVAPIPE VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct \
        GFXRECON_CAPTURE_FILE=$BATS_FILE_TMPDIR/shadow.gfxr GFXRECON_CAPTURE_FILE_TIMESTAMP=false \
        LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink \
        on_display timeout 100 glmark2 -s 400x300 -b shadow:nframes=4 >/dev/null
    on_display utc-gather --results "$replays" --name shadow --loops 1 --warmup 0 --timeout 100 \
        --inspect --inspect-frames 2 "${flags[@]}" -- "${REPLAY[@]}" "$BATS_FILE_TMPDIR/shadow.gfxr"
}

# judge STATUS ALIAS: that alias of the replays against the default.
judge() {
    gather_replays
    run "-$1" --separate-stderr utc-compare "$replays" --alias-b "$2" --fail-on picture --format json
}

@test "a replay without shading or without textures is different, at the right pass" {
    local alias
    for alias in no_shade no_tex; do
        judge 1 $alias
        holds "$output" '[.passes[].picture.verdict] == ["identical", "identical", "different"] and
            .workloads[0].picture.first_different.pass.key == .passes[2].key and
            (.workloads[0].picture | .verdict == "different" and .presented.verdict == "different")'
    done
}

@test "of several passes that differ, the first is named" {
    need "$LAVAPIPE"
    # The extra round is in passes 3, 13, 23 and 33.
    gather --alias default --alias new --var default:extra=0 --var new:extra=1 --icd "$LAVAPIPE" \
        --frame-end submit --inspect --inspect-frames 1,2 -- "$SCENES" ladder 3 1 '{extra}'
    contains "$(utc-compare 2>&1)" "first in pass #3, ladder/pass3, in frame 1"
    run -1 --separate-stderr utc-compare --fail-on picture --filter 'index > 3' --frames 2:
    contains "$stderr" "first in pass #13, ladder/pass13, in frame 2"
}

@test "a replay on one driver is identical to itself" {
    judge 0 again
    holds "$output" '.workloads[0].picture | .verdict == "identical" and .presented.verdict == "identical"'
}

@test "a replay on two versions of lavapipe is identical or close" {
    need "$NEW_LAVAPIPE"
    judge 0 new
    holds "$output" '.workloads[0].picture | [.verdict, .presented.verdict] - ["identical", "close"] == []'
    contains "$(utc-compare explain "$replays" --alias-b new 2>&1)" "The sides ran on different drivers"
}

@test "the presented picture is the replayer's own screenshot, pixel for pixel" {
    need ffmpeg
    gather_replays
    # The replayer counts frames from 1.
    VK_DRIVER_FILES=$LAVAPIPE on_display timeout 100 "${REPLAY[@]}" --screenshots 3-4 \
        "$BATS_FILE_TMPDIR/shadow.gfxr"
    local ours
    ours=$(utc-compare explain --results "$replays" --alias-b again --format json | jq -r '.presented[0].a.file')
    pixels() { ffmpeg -v error -nostdin -i "$1" -pix_fmt rgb24 -f md5 -; }
    ours=$(pixels "$ours")
    equals "$ours" "$(pixels screenshot_frame_3.bmp)"
    lacks "$(pixels screenshot_frame_4.bmp)" "$ours"
}

@test "a live program that moves by the clock is unstable" {
    need glmark2 xvfb-run "$LAVAPIPE"
    # It is stopped, since zink now and then presents to a window that glmark2 has closed at its end.
    LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink on_display utc-gather --alias default \
        --alias new --icd "$LAVAPIPE" --loops 1 --warmup 0 --timeout 100 --inspect \
        --stop-after 12 -- glmark2 -s 400x300 -b build
    run -2 --separate-stderr utc-compare --fail-on picture --format json
    holds "$output" '.workloads[0].picture.verdict == "unstable" and .gate.status == "incomplete" and
        .picture.differs_in == []'
}

@test "a faint patch of 16 by 16 pixels in a 1080p frame is different, and the page zooms to it" {
    need "$LAVAPIPE"
    gather --alias default --alias new --var default:how=sound --var new:how=broken --icd "$LAVAPIPE" \
        --frame-end submit --inspect --inspect-frames 1 -- "$SCENES" patch 3 '{how}'
    run -1 --separate-stderr utc-compare --fail-on picture -o page.html
    contains "$stderr" "different (0.012% of pixels) first in pass #0, sky"

    need chromium node
    # The colour on screen in the middle of the viewer, from the topmost image there.
    local middle=(print '(async () => {
        const window = document.querySelector(".window");
        window.scrollIntoView();
        const {x, y, width, height} = window.getBoundingClientRect();
        const [left, top] = [x + width / 2, y + height / 2];
        const image = document.elementFromPoint(left, top), box = image.getBoundingClientRect();
        await image.decode();
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.drawImage(image, -Math.floor((left - box.x) / box.width * image.naturalWidth),
            -Math.floor((top - box.y) / box.height * image.naturalHeight));
        return canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
    })()')
    run -0 "$ROOT/tests/system/browse.js" page.html click '#differs' "${middle[@]}" \
        click '#worst' "${middle[@]}" key f "${middle[@]}" click '[data-image="2"]' "${middle[@]}" \
        print 'byId("stage").firstChild.naturalWidth + byId("shrunk").textContent' text '#pixel' \
        click '#enlarge' print 'byId("stage").parentNode.clientHeight > innerHeight / 2' \
        click-at '[30, innerHeight / 2]' "${PIXEL[@]}" key Escape print 'viewer.enlarged'
    [[ ${lines[*]:0:4} == 12[78],12?,12?\ 140,140,140\ 12[78],12?,12?\ 255,2??,0 ]] || fail "$output"
    equals "${lines[4]}" 1920
    [[ ${lines[5]} == 'At 10'??,5??' · default: 12'?' 12'?' 12'?' 255 · new: 140 140 140 255' ]] || fail "$output"
    equals "${lines[6]} ${lines[8]}" 'true false'
    [[ ${lines[7]} == 'At '*,*' · default: 12'?' 12'?' 12'?' · new: 12'?' 12'?' 12'? ]] || fail "$output"
}

@test "the page shows a picture of another size at that size, and says when one is shrunk" {
    need chromium node
    inspected broken
    local large=d067e93d03d52471 shown=(print 'Math.round(byId("stage").offsetWidth / byId("stage").firstChild.width)'
        print 'byId("scale").textContent.split(" of ")[1] + byId("shrunk").textContent')
    cp "$DATA/results-outputs/images/inspect/pictures/$large.png" results/broken/inspect/pictures
    # The candidate's picture is 1280 pixels wide, and only its thumbnail was kept.
    sed -i -E "/file=15ff/{s/=16,/=1280,/g; s/file=15ff[0-9a-f]*/checksum=0000000000000001, thumbnail=$large, not_available=not_kept/}" \
        results/broken/inspect/new_?.csv
    reseal results/broken/inspect/new_?.csv
    run -1 utc-compare --fail-on picture -o page.html
    run -0 "$ROOT/tests/system/browse.js" page.html click '#differs' "${shown[@]}" key f "${shown[@]}"
    equals "${lines[*]:0:2}" '1 1280x1280Shrunk 8 times, so these are not its real pixels.'
    ((lines[2] > 50))
    equals "${lines[3]}" 16x16
}

@test "timed draws are listed under their pass" {
    need "$LAVAPIPE"
    gather --alias default --alias new --events render_pass,draw \
        --icd "$LAVAPIPE" --frame-end submit --inspect -- "$SCENES" two_pipelines 4
    run -0 --separate-stderr utc-compare explain scene --format json
    holds "$output" '[.draws[] | [.index, .parent.name, .params.pipeline, .a.counts.vertices.count]] ==
        [[0, "scene", "sky", 4], [1, "scene", "sky", 4], [2, "scene", "hill; far", 4], [3, "scene", "sky", 4]]'
    contains "$(utc-compare explain scene 2>&1)" $'\nDraws\n'
    equals "$(utc-compare --event draw --no-header --columns parent 2>/dev/null | uniq -c | xargs)" "4 #0 scene"
    holds "$(utc-compare --format json 2>/dev/null)" '[.passes[].event] == ["render_pass"]'
}
