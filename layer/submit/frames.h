/* Counts a device's frames and batches, in the order of the application's calls. */
#ifndef UTC_LAYER_FRAMES_H
#define UTC_LAYER_FRAMES_H

#include <pthread.h>

#include "layer/config.h"
#include "layer/write/span.h"

enum frame_signal {
    SIGNAL_PRESENT,
    SIGNAL_BOUNDARY, /* a VkFrameBoundaryEXT that ends a frame */
    SIGNAL_SUBMIT,
    SIGNAL_LABEL, /* a queue label that UTC_FRAME_END names */
};

struct frames {
    pthread_mutex_t lock;
    struct position next;
    bool after_boundary; /* and no work has been submitted since */
};

void frames_init(struct frames *frames);
void frames_finish(struct frames *frames);

struct position frames_count_batch(struct frames *frames, bool has_work);
/* Ends the frame if the rule in force listens to this signal. */
void frames_signal(struct frames *frames, enum frame_rule rule, enum frame_signal signal);

#endif
