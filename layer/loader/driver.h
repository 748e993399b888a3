/* Finds out which driver serves a device, whatever layers lie between it and us. */
#ifndef UTC_LAYER_DRIVER_H
#define UTC_LAYER_DRIVER_H

#include "layer/loader/instance.h"
#include "layer/write/csv_writer.h"

/*
 * Brackets the creation of a device and the filling of its dispatch table, on one thread. The link
 * is our own, and *function gets an address inside the driver if a lower layer hides it from us.
 */
void driver_watch_begin(VkLayerDeviceLink *link, PFN_vkVoidFunction *function);
void driver_watch_end(void);

void driver_identify(struct device_info *info, const struct instance *instance,
                     VkPhysicalDevice physical);
/* Adds the path and build id. The function is any one inside the driver's library. */
void driver_find_library(struct device_info *info, PFN_vkVoidFunction function);

#endif
