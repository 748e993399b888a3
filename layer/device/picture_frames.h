/* Which of a device's work lies in the frames of UTC_INSPECT_FRAMES. Any thread may ask. */
#ifndef UTC_LAYER_PICTURE_FRAMES_H
#define UTC_LAYER_PICTURE_FRAMES_H

#include <stdatomic.h>

#include "layer/device/frame_counter.h"

/* Zeroed at first. */
struct picture_frames {
    /*
     * Frames that labels in command buffers have ended. The worker finds those exactly, but too
     * late for a picture, so the submit counts them too.
     */
    atomic_uint label_frames;
    atomic_bool in_frame_label;
    atomic_bool rows_lost; /* memory ran out, so some outputs or layouts are not known */

    atomic_uint presented; /* how many of the chosen frames have had their present */
    _Alignas(8) _Atomic uint64_t present_bytes; /* of the newest swapchain's images */
};

/* How many of the chosen frames come before this one. */
uint32_t picture_frames_before(uint64_t frame);
bool picture_frame_is_chosen(uint64_t frame);

/* The frame that the next batch would be in. */
uint64_t picture_frames_now(const struct picture_frames *frames, struct frame_counter *counter);
/* Whether commands that are recorded now may run in a chosen frame. */
bool picture_frames_lie_ahead(const struct picture_frames *frames, struct frame_counter *counter,
                              bool runs_once);
/* Call once for each present. Sets the frame that it shows, and returns whether it is the first
 * present of or after a chosen frame. */
bool picture_frames_present(struct picture_frames *frames, struct frame_counter *counter,
                            uint64_t *shown);

#endif
