#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Aliases, order, records and messages, with a fake workload.

load gather

@test "a command leaves Mesa's layout, a record for each run and nothing else" {
    run -0 gather --alias default --loops 2 --warmup 1 -- "$FAKE" 'a b'
    equals "$(find results -mindepth 1 -printf '%P\n' | LC_ALL=C sort | paste -sd ' ')" \
        "gather-fake $(echo gather-fake/{gather-fake_default_{0,1}.{json,log},trace_gather-fake_default_{0,1}.csv})"
    equals "$(<results/gather-fake/gather-fake_default_0.log)" "call 2"
    record_holds results/gather-fake/gather-fake_default_1.json '
        .schema == 1 and .succeeded and .loop == 1 and .command[1] == "a b" and .exit.status == 0
        and .device.name == "Fake (1; 2)" and .driver.path == "/lib/fake.so"
        and .driver.build_id == "abc123" and .layer.events == "render_pass"
        and .trace.spans.count == 3 and .duration.nanoseconds > 0 and .started < .finished
        and .host.name == "'"$(uname -n)"'"'
}

@test "the default is ten loops after one warm-up, and two inspections" {
    utc-gather --alias a -- "$FAKE"
    equals "$(wc -l <calls)" 13
    equals "$(traces_in results/gather-fake | wc -w)" 10
}

@test "aliases take turns in a balanced order, which the records and the dry run state" {
    flags=(--alias a --alias b --alias c --env a:TAG=a --env b:TAG=b --env c:TAG=c --name w
        --loops 6 --warmup 1 --seed 7)
    planned=$(gather "${flags[@]}" --dry-run -- "$FAKE" | sed -n 's/^  w, alias \(.\),.*/\1/p')
    [ ! -e results ]
    [ ! -e calls ]

    gather "${flags[@]}" -- "$FAKE"
    equals "$(<calls)" "$planned"
    equals "$(tail -n +4 calls | paste - - - | cut -f1 | sort | paste -sd '')" aabbcc
    equals "$(jq -r '.gather.order[]' results/w/w_b_?.json)" "$(tail -n +4 calls)"
    equals "$(jq -c '.gather | [.id, .aliases, .seed]' results/w/*.json | sort -u | cut -d, -f2-)" \
        '["a","b","c"],7]'
}

@test "variables and wrappers reach every alias or one, and no shell reads them" {
    gather --alias a --alias b --env b:TAG=own --env TAG=shared --name w \
        --wrapper 'b:env "X=$(touch bad); y" Z=\*' --env 'THEN=echo "$TAG|${X:-}|${Z:-}"' -- "$FAKE"
    equals "$(tail -1 results/w/w_a_0.log)" 'shared||'
    equals "$(tail -1 results/w/w_b_0.log)" 'own|$(touch bad); y|*'
    record_holds results/w/w_b_0.json '.wrapper[2] == "Z=*" and (.environment | index("TAG=own"))'
}

@test "a record has the graphics variables and none of the others" {
    RADV_PERFTEST=x CI_JOB_TOKEN=hush VK_API_TOKEN=hush PLAIN=hush gather --name w -- "$FAKE"
    record_holds results/w/w_default_0.json '.environment | index("RADV_PERFTEST=x")'
    run -1 grep -r hush results
}

@test "the user's layers, search path and UTC variables stay beside ours" {
    export THEN='env' VK_INSTANCE_LAYERS=VK_LAYER_mine:VK_LAYER_UTC_trace VK_LOADER_LAYERS_ENABLE='*other'
    XDG_CONFIG_DIRS=/mine UTC_SERIALIZE=1 UTC_EVENTS=draw gather --name w --events label -- "$FAKE"
    for line in VK_INSTANCE_LAYERS=VK_LAYER_mine 'VK_LOADER_LAYERS_ENABLE=*other' \
        "XDG_CONFIG_DIRS=$PWD/results/w/.running-default:/mine" UTC_SERIALIZE=1 UTC_EVENTS=label; do
        grep -qxF "$line" results/w/w_default_0.log || fail "missing: $line"
    done
}

@test "Steam's container is told of the trace, the shader cache, the layer and the driver" {
    mkdir -p mesa/{lib,share}
    echo '{"ICD": {"library_path": "'"$PWD"'/mesa/lib/driver.so"}}' >mesa/share/icd.json
    # A driver for another word size, which gather cannot try out.
    printf '\177ELF\3%064d' 0 >mesa/lib/driver.so
    PRESSURE_VESSEL_FILESYSTEMS_RW=/mine THEN='echo "$MESA_SHADER_CACHE_DIR" >cache; env' \
        gather --name w --icd mesa/share/icd.json -- "$FAKE"
    log=$(<results/w/w_default_0.log)
    contains "$log" "FILESYSTEMS_RW=/mine:$(<cache):$PWD/results/w/.running-default"
    contains "$log" "FILESYSTEMS_RO=$PWD/mesa/share:$PWD/mesa/lib:$(realpath "$BUILD")"
}

@test "an alias alone repeats the command, its folder and its measuring flags, and says so" {
    mkdir $'caf\xe9' elsewhere
    cp "$FAKE" $'caf\xe9/app'
    (cd $'caf\xe9' && gather --results ../results --loops 2 --timeout 90 --events compute \
        --frame-end submit --stop-after 2 --env TAG=first --wrapper nice -- ./app $'\xff x' '')
    cd elsewhere
    run -0 utc-gather --results ../results --alias new --stop-after 1
    contains "$output" "repeating app (2 loops"
    contains "$output" "utc-compare --results ../results --alias-a default --alias-b new"
    equals "$(tail -n +3 ../calls)" $' \xff x \n \xff x '
    record_holds ../results/app/app_new_1.json '.wrapper == [] and .settings == .settings + {source: "layer",
        loops: {count: 2}, warmup: {count: 0}, timeout: {seconds: 90}, stop_after: {frames: 1},
        events: "compute", frame_end: "submit"}'
}

@test "--stop-after ends a program that never exits, with the same frames in every run" {
    for source in layer mesa; do
        FRAMES=-1 gather --alias $source --source $source --name w --loops 2 --stop-after 5 -- "$FAKE"
        for loop in 0 1; do
            equals "$(frames_of results/w/trace_w_${source}_$loop.csv)" "0 1 2 3 4"
            record_holds results/w/w_${source}_$loop.json '.succeeded and .exit.stopped'
        done
    done
}

@test "--stop-after drops a torn row, and keeps a row that came late" {
    THEN='printf "%s\n" 1,0,7,start_compute, 1,0,9,end_compute, >>"$trace"; printf 1,0, >>"$trace"' \
        gather --name w --stop-after 2 -- "$FAKE"
    equals "$(tail -2 results/w/trace_w_default_0.csv)" $'1,0,7,start_compute,\n1,0,9,end_compute,'
    equals "$(frames_of results/w/trace_w_default_0.csv)" "0 1"
}

@test "--source mesa asks the driver for u_trace and leaves the layer off" {
    MESA_GPU_TRACES=print_json,indirects THEN=env gather --name w --source mesa -- "$FAKE"
    log=$(<results/w/w_default_0.log)
    contains "$log" $'MESA_GPU_TRACES=print_csv,indirects\n'
    contains "$log" MESA_VK_ABORT_ON_DEVICE_LOSS=1
    lacks "$log" VK_LAYER_UTC_trace
}

@test "--source mesa gets the text form from a Mesa that has no CSV" {
    cat >old-mesa <<'END'
#!/usr/bin/env bash
exec >"$MESA_GPU_TRACEFILE"
[[ ,$MESA_GPU_TRACES, == *,print,* ]] || exec sleep "$1"
for frame in 0 1 2; do
    printf '%016d %+9d: %s\n' 1000 0 'start_render_pass: width=64, ' 3000 2000 end_render_pass
    echo "END OF FRAME $frame"
done
END
    chmod +x old-mesa
    run -0 gather --name w --source mesa --loops 2 -- ./old-mesa 0
    contains "$output" "[1/2] w, alias default, loop 0: 3 spans"
    UTC_GRACE=0.01 gather --name endless --source mesa --stop-after 2 -- ./old-mesa 300
    equals "$(tail -n 1 results/endless/trace_*)" "END OF FRAME 1"
    run -1 gather --name crash --source mesa -- ./old-mesa invalid
    contains "$output" "loop 0: exit status 1"
}

@test "a log gets plain lines, a terminal a bar with the time left, and --quiet nothing" {
    run -0 gather --loops 2 -- "$FAKE"
    contains "$output" "[1/2] gather-fake, alias default, loop 0: 3 spans in"
    lacks "$output" $'\r'
    run -0 gather --alias other --quiet -- "$FAKE"
    equals "$output" ""

    need script
    run -0 env TERM=xterm script -qec "utc-gather --alias tty --loops 3" /dev/null
    [[ $output =~ \[######-+\]\ 1/3,\ [0-9.]+\ s\ left ]] || fail "no bar in: $output"
}

@test "a reader that goes away does not stop the gather" {
    mkfifo gone
    THEN='((call > 1)) || cat gone' gather --name w --loops 3 -- "$FAKE" 2>&1 | (exec <&- && echo >gone)
    equals "$(traces_in results/w | wc -w)" 3
}

@test "a name's control characters never reach the terminal" {
    run -1 gather --name $'a\e[2Jb' --env $'THEN=echo \e[31m; false' -- "$FAKE"
    lacks "$output" $'\e'
}

@test "bad usage is explained, and nothing is run or written" {
    while IFS='|' read -r expected flags; do
        eval "run -2 gather $flags"
        contains "$output" "$expected"
    done <<'END'
name what to measure|
nothing to run|--alias a
put -- before a command|--alias a vkcube
no command after --|--alias a --
cannot be an alias name|--alias ../a -- "$FAKE"
cannot be an alias name|--alias .. -- "$FAKE"
cannot be an alias name|--alias '' -- "$FAKE"
given twice|--alias a --alias a -- "$FAKE"
out of the results folder|--name ../w -- "$FAKE"
cannot be a workload's name|--name .. -- "$FAKE"
too long a file name|--name "$(printf %0250d 0)" -- "$FAKE"
look like traces|--name trace --alias trace_a -- "$FAKE"
did you mean new?|--alias new --env nwe:A=1 -- "$FAKE"
NAME=VALUE|--env A -- "$FAKE"
left open|--wrapper '"a' -- "$FAKE"
cannot run no-such-program|-- no-such-program
in --wrapper|--wrapper no-such-program -- "$FAKE"
not both|--traces-dir . -- "$FAKE"
render_pass,compute|--events render -- "$FAKE"
label:NAME|--frame-end swap -- "$FAKE"
I from 1 to N|--shard 0/2 -- "$FAKE"
from 1 to|--loops 0 -- "$FAKE"
does not use|--source mesa --events all -- "$FAKE"
no record of a gather to do --again|--again
has no flags to take|--again -- "$FAKE"
--var takes NAME=VALUE|--var n -- "$FAKE" {n}
no command has {n}|--var n=1 -- "$FAKE" {m}
alias b has no value|--alias a --alias b --var a:n=1 -- "$FAKE" {n}
two or more values|--sweep N=1 -- "$FAKE"
value '1' twice|--sweep N=1,2,1 -- "$FAKE"
--sweep N is given twice|--sweep N=1,2 --sweep N=3,4 -- "$FAKE"
leave out --alias|--sweep N=1,2 --alias a -- "$FAKE"
cannot make the results folder|--results kernel.log/r -- "$FAKE"
END
    equals "$(ls -A)" kernel.log
}

@test "a bad --icd fails before the first run" {
    manifest() {
        jq -n --arg path "$2" '{file_format_version: "1.0.0",
            ICD: {library_path: $path, api_version: "1.1.0"}}' >"$1.json"
    }
    echo text >text.json
    echo '{"layer": {}}' >layer.json
    manifest gone ./gone.so
    manifest script "$FAKE"
    manifest other libm.so.6
    while read -r name expected; do
        run -2 gather --alias a --alias b --icd "b:$name.json" -- "$FAKE"
        contains "$output" "$name.json"
        contains "$output" "$expected"
    done <<'END'
missing No such file
text not JSON
layer no ICD.library_path
gone does not exist
script not a shared library
other offers no device
END
    [ ! -e calls ]
}
