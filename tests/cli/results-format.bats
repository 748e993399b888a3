#!/usr/bin/env bats
# shellcheck disable=SC2154
# Results that the first release wrote stay readable. Never regenerate tests/data/results-v1.

load gather

@test "utc-compare reads the first release's traces and records" {
    run -0 --separate-stderr utc-compare --results "$DATA/results-v1" --format json
    holds "$output" '.aliases == {a: "wide", b: "narrow"} and (.events | length) == 8
        and all(.events[]; .evidence == "paired" and .a.runs.count == 6)'
}

@test "utc-gather repeats the first release's workloads, and knows their runs as finished" {
    run -0 utc-gather --results "$DATA/results-v1" --alias third --dry-run
    contains "$output" "repeating demo (6 loops, 1 warm-up, inspected, frame end submit, in /): utc-scenes demo 3"
    run -0 utc-gather --results "$DATA/results-v1" --alias wide --alias narrow --resume --dry-run
    contains "$output" "12 runs finished already"
    echo '{"ICD": {"library_path": "driver.so"}}' >icd.json
    run -0 utc-gather --results "$DATA/results-v1" --again --dry-run --icd "$PWD/icd.json"
    contains "$output" "alias narrow: --icd $PWD/icd.json --env LP_NATIVE_VECTOR_WIDTH=128"
}

@test "a record has every key of the first release's, and the manual describes them all" {
    gather --name w -- "$FAKE"
    keys() {
        jq -r 'paths | select(all(type == "string")) | join(".")' "$1" | sort
    }
    equals "$(comm -23 <(keys "$DATA/results-v1/demo/demo_wide_0.json") <(keys results/w/*.json))" ""
    manual=$(<"$ROOT/docs/results.md")
    for key in $(keys results/w/*.json | cut -d. -f1,2 | uniq | grep -vx 'schema\|duration.nanoseconds'); do
        [[ $manual == *[\`.]"${key#*.}"[\`.]* ]] || fail "docs/results.md lacks $key"
    done
}
