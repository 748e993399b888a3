#include "layer/submit/frame_counter.h"

void frame_counter_init(struct frame_counter *frames)
{
    *frames = (struct frame_counter){0};
    pthread_mutex_init(&frames->lock, NULL);
}

void frame_counter_finish(struct frame_counter *frames)
{
    pthread_mutex_destroy(&frames->lock);
}

struct position frame_counter_add_batch(struct frame_counter *frames, bool has_work)
{
    pthread_mutex_lock(&frames->lock);
    struct position position = frames->next;
    frames->next.batch++;
    frames->after_boundary &= !has_work;
    pthread_mutex_unlock(&frames->lock);
    return position;
}

void frame_counter_signal(struct frame_counter *frames, enum frame_rule rule,
                          enum frame_signal signal)
{
    static const enum frame_rule listener[] = {
        [SIGNAL_PRESENT] = FRAME_AT_PRESENT,
        [SIGNAL_BOUNDARY] = FRAME_AT_PRESENT,
        [SIGNAL_SUBMIT] = FRAME_AT_SUBMIT,
        [SIGNAL_LABEL] = FRAME_AT_LABEL,
    };
    if (listener[signal] != rule)
        return;
    pthread_mutex_lock(&frames->lock);
    /* An application may mark the end of a frame and then present that same frame. */
    frames->next = (struct position){.frame = frames->next.frame + !frames->after_boundary};
    frames->after_boundary = signal == SIGNAL_BOUNDARY;
    pthread_mutex_unlock(&frames->lock);
}
