/* The next layer's device functions, and our hooks for them. */
#ifndef UTC_LAYER_DISPATCH_H
#define UTC_LAYER_DISPATCH_H

#include "layer/loader/commands.h"
#include "layer/loader/signature.h"

/* Expands NAMED(name) for each command whose type the Vulkan headers give, SIGNED for the rest. */
#define EACH_HOOK                                                                                  \
    DRAW_COMMANDS(RECORDED)                                                                        \
    WORK_COMMANDS(RECORDED)                                                                        \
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

#define X(name, types, result, type, handler)                                                      \
    result handler(result(VKAPI_PTR *next)(type handle PARAMETERS types),                          \
                   type handle PARAMETERS types);
// NOLINTNEXTLINE(readability-redundant-declaration): once for each of a command's names
ALIASED_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

void dispatch_init(struct dispatch *vk, VkDevice device, PFN_vkGetDeviceProcAddr from_device,
                   VkInstance instance, PFN_vkGetInstanceProcAddr from_instance);
/* What to hand out for a device command, given what the next layer offers for it. */
PFN_vkVoidFunction dispatch_intercept(const char *name, PFN_vkVoidFunction next);

#endif
