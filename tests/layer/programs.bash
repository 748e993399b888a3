# shellcheck shell=bash disable=SC2034,SC2154
# Runs real programs under the layer, on lavapipe.

load ../common

GLMARK=(env LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink glmark2 -s 400x300
    -b shadow:nframes=10 -b desktop:effect=blur:windows=4:nframes=10)
FFMPEG=(ffmpeg -v error -nostdin -init_hw_device vulkan=vk:0 -filter_hw_device vk -f lavfi
    -i testsrc2=s=320x240:r=10:d=1 -vf 'format=rgba,hwupload,gblur_vulkan,hflip_vulkan,hwdownload,format=rgba'
    -f framecrc -)
TRACED=(env VK_LOADER_LAYERS_ENABLE=VK_LAYER_UTC_trace)
VALIDATED=(env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)

setup() {
    enter_scratch
    need "$LAVAPIPE" jq
    export XDG_DATA_DIRS=$BUILD/share:/usr/share VK_DRIVER_FILES=$LAVAPIPE NODEVICE_SELECT=1
    export XDG_RUNTIME_DIR=$PWD UTC_TRACEFILE=trace.csv
}

# The distinct messages of validation in a log.
message_ids() {
    grep -aoE 'Validation (Error|Warning): \[ [^ ]+' "$1" | sort -u
}

# adds_no_complaint COMMAND...: with every kind timed, against a run without the layer.
adds_no_complaint() {
    need /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    on_display "${VALIDATED[@]}" "$@" >plain.log 2>&1
    on_display "${VALIDATED[@]}" "${TRACED[@]}" UTC_EVENTS=all "$@" >traced.log 2>&1
    contains "$(<trace.csv)" end_cmd_buffer
    equals "$(comm -13 <(message_ids plain.log) <(message_ids traced.log))" ""
}
