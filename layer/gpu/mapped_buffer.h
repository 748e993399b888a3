/* A buffer that the GPU copies into and the host reads, in coherent memory of its own. */
#ifndef UTC_LAYER_MAPPED_BUFFER_H
#define UTC_LAYER_MAPPED_BUFFER_H

#include "layer/device/device.h"

struct mapped_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes;
};

/* False if memory ran out. There is then nothing to finish. */
bool mapped_buffer_init(struct mapped_buffer *buffer, const struct device *device,
                        VkDeviceSize size);
void mapped_buffer_finish(struct mapped_buffer *buffer, const struct device *device);

#endif
