#include "layer/device/frame_counter.h"

#include <stdatomic.h>

static atomic_uint ended_in_process;

void frame_counter_init(struct frame_counter *frames, enum frame_rule rule)
{
    *frames = (struct frame_counter){.rule = rule};
    pthread_mutex_init(&frames->lock, NULL);
}

void frame_counter_finish(struct frame_counter *frames)
{
    pthread_mutex_destroy(&frames->lock);
}

struct position frame_counter_peek(struct frame_counter *frames)
{
    pthread_mutex_lock(&frames->lock);
    struct position position = frames->next;
    pthread_mutex_unlock(&frames->lock);
    return position;
}

uint64_t frame_counter_shown(struct frame_counter *frames)
{
    pthread_mutex_lock(&frames->lock);
    struct position next = frames->next;
    bool ended = frames->after_boundary || (frames->rule != FRAME_AT_PRESENT && !next.batch);
    pthread_mutex_unlock(&frames->lock);
    return next.frame - (ended && next.frame);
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

uint32_t frame_counters_take_ended(void)
{
    return atomic_exchange(&ended_in_process, 0);
}

void frame_counter_signal(struct frame_counter *frames, enum frame_signal signal)
{
    static const enum frame_rule rule_for[] = {
        [SIGNAL_PRESENT] = FRAME_AT_PRESENT,
        [SIGNAL_BOUNDARY] = FRAME_AT_PRESENT,
        [SIGNAL_SUBMIT] = FRAME_AT_SUBMIT,
        [SIGNAL_LABEL] = FRAME_AT_LABEL,
    };
    if (rule_for[signal] != frames->rule)
        return;
    pthread_mutex_lock(&frames->lock);
    /* An application may mark the end of a frame and then present that same frame. */
    ended_in_process += !frames->after_boundary;
    frames->next = (struct position){.frame = frames->next.frame + !frames->after_boundary};
    frames->after_boundary = signal == SIGNAL_BOUNDARY;
    pthread_mutex_unlock(&frames->lock);
}

struct position label_frames_renumber(struct label_frames *frames, struct position counted)
{
    if (counted.frame != frames->latest.frame)
        frames->first_batch = 0;
    if (counted.batch < frames->first_batch)
        frames->first_batch = counted.batch;
    frames->latest = counted;
    return (struct position){counted.frame + frames->count, counted.batch - frames->first_batch};
}

void label_frames_end(struct label_frames *frames, struct position counted)
{
    frames->count++;
    frames->latest = counted;
    frames->first_batch = counted.batch + 1;
}
