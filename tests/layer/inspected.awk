# Lists the rows of one kind that an inspecting run wrote, and checks what they refer to. It shares
# no code with the product's reader.
#
#   event   such as counts, for the rows inspect_counts
#   keys    params to print for each row, joined by colons. A row has its frame, and the params of
#           the span or the pipeline that it refers to where it has none of that name.
#
# Each row is a line, which ends in !REASON if something is not available. A fault is a line "BAD ...".

BEGIN { FS = "," }
FNR > 1 {
    count = split(substr($0, length($1 $2 $3 $4) + 5), pairs, ", ")
    for (i = 1; i < count; i++) {
        at = index(pairs[i], "=")
        param[FNR, substr(pairs[i], 1, at - 1)] = substr(pairs[i], at + 1)
    }
    param[FNR, "frame"] = $1
    if ((FNR, "id") in param) {
        name = ($4 == "inspect_pipeline" ? "pipeline" : "span") SUBSEP param[FNR, "id"]
        if (name in line)
            print "BAD: an id is used twice: " $0
        line[name] = FNR
    }
    if ($4 ~ /^inspect_/)
        rows[++total] = FNR
    events[FNR] = $4
}

function referred(row, kind) {
    if (!((row, kind) in param))
        return 0
    if (!((kind, param[row, kind]) in line))
        print "BAD: line " row " refers to no " kind
    return line[kind, param[row, kind]]
}

END {
    count = split(keys, wanted, " ")
    for (n = 1; n <= total; n++) {
        row = rows[n]
        span = referred(row, "span")
        pipeline = referred(row, "pipeline")
        if (span && param[span, "frame"] != param[row, "frame"])
            print "BAD: line " row " is in another frame than its span"
        if (events[row] != "inspect_" event)
            continue
        text = ""
        for (i = 1; i <= count; i++) {
            from = (row, wanted[i]) in param ? row : (span, wanted[i]) in param ? span : pipeline
            text = text (i > 1 ? ":" : "") ((from, wanted[i]) in param ? param[from, wanted[i]] : "")
        }
        print text ((row, "not_available") in param ? "!" param[row, "not_available"] : "")
    }
}
