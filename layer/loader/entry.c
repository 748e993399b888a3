/* What the loader calls: the one exported function, and the two that hand out all the others. */
#include <string.h>

#include "layer/loader/device.h"
#include "layer/loader/instance.h"

#define OFFER(wanted, name)                                                                        \
    if (!strcmp(wanted, "vk" #name))                                                               \
    return (PFN_vkVoidFunction)hook_##name

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle,
                                                                       const char *name)
{
    OFFER(name, GetDeviceProcAddr);
    OFFER(name, DestroyDevice);
    struct device *device = handle ? device_of(handle) : NULL;
    return device ? dispatch_intercept(name, device->next_address(handle, name)) : NULL;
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
    return instance ? dispatch_intercept(name, instance->next_address(handle, name)) : NULL;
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
