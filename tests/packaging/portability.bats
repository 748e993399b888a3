#!/usr/bin/env bats
# shellcheck disable=SC2154
# Compilers, Vulkan headers and processors. The clone in install.bats is the whole build with clang.

load packaging

# is_self_contained LAYER: it exports the loader's entry points alone, and needs only the C library.
is_self_contained() {
    exported=$(readelf -W --dyn-syms "$1" | awk '$5 ~ /GLOBAL|WEAK/ && $7 != "UND" { print $8 }')
    contains "$exported" vkNegotiateLoaderLayerInterfaceVersion
    equals "$(grep -vxE 'vk(NegotiateLoaderLayerInterfaceVersion|Get(Instance|Device)ProcAddr)' \
        <<<"$exported")" ""
    equals "$(readelf -d "$1" | grep NEEDED | grep -vE '\[(libc|libpthread|libdl|ld-linux.*)\.so')" ""
}

# cross_builds TRIPLET MACHINE
cross_builds() {
    need "$1-gcc"
    run -0 plain_make -C "$ROOT" -j2 layer BUILD="$PWD/build" CC="$1-gcc" CFLAGS=-O0 WERROR=1 \
        LDFLAGS=-Wl,--no-undefined
    equals "$output" ""
    contains "$(readelf -h build/lib/*.so)" "$2"
    is_self_contained build/lib/*.so
}

# accepts COMPILER SDK FILE...: without a warning. The objects are never written.
accepts() {
    need "$1"
    plain_make -C "$ROOT" -j2 BUILD="$PWD/build" CC="$1" VULKAN_SDK="$2" CFLAGS=-fsyntax-only \
        WERROR=1 "${@:3}"
}

# objects_of FOLDER...
objects_of() {
    (cd "$ROOT" && find "$@" -name '*.c') | sed "s|\(.*\)\.c|$PWD/build/obj/\1.o|"
}

@test "the layer exports only what the loader needs, and links only the C library" {
    is_self_contained "$BUILD/lib/libVkLayer_utc_trace.so"
}

@test "the layer cross-builds for aarch64" {
    cross_builds aarch64-linux-gnu AArch64
}

@test "the layer cross-builds for 32-bit x86" {
    cross_builds i686-linux-gnu 80386
}

@test "gcc has no warning with the system's Vulkan headers" {
    mapfile -t objects < <(objects_of common compare gather layer packaging)
    accepts gcc "" "${objects[@]}"
}

@test "gcc and clang have no warning with Vulkan 1.4 headers" {
    grep -qs 'define VK_VERSION_1_4' "$EXTRA/include/vulkan/vulkan_core.h" ||
        skip "needs Vulkan 1.4 headers in UTC_EXTRA_PREFIX"
    mkdir -p sdk/include
    ln -s "$EXTRA"/include/{vulkan,vk_video} sdk/include
    mapfile -t objects < <(objects_of gather/host/icd.c layer)
    for compiler in gcc clang; do
        accepts $compiler "$PWD/sdk" "${objects[@]}"
    done
}
