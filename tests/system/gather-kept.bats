#!/usr/bin/env bats
# The kept baseline: builds that are replaced in place, and then run again beside their successors.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load ../cli/gather

# A part of the game appends NAME-VERSION to the file seen-ALIAS, and runs any further C.
part() {
    cat <<END
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
static char line[256];
__attribute__((unused)) static char *first_line(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file || fscanf(file, "%255s", line) != 1) exit(3);
    fclose(file);
    return line;
}
static void say(const char *word) {
    char path[4096];
    snprintf(path, sizeof path, "%s/seen-%s", getenv("SEEN"), getenv("UTC_ALIAS"));
    FILE *seen = fopen(path, "a");
    fprintf(seen, "%s\n", word);
    fclose(seen);
}
__attribute__((constructor)) static void begin(void) { say("$1-$2"); ${3:-} }
END
}

# library NAME VERSION [C]
library() {
    mkdir -p lib
    part "$@" | cc -shared -fPIC -xc - -o "lib/lib$1.so" -ldl
}

# game VERSION [C]: the demo's renderer, linked to lib/libengine.so by an absolute DT_RPATH.
game() {
    local flags objects
    mapfile -t flags < <(grep -oE -- '-fsanitize=\S+|--coverage' "$BUILD/obj/flags")
    mapfile -t objects < <(find "$BUILD/obj/tests/apps" -name '*.o')
    mkdir -p bin
    part game "$@" | cc -xc - -xnone "${objects[@]}" "${flags[@]}" -o bin/game -Llib \
        -Wl,--export-dynamic,--no-as-needed,--disable-new-dtags,-rpath,"$PWD/lib" -lengine -lvulkan -ldl -pthread
}

setup() {
    enter_scratch
    need cc
    export SEEN=$PWD XDG_CACHE_HOME=$PWD/cache UTC_KERNEL_LOG=/dev/null
    export VK_DRIVER_FILES=$BUILD/tests/fake_driver.json
}

# baseline ARGUMENTS...
baseline() {
    utc-gather -q --name w --loops 3 --warmup 0 --frame-end submit "$@"
}

# again ARGUMENTS...: the daily loop, after which only its runs have been seen.
again() {
    rm -f seen-*
    run -0 utc-gather --alias new "$@"
}

# seen ALIAS
seen() {
    sort -u "seen-$1" | paste -sd ' '
}

evidence() {
    utc-compare --format json 2>/dev/null | jq -r .evidence
}

@test "an engine that is rebuilt in place, slower and wrong, is found with no flag" {
    need "$LAVAPIPE"
    export VK_DRIVER_FILES=$LAVAPIPE
    library engine 1
    game 1
    baseline -- bin/game ladder 3 4
    library engine 2 'setenv("UTC_LADDER_EXTRA", "100", 1);'
    again
    run -1 --separate-stderr utc-compare --format json --fail-on picture
    holds "$output" '.evidence == "paired" and .turns and .picture.verdict == "different"
        and .workloads[0].gpu_time.change.percent > 100'
    equals "$(traces_in results/w/earlier/default.1 | wc -w)" 3
}

@test "the program, its libraries, its driver, a named file and its variables are the old ones" {
    cp "$BUILD"/tests/{fake_driver.json,libfake_driver.so} .
    export VK_DRIVER_FILES=$PWD/fake_driver.json
    echo shader-1 >'my blur.glsl'
    mkdir share
    echo asset >share/asset
    cat >run.sh <<'END'
#!/bin/sh
cat "${1#*=}" >>"$SEEN/seen-$UTC_ALIAS"
exec "$SEEN/bin/game" demo 2
END
    chmod +x run.sh
    # The game finds its data from its own path, and the engine opens a plugin by its whole path.
    finds='char self[4096], *real = realpath("/proc/self/exe", 0); sprintf(self, "%s", real); free(real);
        sprintf(__builtin_strrchr(self, 47), "/../share/asset"); say(first_line(self)); say(getenv("QUALITY"));'
    for version in 1 2; do
        library plugin "$version"
        library engine "$version" "dlopen(\"$PWD/lib/libplugin.so\", RTLD_NOW);"
        game "$version" "$finds"
        [ "$version" = 2 ] || QUALITY=low baseline -- ./run.sh '--shader=my blur.glsl'
    done
    echo shader-2 >'my blur.glsl'
    printf more >>libfake_driver.so
    QUALITY=high again
    equals "$(seen default)" "asset engine-1 game-1 low plugin-1 shader-1"
    equals "$(seen new)" "asset engine-2 game-2 high plugin-2 shader-2"
    equals "$(evidence)" paired
    record_holds results/w/w_default_0.json "(.driver.path | contains(\"cache\") | not) and .gather.rerun == \"default\"
        and .command == [\"./run.sh\", \"--shader=my blur.glsl\"]"

    # Each later gather goes back to the first build, and not to the one before it.
    library engine 3
    rm seen-*
    QUALITY=high utc-gather -q --again
    equals "$(seen default)" "asset engine-1 game-1 low plugin-1 shader-1"
    equals "$(seen new)" "asset engine-3 game-2 high shader-2"
    equals "$(folders_in cache/utc/builds) $(<share/asset)" " asset"
}

@test "a baseline that is not what it was keeps its first runs, and the reason is given" {
    echo 0 >optimised
    mkdir .hidden
    echo 0 >.hidden/extra
    library engine 1 'setenv("UTC_DEMO_OPTIMISED", first_line("optimised"), 1);
        if (*first_line(".hidden/extra") == 49) dlopen("./lib/libextra.so", RTLD_NOW);'
    game 1
    baseline --inspect-frames 1 -- bin/game demo 2
    first=$(cat results/w/*_default_0.*)
    again
    equals "$(evidence)" paired

    echo 0 >optimised
    again
    contains "$output" "stored runs of alias default, which cannot be run again: it reads $PWD/optimised, which has changed"
    equals "$(evidence)" sequential
    equals "$(cat results/w/*_default_0.*)" "$first"
    record_holds results/w/inspect/new_0.json '.settings.inspect_frames == "1"'
    holds "$(utc-compare --format json 2>/dev/null)" '.picture.verdict == "identical"'

    baseline --alias default
    library extra 1
    echo 1 >.hidden/extra
    again
    contains "$output" "it loads $PWD/lib/libextra.so, which is not what its earlier runs had"

    baseline --alias default
    library engine 2
    chmod u+w cache/utc/builds/*
    truncate -s 100 cache/utc/builds/*-contents
    again
    contains "$output" "libengine.so has changed, and the cache has no copy of it"
    rm -r cache
    again
    contains "$output" "the copy of its build is gone from the cache"
    again --no-keep
    lacks "$output" "cannot be run again"
}

@test "a change that only the picture shows keeps the baseline from being run again" {
    need "$LAVAPIPE"
    export VK_DRIVER_FILES=$LAVAPIPE
    mkdir .hidden
    echo 0 >.hidden/extra
    library engine 1 'setenv("UTC_LADDER_EXTRA", first_line(".hidden/extra"), 1);'
    game 1
    baseline --loops 1 -- bin/game ladder 1 4
    echo 3 >.hidden/extra
    again
    contains "$output" "as when a file of data was edited"
    run -1 utc-compare --fail-on picture
}

@test "--inspect afterwards runs the kept build, or else refuses" {
    library engine 1
    game 1
    baseline --no-inspect -- bin/game demo 2
    library engine 2
    rm seen-*
    cp -r results copy
    utc-gather -q --inspect
    equals "$(seen default)" "engine-1 game-1"
    rm -r cache
    run -2 utc-gather --inspect --results copy
    contains "$output" "its timed runs ran on an earlier version of $PWD/lib/libengine.so"
}

@test "the file that gather prints to is no input, whoever reads it" {
    library engine 1
    game 1
    baseline --loops 1 --no-inspect -- sh -c 'cat sai? || true; exec bin/game demo 1'
    utc-gather --alias new >said 2>&1
    contains "$(<said)" "with the kept build of default"
}

@test "an interrupted gather resumes with the kept build" {
    library engine 1
    game 1
    baseline -- bin/game demo 2
    library engine 2 "if (*getenv(\"UTC_LOOP\") == 49 && !rename(\"armed\", \"fired\")) system(\"sleep 100\");"
    touch armed
    start_gather --alias new --loops 3 --turns --inspect
    eventually test -e fired
    stop_gather TERM
    rm seen-*
    utc-gather -q --resume
    equals "$(seen default)" "engine-1 game-1"
    holds "$(utc-compare --format json 2>/dev/null)" '.evidence == "paired" and .picture.verdict == "identical"'
    equals "$(jq -r .gather.id results/w/*.json | uniq -c | awk '{ print $1 }')" 6
}

@test "the cache is the user's alone, holds no secret, and keeps to its limit" {
    library engine 1
    game 1
    echo hunter2 | tee account >api.key
    MY_TOKEN=hunter2 baseline --no-inspect -- sh -c 'echo written >>out; exec bin/game demo 2' --password account api.key
    equals "$(stat -c %a cache/utc/builds)" 700
    equals "$(find cache/utc/builds -type f -perm /077)" ""
    run -1 grep -rl hunter2 cache results
    record_holds results/w/w_default_0.json '[.inputs[].path | sub(".*/"; "")] | any(. == "libengine.so") and all(test("^(account|api.key|out)$") | not)'

    truncate -s 20M cache/utc/builds/old-contents
    touch -a -d yesterday cache/utc/builds/old-contents
    UTC_CACHE_LIMIT=20 baseline --alias default --no-inspect
    [ ! -e cache/utc/builds/old-contents ]
    again
    equals "$(evidence)" paired
    UTC_CACHE_LIMIT=0 run -0 baseline --alias default --no-inspect
    contains "$output" "no copy of alias default is kept"
}
