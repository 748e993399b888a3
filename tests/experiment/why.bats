#!/usr/bin/env bats
# --why.

load experiment

# The logs of the steps are not kept, so this wrapper fails a run to which validation objects.
VALIDATED=("${VALIDATION[@]}" --wrapper "bash -c 'said=\$(\"\$0\" \"\$@\" 2>&1) && [[ \$said != *Validation* ]]'")

# bound_of LABEL: what the profile says that pass is bound by, or why it cannot tell.
bound_of() {
    utc-compare summary --format json |
        jq -r --arg pass "$1" '.passes[] | select(.label == $pass) | .bound_by // .bound_reason'
}

@test "passes bound by geometry, fill, shading and textures are named rightly" {
    utc-gather "${ONCE[@]}" --loops 5 --no-inspect --no-bare "${VALIDATED[@]}" -- "$SCENES" bound 8 geometry fill shading textures
    equals "$(bound_of fill)" null
    # On a busy machine the answer may be that it cannot tell. It may never be a wrong one.
    open=(geometry fill shading textures)
    for _ in 1 2 3 4; do
        run -0 utc-gather --why
        for i in "${!open[@]}"; do
            found=$(bound_of "${open[i]}")
            [ "$found" != "no part is clearly the largest" ] || continue
            equals "$found" "${open[i]}"
            contains "$output" "is bound by $found"
            unset 'open[i]'
        done
        ((${#open[@]})) || break
    done
    equals "${open[*]}" ""
}

@test "a pass with side effects is left alone, and no loop runs on an altered texture" {
    # All three passes share their vertex shader.
    # The scene fails if the counting pass loses a fragment.
    utc-gather "${ONCE[@]}" --why "${VALIDATED[@]}" \
        -- "$SCENES" bound 2 shading looping counting
    equals "$(bound_of counting)" "one of its shaders has side effects"
    equals "$(bound_of looping)" "what its shader reads from textures decides its further work"
    equals "$(bound_of shading)" "that takes two or more --loops in which it runs"
}

@test "nothing is taken away where what is drawn could feed indirect work" {
    run -0 utc-gather "${ONCE[@]}" --why -- "$SCENES" bound 2 counting indirect
    contains "$output" "no work of scene is taken away"
    contains "$(bound_of indirect)" "the workload has indirect work"
    equals "$(find results/scene/why-* -name '*.csv')" ""

    run -2 utc-gather --why --env LP_NUM_THREADS=1
    contains "$output" "it takes no --env"
}
