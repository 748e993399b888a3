#!/usr/bin/env bats
# The layer's lists of commands, against the Vulkan registry and headers.

load ../common

# The registry's action and synchronisation commands, under all their names.
registry_commands() {
    awk -F '"' '
        /<command .*tasks="[^"]*(action|synchronization)/ { wanted = 1 }
        wanted && /<proto>/ { gsub(/.*<name>|<\/name>.*/, ""); found[$0]; wanted = 0 }
        /<command +name=.* alias=/ { alias[$2] = $4 }
        END {
            for (name in alias)
                if (alias[name] in found)
                    print name
            for (name in found)
                print name
        }' "$1" | grep -vx vkCmdRefreshObjectsKHR | sort # which only Vulkan SC has
}

# expand TEXT: through the preprocessor, with the layer's lists. An @ starts a line.
expand() {
    printf '#include "layer/api/dispatch.h"\nSTART\n%s\n' "$1" | cc -E -P -I "$ROOT" - |
        sed '1,/^START/d' | tr @ '\n' | grep '[^ ]'
}

check_registry() {
    need "$1"
    registry_commands "$1" >wanted
    contains "$(<wanted)" vkCmdDrawIndirectCountKHR
    expand $'#define NAMED(name) @vk##name\n#define SIGNED(result, name, ...) NAMED(name)\nEACH_HOOK' |
        tr -d ' ' | sort >hooked
    missing=$(comm -23 wanted hooked)
    [ -z "$missing" ] || fail "add these to layer/api/commands.h:" "$missing"
}

@test "every action command in the system's vk.xml is hooked" {
    check_registry /usr/share/vulkan/registry/vk.xml
}

@test "every action command in the newest vk.xml is hooked" {
    check_registry "$EXTRA/share/vulkan/registry/vk.xml"
}

@test "only commands that do no work of their own go without a span" {
    expand $'#define X(name, ...) @name\nCONTROL_COMMANDS(X)' >control
    contains "$(<control)" CmdPipelineBarrier
    equals "$(grep -vE 'Barrier|Event|Timestamp|(Begin|End|Reset)Query|Write.*(Properties|Marker)|Checkpoint|Conditional|CustomResolve|VideoCoding' control)" ""
}

# Most of these commands run on no driver that we have, and a wrong parameter would corrupt the call.
@test "each hook's parameters have the number and sizes that the newest headers give" {
    need "$EXTRA/include/vulkan/vulkan_core.h" i686-linux-gnu-gcc
    expand $'#define NAMED(name)\n#define SIGNED(result, name, parameters) @result vk##name parameters\nEACH_HOOK' >ours
    sed -n 's/^typedef \(.*\) (VKAPI_PTR \*PFN_\(vk[A-Za-z0-9]*\))\(.*\);/\1 \2 \3/p' \
        "$EXTRA"/include/vulkan/vulkan_{core,beta}.h >theirs
    awk '
        function read(types,    count, i) {
            count = split(substr($0, index($0, "(") + 1), types, ",")
            for (i = 1; i <= count; i++)
                sub(/[A-Za-z0-9_]+ *\)? *$/, "", types[i])
            return count
        }
        NR == FNR { declared[$2] = $0; next }
        $2 in declared {
            result = $1
            count = read(ours)
            $0 = declared[$2]
            printf "_Static_assert(%d, \"%s\");\n", read(theirs) == count && $1 == result, $2
            for (i = 1; i <= count; i++)
                printf "_Static_assert(sizeof(%s) == sizeof(%s), \"%s\");\n", ours[i], theirs[i], $2
        }' theirs ours >checks.c
    contains "$(<checks.c)" vkCmdDispatchGraphAMDX
    mkdir include
    ln -s "$EXTRA"/include/{vulkan,vk_video} include
    for compiler in cc i686-linux-gnu-gcc; do
        $compiler -fsyntax-only -DVK_ENABLE_BETA_EXTENSIONS -I include -I "$ROOT" \
            -include layer/api/headers.h checks.c
    done
}
