/* Counts a device's frames and batches, in the order of the application's calls. */
#ifndef UTC_LAYER_FRAME_COUNTER_H
#define UTC_LAYER_FRAME_COUNTER_H

#include <pthread.h>

#include "layer/config.h"
#include "layer/write/span.h"

enum frame_signal {
    SIGNAL_PRESENT,
    SIGNAL_BOUNDARY, /* a VkFrameBoundaryEXT that ends a frame */
    SIGNAL_SUBMIT,
    SIGNAL_LABEL, /* a queue label that UTC_FRAME_END names */
};

struct frame_counter {
    pthread_mutex_t lock;
    struct position next;
    bool after_boundary; /* and no work has been submitted since */
};

void frame_counter_init(struct frame_counter *frames);
void frame_counter_finish(struct frame_counter *frames);

struct position frame_counter_add_batch(struct frame_counter *frames, bool has_work);
/* Ends the frame if the rule in force listens to this signal. */
void frame_counter_signal(struct frame_counter *frames, enum frame_rule rule,
                          enum frame_signal signal);

#endif
