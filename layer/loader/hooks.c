/* The one exported function, and the two through which the loader finds all our hooks. */
#include "layer/loader/hooks.h"

#include <string.h>

#include "layer/base/vector.h"
#include "layer/inspect/inspector.h"
#include "layer/loader/instance.h"
#include "layer/retire/worker.h"

static const struct command {
    const char *name;
    size_t slot; /* its offset in struct dispatch */
    PFN_vkVoidFunction hook;
} commands[] = {
#define NAMED(name) {"vk" #name, offsetof(struct dispatch, name), (PFN_vkVoidFunction)hook_##name},
#define SIGNED(result, name, parameters) NAMED(name)
#define CALLED(name) {"vk" #name, offsetof(struct dispatch, name), NULL},
    EACH_HOOK CALLED_COMMANDS(CALLED)};

#define X(name, ...) {"vk" #name, 0, (PFN_vkVoidFunction)timing_hook_##name},
static const struct command timed_draws[] = {DRAW_COMMANDS(X)};
#undef X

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

static PFN_vkVoidFunction find_hook(const struct command *list, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(list[i].name, name))
            return list[i].hook;
    }
    return NULL;
}

/* Unless work within command buffers is timed or altered, recording goes straight to the driver. */
static bool is_needed(const char *name)
{
    if (strncmp(name, "vkCmd", strlen("vkCmd")) != 0 || layer_config.inspect ||
        layer_config.experiment || layer_config.kinds & ~(CPU_KINDS | 1u << KIND_BATCH))
        return true;
    return layer_config.frame_rule == FRAME_AT_LABEL &&
           (strstr(name, "Debug") || !strcmp(name, "vkCmdExecuteCommands"));
}

/* What to hand out for a device command, given what the next layer offers for it. */
static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction next)
{
    if (!next || layer_config.disabled)
        return next;
    PFN_vkVoidFunction hook = layer_config.inspect ? inspector_find_hook(name) : NULL;
    if (!hook && config_times(KIND_DRAW))
        hook = find_hook(timed_draws, COUNT_OF(timed_draws), name);
    if (!hook && is_needed(name))
        hook = find_hook(commands, COUNT_OF(commands), name);
    return hook ? hook : next;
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
        return worker_note_result(device->worker, device->vk.name(handle ARGUMENTS types));        \
    }
WATCHED_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

#define OFFER(wanted, name)                                                                        \
    if (!strcmp(wanted, "vk" #name))                                                               \
    return (PFN_vkVoidFunction)hook_##name

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle,
                                                                       const char *name)
{
    OFFER(name, GetDeviceProcAddr);
    OFFER(name, DestroyDevice);
    struct device *device = handle ? device_of(handle) : NULL;
    if (!device || (device->hides_calibration && strstr(name, "vkGetCalibratedTimestamps")))
        return NULL;
    return intercept(name, device->next_address(handle, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                         const char *name)
{
    OFFER(name, GetInstanceProcAddr);
    OFFER(name, CreateInstance);
    OFFER(name, DestroyInstance);
    OFFER(name, CreateDevice);
    OFFER(name, GetDeviceProcAddr);
    struct instance *instance = handle ? instance_of(handle) : NULL;
    PFN_vkVoidFunction next = instance ? instance->next_address(handle, name) : NULL;
    if (next && !layer_config.disabled) {
        OFFER(name, EnumerateDeviceExtensionProperties);
        OFFER(name, GetPhysicalDeviceFeatures2);
        OFFER(name, GetPhysicalDeviceFeatures2KHR);
    }
    return intercept(name, next);
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    enum { INTERFACE_VERSION = 2 };
    if (pVersionStruct->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
