/*
 * A device in an inspecting run. The hooks of this folder wrap those of a timed run, which know
 * nothing of them, so that a timed run pays for none of this.
 */
#ifndef UTC_LAYER_INSPECTOR_H
#define UTC_LAYER_INSPECTOR_H

#include "layer/base/vector.h"
#include "layer/inspect/idle_pipeline.h"

struct inspector {
    struct device *device;
    VkPhysicalDevice physical;
    PFN_vkGetPhysicalDeviceImageFormatProperties image_limits;
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR surface_limits; /* NULL without surfaces */

    enum reason why_no_statistics; /* set if the compiler's cannot be had */
    /* What the application enabled. */
    bool imageless_framebuffers, separate_depth_layouts, separate_slice_layouts;
    struct idle_pipeline idle;

    pthread_mutex_t lock; /* for the rest */
    /* Nothing tells when a present is done with its semaphore, so ours last as long as the device.
     */
    VECTOR(VkSemaphore) semaphores;
    struct handle_map shader_sets; /* the id of each set of shader objects, by its hash */
};

/* Call before the device exists below us. NULL if memory ran out. */
struct inspector *inspector_create(struct device *device, VkInstance instance,
                                   PFN_vkGetInstanceProcAddr next_address,
                                   VkPhysicalDevice physical, const VkDeviceCreateInfo *info);
/* Accepts NULL. */
void inspector_destroy(struct inspector *inspector);

/* Calls down with the features and the extension that inspecting needs, where the driver has them.
 */
VkResult inspector_create_device(const struct inspector *inspector, PFN_vkCreateDevice create,
                                 VkDeviceCreateInfo info, const VkAllocationCallbacks *allocator,
                                 VkDevice *handle);

/* Call once the device has its handle and its dispatch table. */
void inspector_start(struct inspector *inspector);

/* What an inspecting run hands out for a device command, or NULL if that is as in a timed run. */
PFN_vkVoidFunction inspector_find_hook(const char *name);

/* Each file of this folder lists its hooks, and ends the list with a null name. */
struct inspecting_hook {
    const char *name;
    PFN_vkVoidFunction function;
};
#define INSPECTING_HOOK(name, ...) {"vk" #name, (PFN_vkVoidFunction)inspect_##name},
extern const struct inspecting_hook count_hooks[], pipeline_hooks[], image_hooks[], pass_hooks[],
    present_hooks[];

#endif
