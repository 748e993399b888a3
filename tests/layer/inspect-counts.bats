#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2034
# What an inspecting run finds of each pass's work and pipelines.

load inspect

COUNTS="vertices primitives compute_invocations"

@test "a pass has the counts of each of its pipelines, and a dispatch its invocations" {
    export UTC_EVENTS=render_pass,compute
    RIGS="lavapipe newest fake" play two_pipelines 2
    rows_are counts "$COUNTS" "$(repeat 2 '16:8: ::192')"
    [ ! -e newest.csv ] || equals "$(list_rows newest.csv counts fragment_invocations | head -n 1)" 1024

    RIGS=$FAKES play two_pipelines
    rows_are use "label name draws $COUNTS fragment_invocations" \
        "scene:sky:3:12:6::300 scene:hill; far:1:4:2::100 :blur::::192:"
}

@test "a timed draw has counts of its own" {
    UTC_EVENTS=draw RIGS=fake play two_pipelines
    rows_are use "name vertices" "sky:4*2 hill; far:4 sky:4"
}

@test "a driver without the features gives reasons, and no zero even for an empty pass" {
    FAKE_BARE=1 RIGS="swiftshader fake-tsan" play shaders
    rows_are counts "$COUNTS fragment_invocations" ":::!no_statistics_query*7"
    rows_are use draws "!no_statistics_query*4 1!no_statistics_query 2!no_statistics_query"
    rows_are pipeline id "$(seq -f '%g!no_executable_properties' 4 | paste -sd ' ')"
}

@test "the application's own statistics keep their values, and ours give way to them" {
    local own='!application_query'
    UTC_EVENTS=render_pass,compute RIGS="lavapipe newest" play own_queries
    logs_are $'vertices 8\nvertices 4'
    rows_are use "name draws $COUNTS" ":2:::$own ::::$own :2:8:4: counted:1:::$own ::::128"
    RIGS=fake-tsan play own_queries
    logs_are $'vertices 8\nvertices 4\nvertices 20'
    rows_are counts "$COUNTS" "::$own*4 ::128"
}

@test "the features are added to a read-only chain, behind any struct" {
    RIGS="lavapipe fake" play feature_chains
    rows_are counts compute_invocations 128
    RIGS=fake play feature_chains unknown compiler
    logs_are "unknown:3 robust:1"
    rows_are counts compute_invocations 128
    rows_are executable stages compute
}

@test "counts go through secondaries, suspensions, views and repeats" {
    export UTC_EVENTS=render_pass,compute RIGS=fake
    play subpasses
    rows_are counts vertices "$(repeat 2 '12 28')"
    play secondary_repeats
    rows_are counts "$COUNTS" "$(list_spans fake.csv | sed 's/pass:3/12:6:/; s/compute:1/::64/
        s/compute:2/::128/; s/compute:4/::256/' | in_brief)"
    play suspend
    rows_are counts "$COUNTS" "$(repeat 2 '12:6: 60:30: ::448 36:18:')"
    play simultaneous
    equals "$(list_rows fake.csv counts vertices | grep -c 12)" 6
    RIGS="lavapipe fake" play multiview
    rows_are counts "$COUNTS" "$(repeat 2 '1000:500: 600:300:') 1200:600: 600:300: ::64"
}

@test "work that cannot be counted says why" {
    export UTC_EVENTS=render_pass,compute,trace_rays RIGS=fake
    play families
    rows_are counts "queue compute_invocations" "0.0:64 0.1:128 1.0:704 3.0:!no_timestamps"
    play protected_work
    rows_are counts compute_invocations "!protected 128 !protected"
    play secondary_draws
    rows_are use "draws vertices" "33:!simultaneous_use*3"
    play tile_shading
    rows_are counts vertices "!tile_shading"
}

@test "mesh draws have only their fragments counted, and rays nothing" {
    export UTC_EVENTS=render_pass,trace_rays RIGS=newest
    play mesh
    [[ $(list_rows newest.csv use "draws vertices fragment_invocations") =~ ^2::[1-9][0-9]*'!mesh_shading'$ ]]
    play rays
    rows_are use "name compute_invocations" "sun:!kind_of_work"
    rows_are stage stage "compute raygen"
}

@test "each shader is saved once, as it was given" {
    need glslangValidator
    RIGS=fake play two_pipelines
    rows_are stage "pipeline stage entry_point" \
        "1:compute:main $(for id in 2 3 4; do echo "$id:vertex:main $id:fragment:main"; done | paste -sd ' ')"
    equals "$(find found -name '*.spv' | wc -l)" 3
    glslangValidator --quiet --target-env vulkan1.0 -o shade.spv "$ROOT/tests/apps/shaders/shade.frag"
    cmp shade.spv "found/$(list_rows fake.csv stage 'stage file' | sed -n '3s/fragment://p').spv"
    contains "$(grep end_compute fake.csv)" "shaders=$(list_rows fake.csv pipeline shaders | head -n 1),"
}

@test "the compiler's statistics and disassembly are kept for each executable" {
    FAKE_REGISTERS=96 RIGS=fake play compile_only
    rows_are executable "name stages subgroup_size" "Stage 32; fake:compute:32"
    rows_are statistic "name value" \
        "Instructions:100 VGPRs:96 Spilled VGPRs:32 Slack:-3 Occupancy:0.625000 Discards:1"
    rows_are disassembly name "Assembly Binary!not_text"
    equals "$(cat found/*.txt)" $'begin 0\nspill\nend'
}

@test "libraries, 64-bit flags and shader objects are described, and no cache is filled" {
    RIGS="newest fake" play libraries
    PLAYED=(fake)
    rows_are executable "pipeline stages" \
        "1:compute 2:vertex 2:fragment 3:vertex 3:fragment 4:vertex 4:fragment 5:compute"
    equals "$(list_rows fake.csv stage 'pipeline file' | grep -c '^[345]:[0-9a-f]\{16\}$')" 5

    export RIGS=fake
    play wide_flags
    rows_are executable pipeline "1 2"
    play wide_flags binaries
    rows_are pipeline id "1!pipeline_binary 2!pipeline_binary"
    play shader_object_names draws
    contains "$(list_rows fake.csv pipeline id | in_brief)" "!shader_object"
    equals "$(list_rows fake.csv stage stage | in_brief)" "compute*2 vertex fragment vertex fragment vertex"
    lacks "$(list_rows fake.csv use pipeline | paste -sd ,)," ",,"
}

@test "RADV's compiler gives its statistics and disassembly without a GPU" {
    local radv=${LAVAPIPE/lvp_icd/radeon_icd} wave32
    need "$radv"
    compile() {
        env "XDG_DATA_DIRS=$BUILD/share" "VK_DRIVER_FILES=$radv" RADV_FORCE_FAMILY=navi21 \
            VK_LOADER_LAYERS_ENABLE=VK_LAYER_UTC_trace UTC_TRACEFILE=radv.csv "$@" \
            "$BUILD/tests/utc-scenes" compiler_alone
    }
    PLAYED=(radv)
    compile RADV_PERFTEST=cswave32
    rows_are executable "stages subgroup_size" "compute:32 vertex:64 fragment:64"
    wave32=$(list_rows radv.csv statistic "name value" | grep -m 1 ^VGPRs)
    compile
    equals "$(list_rows radv.csv statistic "name value" | grep -m 1 ^VGPRs) $wave32" "VGPRs:8 VGPRs:16"
    equals "$(list_rows radv.csv statistic "name value" | grep -c '^Instructions:[1-9]')" 3
    contains "$(<"found/$(list_rows radv.csv disassembly 'name file' | sed -n '$s/Assembly://p').txt")" \
        v_sin_f32
}

@test "the page on inspecting explains every reason" {
    local reason count=0
    while read -r reason; do
        contains "$(grep '^| `' "$ROOT/docs/inspect.md" | cut -d'|' -f2)" "\`$reason\`"
        count=$((count + 1))
    done < <(sed -n 's/^ *X(\([A-Z_]*\), .*/\L\1/p' "$ROOT/layer/base/inspect_reasons.h")
    [ $count -gt 20 ]
}
