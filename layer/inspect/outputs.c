#include "layer/inspect/outputs.h"

#include <stdlib.h>

#include "layer/base/hash.h"
#include "layer/inspect/buffers.h"
#include "layer/inspect/inspector.h"

/* A dispatch may write a few bytes of a huge binding, so such bindings are copied within a budget.
 */
enum { WIDE_BINDING = 4 << 20 };

static void output_list_finish(void *list)
{
    struct output_list *self = list;
    bindings_finish(&self->bindings);
    free(self->outputs.items);
    free(self->reads.items);
}

struct output_list *output_list_of(const struct command_buffer *buffer)
{
    return tracked_find(buffer->device, TRACKED_OUTPUT_LIST, (uintptr_t)buffer->handle);
}

void output_list_open(struct command_buffer *buffer)
{
    struct device *device = buffer->device;
    tracked_remove(device, TRACKED_OUTPUT_LIST, (uintptr_t)buffer->handle);
    if (!inspector_wants_outputs(device))
        return;
    struct output_list *list = object_create(sizeof *list, output_list_finish);
    if (!tracked_add(device, TRACKED_OUTPUT_LIST, (uintptr_t)buffer->handle, list))
        return;
    list->device = device;
    list->buffer = buffer;
    output_list_begin(list, UTC_BY_PASS, config_times(KIND_RENDER_PASS));
}

void output_list_note(struct output_list *list, struct picture_copy copy)
{
    struct recording *recording = list->buffer->recording;
    copy.by = list->by;
    copy.in_span = list->in_span;
    if (!vector_push(&recording->pictures, copy)) {
        slice_release(copy.slice);
        recording->marks_lost = true;
    } else if (copy.role != ROLE_INHERITED) {
        recording_add(recording, (struct mark){.type = MARK_PICTURE,
                                               .picture = recording->pictures.count - 1});
    }
}

static void keep_reach(struct output_list *list)
{
    if (list->reach)
        output_list_note(list, (struct picture_copy){.role = ROLE_REACH,
                                                     .reach = list->reach,
                                                     .type.element = list->address_element});
    list->reach = 0;
}

void output_list_close(struct command_buffer *buffer)
{
    struct output_list *list = output_list_of(buffer);
    if (!list)
        return;
    /* What is still listed belongs to a pass that ends in another buffer. */
    keep_reach(list);
    vector_each (copy, &list->outputs) {
        if (buffer->recording->continues_pass)
            copy->role = ROLE_INHERITED;
        else
            copy->reason = copy->reason ? copy->reason : REASON_AT_FRAME_END;
        output_list_note(list, *copy);
    }
    tracked_remove(buffer->device, TRACKED_OUTPUT_LIST, (uintptr_t)buffer->handle);
}

void output_list_begin(struct output_list *list, const char *by, bool in_span)
{
    list->by = by;
    list->in_span = in_span;
    list->reads.count = 0;
}

bool output_list_copies(const struct output_list *list)
{
    return picture_frames_lie_ahead(&list->device->picture_frames, &list->device->frames,
                                    list->buffer->cursor.runs_once);
}

static enum reason why_not_copied(const struct output_list *list)
{
    const struct recording *recording = list->buffer->recording;
    if (recording->why_untimed)
        return recording->why_untimed;
    /* It may run again, and overwrite its copies, before any submit could keep them. */
    if (list->buffer->secondary && recording->simultaneous)
        return REASON_SIMULTANEOUS_USE;
    return output_list_copies(list) ? REASON_NONE : REASON_RECORDED_EARLY;
}

static enum reason take_copy(struct output_list *list, struct picture_copy *copy)
{
    struct command_buffer *buffer = list->buffer;
    struct family *family = buffer->recording->family;
    VkDeviceSize bytes = picture_copy_bytes(copy);
    if (copy->descriptor.is_known && copy->buffer && bytes > WIDE_BINDING &&
        !inspector_spend(&list->device->inspector->wide_bytes, bytes))
        return REASON_AT_FRAME_END;
    enum reason reason = picture_memory_take(&family->recorded_pictures, bytes, &copy->slice);
    if (reason)
        return reason;
    copy->runs_once = buffer->cursor.runs_once && !buffer->secondary;
    picture_copy_record(copy, family, buffer->handle);
    /* A submit fetches results only from the recordings that have queries. */
    if (!query_list_used(&buffer->recording->stamps))
        buffer_stamp(buffer);
    return REASON_NONE;
}

/* Gives each output that is no attachment a number after those of the attachments. */
static void number_outputs(struct output_list *list)
{
    uint32_t next = 0;
    vector_each (copy, &list->outputs) {
        if (copy->is_attachment && copy->attachment >= next)
            next = copy->attachment + 1;
    }
    vector_each (copy, &list->outputs) {
        if (!copy->is_attachment)
            copy->attachment = copy->layer && next ? next - 1 : next++;
    }
}

void output_list_end(struct output_list *list)
{
    enum reason why_none = list->outputs.count ? why_not_copied(list) : REASON_NONE;
    keep_reach(list);
    number_outputs(list);
    vector_each (copy, &list->outputs) {
        if (!copy->reason)
            copy->reason = why_none ? why_none : take_copy(list, copy);
        if (copy->reason && copy->is_upload)
            copy->reason = REASON_UPLOAD;
        output_list_note(list, *copy);
        if (copy->is_resolved)
            output_list_note(list,
                             (struct picture_copy){.role = ROLE_READ, .resource = copy->resource});
    }
    list->outputs.count = 0;
}

void output_list_suspend(struct output_list *list)
{
    uint32_t kept = 0;
    vector_each (copy, &list->outputs) {
        if (!copy->is_attachment)
            list->outputs.items[kept++] = *copy;
    }
    list->outputs.count = kept;
}

static bool is_same_place(const struct picture_copy *a, const struct picture_copy *b)
{
    return a->buffer == b->buffer && a->image == b->image &&
           !memcmp(&a->range, &b->range, sizeof a->range) &&
           !memcmp(&a->subresource, &b->subresource, sizeof a->subresource) &&
           !memcmp(&a->offset, &b->offset, sizeof a->offset) &&
           !memcmp(&a->extent, &b->extent, sizeof a->extent);
}

void output_list_write(struct output_list *list, const struct picture_copy *copy)
{
    for (uint32_t i = copy->is_attachment ? 0 : list->outputs.count; i--;) {
        struct picture_copy *listed = &list->outputs.items[i];
        if (!is_same_place(listed, copy))
            continue;
        /* A shader may write one binding as several types. */
        if (listed->type.element != copy->type.element ||
            strcmp(listed->type.words, copy->type.words) != 0)
            listed->type = (struct contents_type){0};
        return;
    }
    list->buffer->recording->marks_lost |= !vector_push(&list->outputs, *copy);
}

void output_list_write_buffer(struct output_list *list, struct resource *buffer,
                              struct picture_copy copy)
{
    if (!buffer)
        return;
    /* A binding shows which bytes are the program's. Any others may be the driver's own. */
    if (buffer->is_opaque && !copy.descriptor.is_known)
        copy.reason = REASON_DRIVER_DATA;
    picture_copy_from_buffer(&copy, list->device, buffer);
    if (copy.range.size)
        output_list_write(list, &copy);
}

void output_list_read(struct output_list *list, const struct resource *resource,
                      struct byte_range range)
{
    if (!resource || !resource->made)
        return;
    range = buffer_clip(resource, range);
    uint64_t key = hash_step(hash_step(resource->identity, range.start), range.size);
    for (uint32_t i = list->reads.count; i--;) {
        if (list->reads.items[i] == key)
            return;
    }
    if (output_list_copies(list) && vector_push(&list->reads, key))
        output_list_note(list, (struct picture_copy){.role = ROLE_READ,
                                                     .resource = resource->identity,
                                                     .buffer = resource->buffer,
                                                     .range = range});
}

void output_list_reach(struct output_list *list, uint32_t reach, enum element element)
{
    if (reach >> REACH_ADDRESS & 1)
        list->address_element =
            !(list->reach >> REACH_ADDRESS & 1) || list->address_element == element
                ? element
                : ELEMENT_UNKNOWN;
    list->reach |= reach;
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_EndCommandBuffer(VkCommandBuffer handle)
{
    if (buffer_of(handle)->recording)
        output_list_close(buffer_of(handle));
    return hook_EndCommandBuffer(handle);
}

static VKAPI_ATTR void VKAPI_CALL inspect_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                             const VkCommandBuffer *secondaries)
{
    struct output_list *list = output_list_of(buffer_of(handle));
    hook_CmdExecuteCommands(handle, count, secondaries);
    for (uint32_t i = 0; list && i < count; i++) {
        const struct recording *inner = buffer_of(secondaries[i])->recording;
        for (uint32_t k = 0; inner && inner->continues_pass && k < inner->pictures.count; k++) {
            struct picture_copy copy = inner->pictures.items[k];
            if (copy.role != ROLE_INHERITED)
                continue;
            copy.role = ROLE_OUTPUT;
            output_list_write(list, &copy);
        }
    }
}

const struct inspecting_hook output_hooks[] = {INSPECTING_HOOK(EndCommandBuffer, )
                                                   INSPECTING_HOOK(CmdExecuteCommands, ){0}};
