#!/usr/bin/env bats
# Which events of A and B are the same, and which frames are samples of them.
# shellcheck disable=SC2154 # judge sets json

load ../common
load script

@test "equal sequences match by index" {
    play default 5 <<<'8 100 200 300'
    play new 5 <<<'8 100 300 300'
    judge
    equals "$(flagged)" "1:hurt"
    holds "$json" '.workloads[0] | .matched_by == "index" and .frame_model == "repeated"'
}

@test "an inserted pass does not shift the rest" {
    play default 5 <<<'8 100::10 200::20 300::30 400::40'
    play new 5 <<<'8 100::10 900::99 200::20 300::30 200::40'
    judge
    equals "$(flagged)" "3:helped"
    equals "$(unmatched)" "new:1"
    contains "$json" "different work: 1 event on one side only"
    holds "$json" '.total.a.duration.nanoseconds | . > 999000 and . < 1010000'
}

@test "a removed pass is listed, and the rest keep A's indices" {
    play default 5 <<<'8 100:a 200:b 300:c 400:d'
    play new 5 <<<'8 200:b 300:c 800:d'
    judge
    equals "$(flagged)" "3:hurt"
    equals "$(unmatched)" "default:0"
}

@test "one pass replaced by another is not compared with it" {
    play default 5 <<<'8 100:a:10 200:b:20 300:c:30'
    play new 5 <<<'8 100:a:10 900:x:77:9 300:c:30'
    judge
    equals "$(flagged)" ""
    equals "$(unmatched)" "default:1 new:1"
}

@test "a pass removed at the start and one added at the end leave the middle aligned" {
    play default 5 <<<'8 100:::1 200:::2 300:::3 400:::4'
    play new 5 <<<'8 200:::2 300:::3 400:::4 500:::5'
    judge
    equals "$(flagged)" ""
    equals "$(unmatched)" "default:0 new:3"
}

@test "passes that swap places follow their labels" {
    play default 5 <<<'8 100:a 200:b 300:c'
    play new 5 <<<'8 300:c 100:a 200:b'
    judge
    equals "$(flagged)$(unmatched)" ""
}

@test "where one side has more look-alikes, none of them gets a verdict" {
    play default 5 <<<'8 100 200 400 800'
    play new 5 <<<'8 100 200 3000 400 800'
    judge
    equals "$(flagged)" ""
    holds "$json" '(.unmatched | length) == 1 and all(.events[]; .verdict == "inconclusive")'
    contains "$(cat stderr)" "look-alike"
}

@test "params that a driver change alters never break a match" {
    play default 5 <<<'8 100::10:1:tiledRender=true 200::20:1:binWidth=96'
    play new 5 <<<'8 50::10:1:tiledRender=false 200::20:1:binWidth=320'
    judge
    equals "$(flagged)$(unmatched)" "0:helped"
    holds "$json" '.events[] | select(.index == 0) | .differences.tiledRender.b == "false"'
    lacks "$json" "different work"
}

@test "another draw count still matches, with a note" {
    play default 5 <<<'8 100:a:10:5 200:b:20:5'
    play new 5 <<<'8 100:a:10:5 100:b:20:3'
    judge
    equals "$(flagged)$(unmatched)" "1:helped"
    contains "$json" "1 matched event with another size, draw count"
}

@test "--match forces one way" {
    play default 5 <<<'8 100:a:10 200:b:20'
    play new 5 <<<'8 200:a:20 100:b:10'
    judge --match index
    equals "$(flagged)" "0:hurt 1:helped"
    judge --match label
    equals "$(flagged)" "0:hurt 1:helped"
    judge --match shape
    equals "$(flagged)$(unmatched)" ""
}

@test "the filter sees matched pairs, so a differing param shifts nothing" {
    play default 5 <<<'8 100::10:1:tiled=true 200::20:1:tiled=false 300::30:1:tiled=true'
    play new 5 <<<'8 100::10:1:tiled=false 200::20:1:tiled=false 600::30:1:tiled=true'
    judge --filter "params['tiled'] == 'true'"
    equals "$(flagged)" "2:hurt"
    holds "$json" '[.events[].index] | sort == [0, 2]'
}

@test "an unmeasured span keeps its index and is warned of" {
    play default 5 <<<'8 100:a 1:! 300:c'
    play new 5 <<<'8 100:a 1:! 600:c'
    judge
    equals "$(flagged)$(unmatched)" "2:hurt"
    contains "$(cat stderr)" "For the reason protected, the traces of new have 40 unmeasured spans"
}

@test "a replay is compared frame by frame" {
    printf '1 %s\n' '100:::1' '200:::2 300:::3' '400:::4' '500:::5 600:::6' '700:::7' | play default 6
    printf '1 %s\n' '100:::1' '200:::2 300:::3' '400:::4' '500:::5 900:::6' '700:::7' | play new 6
    judge
    holds "$json" '.workloads[0].frame_model == "replay" and (.events | length) == 7'
    holds "$json" '[.events[] | select(.verdict == "hurt") | [.frame, .index]] == [[3, 1]]'
    holds "$json" 'any(.notes[]; test("loops-merged false"))'
}

@test "an event of a replay keeps its key when another pass is added" {
    local script=('100:a:1' '200:b:2' '400:c:4' '500:d:5' '700:e:7') keys=()
    for extra in '' '50:x:9 '; do
        for alias in default new; do
            printf '1 %s\n' "${script[@]/#/$extra}" | play $alias 3
        done
        judge
        keys+=("$(jq -r '.events[] | select(.name == "e") | .key' <<<"$json")")
    done
    [ -n "${keys[0]}" ]
    equals "${keys[1]}" "${keys[0]}"
}

@test "frames that look alike but take their own times are a replay" {
    printf '1 %s\n' 100 900 200 700 300 1500 100 400 | play default 6
    printf '1 %s\n' 100 900 200 700 450 1500 100 400 | play new 6
    judge
    holds "$json" '[.events[] | select(.verdict == "hurt") | .frame] == [4]'
}

@test "a live program's draw counts may vary" {
    play default 5 <<<'20 100::10:? 200::20:? 300::30:?'
    play new 5 <<<'23 100::10:? 100::20:? 300::30:?'
    judge
    equals "$(flagged)$(unmatched)" "1:helped"
    holds "$json" '.workloads[0].frame_model == "live" and (.events | length) == 3'
    lacks "$json" "different work"
}

@test "scenes are kept apart, however long each lasts" {
    printf '%s\n' '10 100::10 200::20' '30 5000::70 700::80 900::90' | play default 5
    printf '%s\n' '25 100::10 200::20' '12 5000::70 350::80 900::90' | play new 5
    judge
    equals "$(flagged)$(unmatched)" "1:helped"
    holds "$json" '(.events | length) == 5'
}

@test "the frame that sets up a new scene is warm-up" {
    printf '%s\n' '10 100::10' '1 9000::1 9000::2 9000::3' '10 500::70 700::80' >frames
    play default 5 <frames
    sed s/9000/20000/g frames | play new 5
    judge
    holds "$json" '(.events | length) == 3 and .workloads[0].a.warmup_frames.count == 10'
    judge --frames 0:
    equals "$(flagged)" "0:hurt 1:hurt 2:hurt"
}

@test "a pass that comes every few frames does not shift the others" {
    for _ in 1 2 3 4 5; do printf '%s\n' '3 100:a 300:c' '1 100:a 2000:b 300:c'; done >frames
    play default 5 <frames
    sed s/2000/3000/ frames | play new 5
    judge
    holds "$json" '[.events[] | [.name, .verdict]] | sort == [["a", "same"], ["b", "hurt"], ["c", "same"]]'
}

@test "warm-up frames are left out and counted" {
    printf '%s\n' '3 9000 200' '12 100 200' | play default 4
    printf '%s\n' '3 8000 200' '12 100 200' | play new 4
    judge
    equals "$(flagged)" ""
    holds "$json" '.workloads[0].a.warmup_frames.count == 12 and .events[0].a.samples.count == 48'
    holds "$json" 'any(.notes[]; test("Left out 24 warm-up frames"))'
    judge --frames 0:
    holds "$json" '.events[0].a.samples.count == 60'
}

@test "RenderDoc's preview passes are left out and counted" {
    printf '%s\n' '1 100:a 200:b 100:a 200:b 50::1280 60::1280' '9 100:a 200:b 50::1280 60::1280' >frames
    DEVICE=engine=RenderDoc play default 1 <frames
    sed 's/60::/600::/' frames | DEVICE=engine=RenderDoc play new 1
    judge
    holds "$json" '(.events | length) == 2 and any(.notes[]; test("RenderDoc"))'
    play default 1 <frames
    play new 1 <frames
    judge
    holds "$json" '(.events | length) == 4'
}

# bats test_tags=slow
@test "ten thousand passes with scattered insertions align exactly" {
    passes() {
        awk -v extra="$1" 'BEGIN { printf 3; for (i = 0; i < 10000; i++) {
            if (extra && i % 7 == 0) printf " 5000::9999"
            printf " %d::%d:%d", 10 + i % 90, 1 + i * i % 101, 1 + i % 13 } print "" }'
    }
    passes 0 | play default 1
    passes 1 | play new 1
    judge
    holds "$json" '(.events | length) == 10000 and (.unmatched | length) == 1429'
    holds "$json" 'all(.events[]; .change.percent | fabs < 1)'
}

@test "a workload that the filter leaves nothing of gets no row" {
    for alias in default new; do
        echo '5 100' | play $alias 3 kept
        echo '5 100' | play $alias 3 other
    done
    run -0 utc-compare --filter 'workload == "kept"'
    equals "$(grep -oE '^(kept|other) ' <<<"$output" | xargs)" kept
}

@test "scenes that differ only in their draws are kept apart" {
    printf '%s\n' '10 100:main:64:10' '30 1000:main:64:900' | play default 5
    printf '%s\n' '30 130:main:64:10' '10 1300:main:64:900' | play new 5
    judge
    equals "$(flagged)$(unmatched)" "0:hurt 0:hurt"
}

@test "labels that hold an address or a frame number still match" {
    for side in default:200 new:400; do
        for frame in {1..9}; do
            echo "1 100:frame$frame/a:32 ${side#*:}:frame$frame/b:64"
        done | play "${side%:*}" 4 counted
        echo "9 100:at0x7f00:32 ${side#*:}:at0x7f80:64" | play "${side%:*}" 4 pointed
    done
    for trace in results/pointed/*; do
        sed -i "s/0x7f/0x$(cksum <<<"$trace" | cut -d ' ' -f 1)a/" "$trace"
    done
    judge
    equals "$(flagged)$(unmatched)" "1:hurt 1:hurt"
    holds "$json" '[.events[].a.samples.count] == [32, 32, 32, 32]'
}

@test "numbered labels that take turns stay apart" {
    for _ in 1 2 3 4; do printf '1 50:main %s\n' 100:face0 900:face1 300:face2; done >frames
    play default 5 <frames
    sed s/900/1800/ frames | play new 5
    judge
    holds "$json" '[.events[] | select(.verdict == "hurt") | .name] == ["face1"]'
}

@test "a replaced pass is lost and gained, and a renamed one with the same shaders is matched" {
    echo '8 100:a 200:ssao 300:old:64:1:shaders=1f 50:z' | play default 4
    echo '8 100:a 900:bloom 600:new:64:1:shaders=1f 50:z' | play new 4
    judge
    equals "$(flagged) $(unmatched)" "2:hurt default:1 new:1"
}

@test "look-alikes that move together pair in order" {
    echo '8 100:blur 200:blur 10:a 20:b 30:c' | play default 4
    echo '8 10:a 20:b 30:c 100:blur 600:blur' | play new 4
    judge
    equals "$(flagged)$(unmatched)" "1:hurt"
}

@test "a hitch in a few frames shows in the total" {
    echo '42 100:a 100:b' | play default 6
    for _ in {1..6}; do printf '%s\n' '6 100:a 100:b' '1 100:a 1000:b'; done | play new 6
    judge
    holds "$json" '.total.change.percent > 50'
}

@test "a gate does not pass what --frames or a misspelt kind left out" {
    for alias in default new; do
        echo '20 100' | play $alias 3 long
        echo '5 100' | play $alias 3 short
    done
    run -2 utc-compare --frames 10: --fail-on hurt
    contains "$output" "has no frame within --frames"
    run -2 utc-compare --event render_pass,comput
    contains "$output" "the event comput never occurs"
    run -0 utc-compare --event render_pass,compute --fail-on hurt
}

@test "a damaged frame of one device is not taken for a sound frame of another" {
    mkdir -p results/w
    for alias in default new; do
        printf '0,0,%s_render_pass,ctx=%s\n' 5000,start 1 1100,end 0 5200,end 1 >results/w/trace_w_${alias}_0.csv
    done
    judge --loops-merged true
    holds "$json" '[.events[].a.duration.nanoseconds] == [200]'
}
