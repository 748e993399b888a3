/* The table of the next layer's device functions, and the declarations of our hooks for them. */
#ifndef UTC_LAYER_DISPATCH_H
#define UTC_LAYER_DISPATCH_H

#include "layer/api/commands.h"

/*
 * Turns a list of up to 14 types into the parameters, or the arguments, that follow a first one:
 *
 *     f(VkDevice device PARAMETERS(int, float))    is    f(VkDevice device, int a, float b)
 *     g(device ARGUMENTS(int, float))              is    g(device, a, b)
 */
// clang-format off
#define PARAMETERS(...) NAME_EACH(AS_PARAMETER, __VA_ARGS__,,,,,,,,,,,,,,)
#define ARGUMENTS(...) NAME_EACH(AS_ARGUMENT, __VA_ARGS__,,,,,,,,,,,,,,)

#define AS_PARAMETER(name, ...) __VA_OPT__(, __VA_ARGS__ name)
#define AS_ARGUMENT(name, ...) __VA_OPT__(, name)
#define NAME_EACH(AS, A, B, C, D, E, F, G, H, I, J, K, L, M, N, ...) \
    AS(a, A) AS(b, B) AS(c, C) AS(d, D) AS(e, E) AS(f, F) AS(g, G) \
    AS(h, H) AS(i, I) AS(j, J) AS(k, K) AS(l, L) AS(m, M) AS(n, N)
// clang-format on

/* Expands NAMED(name) for each command whose type the Vulkan headers give, SIGNED for the rest. */
#define EACH_HOOK                                                                                  \
    DRAW_COMMANDS(RECORDED)                                                                        \
    WORK_COMMANDS(RECORDED)                                                                        \
    CONTROL_COMMANDS(RECORDED)                                                                     \
    ALIASED_COMMANDS(ALIASED)                                                                      \
    WATCHED_COMMANDS(WATCHED)                                                                      \
    HOOKED_COMMANDS(NAMED)                                                                         \
    DEBUG_UTILS_COMMANDS(NAMED)
#define RECORDED(name, types, ...) SIGNED(void, name, (VkCommandBuffer handle PARAMETERS types))
#define ALIASED(name, types, result, type, ...) SIGNED(result, name, (type handle PARAMETERS types))
#define WATCHED(name, types, type) SIGNED(VkResult, name, (type handle PARAMETERS types))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define NAMED(name) PFN_vk##name name;
#define SIGNED(result, name, parameters) result(VKAPI_PTR *name) parameters;
struct dispatch {
    EACH_HOOK
    CALLED_COMMANDS(NAMED)
};
#undef NAMED
#undef SIGNED

#define NAMED(name) __typeof__(*(PFN_vk##name)NULL) hook_##name;
#define SIGNED(result, name, parameters) VKAPI_ATTR result VKAPI_CALL hook_##name parameters;
EACH_HOOK
#undef NAMED
#undef SIGNED

/* Handed out in place of a draw's hook if draws are timed, so that the usual hook need not ask. */
#define X(name, types, ...)                                                                        \
    VKAPI_ATTR void VKAPI_CALL timing_hook_##name(VkCommandBuffer handle PARAMETERS types);
DRAW_COMMANDS(X)
#undef X

#define X(name, types, result, type, handler)                                                      \
    result handler(result(VKAPI_PTR *next)(type handle PARAMETERS types),                          \
                   type handle PARAMETERS types);
// NOLINTNEXTLINE(readability-redundant-declaration): once for each of a command's names
ALIASED_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

#endif
