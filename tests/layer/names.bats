#!/usr/bin/env bats
# pipeline=, variant= and target=.

load rigs

# Stored traces are matched by these values, so they may never change.
PLAIN=d564449794bfdbc0 ONE_TWO=b0dac6756fae1210 DRAWN_ONE_TWO=da1a6c9311c22ff7

@test "variant= follows constants and entry points, and not their order or padding" {
    play variants
    spans_are "$PLAIN*2 $ONE_TWO*2 b1ca02be67a2bbc8 1f9812cadbcaa434" variant
    equals "$(list_spans fake.csv shaders | head -n 5 | in_brief)" "$(list_spans fake.csv shaders | head -n 1)*5"
}

@test "pipeline= is the pipeline's name, its module's or its entry point, as at the submit" {
    # Lavapipe 22.3 refuses to remove a name.
    RIGS="newest swiftshader $FAKES" play pipeline_names
    spans_are " blur module own; :' late blur renamed own; :' late blur module hidden" pipeline
}

@test "debug markers name objects too" {
    RIGS="lavapipe $FAKES" play marker_names
    spans_are "image: :kernel" "target pipeline"
}

@test "a name outlives its module, and a reused handle inherits nothing" {
    FAKE_REUSE=1 RIGS=$FAKES play reused_handles
    logs_are reused
    spans_are "first:$PLAIN :$ONE_TWO" "pipeline variant"
}

@test "linked libraries and inline code are described as a whole pipeline and a module are" {
    export UTC_EVENTS=draw,compute
    # Validation 1.3.239 objects to the linking, with or without the layer.
    for setting in "yes newest $FAKES" "no lavapipe swiftshader"; do
        VALIDATE=${setting%% *} RIGS=${setting#* } play libraries
        spans_are "fragment:$DRAWN_ONE_TWO*2 inline:$ONE_TWO" "pipeline variant"
        equals "$(list_spans "${PLAYED[0]}.csv" shaders | uniq | grep -c .)" 2
    done
}

@test "shader objects are described as pipelines are" {
    export UTC_EVENTS=draw,compute
    RIGS=fake play shader_object_names draws
    spans_are "kernel:$ONE_TWO fragment:$DRAWN_ONE_TWO vertex:fe7342174ebad0c7 :985c19bfe3a78217" \
        "pipeline variant"
    RIGS=newest play shader_object_names
    spans_are "kernel:$ONE_TWO" "pipeline variant"
}

@test "a ray launch has its pipeline's name and variant" {
    RIGS=newest play rays
    [[ $(list_spans newest.csv "pipeline variant") =~ ^sun:[0-9a-f]{16}$ ]] || fail "$(<newest.csv)"
}

@test "target= is the name of the first attachment's view or image, in every style of pass" {
    play target_names
    spans_are "$(repeat 3 'pass: pass:image pass:view') pass:imageless pass:depth" "kind target"
}

@test "a swapchain's images have names, which go with it" {
    RIGS="newest swiftshader $FAKES" play swapchain_names
    spans_are "pass:screen pass:" "kind target"
}
