#!/bin/sh
# The parts of the hardware check. Each runs in a folder of its own, and ends at its first error.
# check sets here, quick and LIMIT, and measure.sh reads rounds. Subshells keep variables local.
# shellcheck disable=SC2154,SC2034,SC2030,SC2031

equal() { [ "$1" = "$2" ]; }
between() { at_most "$1" "$3" && at_most "$2" "$1"; }
# figure FORMAT VALUE
figure() { awk -v format="$1" -v value="$2" 'BEGIN { printf value == "" ? "none" : format, value }'; }
# Joins lines with spaces, and writes N equal neighbours as WORD*N.
in_brief() { uniq -c | awk '{ printf "%s%s%s", (NR > 1 ? " " : ""), $2, ($1 > 1 ? "*" $1 : "") }'; }
# size FULL QUICK
size() { if [ -n "$quick" ]; then echo "$2"; else echo "$1"; fi; }

# calibrate SCENE MILLISECONDS: sets `work` to the shader's rounds for which a frame takes that long,
# and `frame_us` to what it then takes. It goes by the CPU's clock and at most quadruples the work in a
# step, so that neither wrong timestamps nor a slow GPU can lead to work that looks like a hang.
LEAST_WORK=20 MOST_WORK=1000000
calibrate() {
    work=$LEAST_WORK
    while :; do
        frame_us=$(($(bare "$1" "$(size 8 2)" $work | values frame_ns | sort -n | sed -n 1p) / 1000 + 1))
        [ ! -e broken ]
        # A tenth more than is needed, and a multiple of 4, so that a quarter of it can be planted.
        next=$(((work * $2 * 1100 / frame_us + 3) / 4 * 4))
        [ $next -le $((4 * work)) ] || next=$((4 * work))
        [ $frame_us -lt $(($2 * 1000)) ] && [ $next -le $MOST_WORK ] || return 0
        work=$next
    done
}

calibrated() { echo "$work rounds, $(figure %.1f "${frame_us}e-3") ms a frame"; }

# ---- Scenes ----

UNSUPPORTED=77 # utc-scenes's status where the device lacks something

# play NAME EVENTS KINDS EXPECTED SCENE...: prints nothing, or "skip" or "fail" and the reason.
play() (
    name=$1 kinds=$3 expected=$4 status=0
    export VK_INSTANCE_LAYERS=VK_LAYER_UTC_trace UTC_TRACEFILE="$name.csv" UTC_EVENTS="$2"
    shift 4
    scene "$@" >"$name.out" 2>"$name.log" || status=$?
    if [ $status -eq 124 ] || [ $status -eq 137 ]; then
        echo "fail $(ending $status); see scenes/$name.log"
    elif [ $status -ne 0 ]; then
        # Without the layer, it shows whose fault that was.
        unset VK_INSTANCE_LAYERS
        scene "$@" >"$name-alone.log" 2>&1 && alone=0 || alone=$?
        case $status:$alone in
        "$UNSUPPORTED:$UNSUPPORTED") echo "skip $(values utc-scenes: <"$name.log" | tail -n 1)" ;;
        *:0) echo "fail $(ending $status), only with the layer; see scenes/$name.log" ;;
        *) echo "fail $(ending $status), and fails without the layer; see scenes/$name.log" ;;
        esac
    elif [ ! -e "$name.csv" ]; then
        echo "fail left no trace; see scenes/$name.log"
    else
        if [ "$expected" = printed ]; then
            expected=$(cat "$name.out") got=$(list_spans 'kind size label')
        else
            got=$(list_spans 'kind size' | sort | in_brief)
        fi
        printf 'Expected:\n%s\nGot:\n%s\n' "$expected" "$got" >>"$name.log"
        reason=$(printf '%s\n' "$got" | sed -n 's/.*!\([a-z_]*\).*/ (\1)/p' | sed -n 1p)
        equal "$got" "$expected" || echo "fail has wrong spans$reason; see scenes/$name.log"
    fi
)

list_spans() { awk -v "keys=$1" -v "kinds=$kinds" -v slack= -f "$here/lib/spans.awk" "$name.csv"; }

# Where utc is also installed, the loader may prefer that copy.
own_layer_loads() (
    export VK_INSTANCE_LAYERS=VK_LAYER_UTC_trace VK_LOADER_DEBUG=layer
    scene idle >loader.log 2>&1
    grep -F 'Insert instance layer' loader.log | grep -qF "($here/"
)

MOST_HANGS=3 MOST_DETAILS=6
check_scenes() {
    own_layer_loads && loads=yes || loads=no
    judge "The loader takes this folder's layer" "$loads" yes equal "$loads" yes

    : >outcomes
    grep -v '^#' "$here/lib/scenes.txt" | while IFS='|' read -r words kinds expected; do
        kinds=${kinds:-render_pass,compute,trace_rays} outcome=''
        case $expected in skip*) outcome=$expected ;; esac
        [ "$(grep -c hung outcomes)" -lt $MOST_HANGS ] || outcome="skip too many others hung"
        # Timing everything else as well must change none of these spans.
        for events in $(size "$kinds all" all); do
            [ "$events" = all ] && name=${words%% *}-all || name=${words%% *}
            # shellcheck disable=SC2086 # a list of words
            [ -n "$outcome" ] || outcome=$(play "$name" "$events" "$kinds" "$expected" $words)
        done
        echo "${words%% *} ${outcome:-ok}" >>outcomes
    done

    right=$(grep -c ' ok$' outcomes) || :
    played=$(grep -vc '^[^ ]* skip ' outcomes) || :
    judge "Scenes with exactly the right spans" "$right of $played" all equal "$right" "$((played ? played : 1))"
    awk -v most=$MOST_DETAILS '{ reason = substr($0, length($1 $2) + 3) }
        $2 == "fail" && ++failed <= most { print $1, reason }
        $2 == "skip" { if (!(reason in names)) order[++count] = reason; names[reason] = names[reason] " " $1 }
        END {
            if (failed > most) print "and " failed - most " more; see scenes/outcomes"
            for (i = 1; i <= count; i++) print "skipped, as " order[i] ":" names[order[i]]
        }' outcomes | fold -s -w 88 | while read -r line; do detail "$line"; done
}

# ---- The layer's accuracy and cost ----

# Eight passes of 4 ms each: what lies between the layer's timestamps and the program's is then small.
HEAVY_MS=32

check_spans() {
    calibrate heavy "$(size $HEAVY_MS 1)"
    error=$(span_error "$(size 30 2)" $work)
    judge_speed "Median span, off the program's timestamps" "$(figure '%.2f %%' "$error")" \
        "at most $MOST_SPAN_ERROR %" at_most "$error" "$MOST_SPAN_ERROR"

    # Both would be wrong alike if the driver misstated its tick. The CPU's clock would not.
    layer heavy "$(size 30 2)" $work | values frame_ns >frames
    timed $(($(size 30 2) * 8))
    durations | awk '{ sum += $1 } NR % 8 == 0 { printf "%.0f\n", sum; sum = 0 }' >busy
    share=$(ratios busy frames | median)
    judge_speed "A frame's spans / its time by the clock" "$(figure %.3f "$share")" \
        "0.8 to 1.01" between "$share" 0.8 1.01
    detail "$(calibrated)"
}

check_cost() {
    rounds=$(size 15 1) recorded_frames=$(size "$recorded_frames" 3)
    ratio=$(recording 500 VK_LAYER_UTC_trace)
    timed $((recorded_frames * 8))
    judge_speed "CPU time to record / with no layer" "$(figure %.3f "$ratio")" \
        "at most $MOST_RECORDING" at_most "$ratio" "$MOST_RECORDING"
    draw_ns=$(awk '{ printf "%.3f\n", $1 / (8 * 500) }' recorded | median)
    detail "with no layer, a draw takes $(figure %.0f "$draw_ns") ns"

    ratio=$(UTC_EVENTS='batch' && export UTC_EVENTS && recording 500 VK_LAYER_UTC_trace)
    timed_batches "$recorded_frames"
    judge_speed "The same, with only batches timed" "$(figure %.3f "$ratio")" \
        "at most $MOST_BARE_RECORDING" at_most "$ratio" "$MOST_BARE_RECORDING"

    calibrate heavy "$(size $((HEAVY_MS / 4)) 1)"
    race "bare stamped layer" heavy "$(size 12 2)" $work
    timed $(($(size 12 2) * 8))
    ratio=$(ratios layer stamped | median)
    judge_speed "Frame time / the program timing itself" "$(figure %.3f "$ratio")" \
        "at most $MOST_FRAME" at_most "$ratio" "$MOST_FRAME"
    row '' "Frame time / with no timestamps" "$(figure %.3f "$(ratios layer bare | median)")"
    detail "$(calibrated)"
}

# ---- Verdicts ----

# gather RESULTS ARGUMENTS...
gather() {
    limited $((5 * LIMIT)) "$here/bin/utc-gather" --timeout "$LIMIT" --frame-end submit --results "$@" ||
        { echo "utc-gather $(ending $?)" >broken && false; }
}

# compare RESULTS ALIAS: leaves the report against the alias `base` as RESULTS.ALIAS, by json.awk.
compare() {
    limited "$LIMIT" "$here/bin/utc-compare" --results "$1" --alias-a base --alias-b "$2" -o "$1.$2.json"
    awk -f "$here/lib/json.awk" "$1.$2.json" >"$1.$2"
}

# The ladder's passes that have more work under the alias `planted`, as lines of a report.
PLANTED='^passes\.[123]?3\.'
# A frame outlasts the shortest turn, and a run is long enough for a GPU to raise its clock.
LADDER_MS=12 RUN_MS=400 LEAST_FRAMES=8 PLANTED_PERCENT=25

# check_verdicts TITLE FLAG. A comparison may hold a false verdict one time in twenty, so one of
# three is allowed: two come by chance less than one time in a hundred.
check_verdicts() {
    calibrate ladder "$(size $LADDER_MS 1)"
    frames=$((RUN_MS * 1000 / frame_us)) trials=$(size 3 1) trial=0
    frames=$(size $((frames < LEAST_FRAMES ? LEAST_FRAMES : frames > 100 ? 100 : frames)) 2)
    while [ $((trial += 1)) -le "$trials" ]; do
        gather $trial "$2" --no-inspect --seed $trial --loops "$(size 10 1)" --warmup "$(size 1 0)" \
            --alias base --alias again --alias planted --var extra=0 \
            --var planted:extra=$((work * PLANTED_PERCENT / 100)) \
            -- "$here/bin/utc-scenes" ladder "$frames" $work '{extra}'
        compare $trial again
        compare $trial planted
    done

    alarms=$(grep -lE 'verdict (helped|hurt)$' ./*.again | wc -l)
    judge_speed "$1: false alarms against itself" "$alarms of $trials gathers" "at most 1" at_most "$alarms" 1
    found=$(cat ./*.planted | grep -cE "${PLANTED}verdict hurt") || :
    change=$(cat ./*.planted | awk "/${PLANTED}change.percent / { print \$2 }" | median)
    judge_speed "$1: passes with $PLANTED_PERCENT % more work found" \
        "$found of $((4 * trials)), $(figure '%+.1f %%' "$change")" "at least $((3 * trials))" \
        at_most $((3 * trials)) "$found"
    blamed=$(for report in ./*.planted; do
        grep -E '^passes\.[0-9]+\.verdict (helped|hurt)' "$report" | grep -vE "$PLANTED" | sed -n 1p
    done | wc -l)
    judge_speed "$1: other passes blamed for it" "$blamed of $trials gathers" "at most 1" at_most "$blamed" 1
    reach=$(awk '/^overall.change.interval.low.percent / { low = $2 }
        /^overall.change.interval.high.percent / { printf "%.6f\n", ($2 - low) / 2 }' ./*.again | median)
    row '' "$1: GPU time is known to within" "$(figure '%.2f %%' "$reach")"
    detail "$(calibrated), $frames frames a run"
}

check_plain() { check_verdicts "No turns" --no-turns; }
check_turns() { check_verdicts Turns --turns; }

# ---- Overlap ----

# A frame is long beside its submit and its fence, which only the program's clock includes.
KERNELS_MS=8 MOST_POINTS_OFF=3

# These two are contenders of a race. They take the arguments of the scene `kernels` from variables.
# shellcheck disable=SC2086 # lists of words
before() { bare kernels "$@" $old; }
# shellcheck disable=SC2086
after() { bare kernels "$@" $new; }

# check_change NAME TITLE OLD NEW: utc's change in GPU time, against that of the program's own clock
# with no layer. OLD and NEW are the four arguments of `kernels` after its frames.
check_change() {
    old=$3 new=$4 frames=$(size 20 2) rounds=$(size 9 1)
    race "before after" "$frames"
    own=$(ratios after before | awk '{ printf "%.6f\n", 100 * ($1 - 1) }' | median)
    # shellcheck disable=SC2016 # for the inner shell
    gather "$1" --no-inspect --loops "$(size 8 1)" --alias base --alias new --var "base:words=$old" \
        --var "new:words=$new" -- sh -c 'exec "$0" kernels $1' "$here/bin/utc-scenes" "$frames {words}"
    compare "$1" new
    measured=$(values workloads.0.gpu_time.change.percent <"$1.new")
    off=$(awk -v a="$measured" -v b="$own" 'BEGIN { if (a != "" && b != "") print (a > b ? a - b : b - a) }')
    judge_speed "$2" "$(figure '%+.1f %%' "$measured")" \
        "$(figure %+.1f "$own") by the clock, within $MOST_POINTS_OFF" at_most "$off" $MOST_POINTS_OFF
}

check_overlap() {
    calibrate kernels "$(size $KERNELS_MS 1)"
    check_change barriers "Overlap: barriers removed" "$work 4 $work apart" "$work 4 $work together"
    tenth=$((work / 2000 + 1))
    check_change tiny "Overlap: a tenth more in 500 dispatches" \
        "$((10 * tenth)) 500 $((10 * tenth)) apart" "$((11 * tenth)) 500 $((11 * tenth)) apart"
    check_change hidden "Overlap: a kernel grows behind another" \
        "$work 2 $((work / 4)) together" "$work 2 $((work / 2)) together"
    other=$(values passes.1.change.percent <hidden.new)
    judge_speed "Overlap: the other kernel" "$(figure '%+.1f %%' "$other")" \
        "0, within $MOST_POINTS_OFF" between "$other" -$MOST_POINTS_OFF $MOST_POINTS_OFF
    detail "$(calibrated)"
}

# ---- Inspecting ----

# inspected RESULTS RUN EVENT KEYS
inspected() { awk -v "event=$3" -v "keys=$4" -f "$here/lib/inspected.awk" "$1/utc-scenes/inspect/$2.csv"; }

# judge_unless REASON FILE TITLE ...: skips the check where the file's rows give that reason.
judge_unless() {
    if grep -q "!$1" "$2"; then row skipped "$3" "$1"; else shift 2 && judge "$@"; fi
}

check_inspect() {
    gather counts --loops 1 --warmup 0 --inspect-frames none -- "$here/bin/utc-scenes" heavy 1 4
    inspected counts default_0 counts 'vertices primitives compute_invocations' >work
    right=$(grep -cxE '4:2:|::32768' work) || :
    judge_unless no_statistics_query work "Inspect: vertex and compute counts exact" "$right of 8" all equal "$right" 8
    # Invocations that only help their neighbours may be counted too.
    share=$(inspected counts default_0 counts fragment_invocations | awk '$1 > 0 { print $1 / 128 / 128 }' | median)
    judge_unless no_statistics_query work "Inspect: fragments / pixels" "$(figure %.3f "$share")" "1 to 1.5" \
        between "$share" 1 1.5
    inspected counts default_0 pipeline id >pipelines
    count=$(inspected counts default_0 statistic name | wc -l)
    judge_unless no_executable_properties pipelines "Inspect: shader statistics" "$count" some at_most 1 "$count"

    # One more round gives a pass another picture.
    gather pictures --loops 1 --warmup 0 --inspect-frames 1 --alias base --alias planted --var extra=0 \
        --var planted:extra=1 -- "$here/bin/utc-scenes" ladder 2 4 '{extra}'
    for run in base_0 base_1; do
        inspected pictures $run picture 'label checksum' | sort >$run.txt
    done
    count=$(comm -12 base_0.txt base_1.txt | grep -cE ':[0-9a-f]+(!not_kept)?$') || :
    judge "Inspect: pictures alike in two runs" "$count of 40" all equal "$count" 40
    compare pictures planted
    changed=$(sed -n 's/^passes\.\([0-9]*\)\.picture\.verdict different$/\1/p' pictures.planted | in_brief)
    judge "Inspect: passes whose picture changed" "$(printf %.19s "${changed:-none}")" "3 13 23 33" \
        equal "$changed" "3 13 23 33"
}
