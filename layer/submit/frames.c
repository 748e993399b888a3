#include "layer/submit/frames.h"

void frames_init(struct frames *frames)
{
    *frames = (struct frames){0};
    pthread_mutex_init(&frames->lock, NULL);
}

void frames_finish(struct frames *frames)
{
    pthread_mutex_destroy(&frames->lock);
}

struct position frames_count_batch(struct frames *frames, bool has_work)
{
    pthread_mutex_lock(&frames->lock);
    struct position position = frames->next;
    frames->next.batch++;
    frames->after_boundary &= !has_work;
    pthread_mutex_unlock(&frames->lock);
    return position;
}

void frames_signal(struct frames *frames, enum frame_rule rule, enum frame_signal signal)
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
