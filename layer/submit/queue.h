/* A VkQueue. We use it only within the application's own calls on it. */
#ifndef UTC_LAYER_QUEUE_H
#define UTC_LAYER_QUEUE_H

#include "layer/retire/span_builder.h"
#include "layer/submit/rewrite.h"
#include "layer/submit/turns.h"

struct queue {
    _Atomic(VkQueue) handle; /* NULL until the application has asked for it */
    struct family *family;
    uint32_t index;
    VkDeviceQueueCreateFlags flags;
    struct queue_history *history; /* the worker's, once the queue is set up */

    /* Uncontended, unless the queue was created as internally synchronised. */
    pthread_mutex_t lock;
    struct rewrite rewrite;
    struct label_stack labels; /* queue labels, which nest apart from those of command buffers */
    struct label_watch frame_label;
};

void queue_init(struct queue *queue, struct family *family, uint32_t index,
                VkDeviceQueueCreateFlags flags, struct queue_history *history);
void queue_finish(struct queue *queue);
struct queue *queue_of(VkQueue handle);

/*
 * Every call that can end a frame returns through here, after the driver's call and with no lock
 * held. Returns the result.
 */
VkResult queue_leave(struct device *device, VkResult result);

/* Whether the pNext chain of a submit, a present or a sparse bind marks the end of a frame. */
bool chain_ends_frame(const void *chain);

#endif
