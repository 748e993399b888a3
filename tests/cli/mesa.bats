#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

# drop_in CASE: runs one of the command lines whose output was recorded from Mesa's script.
drop_in() {
    local arguments out=$BATS_TEST_TMPDIR/out
    cd "$DATA/mesa-drop-in" || return
    mapfile -t arguments < <(jq -r --arg name "$1" --arg out "$out" \
        '.[$name][] | if . == "OUT" then $out else . end' cases.json)
    if [[ $1 == *.tsv ]]; then
        equals "$(utc-compare "${arguments[@]}" --mesa)" ''
    else
        utc-compare "${arguments[@]}" --mesa >"$out"
    fi
    diff "expected/$1" "$out"
}

# one_pass ALIAS PARAMS NANOSECONDS...: a loop for each duration.
one_pass() {
    local alias=$1 params=$2 loop=0 ns
    mkdir -p results/w
    for ns in "${@:3}"; do
        printf 'frame,batch,time_ns,event,\n0,0,1000,start_render_pass,%s, \n0,0,%d,end_render_pass,\n' \
            "$params" $((1000 + ns)) >"results/w/trace_w_${alias}_$loop.csv"
        loop=$((loop + 1))
    done
}

@test "every recorded case matches Mesa's script byte for byte" {
    local name count=0
    for name in $(jq -r 'keys[]' "$DATA/mesa-drop-in/cases.json"); do
        drop_in "$name"
        count=$((count + 1))
    done
    equals "$count" "$(find "$DATA/mesa-drop-in/expected" -type f | wc -l)"
}

@test "every format, the table flags and the gate follow the script's numbers and verdicts" {
    local name expected
    cd "$DATA/mesa-drop-in"
    for name in looped merged; do
        expected=$(awk '/^HELPED:/ { verdict = "helped" } /^HURT:/ { verdict = "hurt" }
            verdict && /^\[/ { gsub(/[][%]/, ""); print $1, $3, verdict, $5 + 0 }' \
            expected/$name.txt | sort)
        run -0 --separate-stderr utc-compare --results $name --mesa --format json
        equals "$(jq -c '[.criteria.mesa, .overall != null]' <<<"$output")" '[true,true]'
        equals "$(jq -r '.events[] | select(.verdict | test("helped|hurt"))
            | "\(.workload) \(.index) \(.verdict) \(.change.percent * 10 | round / 10)"' \
            <<<"$output" | sort)" "$expected"
        run -0 --separate-stderr utc-compare --results $name --mesa --format csv \
            --columns workload,index,verdict
        equals "$(grep -E 'helped|hurt' <<<"$output" | tr -d '"' | tr , ' ' | sort)" \
            "$(cut -d' ' -f1-3 <<<"$expected")"
        run -1 utc-compare --results $name --mesa --fail-on hurt
        run -0 utc-compare --results $name --mesa --max-regression 20
    done
    run -0 --separate-stderr utc-compare --mesa --format json <(cat merged/city.rdc/*default*) \
        <(cat merged/city.rdc/*new-opt*)
    equals "$(jq -c '[.overall, (.events | length)]' <<<"$output")" '[null,6]'
}

@test "one sample, empty groups, a handle and a key that B lacks" {
    one_pass default 'id=1, gone=x, width=8' 5
    one_pass new 'id=2, width=8, added=y' 5
    run -0 --separate-stderr utc-compare --mesa --loops-merged ''
    equals "$output" "ALL:
[w] start_render_pass [0] ∇ 0.0% ks: 0.0 pval: 1.0000
	measurements_default: (5,)
	measurements_new: (5,)
	{'id': '1', 'gone': 'x', 'width': '8'}
	default: {'id': '1', 'gone': 'x'}
	new: {'id': '2', 'gone': None}


HELPED:

HURT:
TOTAL: 1 ∇ 0.00000%
TOTAL HELPED: 0 Δ 0.0% (where 'new' is faster than 'default')
TOTAL HURT: 0 ∇ 0.0% (where 'new' is slower than 'default')
FILTER: None"
}

# The figures are those of SciPy's ks_2samp.
@test "ties and unequal sample sizes give the script's statistic, p-value and verdict" {
    local a b expected
    while IFS='|' read -r a b expected; do
        rm -rf results
        # shellcheck disable=SC2086 # a word for each loop
        one_pass default width=8 $a && one_pass new width=8 $b
        run -0 --separate-stderr utc-compare --mesa --loops-merged ''
        equals "${lines[1]#*\[0\] }, ${lines[-2]% ∇*}" "$expected"
    done <<'END'
52 52 104 104 104 156 52|104 156 156|∇ 55.6% ks: 0.5238095238095238 pval: 0.5333, TOTAL HURT: 0
52 52 52 52 52 104|104 156 156 156 156 156 156 156 156|∇ 147.6% ks: 0.8888888888888888 pval: 0.0028, TOTAL HURT: 1
100 101 102|200 201 202|∇ 99.0% ks: 1.0 pval: 0.1000, TOTAL HURT: 1
100 101 102|200 201 202 203|∇ 99.5% ks: 1.0 pval: 0.0571, TOTAL HURT: 1
100 101 102 103 300|200 201 202 203 204 205|∇ 43.4% ks: 0.8 pval: 0.0476, TOTAL HURT: 0
52 52 52 52|52 52 52 52 52 52 52|∇ 0.0% ks: 0.0 pval: 1.0000, TOTAL HURT: 0
END
}

@test "--csv keeps Mesa's layout without --mesa, truncates toward zero and defuses formulas" {
    one_pass default 'str==1+1, bias=-3' 100 101
    one_pass new 'str==1+1, bias=-3' 100 100
    run -0 --separate-stderr utc-compare --loops-merged false --csv out.tsv
    lacks "$output" 'TOTAL'
    equals "$(tr '\t' '|' <out.tsv)" \
        '"workload"|"event_idx"|"event_name"|"mean_default"|"mean_new"|"mean_diff"|"ks_statistic"|"pvalue"|"str"|"bias"
"w"|"0"|"start_render_pass"|"100"|"100"|"0"|"0.5"|"1.0"|"'\''=1+1"|"-3"'
}

@test "--mesa infers whether frames merge, reads loop 0 alone if they do, and matches by number" {
    for alias in default new; do plant w $alias 3 1000:label=a 2000:label=b; done
    run -0 utc-compare --mesa
    equals "$output" "$(utc-compare --mesa --loops-merged true)"
    equals "$(grep -m1 measurements_new <<<"$output" | tr -cd , | wc -c)" 9
    run -2 utc-compare --mesa --match shape
    contains "$output" 'leave out --match'
}

@test "details --mesa takes each index from the latest inner frame, or uses what there is" {
    {
        echo 'frame,batch,time_ns,event,'
        for span in 0:10 0:11 0:12 1:20 1:21 2:30 3:40; do
            echo "${span%:*},0,1000,start_render_pass,n=${span#*:}, "
            echo "${span%:*},0,10${span#*:},end_render_pass,"
        done
    } >trace.csv
    run -0 utc-compare details trace.csv --mesa
    equals "$(grep -o 'measurement_0: [0-9]*' <<<"$output" | xargs)" 'measurement_0: 30 measurement_0: 21'

    one_pass default 'width=8' 70
    run -0 utc-compare details --mesa
    equals "$output" $'[w] start_render_pass [0] \n\tmeasurement_0: 70\tdesc: {\'width\': \'8\'}'
}

@test "a gate does not pass where the script compares nothing" {
    printf '0,0,%s_compute,\n' 1,start 9,end >a.csv
    printf '0,0,%s_render_pass,\n' 1,start 9,end >b.csv
    run -2 utc-compare a.csv b.csv --mesa --fail-on hurt
    contains "$output" 'no event has a number that the other side has too'
}

@test "inspected results are reported where an event of the script is none of the passes" {
    run -0 --separate-stderr utc-compare --results "$DATA/results-outputs" --mesa --format json
    holds "$output" '.criteria.mesa and (.events | length) > 0'
    run -0 utc-compare --results "$DATA/results-outputs" --mesa --format html
}
