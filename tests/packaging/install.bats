#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# make install and make uninstall.

load packaging

@test "install honours DESTDIR and PREFIX, and uninstall takes back only its own" {
    where=(DESTDIR="$PWD/the stage" PREFIX="/opt/it's")
    prefix="the stage/opt/it's"
    mkdir -p "$prefix/bin"
    touch "$prefix/bin/other"
    (umask 077 && make_built install "${where[@]}")
    equals "$(files_in "$prefix" | grep -v ^share/doc/utc/)" "bin/other
bin/utc-compare
bin/utc-gather
lib/libVkLayer_utc_trace.so
share/bash-completion/completions/utc-compare
share/bash-completion/completions/utc-gather
share/man/man1/utc-compare.1
share/man/man1/utc-gather.1
share/man/man7/VK_LAYER_UTC_trace.7
share/vulkan/implicit_layer.d/VkLayer_utc_trace.json
share/zsh/site-functions/_utc-compare
share/zsh/site-functions/_utc-gather"
    [ -s "$prefix/share/doc/utc/docs/gather.md" ]
    equals "$(find "$prefix" ! -perm -o=r)" ""

    make_built uninstall "${where[@]}"
    equals "$(files_in 'the stage')" "opt/it's/bin/other"
}

@test "a ~ that the shell left alone is the home folder" {
    # shellcheck disable=SC2088
    HOME=$PWD/home make_built install 'PREFIX=~/.local'
    [ -x home/.local/bin/utc-gather ]
}

@test "the manifest follows the layer to another folder" {
    make_built install-layer PREFIX="$PWD/prefix" LAYER_DIR=lib64/utc
    cd prefix/share/vulkan/implicit_layer.d
    cmp "$(jq -r .layer.library_path ./*.json)" "$BUILD/lib/libVkLayer_utc_trace.so"
}

@test "old and new loaders find a multiarch layer" {
    need "$LAVAPIPE" /etc/debian_version "$EXTRA/lib/libvulkan.so.1"
    make_built install PREFIX="$PWD/prefix" MULTIARCH=1
    prefix/bin/utc-gather --alias old --alias new --env "new:LD_PRELOAD=$EXTRA/lib/libvulkan.so.1" \
        --icd "$LAVAPIPE" --loops 1 --warmup 0 -- "$BUILD/tests/utc-scenes" demo 1
    make_built uninstall PREFIX="$PWD/prefix" MULTIARCH=1
    equals "$(find prefix -iname '*utc*')" ""
}

@test "a prefix can be moved, and a tool reached through a link; a copy alone says what is missing" {
    make_built install PREFIX="$PWD/old"
    mv old new
    mkdir new/links
    ln -s ../bin/utc-{gather,compare} new/links
    gathers_and_compares new/links

    cp new/bin/utc-gather .
    run -2 ./utc-gather -- true
    contains "$output" "cannot find the layer"
}

@test "gather uses its own layer, wherever another release is installed" {
    make_built install PREFIX="$PWD/other"
    for loader in "" "$(find "$EXTRA/lib/libvulkan.so.1" 2>/dev/null)"; do
        for variable in XDG_CONFIG_DIRS XDG_DATA_HOME XDG_DATA_DIRS; do
            gathers_with_own_layer "$BUILD/bin" --env "$variable=$PWD/other/share" \
                --env "LD_PRELOAD=$loader"
        done
    done
}

# This is also the build with clang.
@test "a clone builds without warnings, installs, and works after it is deleted" {
    need git
    git -C "$ROOT" ls-files --error-unmatch Makefile &>/dev/null || skip "needs a git checkout"
    git clone -q --depth 1 "file://$ROOT" clone
    plain_make -C clone -j2 install PREFIX="$PWD/any prefix" CFLAGS=-O0 WERROR=1 \
        CC="$(command -v clang || echo cc)"
    equals "$(git -C clone status --porcelain)" ""
    rm -rf clone
    gathers_and_compares "any prefix/bin"
}
