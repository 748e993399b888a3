#!/usr/bin/env bash
# What turns and early stopping gain, on lavapipe against itself. Gathers with and without turns
# alternate. Their pairs of runs are then dealt out again at random, with changes planted in the
# recorded times, and each deal goes through utc-compare. KEEP=DIR keeps the gathers there.
set -euo pipefail
export LC_ALL=C
build=$(realpath "${UTC_BUILD:-$(dirname "$0")/../../build}")
PATH=$build/bin:$PATH
ROUNDS=3 LOOPS=10 PAIRS=$((ROUNDS * LOOPS)) FALSE_TRIALS=400 TRIALS=100
# With 80 rounds a frame takes 40 ms or more on lavapipe, as in tests/data/noise.
LADDER=(--frame-end submit -- "$build/tests/utc-scenes" ladder 14 80)
VK_DRIVER_FILES=$(find /usr/share/vulkan/icd.d -name "lvp_icd.$(uname -m).json" -o -name lvp_icd.json)
export VK_DRIVER_FILES

scratch=${KEEP:-$(mktemp -d)}
mkdir -p "$scratch"
cd "$scratch"
trap 'rm -f busy; [ -n "${KEEP:-}" ] || rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$PWD/cache

# check TEXT VALUE [OPERATOR TARGET]: TEXT is a format for the value.
check() {
    awk -v text="$1" -v value="$2" -v operator="${3:-}" -v target="${4:-}" 'BEGIN {
        met = !operator || (operator == "<=" ? value <= target + 0 : value >= target + 0)
        printf "turns: " text, value
        print operator ? "; target " operator " " target ": " (met ? "met" : "MISSED") : ""
        exit !met
    }' || missed=1
}

gather() {
    "${display[@]}" utc-gather --quiet --no-inspect --name w --alias a --alias b "$@"
}

# record SETTING WORKLOAD...: leaves SETTING/{no-turns,turns}/ROUND, and their seconds.
record() {
    local round method start
    for ((round = 0; round < ROUNDS; round++)); do
        for method in no-turns turns; do
            start=$EPOCHREALTIME
            gather --results "$1/$method/$round" --$method --loops $LOOPS --seed $round "${@:2}"
            echo "$start $EPOCHREALTIME" >>"$1/$method/seconds"
        done
    done
}

seconds() {
    awk '{ sum += $2 - $1 } END { print sum / NR }' "$1/seconds"
}

# The root of the mean square, over the rounds, of half the width of GPU time's interval.
reach() {
    for round in "$1"/[0-9]*; do
        utc-compare --results "$round" --format json 2>/dev/null
    done | jq -s 'map(.overall.change.interval | pow((.high.percent - .low.percent) / 2; 2)) | add / length | sqrt'
}

# side_by_side SETTING [targets]
side_by_side() {
    local plain turns
    plain=$(reach "$1/no-turns") turns=$(reach "$1/turns")
    check "$(printf '%s: the interval of GPU time is ±%.2f %%%% with turns and ±%.2f %%%% without' \
        "$1" "$turns" "$plain"), %.1f times narrower" "$(jq -n "$plain / $turns")" ${2:+">=" 3}
    plain=$(seconds "$1/no-turns") turns=$(seconds "$1/turns")
    check "$(printf '%s: a gather takes %.1f s with turns' "$1" "$turns"), %.2f times as long" \
        "$(jq -n "$turns / $plain")" ${2:+"<=" 1.15}
}

# plant CHANGE <TRACE: makes the whole frame take longer, or every tenth pass. A batch's row comes
# before its passes, so those are held back until it is known by how much the batch grew.
plant() {
    awk -F , -v OFS=, -v change="$1" '
        function move(grows) {
            delay += last && grows ? ($3 - last) * part[2] / 100 : 0
            last = $3
            $3 = sprintf("%.0f", $3 + delay)
        }
        function release() {
            if (match(held, /duration_ns=[0-9]+/) && in_batch)
                held = substr(held, 1, RSTART + 11) \
                    sprintf("%.0f", substr(held, RSTART + 12, RLENGTH - 12) + delay - delay_before) \
                    substr(held, RSTART + RLENGTH)
            printf "%s", held
            held = ""
        }
        BEGIN { split(change, part, "-") }
        $4 == "batch" { release(); move(0); in_batch = 1; delay_before = delay }
        $4 ~ /^(start|end)_/ {
            move(part[1] == "all" || ($4 ~ /^end_/ && pass % 10 == 3))
            pass += $4 ~ /^end_/
        }
        { held = held $0 "\n" }
        END { release() }'
}

# batches TRACE: the time of them all.
batches() {
    awk -F duration_ns= '/,batch,/ { sum += $2 } END { printf "%.0f\n", sum }' "$1"
}

# stretch FACTOR <TRACE: makes each batch of a bare run take so many times as long.
stretch() {
    awk -F , -v OFS=, -v factor="$1" '
        $4 == "batch" && match($0, /duration_ns=[0-9]+/) {
            ns = substr($0, RSTART + 12, RLENGTH - 12)
            sub(/duration_ns=[0-9]+/, sprintf("duration_ns=%.0f", ns * factor))
            $3 = sprintf("%.0f", $3 + delay)
            delay += ns * (factor - 1)
        }
        { print }'
}

# pool FOLDER [CHANGES]: for each change, and for a as the first or the second to start, has every pair of runs
# under the names of one gather. A bare run grows by the same share as its twin. Their records are there with and without the stopping rule.
pool() {
    local pair order from lead change alias own rule made to
    mkdir -p "$1"/{all-0,all-1,four-2,all-10,fixed,stopping}/{0,1}/bare
    for ((pair = 0; pair < PAIRS; pair++)); do
        from=$1/$((pair / LOOPS))/w
        read -ra order <<<"$(jq -r '.gather.order | join(" ")' "$from/w_a_$((pair % LOOPS)).json")"
        for lead in 0 1; do
            for alias in a b; do
                [ $alias = a ] && own=${order[lead]} || own=${order[1 - lead]}
                own+=_$((pair % LOOPS))
                for change in ${2:-all-0 all-1 four-2 all-10}; do
                    made=trace_w_$own.csv to=trace_w_${alias}_$pair.csv
                    plant "$([ $alias = a ] && echo all-0 || echo "$change")" <"$from/$made" >"$1/$change/$lead/$to"
                    [ ! -e "$from/bare/$made" ] ||
                        stretch "$(jq -n "$(batches "$1/$change/$lead/$to") / $(batches "$from/$made")")" \
                            <"$from/bare/$made" >"$1/$change/$lead/bare/$to"
                done
                for made in "$from"{,/bare}/"w_$own.json"; do
                    [ -e "$made" ] || continue
                    to=${made#"$from"}
                    jq -c --slurpfile ruled ruled.json '.gather.id = "pool" | ., . + {stopping: $ruled[0].stopping,
                        settings: (.settings + {until_decided: {percent: 2}})}' "$made" |
                        for rule in fixed stopping; do
                            read -r record
                            echo "$record" >"$1/$rule/$lead${to%/*}/w_${alias}_$pair.json"
                        done
                done
            done
        done
    done
}

# deal FOLDER CHANGE RULE TRIAL: prints the report of each look, until one is decided. As in a gather,
# each alias starts first once in every two loops.
deal() {
    local results=$1/deal-$4 looks=$LOOPS look loop=0 lead pairs=() files bare place report
    [ "$3" = fixed ] || looks=$LOOKS
    RANDOM=$4
    for ((place = 0; place < PAIRS; place++)); do
        look=$((RANDOM % (place + 1)))
        pairs[place]=${pairs[look]:-} pairs[look]=$place
    done
    mkdir -p "$results/w/bare"
    for look in $looks; do
        files=() bare=()
        for (( ; loop < look; loop++)); do
            lead=$((loop % 2 ? 1 - lead : RANDOM / 8 % 2))
            files+=("$1/$2/$lead"/trace_w_{a,b}_"${pairs[loop]}".csv "$1/$3/$lead"/w_{a,b}_"${pairs[loop]}".json)
            [ ! -e "$1/$2/$lead/bare/trace_w_a_${pairs[loop]}.csv" ] ||
                bare+=("$1/$2/$lead"/bare/trace_w_{a,b}_"${pairs[loop]}".csv "$1/$3/$lead"/bare/w_{a,b}_"${pairs[loop]}".json)
        done
        ln -t "$results/w" "${files[@]}"
        ((!${#bare[@]})) || ln -t "$results/w/bare" "${bare[@]}"
        report=$(utc-compare --results "$results" --alias-a a --format json --rows events --top 1 2>/dev/null)
        echo "[$4, $report]"
        [[ $report != *'"decided": true'* ]] || break
    done
    rm -r "$results"
}

# score FOLDER CHANGE RULE TRIALS EXPRESSION: the mean over the trials, each a list of its reports.
score() {
    local trial
    for ((trial = 1; trial <= $4; trial++)); do
        deal "$1" "$2" "$3" $trial
    done | jq -n 'def changed: . == "helped" or . == "hurt";
        [inputs | {trial: .[0]} + (.[1] | .workloads[0] as $whole | {
            flagged: any(.passes[], $whole.gpu_time, $whole.frame_time, $whole.frame_time_p99, $whole.cpu[];
                .verdict | changed),
            hurt: ($whole.gpu_time.verdict == "hurt"),
            four: ([.passes[] | select(.index % 10 == 3 and .verdict == "hurt")] | length / 4),
            loops: $whole.a.runs.count})]
        | group_by(.trial) | map('"$5"' | if . == true then 100 elif . == false then 0 else . end)
        | add / length'
}

# both FOLDER ARGUMENTS...: scores the two methods at once, into $plain and $turns.
both() {
    score "$1/no-turns" "${@:2}" >plain &
    turns=$(score "$1/turns" "${@:2}")
    wait $!
    plain=$(<plain)
}

false_verdicts() {
    both "$1" all-0 fixed $FALSE_TRIALS 'any(.flagged)'
    check "$1: false verdicts with turns, in %.1f %% of comparisons" "$turns" "<=" 5
    check "$1: false verdicts with neither, in %.1f %%" "$plain"
    both "$1" all-0 stopping $((2 * TRIALS)) 'any(.flagged)'
    check "$1: false verdicts at any look of early stopping, in %.1f %%" "$plain" "<=" 5
    check "$1: false verdicts with both, in %.1f %%" "$turns" "<=" 5
}

# changes_found SETTING [targets]
changes_found() {
    both "$1" all-1 fixed $TRIALS '.[0].hurt'
    check "$1: 1 %% in the whole frame is found ${plain%.*} %% of the time without turns, and with them %.0f %%" \
        "$turns" ${2:+">=" 90}
    both "$1" four-2 fixed $TRIALS '100 * .[0].four'
    check "$1: 2 %% in four passes is found ${plain%.*} %% of the time without turns, and with them %.0f %%" \
        "$turns" ${2:+">=" 80}
    both "$1" all-10 stopping $TRIALS "last | if .hurt then .loops else $PAIRS end"
    check "$1: --until-decided 2 settles 10 %% in $(printf %.1f "$plain") loops without turns, and with them in %.1f" \
        "$turns" ${2:+"<=" $((LOOPS / 2))}
}

# How often 1 % of a frame of 25 ms is found, with as many loops in turns as fit in 15 seconds. The
# scene's rounds of arithmetic and the loops are scaled from what the idle gathers took.
short_frames() {
    local LOOPS=$LOOPS PAIRS frame_ms round start scene
    frame_ms=$(utc-compare --results idle/turns/0 --format json | jq '.overall.a.duration.nanoseconds / 1e6')
    scene=("${LADDER[@]:0:6}" "$(jq -n "80 * 25 / $frame_ms | round")")
    start=$EPOCHREALTIME
    gather --results short/trial --turns --loops $LOOPS "${scene[@]}"
    LOOPS=$(jq -n "[$LOOPS * 14.5 / ($EPOCHREALTIME - $start) | floor, 3] | max")
    PAIRS=$((ROUNDS * LOOPS))
    for ((round = 0; round < ROUNDS; round++)); do
        start=$EPOCHREALTIME
        gather --results short/$round --turns --loops "$LOOPS" --seed $round "${scene[@]}"
        echo "$start $EPOCHREALTIME" >>short/seconds
    done
    frame_ms=$(utc-compare --results short/0 --format json | jq '.overall.a.duration.nanoseconds / 1e6')
    check "$(printf 'short: %d loops with frames of %.0f ms' "$LOOPS" "$frame_ms") take %.1f s" \
        "$(seconds short)" "<=" 15
    pool short all-1
    check "short: 1 %% in the whole frame is found %.0f %% of the time" \
        "$(score short all-1 fixed $TRIALS '.[0].hurt')" ">=" 90
}

# One core is busy for about half of the time, in bursts of up to half a second.
burst() {
    while [ -e busy ]; do
        until=$((${EPOCHREALTIME/./} + RANDOM * 15))
        while ((${EPOCHREALTIME/./} < until)); do :; done
        sleep "0.$((RANDOM % 5))5"
    done
}

display=()
record idle "${LADDER[@]}"
side_by_side idle targets

start=$EPOCHREALTIME
gather --results real --turns --until-decided 2 --env b:UTC_LADDER_EXTRA=8 "${LADDER[@]}"
took=$(jq -n "$EPOCHREALTIME - $start")
check "idle: a real gather with both settles 10 %% more arithmetic in $(printf %.1f "$took") s and %d loops" \
    "$(utc-compare --results real --format json | jq '.workloads[0].decision.loops.count')"
cp real/w/w_a_0.json ruled.json
LOOKS=$(jq ".stopping.looks[].loops.count | select(. <= $PAIRS)" ruled.json)

short_frames

touch busy
burst &
record bursts "${LADDER[@]}"
rm busy
wait
side_by_side bursts

display=(xvfb-run -a -s '-screen 0 1280x1024x24 -nolisten tcp')
"${display[@]}" env VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=desktop.gfxr \
    GFXRECON_CAPTURE_FILE_TIMESTAMP=false LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink \
    glmark2 -s 400x300 -b desktop:effect=blur:windows=4:nframes=14 >capture.log 2>&1
record replay -- gfxrecon-replay --remove-unsupported desktop.gfxr
side_by_side replay targets

for setting in idle bursts; do
    pool $setting/no-turns &
    pool $setting/turns
    wait $!
    false_verdicts $setting
done
changes_found idle targets
changes_found bursts
[ -z "${missed:-}" ]
