#include "layer/record/recording.h"

#include <stdlib.h>
#include <string.h>

#include "layer/base/label_stack.h"

/* A larger recording is not kept, so that the spares hold little memory. */
enum { MOST_SPARE_MARKS = 4096 };

struct recording *recording_create(struct family *family)
{
    for (size_t i = 0; i < SPARE_RECORDINGS; i++) {
        struct recording *_Atomic *place = &family->spare_recordings[i];
        struct recording *spare = *place ? atomic_exchange(place, NULL) : NULL;
        if (spare)
            return spare;
    }
    struct recording *recording = malloc(sizeof *recording);
    if (!recording)
        return NULL;
    *recording = (struct recording){.references = 1, .family = family};
    query_list_init(&recording->stamps, &family->timestamps);
    return recording;
}

struct recording *recording_retain(struct recording *recording)
{
    atomic_fetch_add_explicit(&recording->references, 1, memory_order_relaxed);
    return recording;
}

#define EMPTIED(v)                                                                                 \
    {                                                                                              \
        (v).items, 0, (v).capacity                                                                 \
    }

/* Leaves it as new, but with the memory of the arrays that every frame fills. */
static void recording_empty(struct recording *self)
{
    query_list_empty(&self->stamps);
    vector_each (secondary, &self->secondaries)
        recording_release(*secondary);
    vector_each (picture, &self->pictures)
        slice_release(picture->slice);
    free(self->pictures.items);
    free(self->secondaries.items);
    free(self->text.items);
    *self = (struct recording){.references = 1,
                               .family = self->family,
                               .stamps = self->stamps,
                               .marks = EMPTIED(self->marks),
                               .passes = EMPTIED(self->passes),
                               .shaders = EMPTIED(self->shaders),
                               .handles = EMPTIED(self->handles)};
}

static void destroy_empty(struct recording *recording)
{
    query_list_finish(&recording->stamps);
    free(recording->marks.items);
    free(recording->passes.items);
    free(recording->shaders.items);
    free(recording->handles.items);
    free(recording);
}

void recording_release(struct recording *recording)
{
    if (!recording || atomic_fetch_sub(&recording->references, 1) > 1)
        return;
    recording_empty(recording);
    for (size_t i = 0; i < SPARE_RECORDINGS && recording->marks.capacity <= MOST_SPARE_MARKS; i++) {
        struct recording *none = NULL;
        if (atomic_compare_exchange_strong(&recording->family->spare_recordings[i], &none,
                                           recording))
            return;
    }
    destroy_empty(recording);
}

void recording_destroy_spares(struct family *family)
{
    for (size_t i = 0; i < SPARE_RECORDINGS; i++) {
        if (family->spare_recordings[i])
            destroy_empty(family->spare_recordings[i]);
    }
}

void recording_add(struct recording *recording, struct mark mark)
{
    if (!mark.source)
        mark.source = recording;
    if (mark.stamp == SLOT_DEFERRED && !recording->has_deferred) {
        recording->has_deferred = true;
        recording->first_deferred = recording->marks.count;
    }
    recording->marks_lost |= !vector_push(&recording->marks, mark);
}

void recording_add_named(struct recording *recording, struct mark mark, const char *name)
{
    name = name ? name : "";
    size_t length = label_length(name);
    if (!vector_reserve(&recording->text, length + 1)) {
        recording->marks_lost = true;
        return;
    }
    mark.name = recording->text.count;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): length + 1 is never 0 */
    memcpy(recording->text.items + mark.name, name, length);
    recording->text.count += (uint32_t)length;
    vector_put(&recording->text, '\0');
    recording_add(recording, mark);
}

void recording_add_handle(struct recording *recording, struct name_source *source,
                          enum object_type type, uint64_t key)
{
    if (!key)
        return;
    if (!source->count)
        *source = (struct name_source){.type = type, .first = recording->handles.count};
    if (vector_push(&recording->handles, key))
        source->count++;
    else
        recording->marks_lost = true;
}

void recording_settle(struct recording *recording, slot_t stamp)
{
    if (!recording->has_deferred)
        return;
    for (uint32_t i = recording->first_deferred; i < recording->marks.count; i++) {
        if (recording->marks.items[i].stamp == SLOT_DEFERRED)
            recording->marks.items[i].stamp = stamp;
    }
    recording->has_deferred = false;
}

bool label_watch_ends_frame(struct label_watch *watch, const struct mark *mark)
{
    if (mark->type == MARK_LABEL_BEGIN && config_label_ends_frame(mark_name(mark))) {
        bool was_open = watch->depth;
        watch->depth = 1;
        return was_open;
    }
    if (mark->type == MARK_LABEL_BEGIN && watch->depth)
        watch->depth++;
    if (mark->type == MARK_LABEL_END && watch->depth)
        return !--watch->depth;
    return mark->type == MARK_FRAME_END;
}

static bool affects_what_follows(const struct recording *recording)
{
    uint32_t depth = 0;
    vector_each (mark, &recording->marks) {
        if (mark->type == MARK_FRAME_END || (mark->type == MARK_LABEL_END && !depth--))
            return true;
        if (mark->type == MARK_LABEL_BEGIN && config_label_ends_frame(mark_name(mark)))
            return true;
        depth += mark->type == MARK_LABEL_BEGIN;
    }
    return depth;
}

struct recording *recording_copy_labels(const struct recording *recording)
{
    struct recording *labels =
        affects_what_follows(recording) ? recording_create(recording->family) : NULL;
    if (!labels)
        return NULL;
    labels->span_counts[KIND_LABEL] = recording->span_counts[KIND_LABEL];
    vector_each (mark, &recording->marks) {
        struct mark copy = {.type = mark->type, .stamp = SLOT_MISSING(REASON_BACKLOG)};
        if (mark->type == MARK_LABEL_BEGIN)
            recording_add_named(labels, copy, mark_name(mark));
        else if (mark->type == MARK_LABEL_END || mark->type == MARK_FRAME_END)
            recording_add(labels, copy);
    }
    return labels;
}
