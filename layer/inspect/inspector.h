/*
 * A device in an inspecting run. The hooks of this folder wrap those of a timed run, which know
 * nothing of them, so that a timed run pays for none of this.
 */
#ifndef UTC_LAYER_INSPECTOR_H
#define UTC_LAYER_INSPECTOR_H

#include "layer/base/vector.h"
#include "layer/inspect/commands.h"
#include "layer/inspect/idle_pipeline.h"
#include "layer/inspect/resources.h"

/* The objects that a timed run does not track. Each starts with a struct object. */
enum tracked_type {
    TRACKED_BUFFER,          /* struct resource */
    TRACKED_BUFFER_VIEW,     /* struct buffer_view */
    TRACKED_MEMORY,          /* struct memory */
    TRACKED_SET_LAYOUT,      /* struct set_layout */
    TRACKED_PIPELINE_LAYOUT, /* struct pipeline_layout */
    TRACKED_POOL,            /* struct descriptor_pool */
    TRACKED_SET,             /* struct descriptor_set */
    TRACKED_TEMPLATE,        /* struct update_template */
    TRACKED_OUTPUT_LIST,     /* struct output_list, by its command buffer */
    TRACKED_TYPES
};

struct inspector {
    struct device *device;
    struct inspected_dispatch vk;
    VkPhysicalDevice physical;
    uint32_t graphics_families; /* a bit for each */
    PFN_vkGetPhysicalDeviceImageFormatProperties image_limits;
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR surface_limits; /* NULL without surfaces */

    enum reason why_no_statistics; /* set if the compiler's cannot be had */
    /* What the application enabled. */
    bool imageless_framebuffers, separate_depth_layouts, separate_slice_layouts;
    bool sample_locations;
    atomic_bool moves_samples; /* it has set sample locations of its own */
    struct idle_pipeline idle;

    struct handle_map tracked[TRACKED_TYPES];
    struct resources resources;
    uint64_t frame, frame_tick; /* the last submit's frame and when it began; under their lock */

    /* A readback at the end of a frame writes this lock. Submits and destruction read it. */
    pthread_rwlock_t readback;
    atomic_uint frames_read;  /* how many of the chosen frames have had theirs */
    atomic_bool has_gap;      /* some output may have gone unseen since the last one */
    atomic_bool left_unseen;  /* one such was destroyed before it could be read */
    atomic_bool has_unfilled; /* some buffer is waiting for its zeroes */
    atomic_bool was_stuck;    /* a wait for the device has run out */
    _Alignas(8) _Atomic uint64_t unhashed_bytes;
    /* Copies whose size is not bounded by the application's own work. */
    _Alignas(8) _Atomic uint64_t wide_bytes, repeated_bytes;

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

/* Whether a chosen frame is still to come, or is under way. */
bool inspector_wants_outputs(struct device *device);
bool inspector_draws_on(const struct inspector *inspector, const struct family *family);
/* Adds to one of those two sums, and returns whether it is still within its budget. */
bool inspector_spend(_Atomic uint64_t *sum, uint64_t bytes);
/* These two bracket a change that must not happen during a readback. */
void inspector_wait_for_readback(struct inspector *inspector);
void inspector_allow_readback(struct inspector *inspector);

/* As the registry's functions are. Where an object cannot be added, the trace says so. */
bool tracked_add(struct device *device, enum tracked_type type, uint64_t key, void *object);
void *tracked_find(struct device *device, enum tracked_type type, uint64_t key);
void tracked_remove(struct device *device, enum tracked_type type, uint64_t key);
#define DEFINE_TRACKED_DESTROY(name, handle_type, type)                                            \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkDevice handle, handle_type object,          \
                                                     ALLOCATOR allocator)                          \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        tracked_remove(device, type, HANDLE_KEY(object));                                          \
        device->inspector->vk.name(handle, object, allocator);                                     \
    }

/* Gives a registered object its `inspected` part, and takes over the reference. Both may be NULL.
 * Returns whether it did. */
bool facts_attach(void *registered, void *facts);
/* NULL if memory ran out when the object was created. */
void *facts_find(struct device *device, enum object_type type, uint64_t key);

/* What an inspecting run hands out for a device command, or NULL if that is as in a timed run. */
PFN_vkVoidFunction inspector_find_hook(const char *name);

/* Each file of this folder lists its hooks, and ends the list with a null name. */
struct inspecting_hook {
    const char *name;
    PFN_vkVoidFunction function;
};
#define INSPECTING_HOOK(name, ...) {"vk" #name, (PFN_vkVoidFunction)inspect_##name},
extern const struct inspecting_hook transfer_hooks[], buffer_hooks[], count_hooks[],
    pipeline_hooks[], image_hooks[], memory_hooks[], descriptor_hooks[], binding_hooks[],
    layout_hooks[], pass_fact_hooks[], pass_hooks[], output_hooks[], frame_end_hooks[],
    present_hooks[];

#endif
