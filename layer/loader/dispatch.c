#include "layer/loader/dispatch.h"

#include <string.h>

#include "layer/loader/device.h"
#include "layer/vector.h"

static const struct command {
    const char *name;
    size_t slot; /* its offset in struct dispatch */
    PFN_vkVoidFunction hook;
} commands[] = {
#define NAMED(name) {"vk" #name, offsetof(struct dispatch, name), (PFN_vkVoidFunction)hook_##name},
#define SIGNED(result, name, parameters) NAMED(name)
#define CALLED(name) {"vk" #name, offsetof(struct dispatch, name), NULL},
    EACH_HOOK CALLED_COMMANDS(CALLED)};

void dispatch_init(struct dispatch *vk, VkDevice device, PFN_vkGetDeviceProcAddr from_device,
                   VkInstance instance, PFN_vkGetInstanceProcAddr from_instance)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        PFN_vkVoidFunction next = from_device(device, commands[i].name);
        memcpy((char *)vk + commands[i].slot, &next, sizeof next);
    }
#define X(name)                                                                                    \
    if (!vk->name)                                                                                 \
        vk->name = (PFN_vk##name)from_instance(instance, "vk" #name);
    DEBUG_UTILS_COMMANDS(X)
#undef X
}

PFN_vkVoidFunction dispatch_intercept(const char *name, PFN_vkVoidFunction next)
{
    if (!next || layer_config.disabled)
        return next;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (commands[i].hook && !strcmp(commands[i].name, name))
            return commands[i].hook;
    }
    return next;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define X(name, types, result, type, handler)                                                      \
    VKAPI_ATTR result VKAPI_CALL hook_##name(type handle PARAMETERS types)                         \
    {                                                                                              \
        return handler(device_of(handle)->vk.name, handle ARGUMENTS types);                        \
    }
ALIASED_COMMANDS(X)
#undef X

#define X(name, types, type)                                                                       \
    VKAPI_ATTR VkResult VKAPI_CALL hook_##name(type handle PARAMETERS types)                       \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        return device_watch(device, device->vk.name(handle ARGUMENTS types));                      \
    }
WATCHED_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)
