/*
 * The device extensions that the layer offers, and those that it enables for itself.
 *
 * It offers VK_EXT_frame_boundary on every driver, so that a replay with no display can mark its
 * frames. It enables calibrated timestamps, without which Vulkan does not promise that the times of
 * different submits can be compared.
 */
#ifndef UTC_LAYER_EXTENSIONS_H
#define UTC_LAYER_EXTENSIONS_H

#include "layer/inspect/chain.h"
#include "layer/loader/instance.h"

/* 0 if the driver lacks it. */
uint32_t extension_version(const struct instance *instance, VkPhysicalDevice physical,
                           const char *name);

/* What the layers below are asked for. */
struct device_request {
    VkDeviceCreateInfo info;
    bool hides_boundaries; /* the application may mark frames, and the driver must not see that */
    bool adds_calibration;
    const char **names;
    struct chain_copies copies;
};

/* False if memory ran out. Finish it in either case. */
bool device_request_init(struct device_request *request, const struct instance *instance,
                         VkPhysicalDevice physical, const VkDeviceCreateInfo *asked);
void device_request_finish(struct device_request *request);

#endif
