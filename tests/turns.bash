# shellcheck shell=bash disable=SC2154
# Reads the order of the turns from the traces. Lavapipe, and the fake driver if told to, take
# their timestamps from the system's clock, so those of different processes can be set side by side.

# turns_of LOOP: each alias and frame in the order that their work ran, such as "a0 b0 a1 b1", and
# OVERLAP wherever the work of two aliases ran at once. The workload is w.
turns_of() {
    awk -F , '$4 ~ /^(start|end)_/ && $4 !~ /_(cpu_|label)/ {
        split(FILENAME, name, "_")
        print $3, ($4 ~ /^start/ ? 1 : -1), name[3], $1
    }' results/w/trace_w_*_"$1".csv | sort -s -n -k 1,1 | awk '
        $2 > 0 { print (open && $3 != owner ? "OVERLAP" : $3 $4); owner = $3 }
        { open += $2 }' | uniq | paste -sd ' '
}

# order_of LOOP: the aliases, as they began it.
order_of() {
    jq -r '.gather.order | join(" ")' "results/w/w_a_$1.json"
}

# frame_by_frame LOOP FRAMES: every turn was one frame, in the loop's order.
frame_by_frame() {
    local frame alias expected='' order
    order=$(order_of "$1")
    for ((frame = 0; frame < $2; frame++)); do
        for alias in $order; do
            expected+=" $alias$frame"
        done
    done
    equals "$(turns_of "$1")" "${expected# }"
}

# turn_starts ALIAS LOOP: the frame of each turn row.
turn_starts() {
    grep ',turn,' "results/w/trace_w_$1_$2.csv" | cut -d , -f 1 | paste -sd ' '
}

# in_step LOOP: a and b had several turns, which began at the same frames and never overlapped.
in_step() {
    lacks "$(turns_of "$1")" OVERLAP
    equals "$(turn_starts b "$1")" "$(turn_starts a "$1")"
    contains "$(turn_starts a "$1")" ' '
    record_holds "results/w/w_a_$1.json" '.turns | .count > 1 and .overlaps.count == 0'
}
