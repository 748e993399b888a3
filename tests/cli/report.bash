# shellcheck shell=bash
# Results with planted changes, for the tests of the reports.

# plant WORKLOAD ALIAS LOOPS PASS...: writes ./results. A PASS is NANOSECONDS:PARAMS.
# The noise is under 0.3 % and the same on every machine. Whole runs spread over SPREAD percent, and
# WAIT nanoseconds pass between frames.
plant() {
    mkdir -p "results/$1"
    LC_ALL=C awk 'function noise() { seed = seed * 16807 % 2147483647; return seed / 2147483647 - 0.5 }
    BEGIN {
        seed = 12345 + 977 * length(ARGV[1] ARGV[2])
        for (loop = 0; loop < ARGV[3] + 0; loop++) {
            file = "results/" ARGV[1] "/trace_" ARGV[1] "_" ARGV[2] "_" loop ".csv"
            print "frame,batch,time_ns,event," >file
            now = 1000
            scale = ENVIRON["SPREAD"] ? 1 + ENVIRON["SPREAD"] / 100 * noise() : 1
            for (frame = 0; frame < 12; frame++) {
                now += ENVIRON["WAIT"]
                for (i = 4; i < ARGC; i++) {
                    params = substr(ARGV[i], index(ARGV[i], ":") + 1)
                    printf "%d,0,%.0f,start_render_pass,%s, \n", frame, now, params >file
                    now += int(ARGV[i] * scale * (1 + 0.006 * noise()))
                    printf "%d,0,%.0f,end_render_pass,\n", frame, now >file
                    now += 100
                }
            }
            close(file)
        }
    }' "$@"
}

# In city, shadow halves, post doubles and bloom gains 20 %; B has a new pass. cave does not change.
plant_city() {
    plant city default 6 '400000:width=512, height=512, tiled=true, label=shadow' \
        '900000:width=1920, height=1080, label=scene' \
        '20000:width=512, height=288, label=post' '500000:width=64, height=64, label=bloom'
    plant city new 6 '200000:width=512, height=512, tiled=false, label=shadow' \
        '900000:width=1920, height=1080, label=scene' '7000:width=8, height=8, label=extra' \
        '40000:width=512, height=288, label=post' '600000:width=64, height=64, label=bloom'
    plant cave default 6 '100000:width=640, height=480, drawCount=3'
    plant cave new 6 '100000:width=640, height=480, drawCount=3'
}

# trace: turns lines of "FRAME TIME EVENT PARAMS" on stdin into trace.csv.
trace() {
    echo 'frame,batch,time_ns,event,' >trace.csv
    awk '{ params = $0; sub(/^[^ ]+ [^ ]+ [^ ]+ ?/, "", params)
        print $1 ",0," $2 "," $3 "," (params ? params ", " : "") }' >>trace.csv
}

# conforms NAME JSON: checks it against docs/schema/NAME.schema.json.
conforms() {
    /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip "needs python3-jsonschema"
    printf '%s\n' "$2" >instance.json
    /usr/bin/python3 -m jsonschema -i instance.json "$ROOT/docs/schema/$1.schema.json"
}

# on_terminal COLUMNS COMMAND: what a shell command writes to a terminal of that width.
on_terminal() {
    TERM=xterm script -qec "stty cols $1 rows 50; $2 2>/dev/null" /dev/null </dev/null | tr -d '\r'
}

# record WORKLOAD ALIAS JQ_OBJECT: gives each of its runs a record, in which $loop may be used.
record() {
    local loop=0 line
    set -- "$@" "results/$1/trace_$1_$2_"*.csv
    jq -nc "range($# - 3) as \$loop | {schema: 1, succeeded: true, gather: {id: \"g\"}} * ($3)" |
        while read -r line; do
            printf '%s\n' "$line" >"results/$1/$1_$2_$loop.json"
            loop=$((loop + 1))
        done
}

# crash WORKLOAD ALIAS LOOP...: those runs failed.
crash() {
    local loop
    mkdir -p "results/$1"
    for loop in "${@:3}"; do
        rm -f "results/$1/trace_$1_$2_$loop.csv"
        echo '{"schema": 1, "succeeded": false, "failure": "it crashed with SIGSEGV"}' \
            >"results/$1/$1_$2_$loop.json"
    done
}

# plant_nights PASSES...: the folders n0, n1 and so on, each with the blank-separated passes of one
# argument. The driver's build changes with them.
plant_nights() {
    local night=0 passes
    for passes; do
        # shellcheck disable=SC2086 # several words
        plant city main 3 $passes
        sed -i "1a 0,0,0,device,driver_build_id=${#passes}, " results/city/*.csv
        mv results "n$night"
        night=$((night + 1))
    done
}
