# shellcheck shell=bash disable=SC2154
# Shared by the tests of building and installing.

load ../common

export XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache

# plain_make ARGUMENTS...: make, without the settings of the make that runs the tests.
plain_make() {
    env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u CC -u CFLAGS -u CPPFLAGS -u LDFLAGS -u DESTDIR \
        -u PREFIX make -s "$@"
}

# make_built ARGUMENTS...: make on a copy of the finished build, which compiles nothing and leaves
# the build that other tests are using alone.
make_built() {
    mkdir -p built
    cp -a "$BUILD"/{bin,lib,share} built
    plain_make -C "$ROOT" -o all -o layer BUILD="$PWD/built" "$@"
}

# files_in FOLDER
files_in() {
    find "$1" ! -type d -printf '%P\n' | LC_ALL=C sort
}

# gathers_with_own_layer BIN_FOLDER FLAG...: the layer that lies beside it, and no other.
gathers_with_own_layer() {
    need "$LAVAPIPE"
    VK_LOADER_DEBUG=layer "$1/utc-gather" --alias a "${@:2}" --icd "$LAVAPIPE" --loops 1 \
        --warmup 0 --name w -- "$BUILD/tests/utc-scenes" demo 1
    loaded=$(sed -n 's/.*Loading layer library \(.*utc_trace.so\).*/\1/p' results/w/w_a_0.log)
    equals "$(xargs -d '\n' realpath <<<"$loaded" | sort -u)" \
        "$(realpath "$1/../lib/libVkLayer_utc_trace.so")"
    equals "$(grep -c ,end_ results/w/trace_w_a_0.csv)" 8
}

# gathers_and_compares BIN_FOLDER
gathers_and_compares() {
    gathers_with_own_layer "$1" --alias b
    holds "$("$1/utc-compare" --format json)" '.events | length == 8'
}
