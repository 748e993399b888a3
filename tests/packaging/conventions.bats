#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Help, man pages, completion and the manual: all that comes from the option tables.

load ../common

TOOLS=(utc-gather utc-compare)

# flags_of TOOL
flags_of() {
    "$1" --help | grep -E '^  -' | cut -c3- | sed 's/  .*//' | grep -oE -- '--[a-z-]+' | sort -u
}

# page NAME: the man page as text. Fails on any warning from the formatter.
page() {
    MANWIDTH=200 LC_ALL=C.UTF-8 man --warnings=all -M "$BUILD/share/man" "$1" 2>warnings
    equals "$(<warnings)" ""
}

# offered_by_bash WORD...: for the last word of a command line that is split as bash splits it.
offered_by_bash() {
    bash -c 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); last=${!#}
        "_$1" "$1" "${last#[=:]}"; echo "${COMPREPLY[*]}"' \
        "$BUILD/share/bash-completion/completions/$1" "$@"
}

# completed_by_zsh LINE: what a real zsh makes of the line when Tab is pressed.
completed_by_zsh() {
    FUNCTIONS=$BUILD/share/zsh/site-functions timeout 60 zsh -fc '
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell "fpath=(\$FUNCTIONS \$fpath); autoload compinit; compinit -u -d ./dump"
        zpty -w shell "keep() { print -r -- \${BUFFER% } >line; exit }; zle -N keep; bindkey ^K keep"
        zpty -w shell "print READ\${:-Y}"
        zpty -r shell said "*READY*"
        zpty -wn shell "$1$2"
        zpty -r shell >/dev/null
        cat line' - "$1" $'\t\cK'
}

@test "--help has examples that the tool accepts, and --version one line" {
    for tool in "${TOOLS[@]}"; do
        run -0 --separate-stderr "$tool" --help
        equals "$stderr" ""
        examples=$(sed -n '/^Examples:/,/^$/s/^  \(utc-\)/\1/p' <<<"$output")
        [ -n "$examples" ]
        while read -r example; do
            example=${example%% -- *}
            eval "run -0 $example --version"
            [[ $output =~ ^$tool\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
        done <<<"$examples"
    done
}

@test "a misspelt flag gets a suggestion, and a misused one its form" {
    while IFS='|' read -r line expected; do
        eval "run -2 $line"
        contains "$output" "$expected"
    done <<'END'
utc-gather --lops 3|did you mean --loops?
utc-gather -alias a|did you mean --alias?
utc-gather --verison|did you mean --version?
utc-gather --zzzzzzzz|--help' lists the flags
utc-gather --loops|needs a value: --loops N
utc-gather --alias -- true|needs a value
utc-gather --quiet=no|takes no value
utc-gather --generate fish|takes man
utc-compare --treshold=3|did you mean --threshold?
utc-compare summary --paired|summary does not take --paired
END
}

@test "the man pages format cleanly, and have every flag and variable" {
    need man
    for tool in "${TOOLS[@]}"; do
        text=$(page "$tool")
        for flag in $(flags_of "$tool"); do
            contains "$text" " $flag"
        done
    done
    text=$(page VK_LAYER_UTC_trace)
    while read -r variable; do
        grep -qx " *$variable\( .*\)\?" <<<"$text" || fail "the layer's page lacks $variable"
    done < <(sed -n 's/^#define UTC_ENV_.* "\(.*\)"/\1/p' "$ROOT/common/vocabulary.h")
}

@test "docs/flags.md is in step with the option tables" {
    "$ROOT/packaging/flags-page" "$BUILD/bin" | diff "$ROOT/docs/flags.md" - || fail "run: make docs"
}

@test "every flag that the manual gives a tool exists" {
    for tool in "${TOOLS[@]}"; do
        # Joins continued lines, and drops what belongs to other programs.
        used=$(find "$ROOT" "$ROOT/docs" -maxdepth 1 -name '*.md' -exec cat {} + |
            sed -e :a -e '/\\$/{N;s/\\\n//;ba}' | sed "s/\"[^\"]*\"//g" |
            grep -oE "$tool [^\`|;&]*" | sed "s/'[^']*'//g; s/ -- .*//" |
            grep -oE -- ' --[a-z][a-z-]*' | tr -d ' ' | sort -u)
        [ -n "$used" ]
        equals "$(comm -23 - <(flags_of "$tool") <<<"$used")" ""
    done
}

@test "bash completes flags, choices, commands and paths" {
    mkdir traces
    touch traces.json
    equals "$(offered_by_bash utc-gather --st)" --stop-after
    equals "$(offered_by_bash utc-gather --source '')" "layer mesa"
    equals "$(offered_by_bash utc-gather --source =)" "layer mesa"
    equals "$(offered_by_bash utc-gather --traces-dir tr)" traces
    equals "$(offered_by_bash utc-gather --icd = new : traces.)" traces.json
    equals "$(offered_by_bash utc-gather --loops '')" ""
    equals "$(offered_by_bash utc-gather -- utc-comp | cut -d' ' -f1)" utc-compare
    equals "$(offered_by_bash utc-gather -- vkcube --st)" ""
    equals "$(offered_by_bash utc-compare su)" summary
    equals "$(offered_by_bash utc-compare summary traces.)" traces.json
    equals "$(offered_by_bash utc-compare --pai)" --paired
    equals "$(offered_by_bash utc-compare summary --pai)" ""
}

@test "zsh completes flags, choices, commands and paths" {
    need zsh
    mkdir traces
    touch lvp.json
    while IFS='|' read -r typed expected; do
        equals "$(completed_by_zsh "$typed")" "$expected"
    done <<'END'
utc-gather --alias a --ali|utc-gather --alias a --alias=
utc-gather --source m|utc-gather --source mesa
utc-gather --icd new:lv|utc-gather --icd new:lvp.json
utc-gather --traces-dir=t|utc-gather --traces-dir=traces/
utc-gather -q -- utc-comp|utc-gather -q -- utc-compare
utc-compare su|utc-compare summary
utc-compare --pai|utc-compare --paired
utc-compare summary --pai|utc-compare summary --pai
END
}
