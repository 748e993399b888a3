#!/usr/bin/env bats
# Why a pass changed: the line under it, utc-compare explain, and utc-compare shaders.
# shellcheck disable=SC2154,SC2016

load ../common
load report
load inspected

INSPECT=results/spills/inspect

@test "a line under a hurt pass gives what differs in its work and its shaders" {
    inspected spills
    lacks "$(utc-compare --all)" "same work"
    slow_down spills new
    run -0 utc-compare
    contains "$output" $'\n    same work; compute shader: VGPRs 64 → 96, Spilled VGPRs 0 → 32\n'
    contains "$output" "same work; fragment shader of sky: VGPRs 64 → 96"
    lacks "$output" "different drivers"

    sed -i 's/fragment_invocations=400/fragment_invocations=248/' $INSPECT/new_?.csv
    contains "$(utc-compare --format markdown)" "38% fewer fragments; fragment shader"
    sed -i 's/"two lines"/"another version"/' $INSPECT/new_?.json
    contains "$(utc-compare)" "38% fewer fragments, as two different drivers count them;"
    contains "$(utc-compare explain scene)" "The sides ran on different drivers"
    sed -i 's/fragment_invocations=248/fragment_invocations=380/' $INSPECT/new_1.csv
    contains "$(utc-compare)" "its work varies from run to run; fragment shader"
}

@test "explain has a pass's times, params, counts, statistics, files and diff" {
    inspected spills
    slow_down spills new
    run -0 utc-compare explain
    equals "${lines[0]%%, *}" "scene in new: hurt"
    local part text
    text=$(tr -s ' ' <<<"$output")
    for part in 'one execution 4.200 µs 42.00 µs' 'width=16, height=16' 'fragment_invocations 400 400' \
        $'Pipeline sky\n default new\ndraws 3 3' 'VGPRs 64 96 +50.0%' $' begin 1\n+spill\n end' \
        "fragment SPIR-V, both: $INSPECT/shaders/0d256e51077fcbf1.spv" \
        "Assembly, new: $INSPECT/disassembly/6516f16a39b96e6f.txt" \
        "both: $INSPECT/pictures/657bca48e5ba86b1.png" 'not captured (the pass does not store it)'; do
        contains "$text" "$part"
    done
    holds "$(utc-compare explain blur --format json)" '.diffs[0].lines[2] == "+spill" and
        (.pass.pipelines[0].b.stages[0].file | endswith("/a7b2e81b25597b87.spv"))'

    # What a driver wrote cannot end the fence, or reach the terminal.
    printf '```\n\033[2J\n' >$INSPECT/disassembly/03417844141e954c.txt
    run -0 utc-compare explain blur --format markdown
    contains "$output" $'\n+```\n+\\x1b[2J\n```'
    rm $INSPECT/disassembly/03417844141e954c.txt
    contains "$(utc-compare explain blur)" "cannot read $INSPECT/disassembly/03417844141e954c.txt"
}

@test "explain finds a pass by key, name or index, and lists the choices when it cannot" {
    inspected spills broken
    contains "$(utc-compare explain 7f25 2>&1)" "compute #0 of spills"
    contains "$(utc-compare explain --trace-name broken SCE 2>&1)" "render_pass #0 of broken"
    contains "$(utc-compare explain --trace-name broken --event compute 0 2>&1)" "compute #0 of broken"
    mkdir blur
    contains "$(utc-compare explain --trace-name spills blur)" "compute #0 of spills"
    contains "$(cd blur && utc-compare explain ../results --trace-name spills)" " of spills"
    run -2 utc-compare explain scene
    [[ $output == *"'scene' fits 2 passes"*'311962f69312  spills render_pass #0  scene'* ]]
    run -2 utc-compare explain fog
    contains "$output" "no pass fits 'fog'"
    run -2 utc-compare explain -o pass.html
}

@test "what is not available has its reason, and is never a zero" {
    inspected screen broken
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '.passes[2].a.counts | .vertices == null and .not_available == "no_statistics_query"'
    holds "$output" '.passes[0].pipelines[0].a | .statistics == null and
        .not_available == "no_executable_properties"'
    contains "$(utc-compare explain --trace-name screen 2>&1)" \
        "Counts are not available (the driver has no pipeline statistics)"
    contains "$(utc-compare shaders 2>&1)" "not available (the driver lacks VK_KHR_pipeline_exec"

    # An inspection of other timed runs explains nothing.
    sed -i 's/"id": "6c10/"id": "0000/' results/broken/inspect/new_?.json
    run -0 utc-compare explain --trace-name broken scene
    [[ $output == *'An inspecting run is left out'*'Counts of new are not available (not inspected)'* ]]
    rm -r results/broken/inspect
    contains "$(utc-compare explain --trace-name broken)" "run utc-gather --inspect"
    lacks "$(utc-compare --trace-name broken --all 2>&1)" inspect
}

@test "JSON has the counts, pipelines and pictures, as its schema says" {
    inspected spills broken screen
    run -0 --separate-stderr utc-compare --format json
    holds "$output" '(.passes[3] | .name == "scene" and .b.counts.fragment_invocations.count == 400 and
            .picture == {verdict: "identical", differing_pixels: {percent: 0}, reason: null} and
            (.pipelines[0] | .name == "sky" and .shaders == "f84dfeffaffcfb03" and .a.draws.count == 3 and
                .a.statistics.fragment.VGPRs == 64 and .b.statistics.fragment.VGPRs == 96)) and
        [.workloads[].picture | .verdict, .differing_pixels.percent] ==
            ["different", 25, "identical", 0, "not_captured", null] and
        .workloads[0].picture.first_different.pass.name == "scene" and
        .shaders.statistics[1].all == {a: 448, b: 672}'
    conforms compare "$output"
}

@test "counts and statistics are columns, filters and groups" {
    inspected spills broken
    table() { utc-compare --no-header --rows passes "$@" 2>/dev/null | xargs; }
    equals "$(table --columns name,a.vgprs,b.fragment_spilled_vgprs --filter 'b.vgprs > a.vgprs')" \
        "scene 64 32 blur 64 -"
    equals "$(table --columns workload,b.fragment_invocations --filter 'vertices == 16' \
        --sort b.fragment_invocations)" "spills 400 broken 1088"
    equals "$(table --group-by picture,b.vgprs --columns picture,b.vgprs,passes --sort picture,b.vgprs)" \
        "different (none) 1 identical 96 1 not_captured 96 1 not_captured (none) 1"
}

@test "shaders sums each statistic, beside the time of the passes that use them" {
    inspected spills
    slow_down spills new
    sed -i '/pipeline=1, name=Instructions/s/100/090/' $INSPECT/new_?.csv
    run -0 utc-compare shaders
    equals "${lines[0]}" "new against default: 7 of 7 shaders compiled differently."
    output=$(tr -s ' ' <<<"$output")
    contains "$output" "Instructions 703 → 693 -1.4% 100 → 90 -10.0% 1 0 3.000 µs → 30.00 µs +900.0%"
    contains "$output" "VGPRs 448 → 672 +50.0% 448 → 672 +50.0% 0 7 7.200 µs → 72.00 µs"
    contains "$output" "sky fragment scene 4.200 µs 42.00 µs"
    equals "$(utc-compare shaders --format csv --columns pipeline,b.instructions --filter 'event == "compute"')" \
        $'"pipeline","b.instructions"\n"blur","90"'
}

@test "Turnip's counts for each tile are no change in geometry" {
    inspected spills
    slow_down spills new
    sed -i 's/vertices=16/vertices=64/' $INSPECT/new_?.csv
    contains "$(utc-compare)" "4 times the vertices"
    sed -i 's/"name": "fake"/"name": "turnip Mesa driver"/' $INSPECT/*.json
    run -0 utc-compare
    lacks "$output" "the vertices"
    contains "$output" "counts geometry again for each tile"
}

@test "explain and shaders work with one alias" {
    inspected spills
    run -0 utc-compare explain results --alias new
    equals "${lines[0]}" "scene in new: 4.200 µs per frame."
    contains "$(tr -s ' ' <<<"$output")" $'\nVGPRs 96\n'
    contains "$output" "frame 1: $INSPECT/pictures/657bca48e5ba86b1.png"
    lacks "$output" default
    holds "$(utc-compare explain --alias new blur --format json)" '.pass.name == "blur" and .aliases.b == null'
    run -0 utc-compare shaders --alias new
    equals "${lines[0]}" "new: 7 shaders."
    contains "$(tr -s ' ' <<<"$output")" $'sky fragment scene 4.200 µs\n Instructions'
}

@test "explain does not choose a pass that draws nothing" {
    inspected spills
    slow_down spills new
    sed -i -E 's/drawCount=[0-9]+/drawCount=0/' results/spills/trace_*.csv
    contains "$(utc-compare explain)" "blur in new: hurt"
}

@test "an edited shader is named, and explain shows the edit on a driver without statistics" {
    need glslangValidator
    inspected broken
    slow_down broken new
    local alias extra=
    for alias in default new; do
        printf '#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {\n c = gl_FragCoord;\n%b}\n' \
            "$extra" >s.frag
        glslangValidator -V -g s.frag -o "results/broken/inspect/shaders/00000000000000${#alias}0.spv"
        sed -i "/stage=fragment/s/file=[0-9a-f]*/file=00000000000000${#alias}0/" \
            results/broken/inspect/${alias}_?.csv
        extra=' c = sin(c);\n'
    done
    [[ $(utc-compare) =~ 'fragment shader of sky edited ('[0-9]+' → '[0-9]+' SPIR-V instructions)' ]]
    run -0 utc-compare explain scene
    contains "$output" $'Its source differs as below.\n@@'
    contains "$output" $'\n+ c = sin(c);\n'
    holds "$(utc-compare explain scene --format json)" '.diffs[0] | .shader == "fragment" and .of == "source"'
    contains "$(utc-compare shaders)" "3 of 7 shaders changed"

    # A pipeline that is named after a stage goes by its hash.
    sed -i 's/name=sky/name=fragment/' results/broken/inspect/*.csv
    reseal results/broken/inspect/*.csv
    contains "$(utc-compare)" "fragment shader 00000000 edited"
}
