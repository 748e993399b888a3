/* A VkInstance: the way to the next layer, and who the application says it is. */
#ifndef UTC_LAYER_INSTANCE_H
#define UTC_LAYER_INSTANCE_H

#include "layer/api/headers.h"
#include "layer/base/config.h"

#define INSTANCE_COMMANDS(X)                                                                       \
    X(EnumerateDeviceExtensionProperties)                                                          \
    X(GetPhysicalDeviceFeatures2)                                                                  \
    X(GetPhysicalDeviceFeatures2KHR)                                                               \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR)                                                     \
    X(GetPhysicalDeviceSurfacePresentModesKHR)                                                     \
    X(DestroyInstance)                                                                             \
    X(GetPhysicalDeviceProperties)                                                                 \
    X(GetPhysicalDeviceProperties2)                                                                \
    X(GetPhysicalDeviceProperties2KHR)                                                             \
    X(GetPhysicalDeviceMemoryProperties)                                                           \
    X(GetPhysicalDeviceQueueFamilyProperties)

struct instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr next_address;
#define X(name) PFN_vk##name name;
    INSTANCE_COMMANDS(X)
#undef X
    bool has_version_1_1;
    char application[LABEL_SIZE], engine[LABEL_SIZE];
};

/* Takes an instance or one of its physical devices. */
struct instance *instance_of(const void *object);

#endif
