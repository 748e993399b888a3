/* Which of our functions the application gets, and which of the next layer's we call. */
#ifndef UTC_LAYER_HOOKS_H
#define UTC_LAYER_HOOKS_H

#include "layer/api/dispatch.h"

void dispatch_init(struct dispatch *vk, VkDevice device, PFN_vkGetDeviceProcAddr from_device,
                   VkInstance instance, PFN_vkGetInstanceProcAddr from_instance);

/* The hooks of instance commands. api/dispatch.h declares the others. */
__typeof__(vkCreateInstance) hook_CreateInstance;
__typeof__(vkDestroyInstance) hook_DestroyInstance;
__typeof__(vkCreateDevice) hook_CreateDevice;
__typeof__(vkEnumerateDeviceExtensionProperties) hook_EnumerateDeviceExtensionProperties;
__typeof__(vkGetPhysicalDeviceFeatures2) hook_GetPhysicalDeviceFeatures2,
    hook_GetPhysicalDeviceFeatures2KHR;

#endif
