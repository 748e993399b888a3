# Checks a trace and lists its spans in the order of their start rows. It shares no code with the
# product's reader.
#
#   keys    params to print for each span, joined by colons. Besides those in the trace there are
#           frame, batch, start, duration, kind (render_pass is "pass"), and size (draws or groups).
#   kinds   the kinds to list; all but batch if empty
#   slack   if set, durations must be the fake driver's to within this many nanoseconds
#
# Each span is a line. One that was not measured ends in !REASON. A fault is a line "BAD ...".

function bad(what) { print "BAD line " FNR ": " what ": " $0 }

# awk's numbers hold 53 bits, and a time may need more.
function minus(a, b) {
    return (substr(a, 1, length(a) - 9) - substr(b, 1, length(b) - 9)) * 1e9 + \
        (substr(a, length(a) > 9 ? length(a) - 8 : 1) - substr(b, length(b) > 9 ? length(b) - 8 : 1))
}

function read_params(    text, count, pairs, i, at) {
    split("", row)
    text = substr($0, length($1 $2 $3 $4) + 5)
    count = split(text, pairs, ", ")
    if (count && pairs[count] != "")
        bad("no comma and space at the end")
    for (i = 1; i < count; i++) {
        at = index(pairs[i], "=")
        if (pairs[i] !~ /^[A-Za-z_]+=[^,="]*$/ || substr(pairs[i], 1, at - 1) in row)
            bad("malformed or repeated param")
        row[substr(pairs[i], 1, at - 1)] = substr(pairs[i], at + 1)
    }
}

function keep(id,    key) {
    for (key in row)
        span[id, key] = row[key]
    if ("drawCount" in row || "num_groups_x" in row)
        span[id, "size"] = "drawCount" in row ? row["drawCount"] : row["num_groups_x"]
}

function add(kind) {
    keep(++total)
    span[total, "kind"] = kind == "render_pass" ? "pass" : kind
    span[total, "frame"] = $1
    span[total, "batch"] = $2
    span[total, "start"] = $3
    listed[total] = (kinds == "" && kind != "batch") || index("," kinds ",", "," kind ",")
}

function fake_duration(id) {
    if (span[id, "kind"] == "pass")
        return 1000 * span[id, "drawCount"] + 200
    if (span[id, "kind"] == "draw" || span[id, "indirect"] == "true" || span[id, "op"] != "")
        return 1000
    return 1000 * span[id, "num_groups_x"] * span[id, "num_groups_y"] * span[id, "num_groups_z"]
}

function finish(id, kind,    duration, track) {
    keep(id)
    span[id, "duration"] = sprintf("%.0f", duration = minus($3, span[id, "start"]))
    if (duration < 0)
        bad("ends before it starts")
    if (kind !~ /^(render_pass|compute|draw)$/)
        return
    if (slack != "" && (duration - fake_duration(id)) ^ 2 > slack ^ 2)
        bad("lasts " duration " ns and not " fake_duration(id))
    # A value left over from an earlier execution shows here.
    track = span[id, "ctx"] SUBSEP span[id, "queue"] SUBSEP kind
    if (kind != "draw" && track in latest && minus(span[id, "start"], latest[track]) < 0)
        bad("starts before the previous one ended")
    latest[track] = $3
}

BEGIN { FS = "," }
FNR == 1 { if ($0 != "frame,batch,time_ns,event,") bad("not the header"); next }
!/^[0-9]+,[0-9]+,[0-9]+,[a-z_]+,/ || /[\001-\037\177]/ { bad("malformed row"); next }
{
    read_params()
    context = "ctx" in row ? row["ctx"] : 0
    kind = substr($4, index($4, "_") + 1)
    stack = context SUBSEP kind
}
$4 ~ /^inspect_/ { next }
$4 == "device" { if (described[context]++) bad("second device row"); next }
!described[context] { bad("comes before its device row") }
$4 == "compiled" { if ($2 $3 != "00" || row["duration_ns"] == "") bad("malformed compiled row"); next }
$4 == "swapchain" || $4 == "turn" { next }
$4 == "unmeasured" {
    for (n = row["count"]; n > 0; n--)
        add(row["kind"])
    next
}
$3 == 0 { bad("time of zero") }
$4 == "batch" {
    add("batch")
    span[total, "duration"] = row["duration_ns"]
    next
}
$4 ~ /^end_cpu_/ && previous != "start_" kind { bad("does not follow its start") }
{ previous = $4 }
$4 ~ /^start_/ { add(kind); open[stack, ++depth[stack]] = total; next }
$4 ~ /^end_/ && depth[stack] { finish(open[stack, depth[stack]--], kind); next }
{ bad("unexpected row") }

END {
    for (stack in depth)
        if (depth[stack])
            print "BAD: a span never ends"
    count = split(keys, wanted, " ")
    for (id = 1; id <= total; id++) {
        if (!listed[id])
            continue
        line = span[id, wanted[1]]
        for (i = 2; i <= count; i++)
            line = line ":" span[id, wanted[i]]
        print line (span[id, "reason"] == "" ? "" : "!" span[id, "reason"])
    }
}
