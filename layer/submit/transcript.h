/* Pairs the marks of finished submissions into spans and writes them. Only the worker uses it. */
#ifndef UTC_LAYER_TRANSCRIPT_H
#define UTC_LAYER_TRANSCRIPT_H

#include "layer/submit/submission.h"
#include "layer/write/clock.h"
#include "layer/write/draft.h"
#include "layer/write/label_stack.h"

/* What carries over from one submission on a queue to the next. */
struct queue_story {
    struct gpu_clock clock;
    struct label_stack labels;
    struct open_label {
        uint32_t span; /* in the draft, or NO_SPAN if an earlier submission opened it */
        struct moment start;
    } open[LABEL_DEPTH];
};

struct transcript {
    struct draft draft;
    VECTOR(uint64_t) shaders; /* of the open pass */

    /* Frames that labels in command buffers have ended, which no submit could know of. */
    uint64_t label_frames;
    struct position latest; /* as the submit numbered it */
    uint64_t first_batch;   /* of the frame, in that numbering */
};

void transcript_add(struct transcript *transcript, const struct submission *submission);
/* Reports the labels that will now never be closed. */
void transcript_end_queue(struct transcript *transcript, struct queue *queue);
/* Sees to it that some row tells of the loss. */
void transcript_lose_device(struct transcript *transcript);
void transcript_finish(struct transcript *transcript);

#endif
