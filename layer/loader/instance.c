#include "layer/loader/instance.h"

#include <stdlib.h>
#include <string.h>

#include "layer/base/handle_map.h"
#include "layer/loader/hooks.h"
#include "layer/write/safe_text.h"

static struct handle_map instances = HANDLE_MAP_INIT;

struct instance *instance_of(const void *object)
{
    return handle_map_find(&instances, dispatch_key(object));
}

/* The chain is const, but each layer must advance the loader's link in it. */
static VkLayerInstanceCreateInfo *find_link(const void *chain)
{
    const VkLayerInstanceCreateInfo *link;
    while ((link = chain_find(chain, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)) &&
           link->function != VK_LAYER_LINK_INFO)
        chain = link->pNext;
    return (VkLayerInstanceCreateInfo *)link;
}

/* Vulkan 1.0 needs an extension to ask for the driver's name. The loader always offers it. */
static VkResult create_below(struct instance *instance, VkInstanceCreateInfo info,
                             const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    static const char wanted[] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->next_address(NULL, "vkCreateInstance");
    uint32_t count = info.enabledExtensionCount;
    if (layer_config.disabled || instance->has_version_1_1 ||
        extension_listed(info.ppEnabledExtensionNames, count, wanted))
        return create(&info, allocator, handle);

    const char **names = calloc(count + 1, sizeof *names);
    if (!names)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        names[i] = info.ppEnabledExtensionNames[i];
    names[info.enabledExtensionCount++] = wanted;
    info.ppEnabledExtensionNames = names;
    VkResult result = create(&info, allocator, handle);
    free(names);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkInstance *handle)
{
    config_load();
    VkLayerInstanceCreateInfo *link = find_link(info->pNext);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    /*
     * All that can fail comes before the call down. If we destroyed the instance below us and
     * returned an error, the loader would free it a second time.
     */
    struct instance *instance = handle_map_reserve(&instances) ? calloc(1, sizeof *instance) : NULL;
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    instance->next_address = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkApplicationInfo *about = info->pApplicationInfo;
    if (about) {
        instance->has_version_1_1 = about->apiVersion >= VK_API_VERSION_1_1;
        safe_text(instance->application, sizeof instance->application, about->pApplicationName);
        safe_text(instance->engine, sizeof instance->engine, about->pEngineName);
    }

    VkResult result = create_below(instance, *info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }
    instance->handle = *handle;
#define X(name) instance->name = (PFN_vk##name)instance->next_address(*handle, "vk" #name);
    INSTANCE_COMMANDS(X)
#undef X
    handle_map_insert(&instances, dispatch_key(*handle), instance);
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                const VkAllocationCallbacks *allocator)
{
    struct instance *instance = handle ? handle_map_remove(&instances, dispatch_key(handle)) : NULL;
    if (instance)
        instance->DestroyInstance(handle, allocator);
    free(instance);
}
