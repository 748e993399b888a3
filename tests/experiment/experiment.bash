# shellcheck shell=bash disable=SC2034,SC2154
# Experiments on utc-scenes, on lavapipe.

load ../common

SCENES=$BUILD/tests/utc-scenes
VALIDATION=(--env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)

setup() {
    enter_scratch
    need "$LAVAPIPE" jq glslangValidator spirv-cross spirv-val \
        /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    export VK_DRIVER_FILES=$LAVAPIPE NODEVICE_SELECT=1 XDG_CACHE_HOME=$PWD/cache
}

use_new_lavapipe() {
    need "$NEW_LAVAPIPE"
    export VK_DRIVER_FILES=$NEW_LAVAPIPE LD_LIBRARY_PATH=$EXTRA/lib
    export VK_LAYER_PATH=$EXTRA/share/vulkan/explicit_layer.d
}

# One run of each alias, for tests that ask nothing of the times.
ONCE=(-q --loops 1 --warmup 0 --name scene --frame-end submit --no-keep)

# gather_sources ARGUMENTS...: gathers that scene, and writes its shaders to src/.
gather_sources() {
    utc-gather "${ONCE[@]}" -- "$SCENES" "$@"
    utc-compare shaders --sources src >listing
}

# edit FILE SED_SCRIPT: fails unless the script changes the file.
edit() {
    local before
    before=$(<"$1")
    sed -i -E "$2" "$1"
    [ "$(<"$1")" != "$before" ] || fail "$2 changes nothing in:" "$before"
}

validation_is_silent() {
    ! grep -raE 'Validation (Error|Warning)' --include='*.log' results || fail "validation objects"
}
