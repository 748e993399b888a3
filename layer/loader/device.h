/* A VkDevice, which owns all the state of recording, submitting and writing. */
#ifndef UTC_LAYER_DEVICE_H
#define UTC_LAYER_DEVICE_H

#include "layer/handle_map.h"
#include "layer/loader/dispatch.h"
#include "layer/submit/frame_counter.h"
#include "layer/submit/worker.h"
#include "layer/write/rows.h"

enum object_type {
    OBJECT_IMAGE,       /* VkSampleCountFlagBits, for multisampled images only */
    OBJECT_VIEW,        /* struct view */
    OBJECT_RENDER_PASS, /* struct render_pass */
    OBJECT_MODULE,      /* this and the next two: a uint64_t hash */
    OBJECT_SHADER,
    OBJECT_PIPELINE,
    OBJECT_TYPE_COUNT
};

/* Members without a lock of their own are constant after creation. */
struct device {
    struct dispatch vk;
    VkDevice handle;
    PFN_vkGetDeviceProcAddr next_address;
    PFN_vkSetDeviceLoaderData set_loader_data;
    VkPhysicalDeviceMemoryProperties memory;
    struct identity identity;
    bool can_suspend;       /* dynamic rendering is enabled */
    enum reason pass_blind; /* why no timestamp may be written inside a pass */

    struct family *families;
    struct queue *queues;
    uint32_t family_count, queue_count;

    struct handle_map pools;
    struct handle_map objects[OBJECT_TYPE_COUNT];
    struct frame_counter frames;
    struct worker worker;
};

extern struct handle_map layer_devices;

/* Takes a device, or one of its queues or command buffers. */
static inline struct device *device_of(const void *object)
{
    return handle_map_find(&layer_devices, dispatch_key(object));
}

static inline const void *device_object(struct device *device, enum object_type type, uint64_t key)
{
    return key ? handle_map_find(&device->objects[type], key) : NULL;
}

/* Returns the result, after the trace has been told of a lost device. */
VkResult device_watch(struct device *device, VkResult result);

/* Defines the hook that forgets an object as it is destroyed. */
#define DEFINE_DESTROY_HOOK(name, handle_type, type)                                               \
    VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, handle_type object,                    \
                                           const VkAllocationCallbacks *allocator)                 \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        free(handle_map_remove(&device->objects[type], HANDLE_KEY(object)));                       \
        device->vk.name(handle, object, allocator);                                                \
    }

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle);

#endif
