/*
 * A VkDevice: the root of all the layer's state. The parts that belong to higher folders are only
 * pointers here; loader/create_device.c builds and destroys the whole.
 */
#ifndef UTC_LAYER_DEVICE_H
#define UTC_LAYER_DEVICE_H

#include "layer/api/dispatch.h"
#include "layer/device/cpu_log.h"
#include "layer/device/frame_counter.h"
#include "layer/device/inserted_labels.h"
#include "layer/device/picture_frames.h"
#include "layer/device/registry.h"
#include "layer/write/csv_writer.h"

/* Members without a lock of their own are constant after creation. */
struct device {
    struct dispatch vk;
    VkDevice handle;
    VkPhysicalDevice physical;
    PFN_vkGetDeviceProcAddr next_address;
    PFN_vkSetDeviceLoaderData set_loader_data;
    VkPhysicalDeviceMemoryProperties memory;
    struct device_info info;
    bool can_suspend;                /* dynamic rendering is enabled */
    bool hides_calibration;          /* only we have enabled calibrated timestamps */
    enum reason why_untimed_in_pass; /* set if no timestamp may be written inside a pass */
    enum reason why_uncounted;       /* set if an inspecting run cannot count any work */

    /* loader/unlink.h */
    struct dispatch below;
    bool hides_boundaries;
    atomic_bool chose_present_mode;

    struct registry objects;
    struct frame_counter frames;
    struct picture_frames picture_frames;
    struct cpu_log cpu;
    struct inserted_labels inserted_labels;

    struct family *families; /* gpu/family.h */
    struct queue *queues;    /* submit/queue.h */
    uint32_t family_count, queue_count;
    struct worker *worker;       /* retire/worker.h */
    struct inspector *inspector; /* inspect/inspector.h; NULL in a timed run */
    struct dispatch *unaltered;  /* experiment/experiment.h; what vk was before, or NULL */
};

/* Every live device, by its dispatch key. */
extern struct handle_map layer_devices;

/* Takes a device, or one of its queues or command buffers. */
static inline struct device *device_of(const void *object)
{
    return handle_map_find(&layer_devices, dispatch_key(object));
}

/* Defines the hook that forgets an object as it is destroyed. */
#define DEFINE_DESTROY_HOOK(name, handle_type, type)                                               \
    VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, handle_type object,                    \
                                           const VkAllocationCallbacks *allocator)                 \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        registry_remove(&device->objects, type, HANDLE_KEY(object));                               \
        device->vk.name(handle, object, allocator);                                                \
    }

/* Sets up and tears down the members that are not pointers. The device must be zeroed at first. */
void device_init(struct device *device);
void device_finish(struct device *device);

/* Logs a span that has just ended, in the present frame. */
void device_add_cpu_span(struct device *device, struct cpu_span span);

#endif
