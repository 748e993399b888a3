#!/usr/bin/env bats
# shaders --sources, --replace, --constant and --watch.

load experiment

@test "an edit is run in place of its shader, in the same pass, and its output is checked" {
    gather_sources bound 2 shading
    contains "$(tr -s ' ' <listing)" "decompiled shading-"
    edit src/shading-*.frag 's/place, BLUE/place, 1.0/'
    cp src/shading-*.frag mine

    utc-compare shaders --sources src
    cmp mine src/shading-*.frag

    run -1 utc-gather -q --replace src --fail-on picture "${VALIDATION[@]}"
    validation_is_silent
    holds "$(utc-compare --format json)" '.aliases.a == "default" and .aliases.b == "edited" and
        .workloads[0].picture.verdict == "different" and (.passes | length) == 1 and .unmatched == []'

    # The results now hold replacements, and still lead to the program's own shaders.
    utc-compare shaders --sources again
    diff -r src/.unedited again/.unedited

    edit src/shading-*.frag 's/place, 1.0/place, 0.5/'
    run -2 utc-gather --again
    contains "$output" "was edited since"
}

# refused SED_SCRIPT MESSAGE: that edit of the fragment shader is an error.
refused() {
    cp src/.unedited/* src/
    edit src/shading-*.frag "$1"
    local status=0
    utc-gather --replace src 2>said || status=$?
    equals "$status" 2
    contains "$(<said)" "$2"
}

@test "a bad edit is an error before anything runs" {
    gather_sources bound 2 shading
    run -2 utc-gather --replace src
    contains "$output" "no shader in src is edited"

    refused 's/place, BLUE/place, missing/' "'missing' : undeclared identifier"
    contains "$(<said)" "$(echo src/shading-*.frag):"
    refused 's/binding = 1/binding = 2/' "it uses set 0, binding 2, which the original does not"
    refused 's/location = 0\) in/location = 1) in/' "it uses the input at location 1"
    refused 's/uint bands;/uint bands; vec4 more;/' "has 32 bytes, where the original has 8"
    refused 's/^ *colour = .*//' "it does not write the output at location 0"
    refused 's/place, BLUE/place, float(double(place.x) * 3.0lf)/' "needs SPIR-V capability 10"

    cp src/.unedited/* src/
    hash=$(basename src/shading-*.frag .frag)
    spirv-dis "results/scene/inspect/shaders/${hash#*-}.spv" | grep -v OriginUpperLeft >"src/$hash.spvasm"
    run -2 utc-gather --replace src
    contains "$output" "spirv-val says"

    [ ! -e results/scene/earlier ]
}

@test "a replacement that is never used is an error, and leaves no result" {
    gather_sources bound 2 fill shading
    edit src/shading-*.frag 's/place, BLUE/place, 1.0/'
    run -2 utc-gather "${ONCE[@]}" --results other --replace src -- "$SCENES" bound 2 fill
    contains "$output" ".frag is never used"

    # Here the stored inspection has the shader, and the program no longer runs it.
    run -2 utc-gather -q --replace src --wrapper "sh -c '\"\$0\" bound 2 fill'"
    contains "$output" "alias edited never used its replacement"
    equals "$(find results/scene -maxdepth 1 -name 'trace_scene_edited_*')" ""
}

@test "inline SPIR-V, shader objects and pipeline libraries are replaced" {
    use_new_lavapipe
    gather_sources bound_forms inline
    edit src/*.comp 's/groups, 1u/groups, 7u/'
    for form in inline object; do
        utc-gather "${ONCE[@]}" "${VALIDATION[@]}" --replace src -- "$SCENES" bound_forms $form
        contains "$(<results/scene/scene_default_0.log)" "tally 1"
        contains "$(<results/scene/scene_edited_0.log)" "tally 7"
    done
    validation_is_silent

    rm -r results src
    gather_sources libraries
    edit src/*.frag 's/colour = light/colour = 1.0 - light/'
    run -1 utc-gather -q --replace src --fail-on picture "${VALIDATION[@]}"
    holds "$(utc-compare --format json)" '.picture.verdict == "different"'
    validation_is_silent
}

@test "a shader of a ray tracing pipeline is replaced" {
    use_new_lavapipe
    gather_sources rays
    edit src/*.rgen 's/^\{/{ uint edited = gl_LaunchIDEXT.x;/'
    utc-gather -q --replace src "${VALIDATION[@]}"
    validation_is_silent
    contains "$(utc-compare explain sun)" "uint edited = gl_LaunchIDEXT.x"
}

@test "--constant overrides the value that the program gives" {
    utc-gather "${ONCE[@]}" -- "$SCENES" bound 2 shading
    run -2 utc-gather --constant 9=1
    contains "$output" "3 (REPEATS), 4 (BLUE)"
    run -2 utc-gather --constant 3=-1
    contains "$output" "32-bit unsigned integer"
    run -2 utc-gather --constant other.3=1
    contains "$output" "never used"

    utc-gather -q --loops 3 --constant 'shading.REPEATS={N}' --constant N-40:4=1.0 --sweep N=2,40
    holds "$(utc-compare --alias-b N-2 --format json)" '.workloads[0] |
        .picture.verdict == "identical" and .gpu_time.change.percent < 200'
    holds "$(utc-compare --alias-b N-40 --format json)" '.workloads[0] |
        .picture.verdict == "different" and .gpu_time.change.percent > 200'
}

has_watched() {
    [ "$(grep -c 'watching for changes' said)" = "$1" ]
}

teardown() {
    [ -z "${watcher:-}" ] || kill "$watcher" 2>/dev/null || true
}

@test "--watch outlives a bad edit, and compares again at the next save" {
    gather_sources bound 2 shading
    edit src/shading-*.frag 's/place, BLUE/place, missing/'
    utc-gather -q --watch --replace src >said 2>&1 3>&- &
    watcher=$!
    eventually has_watched 1
    contains "$(<said)" "undeclared identifier"

    edit src/shading-*.frag 's/missing/1.0/'
    eventually has_watched 2
    contains "$(<said)" "different"
    kill "$watcher"
    wait "$watcher" || equals $? 143
}
