# shellcheck shell=bash
# Inspected results to compare, made from those in tests/data/results-inspected:
#   spills  the fake driver, whose compiler needs more registers in B
#   broken  lavapipe, where B draws a quarter of its pass in another colour
#   screen  SwiftShader, which presents and has no counts

# inspected WORKLOAD...: copies them to ./results.
inspected() {
    mkdir -p results
    cp -r "${@/#/$DATA/results-inspected/}" results
}

# slow_down WORKLOAD ALIAS: all of its work takes ten times as long.
slow_down() {
    sed -i -E 's/^([0-9]+,[0-9]+,[1-9][0-9]*)/\10/' "results/$1/trace_$1_$2_"*.csv
}

# reseal TRACE...: makes their records agree with their new sizes.
reseal() {
    local trace record
    for trace; do
        record=$(jq ".trace.size.bytes = $(stat -c %s "$trace")" "${trace%.csv}.json")
        echo "$record" >"${trace%.csv}.json"
    done
}
