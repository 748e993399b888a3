#!/usr/bin/env bats
# Every kind of event, with its params.

load rigs

@test "dispatches report their groups, or that they are indirect" {
    play dispatches
    spans_are "2:3:4:false 5:6:7:false :::true" "num_groups_x num_groups_y num_groups_z indirect"
}

@test "each core form of draw counts once and can be timed" {
    export UTC_EVENTS=render_pass,draw
    play draws
    spans_are "pass:4:: draw:1:draw:false draw:1:indexed:false draw:1:draw:true draw:1:indexed:true" \
        "kind size op indirect"
}

@test "a clear within a pass is timed with the draws, but is not counted as one" {
    UTC_EVENTS=render_pass,draw RIGS="lavapipe newest swiftshader" play clear_attachments
    KINDS=render_pass,draw spans_are "pass:1: draw:1:draw draw:0:clear_attachments" "kind size op"
    equals "$(KINDS=draw list_spans "${PLAYED[0]}.csv" variant | grep -c .)" 1
}

@test "work of rare extensions is timed or unmeasured" {
    UTC_EVENTS=compute,transfer RIGS=fake play rare_commands
    KINDS=all spans_are "compute:preprocess transfer:copy_tensor compute:decode_video!queue_family" "kind op"
}

@test "a multi-draw counts as its draws" {
    export UTC_EVENTS=render_pass,draw
    RIGS="lavapipe newest" play multi_draw
    spans_are "pass:5: draw:3:multi draw:2:multi_indexed" "kind size op"
}

@test "mesh draws count and can be timed" {
    RIGS=newest play mesh
    KINDS=render_pass,draw spans_are "pass:2:: draw:1:mesh:false draw:1:mesh:true" "kind size op indirect"
}

@test "rays are timed by default, and acceleration builds on request" {
    RIGS=newest UTC_EVENTS='' play rays
    KINDS=all spans_are "trace_rays:8:4:2" "kind width height depth"
    RIGS=newest play rays
    KINDS=accel_build,trace_rays spans_are "accel_build trace_rays" kind
}

@test "each transfer names its operation" {
    export UTC_EVENTS=transfer
    play transfers
    spans_are "$(echo {fill,update,copy}_buffer copy_buffer_to_image {copy,blit,resolve}_image \
        copy_image_to_buffer clear_{color,depth_stencil}_image)" op
}

@test "a command buffer's span holds its work" {
    export UTC_EVENTS=cmd_buffer,compute
    play submit_forms
    spans_are "$(repeat 6 'cmd_buffer compute')" kind
    list_spans fake.csv "start duration" | paste -d : - - |
        awk -F : '$1 > $3 || $1 + $2 < $3 + $4 { exit 1 }'
}

@test "only the kinds asked for are written" {
    export RIGS=fake-tsan KINDS=all
    play labels
    SORTED=yes spans_are "compute*3 pass*2" kind
    UTC_EVENTS=label,draw play labels
    SORTED=yes spans_are "draw*5 label*4" kind
}

@test "commands are hooked under their KHR names" {
    export UTC_EVENTS=render_pass,compute,transfer
    RIGS="lavapipe newest $FAKES" play khr_names
    spans_are "pass:2: pass:3: compute:4: transfer::copy_image" "kind size op"
}

@test "the layer offers exactly the commands that the driver does" {
    need /usr/include/vulkan/vulkan_core.h
    cat /usr/include/vulkan/vulkan_core.h "$EXTRA"/include/vulkan/vulkan_core.h 2>/dev/null |
        sed -n 's/.*PFN_\(vk[A-Za-z0-9]*\).*/\1/p' | sort -u >names
    export VALIDATE=no
    for name in lavapipe newest swiftshader fake; do
        rig_exists $name || continue
        for version in old modern; do
            LAYER=no play_on $name procs $version <names
            mv $name.log without
            grep -qx vkCmdDraw without
            play_on $name procs $version <names
            diff without $name.log
        done
    done
}

@test "shaders= follows the SPIR-V, and is the same on every run and driver" {
    play shaders
    local hashes
    mapfile -t hashes < <(list_spans fake.csv shaders)
    local a=${hashes[0]} b=${hashes[1]} drawn=${hashes[4]}
    [[ $a$b$drawn =~ ^[0-9a-f]{48}$ && $a != "$b" && $a != "$drawn" ]] || fail "${hashes[*]}"
    spans_are "$a $b*2 $a $drawn*2 " shaders
}

@test "a shader has the same hash as a shader object and in a pipeline" {
    RIGS=newest play shader_object
    local hashes
    mapfile -t hashes < <(list_spans newest.csv shaders)
    [[ ${hashes[0]} && ${hashes[0]} == "${hashes[2]}" && ${hashes[0]} != "${hashes[1]}" ]] ||
        fail "${hashes[*]}"
}

@test "the device row names the device, the driver and the settings" {
    UTC_FRAMES=0:9 UTC_FRAME_END=submit UTC_SERIALIZE=1 UTC_EVENTS=compute,label RIGS="lavapipe fake" \
        play resubmit
    contains "$(sed -n 2p lavapipe.csv)" "0,0,0,device,name=llvmpipe (LLVM "
    local row
    row=$(sed -n 2p fake.csv)
    for part in "name=Fake; with:'marks', " "vendor_id=0x1234, device_id=0x5678, " \
        "driver_path=$BUILD/asan/tests/" "application=utc-scenes, engine=framework, " \
        "events=compute+label, frame_end=submit, frames=0:9, serialize=1, "; do
        contains "$row" "$part"
    done
    RIGS=fake play dispatches
    contains "$(sed -n 2p fake.csv)" "driver=fake, driver_info=two lines, "
}
