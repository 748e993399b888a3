#!/usr/bin/env bats
# The recipes of docs/ci.md, run as they stand on a made-up driver.
# shellcheck disable=SC2016

load ../common

setup() {
    enter_scratch
    need "$LAVAPIPE"
    mkdir bin traces
    touch traces/city.gfxr kernel.log
    export PATH=$PWD/bin:$PATH UTC_KERNEL_LOG=$PWD/kernel.log XDG_CACHE_HOME=$PWD/cache
    # Beside the driver lies a file of "NANOSECONDS SPREAD CRASHING_LOOP". Whole runs spread over
    # SPREAD percent.
    cat >bin/gfxrecon-replay <<'END'
#!/bin/sh
driver=$(sed -E 's/.*"library_path": "([^"]*)".*/\1/' "$VK_DRIVER_FILES")
read -r ns spread crash <"$driver.cost"
[ "$crash" != "$UTC_LOOP" ] || kill -SEGV $$
exec awk -v ns="$ns" -v spread="$spread" -v driver="$driver" -v seed="$(echo "$UTC_ALIAS $UTC_LOOP $ns" | cksum)" '
function noise() { seed = seed * 16807 % 2147483647; return (seed / 2147483647 - 0.5) / 100 }
BEGIN {
    print "frame,batch,time_ns,event,\n0,0,0,device,name=Fake, driver_path=" driver ", "
    for (ns *= 1 + spread * noise(); frame < 8; frame++)
        printf "%d,0,%d,start_render_pass,label=a, \n%d,0,%d,end_render_pass,\n", frame, now += 1000,
            frame, now += ns * (1 + noise())
}' >"$(echo "$UTC_TRACEFILE" | sed "s/%p/$$/")"
END
    chmod +x bin/gfxrecon-replay
}

# driver NAME WORDS...: writes NAME.json. Only gather's check loads its library.
driver() {
    cp "$(jq -r .ICD.library_path "$LAVAPIPE")" "$1.so"
    echo "${*:2}" >"$1.so.cost"
    echo "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$PWD/$1.so\", \"api_version\": \"1.3.0\"}}" >"$1.json"
}

# recipe HEADING: the block of code under that heading.
recipe() {
    sed -n "/^## $1\$/,/^\`\`\`\$/p" "$ROOT/docs/ci.md" | sed '1,/^```/d; $d'
}

# split_scripts: writes each block scalar of the YAML on stdin to script.1, script.2 and so on.
split_scripts() {
    awk '{ indent = match($0, /[^ ]/) }
        inside && !depth { depth = indent }
        inside && indent >= depth { print >"script." count; next }
        { inside = /\|$/; depth = 0; count += inside }'
}

# A job fails if any step does. The later ones run all the same, as their conditions say.
github_job() {
    local status=0 script
    : >summary
    rm -rf results
    for script in script.*; do GITHUB_STEP_SUMMARY=summary bash -e "$script" || status=1; done
    return $status
}

@test "the GitHub workflow passes actionlint" {
    need "$EXTRA/bin/actionlint"
    recipe 'GitHub Actions' >workflow.yml
    "$EXTRA/bin/actionlint" workflow.yml
    sed -i 's/cancelled()/canceled()/' workflow.yml
    run -1 "$EXTRA/bin/actionlint" workflow.yml
}

@test "the GitHub job passes an unchanged driver, and neither a regression nor a failed gather" {
    recipe 'GitHub Actions' >workflow.yml
    lacks "$(<workflow.yml)" continue-on-error
    split_scripts <workflow.yml
    driver main 100000 1 none
    driver branch 100001 1 none
    run -0 github_job
    contains "$(<summary)" 'by more than 3%): passed.'
    # This gather refuses to start.
    rm branch.json
    run -1 github_job
    lacks "$(<summary)" passed
    driver branch 100001 1 1
    run -1 github_job
    contains "$(<summary)" SIGSEGV
    driver branch 110000 1 none
    run -1 github_job
    contains "$(<summary)" 'by more than 3%): failed.'
    contains "$(<report.html)" 'branch is slower than main'
}

@test "the GitLab job exits with 1 for a regression, and with 2 for a failed gather" {
    recipe 'GitLab CI' | split_scripts
    driver main 100000 1 none
    driver branch 110000 1 none
    run -1 bash -e script.1
    driver branch 100001 1 1
    run -2 bash -e script.1
    driver branch 100001 1 none
    run -0 bash -e script.1
}

@test "git bisect finds a regression of 12 % against the kept build, and skips a commit that does not build" {
    need git cc
    local commit
    export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org
    # Each commit builds the fake driver in place, with the cost of a draw that its source gives.
    mkdir build
    cp "$BUILD/tests/fake_driver.json" build/icd.json
    cat >bin/ninja <<END
#!/bin/sh
cc -shared -fPIC -fvisibility=hidden -D_GNU_SOURCE '-I$ROOT' '-I$BUILD/gen' commands.c \\
    $(grep -oE -- '-fsanitize=\S+|--coverage' "$BUILD/obj/flags" | xargs) \\
    $(find "$BUILD/obj/tests/driver" -name '*.o' ! -name commands.o -printf "'%p' ") \\
    -Wl,-z,nodelete -o build/libfake_driver.so
END
    printf '#!/bin/sh\nexec "%s" demo 3\n' "$BUILD/tests/utc-scenes" >bin/gfxrecon-replay
    chmod +x bin/ninja
    git init -q
    for commit in {0..8}; do
        sed "s/WORK_NS/$((commit + (commit < 6 ? 1000 : 1120)))/g" "$ROOT/tests/driver/commands.c" >commands.c
        [ "$commit" != 4 ] || echo broken >commands.c
        git add commands.c
        git commit -qm "commit $commit"
    done
    git checkout -q HEAD~8
    ninja
    utc-gather -q --env "VK_DRIVER_FILES=$PWD/build/icd.json" --traces-dir traces --no-inspect
    git checkout -q -
    git bisect start HEAD HEAD~8
    recipe 'git bisect' >bisect
    run -0 sh bisect
    equals "$(git log -1 --format=%s refs/bisect/bad)" 'commit 6'
    lacks "$output" 'cannot be run again'
    equals "$(git bisect log | sed -n 's/^# skip: .* commit //p' | xargs)" 4
}
