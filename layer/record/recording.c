#include "layer/record/recording.h"

#include <stdlib.h>

struct recording *recording_create(struct family *family)
{
    struct recording *recording = malloc(sizeof *recording);
    if (recording)
        *recording = (struct recording){.references = 1, .stamps.family = family};
    return recording;
}

struct recording *recording_retain(struct recording *recording)
{
    atomic_fetch_add_explicit(&recording->references, 1, memory_order_relaxed);
    return recording;
}

void recording_release(struct recording *recording)
{
    if (!recording || atomic_fetch_sub(&recording->references, 1) > 1)
        return;
    stamps_finish(&recording->stamps);
    vector_each (secondary, &recording->secondaries)
        recording_release(*secondary);
    free(recording->secondaries.items);
    free(recording->marks.items);
    free(recording->passes.items);
    free(recording->shaders.items);
    free(recording->text.items);
    free(recording);
}

void recording_add(struct recording *recording, struct mark mark)
{
    if (!mark.source)
        mark.source = recording;
    if (mark.stamp == STAMP_DEFERRED && !recording->has_deferred) {
        recording->has_deferred = true;
        recording->first_deferred = recording->marks.count;
    }
    recording->marks_lost |= !vector_push(&recording->marks, mark);
}

void recording_settle(struct recording *recording, stamp_t stamp)
{
    if (!recording->has_deferred)
        return;
    for (uint32_t i = recording->first_deferred; i < recording->marks.count; i++) {
        if (recording->marks.items[i].stamp == STAMP_DEFERRED)
            recording->marks.items[i].stamp = stamp;
    }
    recording->has_deferred = false;
}
