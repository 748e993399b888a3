/*
 * Keeps structs from the layers below: frame boundaries where only we know the extension, and
 * changes of the present mode where we have chosen it. The application's memory is never written.
 */
#ifndef UTC_LAYER_UNLINK_H
#define UTC_LAYER_UNLINK_H

#include "layer/device/device.h"
#include "layer/inspect/chain.h"

/* Points *chain at a chain without the struct of this type. False if memory ran out. */
bool chain_unlink(struct chain_copies *copies, const void **chain, VkStructureType type);

/*
 * Puts functions that unlink into the device's dispatch table, where any are needed. So all the
 * rest of the layer still sees the structs.
 */
void unlink_install(struct device *device);

#endif
