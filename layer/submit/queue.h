/* A VkQueue. We use it only within the application's own calls on it. */
#ifndef UTC_LAYER_QUEUE_H
#define UTC_LAYER_QUEUE_H

#include "layer/submit/plan.h"
#include "layer/submit/transcript.h"

struct queue {
    _Atomic(VkQueue) handle; /* NULL until the application has asked for it */
    struct family *family;
    uint32_t index;
    VkDeviceQueueCreateFlags flags;
    struct kit_stock kits;

    /* Uncontended, unless the queue was created as internally synchronised. */
    pthread_mutex_t lock;
    struct plan plan;
    struct label_stack labels; /* queue labels, which nest apart from those of command buffers */

    /* The worker's own. */
    struct queue_story story;
    bool stalled;
};

void queue_init(struct queue *queue, struct family *family, uint32_t index,
                VkDeviceQueueCreateFlags flags);
void queue_finish(struct queue *queue);
struct queue *queue_of(VkQueue handle);

/* Whether the pNext chain of a submit, a present or a sparse bind marks the end of a frame. */
bool chain_ends_frame(const void *chain);

#endif
