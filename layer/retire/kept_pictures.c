#include "layer/retire/kept_pictures.h"

#include "layer/base/hash.h"
#include "layer/write/enum_names.h"
#include "layer/write/stored_file.h"

static const struct picture_copy *copy_of(const struct mark *mark)
{
    return &mark->source->pictures.items[mark->picture];
}

struct kept_picture *kept_pictures_add(struct submission *submission, struct kept_picture picture,
                                       uint32_t place)
{
    struct family *family = submission->family;
    struct picture_copy *copy = &picture.copy;
    VkDeviceSize bytes = picture_copy_bytes(copy);
    if (!vector_reserve(&submission->pictures, 1))
        return NULL;

    copy->slice = (struct slice){0};
    if (!copy->reason)
        copy->reason = submission->reason;
    if (!copy->reason)
        copy->reason =
            picture_frames_spend(&family->device->picture_frames, place, bytes, !picture.execution)
                ? picture_memory_take(&family->kept_pictures, bytes, &copy->slice)
                : REASON_DISK_LIMIT;
    vector_put(&submission->pictures, picture);
    return &vector_last(&submission->pictures);
}

void kept_pictures_choose(struct submission *submission, const struct execution *execution,
                          uint64_t frame, struct label_watch *labels)
{
    struct picture_frames *frames = &submission->family->device->picture_frames;
    vector_each (mark, &execution->recording->marks) {
        if (label_watch_ends_frame(labels, mark))
            frames->label_frames++;
        if (mark->type != MARK_PICTURE)
            continue;
        uint32_t place = picture_frame_place(frame + frames->label_frames);
        struct kept_picture picture = {
            .execution = execution, .mark = mark, .copy = *copy_of(mark)};
        if (place != NO_PICTURE_FRAME)
            kept_pictures_add(submission, picture, place);
    }
    frames->in_frame_label = labels->depth;
}

void kept_pictures_fill(struct submission *submission, const struct execution *execution,
                        VkCommandBuffer commands)
{
    const struct family *family = submission->family;
    vector_each (picture, &submission->pictures) {
        if (picture->execution != execution || picture->copy.reason)
            continue;
        /* The barrier after the recording's own copy has made that visible to this one. */
        struct slice from = copy_of(picture->mark)->slice, to = picture->copy.slice;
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

void kept_picture_write(const struct kept_picture *picture, const struct submission *submission,
                        struct csv_writer *writer)
{
    const struct picture_copy *copy = &picture->copy;
    csv_row_number(writer, "attachment", copy->attachment);
    csv_row_number(writer, "layer", copy->layer);
    csv_row_number(writer, "width", copy->extent.width);
    csv_row_number(writer, "height", copy->extent.height);
    csv_row_text(writer, "format", vk_format_name(copy->format));
    if (picture->execution)
        csv_row_text(writer, "load_op", load_op_name(copy->load_op));
    else
        csv_row_text(writer, "opaque", copy->opaque ? "true" : "false");

    uint64_t hash = 0;
    enum reason reason = why_missing(picture, submission);
    if (!reason) {
        const char *texels = (const char *)copy->slice.block->buffer.bytes + copy->slice.offset;
        size_t size = (size_t)picture_copy_bytes(copy);
        /* With these and the size, equal hashes mean equal shapes too. */
        hash = hash_memory(hash_step(hash_step(0, copy->format), copy->extent.width), texels, size);
        reason = stored_file_write(STORED_PICTURE, hash, texels, size);
    }
    csv_row_end_with_file(writer, hash, reason);
}
