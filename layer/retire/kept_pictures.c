#include "layer/retire/kept_pictures.h"

#include <stdio.h>

#include "layer/retire/kept_contents.h"
#include "layer/write/enum_names.h"

static const struct picture_copy *copy_of(const struct mark *mark)
{
    return &mark->source->pictures.items[mark->picture];
}

bool kept_pictures_add(struct submission *submission, struct kept_picture picture)
{
    struct picture_copy *copy = &picture.copy;
    if (!vector_reserve(&submission->pictures, 1))
        return false;

    if (!copy->reason && copy->role == ROLE_OUTPUT)
        copy->reason = submission->reason;
    if (copy->reason || copy->role != ROLE_OUTPUT)
        copy->slice = (struct slice){0};
    else if (copy->runs_once)
        slice_retain(copy->slice);
    else
        copy->reason = picture_memory_take(&submission->family->kept_pictures,
                                           picture_copy_bytes(copy), &copy->slice);
    vector_put(&submission->pictures, picture);
    return true;
}

void kept_pictures_choose(struct submission *submission, const struct execution *execution,
                          uint64_t frame, struct label_watch *labels)
{
    struct picture_frames *frames = &submission->family->device->picture_frames;
    vector_each (mark, &execution->recording->marks) {
        if (label_watch_ends_frame(labels, mark))
            frames->label_frames++;
        uint64_t now = frame + frames->label_frames;
        if (mark->type == MARK_PICTURE && copy_of(mark)->role <= ROLE_UNSEEN &&
            picture_frame_is_chosen(now) &&
            !kept_pictures_add(submission,
                               (struct kept_picture){execution, mark, now, *copy_of(mark), false}))
            frames->rows_lost = true;
    }
    if (execution->recording->marks_lost)
        frames->rows_lost = true;
    frames->in_frame_label = labels->depth;
}

void kept_pictures_fill(struct submission *submission, const struct execution *execution,
                        VkCommandBuffer commands)
{
    const struct family *family = submission->family;
    vector_each (picture, &submission->pictures) {
        if (picture->execution != execution || !picture->copy.slice.block)
            continue;
        /* The barrier after the recording's own copy has made that visible to this one. */
        struct slice from = copy_of(picture->mark)->slice, to = picture->copy.slice;
        if (!picture->copy.runs_once)
            family->device->vk.CmdCopyBuffer(
                commands, from.block->buffer.handle, to.block->buffer.handle, 1,
                &(VkBufferCopy){from.offset, to.offset, picture_copy_bytes(&picture->copy)});
        picture->filled = true;
    }
}

static enum reason why_missing(const struct kept_picture *picture,
                               const struct submission *submission)
{
    if (picture->copy.reason || submission->reason)
        return picture->copy.reason ? picture->copy.reason : submission->reason;
    if (picture->filled)
        return REASON_NONE;
    slot_t base = picture->execution ? picture->execution->base : 0;
    return base > SLOT_DEFERRED ? base - SLOT_DEFERRED : REASON_OUT_OF_MEMORY;
}

static void describe_image(const struct picture_copy *copy, struct csv_writer *writer)
{
    VkImageAspectFlags aspect = copy->subresource.aspectMask;
    csv_row_number(writer, "layer", copy->layer);
    if (copy->of_swapchain)
        csv_row_number(writer, "swapchain", 1);
    csv_row_text(writer, "aspect",
                 aspect == VK_IMAGE_ASPECT_DEPTH_BIT     ? "depth"
                 : aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? "stencil"
                                                         : "color");
    csv_row_number(writer, "level", copy->subresource.mipLevel);
    csv_row_number(writer, "slice", picture_copy_slice(copy));
    csv_row_number(writer, "x", (uint32_t)copy->offset.x);
    csv_row_number(writer, "y", (uint32_t)copy->offset.y);
    csv_row_number(writer, "width", copy->extent.width);
    csv_row_number(writer, "height", copy->extent.height);
    csv_row_text(writer, "format", vk_format_name(copy->format));
    if (copy->is_attachment)
        csv_row_text(writer, "load_op", load_op_name(copy->load_op));
    if (!strcmp(copy->by, UTC_BY_PRESENT))
        csv_row_text(writer, "opaque", copy->opaque ? "true" : "false");
}

static void describe_buffer(const struct picture_copy *copy, struct csv_writer *writer)
{
#define X(id, name, bytes) name,
    static const char *const elements[] = {NULL, UTC_ELEMENTS(X)};
#undef X
    csv_row_number(writer, "offset", copy->range.start);
    csv_row_number(writer, "size", copy->range.size);
    csv_row_text(writer, "element", elements[copy->type.element]);
    csv_row_text(writer, "words", *copy->type.words ? copy->type.words : NULL);
}

static void describe_output(const struct picture_copy *copy, struct csv_writer *writer)
{
    const struct descriptor_place *place = &copy->descriptor;
    char binding[3 * sizeof "4294967295"];
    snprintf(binding, sizeof binding, "%u.%u.%u", place->set, place->binding, place->index);
    csv_row_hash(writer, UTC_PARAM_LIKE, copy->like);
    csv_row_number(writer, UTC_PARAM_ALIKE, copy->alike);
    csv_row_text(writer, "name", *copy->name ? copy->name : NULL);
    csv_row_number(writer, "attachment", copy->attachment);
    csv_row_text(writer, "binding", place->is_known ? binding : NULL);
    (copy->buffer ? describe_buffer : describe_image)(copy, writer);
    csv_row_number(writer, "whole", copy->whole);
    if (copy->maybe_written)
        csv_row_number(writer, "maybe_written", 1);
}

void kept_picture_write(const struct kept_picture *picture, const struct submission *submission,
                        struct csv_writer *writer, struct position position, uint64_t span)
{
    const struct picture_copy *copy = &picture->copy;
    csv_row_begin(writer, position,
                  copy->role == ROLE_READ     ? UTC_ROW_READ
                  : copy->role == ROLE_UNSEEN ? UTC_ROW_UNSEEN
                  : copy->buffer              ? UTC_ROW_BUFFER
                                              : UTC_ROW_PICTURE);
    if (span)
        csv_row_number(writer, "span", span);
    csv_row_text(writer, UTC_PARAM_BY, copy->by);
    if (copy->role != ROLE_UNSEEN)
        csv_row_hash(writer, UTC_PARAM_RESOURCE, copy->resource);
    if (copy->role == ROLE_READ && copy->buffer)
        describe_buffer(copy, writer);
    if (copy->role == ROLE_OUTPUT)
        describe_output(copy, writer);

    enum reason reason =
        copy->role == ROLE_OUTPUT ? why_missing(picture, submission) : copy->reason;
    if (copy->role != ROLE_OUTPUT || reason) {
        csv_row_end(writer, reason);
        return;
    }
    struct kept_contents kept =
        kept_contents_store(copy, submission->family->device, picture->frame);
    csv_row_hash(writer, UTC_PARAM_CHECKSUM, kept.checksum);
    if (kept.thumbnail)
        csv_row_hash(writer, UTC_PARAM_THUMBNAIL, kept.thumbnail);
    csv_row_end_with_file(writer, kept.checksum, kept.why_no_file);
}
