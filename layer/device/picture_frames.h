/*
 * Which of a device's work lies in the frames of UTC_INSPECT_FRAMES, and how much of the limit each
 * of those has left. Any thread may ask.
 */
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

    atomic_uint presented; /* how many of the chosen frames have had their present */
    _Alignas(8) _Atomic uint64_t present_bytes; /* of the newest swapchain's images */
};

#define NO_PICTURE_FRAME UINT32_MAX

/* The frame's place among the chosen ones, or NO_PICTURE_FRAME. */
uint32_t picture_frame_place(uint64_t frame);

/* Whether commands that are recorded now may run in a chosen frame. */
bool picture_frames_lie_ahead(const struct picture_frames *frames, struct frame_counter *counter,
                              bool runs_once);
/* Call once for each present. Returns the place of the chosen frame that it is the first present of
 * or after, or NO_PICTURE_FRAME, and sets the frame that it shows. */
uint32_t picture_frames_present(struct picture_frames *frames, struct frame_counter *counter,
                                uint64_t *shown);

/*
 * Takes a picture's bytes out of that frame's equal share of UTC_INSPECT_LIMIT, if they fit. Those
 * of passes leave room for the presented one.
 */
bool picture_frames_spend(const struct picture_frames *frames, uint32_t place, uint64_t bytes,
                          bool presented);

#endif
