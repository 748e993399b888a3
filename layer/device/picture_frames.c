#include "layer/device/picture_frames.h"

enum {
    /* How many frames before it runs a one-time command buffer may be recorded. Frames that end at
     * a submit or a label can be much shorter than those which a program presents. */
    PRESENTS_AHEAD = 4,
    OTHER_FRAMES_AHEAD = 64,
};

uint32_t picture_frames_before(uint64_t frame)
{
    const struct frame_list *chosen = &layer_config.picture_frames;
    uint32_t count = 0;
    while (count < chosen->count && chosen->frames[count] < frame)
        count++;
    return count;
}

bool picture_frame_is_chosen(uint64_t frame)
{
    return picture_frames_before(frame + 1) > picture_frames_before(frame);
}

uint64_t picture_frames_now(const struct picture_frames *frames, struct frame_counter *counter)
{
    return frame_counter_peek(counter).frame + frames->label_frames;
}

bool picture_frames_lie_ahead(const struct picture_frames *frames, struct frame_counter *counter,
                              bool runs_once)
{
    uint64_t now = picture_frames_now(frames, counter);
    uint64_t ahead = counter->rule == FRAME_AT_PRESENT ? PRESENTS_AHEAD : OTHER_FRAMES_AHEAD;
    return picture_frames_before(runs_once ? now + ahead + 1 : UINT64_MAX) >
           picture_frames_before(now);
}

bool picture_frames_present(struct picture_frames *frames, struct frame_counter *counter,
                            uint64_t *shown)
{
    uint32_t by_labels = frames->label_frames;
    *shown = frame_counter_shown(counter) + by_labels - (by_labels && !frames->in_frame_label);
    uint32_t reached = picture_frames_before(*shown + 1);
    return atomic_exchange(&frames->presented, reached) < reached;
}
