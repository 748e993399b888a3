/* Builds a device with all its parts, and takes it apart again. */
#include <stdlib.h>

#include "layer/base/loaded_files.h"
#include "layer/experiment/experiment.h"
#include "layer/inspect/inspector.h"
#include "layer/loader/driver.h"
#include "layer/loader/extensions.h"
#include "layer/loader/hooks.h"
#include "layer/loader/unlink.h"
#include "layer/retire/worker.h"
#include "layer/submit/queue.h"
#include "layer/submit/turns.h"

static VkLayerDeviceCreateInfo *find_loader_info(const void *chain, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *info;
    while ((info = chain_find(chain, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)) &&
           info->function != function)
        chain = info->pNext;
    return (VkLayerDeviceCreateInfo *)info;
}

static bool enables_dynamic_rendering(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan13Features *core =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    const VkPhysicalDeviceDynamicRenderingFeatures *single =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES);
    return (core && core->dynamicRendering) || (single && single->dynamicRendering);
}

static bool create_families(struct device *device, const struct instance *instance,
                            VkPhysicalDevice physical, const VkDeviceCreateInfo *info)
{
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    uint32_t count;
    instance->GetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    VkQueueFamilyProperties *properties = calloc(count, sizeof *properties);
    device->families = properties ? calloc(count, sizeof *device->families) : NULL;

    if (device->families) {
        instance->GetPhysicalDeviceQueueFamilyProperties(physical, &count, properties);
        device->family_count = count;
    }
    for (uint32_t i = 0; device->families && i < count; i++) {
        family_init(&device->families[i], device, i, &properties[i]);
        if (group && group->physicalDeviceCount > 1)
            device->families[i].why_untimed = REASON_DEVICE_GROUP;
    }
    free(properties);
    return device->families;
}

static bool create_queues(struct device *device, const VkDeviceCreateInfo *info)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        count += info->pQueueCreateInfos[i].queueCount;
    device->worker = worker_create(device, count);
    device->queues = device->worker ? calloc(count ? count : 1, sizeof *device->queues) : NULL;

    for (uint32_t i = 0; device->queues && i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *wanted = &info->pQueueCreateInfos[i];
        if (wanted->queueFamilyIndex >= device->family_count)
            continue;
        struct family *family = &device->families[wanted->queueFamilyIndex];
        family->queue_count += wanted->queueCount;
        for (uint32_t index = 0; index < wanted->queueCount; index++) {
            uint32_t number = device->queue_count++;
            queue_init(&device->queues[number], family, index, wanted->flags,
                       worker_history(device->worker, number));
        }
    }
    return device->queues;
}

/* Destroys our Vulkan objects, so the driver's device must still be there. */
static void destroy_parts(struct device *device)
{
    worker_destroy(device->worker);
    inspector_destroy(device->inspector);
    for (uint32_t i = 0; i < device->queue_count; i++)
        queue_finish(&device->queues[i]);
    /* Command buffers return their queries to the families as they go. */
    device_finish(device);
    for (uint32_t i = 0; i < device->family_count; i++) {
        recording_destroy_spares(&device->families[i]);
        family_finish(&device->families[i]);
    }
    free(device->unaltered);
    free(device->queues);
    free(device->families);
}

static bool create_parts(struct device *device, const struct instance *instance,
                         VkPhysicalDevice physical, const VkDeviceCreateInfo *info)
{
    device_init(device);
    if (!layer_config.disabled) {
        driver_identify(&device->info, instance, physical);
        device->info.has_statistics = extension_version(
            instance, physical, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    }
    instance->GetPhysicalDeviceMemoryProperties(physical, &device->memory);
    device->can_suspend = enables_dynamic_rendering(info);
    /* VUID-vkCmdWriteTimestamp-None-10640 */
    if (extension_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                         "VK_QCOM_tile_shading"))
        device->why_untimed_in_pass = REASON_TILE_SHADING;
    if (layer_config.inspect) {
        device->inspector =
            inspector_create(device, instance->handle, instance->next_address, physical, info);
        if (!device->inspector)
            return false;
    }
    return create_families(device, instance, physical, info) && create_queues(device, info);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle)
{
    struct instance *instance = instance_of(physical);
    VkLayerDeviceCreateInfo *chain = find_loader_info(info->pNext, VK_LAYER_LINK_INFO);
    VkLayerDeviceCreateInfo *callback = find_loader_info(info->pNext, VK_LOADER_DATA_CALLBACK);
    if (!instance || !chain || !callback)
        return VK_ERROR_INITIALIZATION_FAILED;
    /* Nothing may fail once the layers below have succeeded; see hook_CreateInstance. */
    struct device *device = handle_map_reserve(&layer_devices) ? calloc(1, sizeof *device) : NULL;
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    struct device_request request = {0};
    if (!create_parts(device, instance, physical, info) ||
        !device_request_init(&request, instance, physical, info))
        goto fail;

    /* The request's chain may hold a copy of the loader's link. */
    chain = find_loader_info(request.info.pNext, VK_LAYER_LINK_INFO);
    VkLayerDeviceLink *link = chain->u.pLayerInfo;
    chain->u.pLayerInfo = link->pNext;
    device->next_address = link->pfnNextGetDeviceProcAddr;
    device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");

    PFN_vkVoidFunction in_driver = NULL;
    driver_watch_begin(link, &in_driver);
    result = device->inspector ? inspector_create_device(device->inspector, create, request.info,
                                                         allocator, handle)
                               : create(physical, &request.info, allocator, handle);
    if (result == VK_SUCCESS)
        dispatch_init(&device->vk, *handle, device->next_address, instance->handle,
                      instance->next_address);
    driver_watch_end();
    if (result != VK_SUCCESS)
        goto fail;

    device->handle = *handle;
    device->physical = physical;
    device->hides_boundaries = request.hides_boundaries;
    device->hides_calibration = request.adds_calibration;
    unlink_install(device);
    device_request_finish(&request);
    if (!layer_config.disabled)
        driver_find_library(&device->info,
                            in_driver ? in_driver : (PFN_vkVoidFunction)device->vk.CmdDraw);
    if (device->inspector)
        inspector_start(device->inspector);
    experiment_start(device);
    handle_map_insert(&layer_devices, dispatch_key(*handle), device);
    return VK_SUCCESS;

fail:
    device_request_finish(&request);
    destroy_parts(device);
    free(device);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                              const VkAllocationCallbacks *allocator)
{
    struct device *device = handle ? handle_map_remove(&layer_devices, dispatch_key(handle)) : NULL;
    if (!device)
        return;
    destroy_parts(device);
    loaded_files_report();
    if (config_takes_turns())
        turns_end_early();
    device->vk.DestroyDevice(handle, allocator);
    free(device);
}
