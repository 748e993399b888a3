#include "layer/device/picture_frames.h"

enum {
    /* How many frames before it runs a one-time command buffer may be recorded. Frames that end at
     * a submit or a label can be much shorter than those which a program presents. */
    PRESENTS_AHEAD = 4,
    OTHER_FRAMES_AHEAD = 64,
    /* A picture counts for at least this much, which also bounds the number of files. */
    LEAST_PICTURE_BYTES = 16 << 10,
};

/* By all devices together. */
static struct {
    _Alignas(8) _Atomic uint64_t bytes;
} spent[FRAME_LIST_MOST];

/* How many of the chosen frames come before this one. */
static uint32_t count_before(uint64_t frame)
{
    const struct frame_list *chosen = &layer_config.picture_frames;
    uint32_t count = 0;
    while (count < chosen->count && chosen->frames[count] < frame)
        count++;
    return count;
}

uint32_t picture_frame_place(uint64_t frame)
{
    uint32_t place = count_before(frame);
    return count_before(frame + 1) > place ? place : NO_PICTURE_FRAME;
}

bool picture_frames_lie_ahead(const struct picture_frames *frames, struct frame_counter *counter,
                              bool runs_once)
{
    uint64_t now = frame_counter_peek(counter).frame + frames->label_frames;
    uint64_t ahead = counter->rule == FRAME_AT_PRESENT ? PRESENTS_AHEAD : OTHER_FRAMES_AHEAD;
    return count_before(runs_once ? now + ahead + 1 : UINT64_MAX) > count_before(now);
}

uint32_t picture_frames_present(struct picture_frames *frames, struct frame_counter *counter,
                                uint64_t *shown)
{
    uint32_t by_labels = frames->label_frames;
    *shown = frame_counter_shown(counter) + by_labels - (by_labels && !frames->in_frame_label);
    uint32_t reached = count_before(*shown + 1);
    return atomic_exchange(&frames->presented, reached) < reached ? reached - 1 : NO_PICTURE_FRAME;
}

static uint64_t counted_bytes(uint64_t bytes)
{
    return bytes && bytes < LEAST_PICTURE_BYTES ? LEAST_PICTURE_BYTES : bytes;
}

bool picture_frames_spend(const struct picture_frames *frames, uint32_t place, uint64_t bytes,
                          bool presented)
{
    uint64_t share = layer_config.inspect_limit / layer_config.picture_frames.count;
    uint64_t reserved = presented ? 0 : counted_bytes(frames->present_bytes);
    bytes = counted_bytes(bytes);
    if (atomic_fetch_add(&spent[place].bytes, bytes) + bytes + reserved <= share)
        return true;
    spent[place].bytes -= bytes;
    return false;
}
