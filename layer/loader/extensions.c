#include "layer/loader/extensions.h"

#include <stdlib.h>

#include "layer/loader/hooks.h"
#include "layer/loader/unlink.h"

#define BOUNDARY VK_EXT_FRAME_BOUNDARY_EXTENSION_NAME
#define BOUNDARY_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT

/*
 * The loader adds the extensions of our manifest to the driver's list, unless they are in it. The
 * manifest gives version 0, which no driver does, so the version tells whose an entry is.
 */
uint32_t extension_version(const struct instance *instance, VkPhysicalDevice physical,
                           const char *name)
{
    uint32_t count = 0, version = 0;
    instance->EnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *offered = calloc(count + 1, sizeof *offered);
    if (offered && instance->EnumerateDeviceExtensionProperties(physical, NULL, &count, offered) >=
                       VK_SUCCESS) {
        for (uint32_t i = 0; i < count && !version; i++)
            version = strcmp(offered[i].extensionName, name) ? 0 : offered[i].specVersion;
    }
    free(offered);
    return version;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateDeviceExtensionProperties(
    VkPhysicalDevice physical, const char *layer, uint32_t *count, VkExtensionProperties *offered)
{
    VkResult result =
        instance_of(physical)->EnumerateDeviceExtensionProperties(physical, layer, count, offered);
    for (uint32_t i = 0; offered && result >= VK_SUCCESS && i < *count; i++) {
        if (!offered[i].specVersion && !strcmp(offered[i].extensionName, BOUNDARY))
            offered[i].specVersion = 1;
    }
    return result;
}

/* This chain is the call's output, so the link can be taken out in place and put back. */
static void get_features(PFN_vkGetPhysicalDeviceFeatures2 next, VkPhysicalDevice physical,
                         VkPhysicalDeviceFeatures2 *features)
{
    VkBaseOutStructure *before = (VkBaseOutStructure *)features;
    while (before->pNext && before->pNext->sType != BOUNDARY_FEATURES)
        before = before->pNext;
    VkPhysicalDeviceFrameBoundaryFeaturesEXT *boundary = (void *)before->pNext;
    if (boundary)
        before->pNext = boundary->pNext;
    next(physical, features);
    if (boundary) {
        before->pNext = (VkBaseOutStructure *)boundary;
        boundary->frameBoundary = true;
    }
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical,
                                                           VkPhysicalDeviceFeatures2 *features)
{
    get_features(instance_of(physical)->GetPhysicalDeviceFeatures2, physical, features);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2KHR(VkPhysicalDevice physical,
                                                              VkPhysicalDeviceFeatures2 *features)
{
    get_features(instance_of(physical)->GetPhysicalDeviceFeatures2KHR, physical, features);
}

/* NULL if the driver has neither, or the application enables one itself. */
static const char *calibration_to_add(const struct instance *instance, VkPhysicalDevice physical,
                                      const VkDeviceCreateInfo *asked)
{
    static const char *const names[] = {"VK_EXT_calibrated_timestamps",
                                        "VK_KHR_calibrated_timestamps"};
    const char *found = NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (extension_listed(asked->ppEnabledExtensionNames, asked->enabledExtensionCount,
                             names[i]))
            return NULL;
        if (!found && extension_version(instance, physical, names[i]))
            found = names[i];
    }
    return found;
}

bool device_request_init(struct device_request *request, const struct instance *instance,
                         VkPhysicalDevice physical, const VkDeviceCreateInfo *asked)
{
    *request = (struct device_request){.info = *asked};
    if (layer_config.disabled)
        return true;
    request->names = calloc(asked->enabledExtensionCount + 1, sizeof *request->names);
    if (!request->names)
        return false;

    uint32_t count = 0;
    for (uint32_t i = 0; i < asked->enabledExtensionCount; i++) {
        const char *name = asked->ppEnabledExtensionNames[i];
        if (strcmp(name, BOUNDARY) != 0 || extension_version(instance, physical, name))
            request->names[count++] = name;
        else
            request->hides_boundaries = true;
    }
    request->names[count] = calibration_to_add(instance, physical, asked);
    request->adds_calibration = request->names[count];
    request->info.enabledExtensionCount = count + request->adds_calibration;
    request->info.ppEnabledExtensionNames = request->names;
    return extension_listed(request->names, count, BOUNDARY) ||
           chain_unlink(&request->copies, &request->info.pNext, BOUNDARY_FEATURES);
}

void device_request_finish(struct device_request *request)
{
    chain_copies_finish(&request->copies);
    free(request->names);
}
