#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Lists, folders and shards, with a fake launcher.

load gather

@test "Mesa's command line takes a list with comments, CRLF, spaces and subfolders" {
    make_captures a.rdc 'my game/level 1.rdc' '100%p.rdc' off.rdc
    printf '\xef\xbb\xbfa.rdc\r\n;off.rdc\r\n\r\n # note\n./my game/level 1.rdc \r\na.rdc\n100%%p.rdc' >list
    run -0 utc-gather gather_all --loops 1 --launcher "'$FAKE' replay --loops 12" \
        --traces-list list --traces-dir traces --results 'out%p%%' --alias default
    contains "$output" "list:6: a.rdc is listed twice"
    equals "$(folders_in 'out%p%%')" '100%25p.rdc|a.rdc|my game%2Flevel 1.rdc'
    [ -s 'out%p%%/my game%2Flevel 1.rdc/trace_my game%2Flevel 1.rdc_default_0.csv' ]
    equals "$(uniq calls | sed -n 2p)" " replay --loops 12 $PWD/traces/my game/level 1.rdc"
}

@test "a list's lines may end in CR" {
    make_captures a.gfxr b.gfxr
    printf 'a.gfxr\r;off\r\rb.gfxr\r\na.gfxr\r' >list
    run -0 gather --launcher "'$FAKE'" --traces-list list --traces-dir traces
    equals "$(folders_in results)" 'a.gfxr|b.gfxr'
    contains "$output" "list:5: a.gfxr is listed twice"
}

@test "a replay never gets the capture's pipeline cache, unless it resumes runs that did" {
    make_captures a.gfxr
    ln -s "$FAKE" gfxrecon-replay
    PATH=$PWD:$PATH gather --traces-dir traces
    gather --name own -- env ./gfxrecon-replay -m rebind traces/a.gfxr
    gather --name given -- ./gfxrecon-replay --opcd traces/a.gfxr
    sed -i /omit-pipeline/d results/a.gfxr/*.json
    PATH=$PWD:$PATH gather --traces-dir traces --resume --loops 2
    equals "$(<calls)" " --omit-pipeline-cache-data --remove-unsupported $PWD/traces/a.gfxr
 --omit-pipeline-cache-data -m rebind traces/a.gfxr
 --opcd traces/a.gfxr
 --remove-unsupported $PWD/traces/a.gfxr"
    record_holds results/own/own_default_0.json '.inputs[-1].path | endswith("/traces/a.gfxr")'
}

@test "a list entry above the traces folder stays inside the results" {
    make_captures a.gfxr
    touch up.gfxr
    echo ../up.gfxr >list
    gather --launcher "'$FAKE'" --traces-list list --traces-dir traces
    equals "$(folders_in results)" '..%2Fup.gfxr'
}

@test "a bad list is refused with its line" {
    make_captures a.gfxr b.bin
    while IFS='|' read -r text expected; do
        printf '%b' "$text" >list
        run -2 gather --traces-list list --traces-dir traces
        contains "$output" "$expected"
    done <<'END'
a.gfxr\ngone.gfxr|list:2: cannot read
b.bin|list:1: 'b.bin' does not end in
..|list:1: '..' is not a capture
a\0.\0|list:1: this is not plain text
;a.gfxr|names no capture
END
}

@test "a folder's captures get their launchers by extension" {
    make_captures a.gfxr sub/b.RDC c.trace notes.txt .hidden/d.gfxr e.bin
    ln -s .. traces/sub/loop
    mkdir bin
    for launcher in gfxrecon-replay renderdoccmd apitrace; do
        printf '#!/bin/sh\nTAG=%s exec "%s" "$@"\n' $launcher "$FAKE" >bin/$launcher
    done
    chmod +x bin/*
    gather --env "PATH=$PWD/bin:$PATH" --traces-dir traces/
    equals "$(folders_in results)" 'a.gfxr|c.trace|sub%2Fb.RDC'
    equals "$(cut -d' ' -f1 calls | paste -sd ' ')" "gfxrecon-replay apitrace renderdoccmd"

    gather --launcher "'$FAKE'" --traces-dir traces --results traces/out
    gather --launcher "'$FAKE'" --traces-dir traces --results traces/out --alias again
    equals "$(folders_in traces/out)" 'a.gfxr|c.trace|e.bin|sub%2Fb.RDC'
}

@test "with no earlier gather, an alias alone reads ./traces.txt" {
    touch a.gfxr
    echo a.gfxr >traces.txt
    gather --alias x --launcher "'$FAKE'"
    equals "$(traces_in results/a.gfxr)" trace_a.gfxr_x_0.csv
}

@test "a repeat can take one workload, and another launcher" {
    make_captures a.gfxr sub/b.gfxr
    gather --launcher "'$FAKE' old" --traces-dir traces
    gather --alias new --name sub/b.gfxr --launcher "'$FAKE' new"
    equals "$(tail -n +3 calls)" " new $PWD/traces/sub/b.gfxr"
    run -2 gather --alias new --name c.gfxr
    contains "$output" "choose from: a.gfxr, sub%2Fb.gfxr"
}

@test "shards share out whole workloads, and keep them when repeated" {
    make_captures {a,b,c,d,e}.gfxr
    for shard in 1 2; do
        gather --alias x --alias y --launcher "'$FAKE'" --traces-dir traces --shard $shard/2 \
            --results s$shard
    done
    equals "$(folders_in s1) $(folders_in s2)" 'a.gfxr|c.gfxr|e.gfxr b.gfxr|d.gfxr'
    gather --alias z --shard 2/2 --results s2
    equals "$(traces_in s2/b.gfxr)" "$(echo trace_b.gfxr_{x,y,z}_0.csv)"
    equals "$(traces_in s2/d.gfxr)" "$(echo trace_d.gfxr_{x,y,z}_0.csv)"

    run -0 gather --launcher "'$FAKE'" --traces-dir traces --shard 6/6
    contains "$output" "has no workloads"
}
