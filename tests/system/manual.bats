#!/usr/bin/env bats
# The commands that the README and the walk-through show, run as they stand, and the manual's links.
# shellcheck disable=SC2016,SC2154

load ../common

# commands_of PAGE: the lines of its sh blocks.
commands_of() {
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/$1"
}

@test "the README's commands work" {
    need vkcube xvfb-run spirv-cross
    ln -s "$BUILD" build
    # bootstrap.bats covers the two set-up commands, one of which is running this.
    # Three loops are enough to try the commands, and they carry over.
    commands_of README.md | sed '/^\.\/bootstrap /d; s/ -- vkcube/ --loops 3&/' >script
    run -0 on_display env "PATH=${PATH#"$BUILD/bin:"}" "VK_DRIVER_FILES=$LAVAPIPE" bash -e script
    contains "$output" "with the kept build of default"
    contains "$output" "Its largest pass is"
    contains "$output" "Picture: different"
    grep -q 'Evidence: paired' report.html
}

@test "the walk-through's commands work" {
    need vkcube xvfb-run glmark2 gfxrecon-replay spirv-dis "$LAVAPIPE"
    # Three loops are enough to try the commands, and they carry over.
    commands_of docs/walkthrough.md | sed '/^ICD=/d; s/^utc-gather --icd/utc-gather --loops 3 --icd/' >script
    run -0 on_display env "ICD=$LAVAPIPE" "XDG_CACHE_HOME=$PWD/cache" bash -e script
    contains "$output" "with the kept build of default"
    contains "$(<comment.md)" shadow.gfxr
    contains "$(<comment.md)" cube.gfxr
    contains "$output" OpEntryPoint
}

@test "every page that the manual or the source names exists" {
    local page target
    cd "$ROOT"
    for page in README.md docs/*.md; do
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || fail "$page links to $target"
        done < <(grep -oE '\]\([a-zA-Z][^):#]*[#)]' "$page" | sed -E 's/^..|.$//g')
    done
    while read -r target; do
        [ -e "$target" ] || fail "the source names $target"
    done < <(grep -rohE 'docs/[a-z/.-]+\.(md|json)' common compare gather layer packaging)
}

@test "the layer's page explains every reason for an unmeasured span" {
    local reason count=0
    while read -r reason; do
        contains "$(<"$ROOT/docs/layer.md")" "| \`$reason\` |"
        count=$((count + 1))
    done < <(sed -n 's/^ *X([A-Z_]*, "\([a-z_]\+\)").*/\1/p' "$ROOT/layer/base/kind.h")
    [ $count -gt 10 ]
}
