#include "layer/inspect/inspector.h"

#include <stdlib.h>

#include "layer/inspect/chain.h"

#define STATISTICS_EXTENSION VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME

/* A few seconds of copying and hashing. */
#define COPY_BUDGET (UINT64_C(8) << 30)

enum { MOST_FAMILIES = 32 };

static bool enables(const VkDeviceCreateInfo *info, const char *extension)
{
    return extension_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount, extension);
}

static enum reason why_no_statistics(const struct device *device, const VkDeviceCreateInfo *info)
{
    /* A pipeline that is made from binaries must have the flags that those were made with. */
    if (enables(info, "VK_KHR_pipeline_binary"))
        return REASON_PIPELINE_BINARY;
    return device->info.has_statistics ? REASON_NONE : REASON_NO_EXECUTABLE_PROPERTIES;
}

static void read_features(struct inspector *inspector, const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan12Features *core =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceImagelessFramebufferFeatures *imageless =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES);
    const VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures *separate = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES);
    inspector->imageless_framebuffers =
        (core && core->imagelessFramebuffer) || (imageless && imageless->imagelessFramebuffer);
    inspector->separate_depth_layouts = (core && core->separateDepthStencilLayouts) ||
                                        (separate && separate->separateDepthStencilLayouts);
    inspector->sample_locations = enables(info, "VK_EXT_sample_locations");
    inspector->separate_slice_layouts = enables(info, "VK_KHR_maintenance9");
}

struct inspector *inspector_create(struct device *device, VkInstance instance,
                                   PFN_vkGetInstanceProcAddr next_address,
                                   VkPhysicalDevice physical, const VkDeviceCreateInfo *info)
{
#define BELOW(name) ((PFN_vk##name)next_address(instance, "vk" #name))
    struct inspector *inspector = calloc(1, sizeof *inspector);
    if (!inspector)
        return NULL;
    inspector->device = device;
    inspector->physical = physical;
    inspector->image_limits = BELOW(GetPhysicalDeviceImageFormatProperties);
    inspector->surface_limits = BELOW(GetPhysicalDeviceSurfaceCapabilitiesKHR);
    inspector->why_no_statistics = why_no_statistics(device, info);
    read_features(inspector, info);
    pthread_mutex_init(&inspector->lock, NULL);
    pthread_rwlock_init(&inspector->readback, NULL);
    handle_map_init(&inspector->shader_sets);
    for (enum tracked_type type = 0; type < TRACKED_TYPES; type++)
        handle_map_init(&inspector->tracked[type]);
    resources_init(&inspector->resources);

    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    BELOW(GetPhysicalDeviceQueueFamilyProperties)(physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        inspector->graphics_families |= (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) << i;

    VkPhysicalDeviceFeatures offered = {0};
    BELOW(GetPhysicalDeviceFeatures)(physical, &offered);
    if (!offered.pipelineStatisticsQuery)
        device->why_uncounted = REASON_NO_STATISTICS_QUERY;
    return inspector;
#undef BELOW
}

void inspector_destroy(struct inspector *inspector)
{
    if (!inspector)
        return;
    const struct device *device = inspector->device;
    vector_each (semaphore, &inspector->semaphores)
        device->vk.DestroySemaphore(device->handle, *semaphore, NULL);
    free(inspector->semaphores.items);
    idle_pipeline_finish(&inspector->idle, device);
    handle_map_finish(&inspector->shader_sets, free);
    for (enum tracked_type type = 0; type < TRACKED_TYPES; type++)
        handle_map_finish(&inspector->tracked[type], object_release);
    resources_finish(&inspector->resources);
    pthread_rwlock_destroy(&inspector->readback);
    pthread_mutex_destroy(&inspector->lock);
    free(inspector);
}

/* What a changed VkDeviceCreateInfo points to. */
struct additions {
    struct chain_copies copies;
    VkPhysicalDeviceFeatures features;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics;
    const char **extensions;
};

/* These two are false if memory ran out. */
static bool enable_counts(VkDeviceCreateInfo *info, struct additions *added)
{
    /* VUID-VkDeviceCreateInfo-pNext-00373: the features are in one place or the other. */
    const VkPhysicalDeviceFeatures2 *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    if (chained) {
        VkPhysicalDeviceFeatures2 *copy =
            chain_edit(&added->copies, &info->pNext, chained, sizeof *copy);
        if (copy)
            copy->features.pipelineStatisticsQuery = true;
        return copy;
    }
    if (info->pEnabledFeatures)
        added->features = *info->pEnabledFeatures;
    added->features.pipelineStatisticsQuery = true;
    info->pEnabledFeatures = &added->features;
    return true;
}

static bool enable_statistics(VkDeviceCreateInfo *info, struct additions *added)
{
    const VkStructureType type =
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR;
    const void *chained = chain_find(info->pNext, type);
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *feature = &added->statistics;
    if (chained) {
        feature = chain_edit(&added->copies, &info->pNext, chained, sizeof *feature);
    } else {
        feature->sType = type;
        feature->pNext = (void *)info->pNext;
        info->pNext = feature;
    }
    added->extensions = calloc(info->enabledExtensionCount + 1, sizeof *added->extensions);
    if (!feature || !added->extensions)
        return false;

    feature->pipelineExecutableInfo = true;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        added->extensions[i] = info->ppEnabledExtensionNames[i];
    if (!enables(info, STATISTICS_EXTENSION))
        added->extensions[info->enabledExtensionCount++] = STATISTICS_EXTENSION;
    info->ppEnabledExtensionNames = added->extensions;
    return true;
}

VkResult inspector_create_device(const struct inspector *inspector, PFN_vkCreateDevice create,
                                 VkDeviceCreateInfo info, const VkAllocationCallbacks *allocator,
                                 VkDevice *handle)
{
    struct additions added = {0};
    bool ready = (inspector->device->why_uncounted || enable_counts(&info, &added)) &&
                 (inspector->why_no_statistics || enable_statistics(&info, &added));
    VkResult result =
        ready ? create(inspector->physical, &info, allocator, handle) : VK_ERROR_OUT_OF_HOST_MEMORY;
    chain_copies_finish(&added.copies);
    free(added.extensions);
    return result;
}

void inspector_start(struct inspector *inspector)
{
    const struct device *device = inspector->device;
#define X(name, ...)                                                                               \
    inspector->vk.name =                                                                           \
        (__typeof__(inspector->vk.name))device->next_address(device->handle, "vk" #name);
    INSPECTED_COMMANDS(X)
#undef X
    if (!idle_pipeline_init(&inspector->idle, inspector->device))
        inspector->device->why_uncounted = REASON_OUT_OF_MEMORY;
}

bool inspector_wants_outputs(struct device *device)
{
    return picture_frames_lie_ahead(&device->picture_frames, &device->frames, false);
}

bool inspector_draws_on(const struct inspector *inspector, const struct family *family)
{
    return family->index < MOST_FAMILIES && inspector->graphics_families >> family->index & 1;
}

bool inspector_spend(_Atomic uint64_t *sum, uint64_t bytes)
{
    return atomic_fetch_add(sum, bytes) + bytes <= COPY_BUDGET;
}

void inspector_wait_for_readback(struct inspector *inspector)
{
    pthread_rwlock_rdlock(&inspector->readback);
}

void inspector_allow_readback(struct inspector *inspector)
{
    pthread_rwlock_unlock(&inspector->readback);
}

bool tracked_add(struct device *device, enum tracked_type type, uint64_t key, void *object)
{
    struct handle_map *map = &device->inspector->tracked[type];
    if (object && handle_map_insert(map, key, object))
        return true;
    object_release(object);
    /* A driver may give equal objects the same handle. */
    if (!handle_map_find(map, key))
        device->picture_frames.rows_lost = true;
    return false;
}

void *tracked_find(struct device *device, enum tracked_type type, uint64_t key)
{
    return key ? handle_map_find(&device->inspector->tracked[type], key) : NULL;
}

void tracked_remove(struct device *device, enum tracked_type type, uint64_t key)
{
    object_release(handle_map_remove(&device->inspector->tracked[type], key));
}

bool facts_attach(void *registered, void *facts)
{
    struct object *object = registered;
    bool attached = object && !object->inspected;
    if (attached)
        object->inspected = facts;
    else
        object_release(facts);
    return attached;
}

void *facts_find(struct device *device, enum object_type type, uint64_t key)
{
    const struct object *object = registry_find(&device->objects, type, key);
    return object ? object->inspected : NULL;
}

PFN_vkVoidFunction inspector_find_hook(const char *name)
{
    /* The counts hook all work, so those that know more of some commands come first. */
    static const struct inspecting_hook *const lists[] = {
        transfer_hooks, buffer_hooks,     count_hooks,     pipeline_hooks, image_hooks,
        memory_hooks,   descriptor_hooks, binding_hooks,   layout_hooks,   pass_fact_hooks,
        pass_hooks,     output_hooks,     frame_end_hooks, present_hooks};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct inspecting_hook *hook = lists[i]; hook->name; hook++) {
            if (!strcmp(hook->name, name))
                return hook->function;
        }
    }
    return NULL;
}
