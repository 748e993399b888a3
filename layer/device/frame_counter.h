/* Numbers a device's frames and batches. No other code decides that a frame has ended. */
#ifndef UTC_LAYER_FRAME_COUNTER_H
#define UTC_LAYER_FRAME_COUNTER_H

#include <pthread.h>

#include "layer/base/config.h"
#include "layer/write/span.h"

/* What the application did that may end a frame. */
enum frame_signal {
    SIGNAL_PRESENT,
    SIGNAL_BOUNDARY, /* a VkFrameBoundaryEXT that ends a frame */
    SIGNAL_SUBMIT,
    SIGNAL_LABEL, /* a queue label that UTC_FRAME_END names */
};

/* Counts in the order of the application's calls, on any thread. */
struct frame_counter {
    enum frame_rule rule;
    pthread_mutex_t lock;
    struct position next;
    bool after_boundary; /* a boundary ended the last frame, and no work has been submitted since */
};

void frame_counter_init(struct frame_counter *frames, enum frame_rule rule);
void frame_counter_finish(struct frame_counter *frames);

/* The position that the next batch would get. */
struct position frame_counter_peek(struct frame_counter *frames);
/* The frame that a present would now show, which something else may have ended already. */
uint64_t frame_counter_shown(struct frame_counter *frames);
struct position frame_counter_add_batch(struct frame_counter *frames, bool has_work);
/* How many frames have ended since the last call, on all the devices that the process has had. */
uint32_t frame_counters_take_ended(void);
/* Ends the frame if UTC_FRAME_END says that this signal does. */
void frame_counter_signal(struct frame_counter *frames, enum frame_signal signal);

/*
 * A label in a command buffer can end a frame too, but that is found out only when the worker reads
 * the buffer's marks. The worker adds such frames to the counter's numbers. Zeroed at first.
 */
struct label_frames {
    uint64_t count;
    struct position latest; /* as the counter numbered it */
    uint64_t first_batch;   /* of the present frame, likewise */
};

/* Both take a position that the counter gave. The first returns the one for the trace. */
struct position label_frames_renumber(struct label_frames *frames, struct position counted);
void label_frames_end(struct label_frames *frames, struct position counted);

#endif
