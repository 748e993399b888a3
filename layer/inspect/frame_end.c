/*
 * What a chosen frame leaves behind. Most of it was copied after the work that wrote it. The rest
 * is read back once the frame has ended and the device is idle: what was written only in part, or
 * in an earlier frame, or by a shader that could reach any of many resources.
 */
#include <stdlib.h>

#include "layer/inspect/buffers.h"
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/inspect/memory.h"
#include "layer/inspect/readback.h"
#include "layer/retire/kept_pictures.h"

/* A submit waits for the worker once copies of this size may be on their way to it. */
enum { MOST_UNHASHED = 256 << 20 };

struct leftovers {
    struct device *device;
    struct queue *queue;
    uint64_t frame;
    bool goes_on; /* the program has no frames, so only what no row covers yet is wanted */
    VECTOR(struct picture_copy) copies;
};

/* The tick of the last work that may have written the resource without our knowing. */
static uint64_t last_reached(const struct resources *resources, const struct resource *resource)
{
    uint64_t last = 0;
    /* Shaders write to the driver's data only where the buffer is for storage too. */
    if (resource->is_opaque && !(resource->reach >> REACH_STORAGE & 1))
        return 0;
    for (enum reach reach = 0; reach < REACHES; reach++) {
        if (resource->reach >> reach & 1 && resources->reached[reach] > last)
            last = resources->reached[reach];
    }
    return last;
}

/* A change of layout could damage what shares the memory, or what another queue is using. */
static enum reason why_untouchable(const struct leftovers *left, const struct resource *resource,
                                   const struct part *part, VkImageAspectFlags aspect)
{
    const struct family *family = left->queue->family;
    if (resource->is_opaque)
        return REASON_DRIVER_DATA;
    /* Parts of a sparse buffer may have no memory. */
    if (resource->buffer)
        return resource->is_sparse ? REASON_IMAGE_KIND : REASON_NONE;
    if (resource->is_aliased)
        return REASON_ALIASED;
    if (resource->host_changes_layout || resource->is_sparse)
        return REASON_IMAGE_KIND;
    if (part->family == VK_QUEUE_FAMILY_IGNORED ||
        (part->family != family->index && !resource->is_concurrent))
        return REASON_OTHER_QUEUE;
    return aspect == VK_IMAGE_ASPECT_COLOR_BIT ||
                   inspector_draws_on(left->device->inspector, family)
               ? REASON_NONE
               : REASON_QUEUE_FAMILY;
}

static void consider_part(struct leftovers *left, struct resource *resource,
                          VkImageSubresourceLayers at)
{
    const struct inspector *inspector = left->device->inspector;
    struct part *part = resource_part(resource, at.aspectMask, at.mipLevel, at.baseArrayLayer);
    if (!part || (resource->image && part->layout == VK_IMAGE_LAYOUT_UNDEFINED &&
                  !resource->host_changes_layout))
        return;
    uint64_t start = inspector->frame_tick, reached = last_reached(&inspector->resources, resource);
    uint64_t unseen = reached > part->missed ? reached : part->missed;
    bool has_gap = unseen > start && unseen > part->seen;
    bool is_covered = part->seen > start && part->seen >= part->written;
    bool is_result = reached || (resource->made && part->written);
    if (!has_gap && (left->goes_on || is_covered || !is_result))
        return;

    struct picture_copy copy = {.by = UTC_BY_FRAME_END,
                                .reason = why_untouchable(left, resource, part, at.aspectMask),
                                .maybe_written = reached > start,
                                .image = resource->image,
                                .layout = part->layout,
                                .subresource = at,
                                .buffer = resource->buffer};
    if (resource->buffer && reached == inspector->resources.reached[REACH_ADDRESS] &&
        !part->written)
        copy.type.element = inspector->resources.address_element;
    /* The rows of the work that wrote it say as much. */
    if ((resource->why_unreadable && !copy.maybe_written) ||
        (copy.reason && !has_gap && part->written > start))
        return;
    part->seen = inspector->resources.tick;
    if (!vector_push(&left->copies, copy))
        left->device->picture_frames.rows_lost = true;
}

static void consider(struct leftovers *left, struct resource *resource)
{
    if (!(resource->memory || resource->is_sparse) ||
        (!resource->parts && !last_reached(&left->device->inspector->resources, resource)))
        return;
    if (resource->buffer)
        consider_part(left, resource, (VkImageSubresourceLayers){0});
    VkImageAspectFlags aspects = resource->image ? aspects_of_format(resource->format) : 0;
    for (; aspects; aspects &= aspects - 1) {
        for (uint32_t level = 0; level < resource->levels; level++) {
            for (uint32_t layer = 0; layer < resource->layers; layer++)
                consider_part(left, resource,
                              (VkImageSubresourceLayers){aspects & -aspects, level, layer, 1});
        }
    }
}

/* False if the image has no such slice at that level. */
static bool complete_copy(const struct leftovers *left, struct picture_copy *copy)
{
    if (copy->role == ROLE_UNSEEN)
        return true;
    if (copy->buffer) {
        copy->range = ALL_BYTES;
        picture_copy_from_buffer(copy, left->device,
                                 resource_of_buffer(left->device, copy->buffer));
        return true;
    }
    copy->extent = (VkExtent2D){UINT32_MAX, UINT32_MAX};
    return picture_copy_from_image(copy, left->device, copy->subresource.mipLevel,
                                   copy->subresource.baseArrayLayer);
}

static void send_copies(const struct leftovers *left)
{
    struct device *device = left->device;
    enum reason why_none = left->queue->family->why_untimed;
    if (!why_none && device->picture_frames.rows_lost)
        why_none = REASON_OUT_OF_MEMORY;
    if (!why_none && !readback_wait_until_idle(device))
        why_none = REASON_UNFINISHED;

    struct submission *submission = readback_create(left->queue);
    vector_each (copy, &left->copies) {
        if (!submission || !complete_copy(left, copy))
            continue;
        if (!copy->reason)
            copy->reason = why_none;
        if (!copy->reason && left->goes_on &&
            !inspector_spend(&device->inspector->repeated_bytes, picture_copy_bytes(copy)))
            copy->reason = REASON_WORK_LIMIT;
        if (!kept_pictures_add(submission,
                               (struct kept_picture){.frame = left->frame, .copy = *copy}))
            device->picture_frames.rows_lost = true;
    }
    if (submission)
        readback_send(submission, left->queue, NULL);
}

static void read_back(struct queue *queue, uint64_t frame, bool goes_on)
{
    struct device *device = queue->family->device;
    struct inspector *inspector = device->inspector;
    struct leftovers left = {.device = device, .queue = queue, .frame = frame, .goes_on = goes_on};
    bool locked = readback_lock(device);
    device->picture_frames.rows_lost |= !locked;
    if (locked) {
        pthread_mutex_lock(&inspector->resources.lock);
        inspector->resources.tick++;
        for (struct resource *at = inspector->resources.first; at; at = at->next)
            consider(&left, at);
        pthread_mutex_unlock(&inspector->resources.lock);
    }
    struct picture_copy unseen = {
        .role = ROLE_UNSEEN, .reason = REASON_KIND_OF_WORK, .by = UTC_BY_FRAME_END};
    if ((atomic_exchange(&inspector->left_unseen, false) || device->picture_frames.rows_lost) &&
        !vector_push(&left.copies, unseen))
        device->picture_frames.rows_lost = true;
    if (left.copies.count)
        send_copies(&left);
    if (locked)
        inspector_allow_readback(inspector);
    free(left.copies.items);
}

void readback_note_leaving(struct inspector *inspector, const struct resource *resource)
{
    if (!resource->memory || resource->why_unreadable ||
        !picture_frame_is_chosen(inspector->frame) ||
        inspector->frames_read > picture_frames_before(inspector->frame))
        return;
    uint64_t reached = last_reached(&inspector->resources, resource);
    size_t count = resource->buffer  ? 1
                   : resource->parts ? 2 * (size_t)resource->levels * resource->layers
                                     : 0;
    for (size_t i = 0; i < count; i++) {
        struct part part = resource->parts ? resource->parts[i] : (struct part){0};
        uint64_t unseen = reached > part.missed ? reached : part.missed;
        if ((resource->buffer || part.layout) && unseen > inspector->frame_tick &&
            unseen > part.seen)
            inspector->left_unseen = true;
    }
}

void readback_frames_before(struct queue *queue, uint64_t frame)
{
    struct inspector *inspector = queue->family->device->inspector;
    for (uint32_t done; (done = inspector->frames_read) < picture_frames_before(frame);) {
        if (atomic_compare_exchange_strong(&inspector->frames_read, &done, done + 1))
            read_back(queue, layer_config.picture_frames.frames[done], false);
    }
}

static uint64_t frame_now(struct device *device)
{
    return picture_frames_now(&device->picture_frames, &device->frames);
}

static void catch_up(struct queue *queue)
{
    if (queue)
        readback_frames_before(queue, frame_now(queue->family->device));
}

static void before_submit(struct queue *queue)
{
    struct device *device = queue->family->device;
    struct inspector *inspector = device->inspector;
    catch_up(queue);
    memory_fill_buffers(queue);
    if (inspector->unhashed_bytes > MOST_UNHASHED)
        readback_wait_until_idle(device);
    inspector_wait_for_readback(inspector);

    uint64_t frame = frame_now(device);
    pthread_mutex_lock(&inspector->resources.lock);
    if (inspector->frame != frame)
        inspector->frame_tick = inspector->resources.tick;
    inspector->frame = frame;
    pthread_mutex_unlock(&inspector->resources.lock);
}

/* Call before the driver has the work, since its resources may be destroyed once that is done. */
static void note_execution(struct queue *queue, VkCommandBuffer handle)
{
    struct device *device = queue->family->device;
    struct inspector *inspector = device->inspector;
    const struct recording *recording = buffer_of(handle)->recording;
    pthread_mutex_lock(&inspector->resources.lock);
    for (uint32_t i = 0; recording && i < recording->marks.count; i++) {
        const struct mark *mark = &recording->marks.items[i];
        if (mark->type != MARK_PICTURE)
            continue;
        const struct picture_copy *copy = &mark->source->pictures.items[mark->picture];
        resources_apply(device, copy, queue->family->index);
        if (copy->slice.block && picture_frame_is_chosen(inspector->frame))
            inspector->unhashed_bytes += picture_copy_bytes(copy);
        inspector->has_gap |=
            copy->role == ROLE_REACH || (copy->role == ROLE_OUTPUT && copy->reason);
    }
    pthread_mutex_unlock(&inspector->resources.lock);
}

/* A program without frames never gets to the end of one, so it is read back after each submit. */
static VkResult after_submit(struct queue *queue, VkResult result)
{
    struct device *device = queue->family->device;
    inspector_allow_readback(device->inspector);
    if (result != VK_SUCCESS) {
        device->picture_frames.rows_lost |= result != VK_ERROR_DEVICE_LOST;
        return result;
    }
    catch_up(queue);
    if (layer_config.frame_rule == FRAME_AT_PRESENT && !device->picture_frames.present_bytes &&
        !frame_now(device) && picture_frame_is_chosen(0) && !queue->family->why_untimed &&
        atomic_exchange(&device->inspector->has_gap, false))
        read_back(queue, 0, true);
    return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SUBMIT_COMMANDS(X)                                                                         \
    X(QueueSubmit, VkSubmitInfo, commandBufferCount, pCommandBuffers[k])                           \
    WITH_KHR(X, QueueSubmit2, VkSubmitInfo2, commandBufferInfoCount,                               \
             pCommandBufferInfos[k].commandBuffer)
#define X(name, type, buffer_count, buffer)                                                        \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_##name(VkQueue handle, uint32_t count,           \
                                                         const type *infos, VkFence fence)         \
    {                                                                                              \
        struct queue *queue = queue_of(handle);                                                    \
        if (!queue || !layer_config.picture_frames.count)                                          \
            return hook_##name(handle, count, infos, fence);                                       \
        before_submit(queue);                                                                      \
        for (uint32_t i = 0; i < count; i++) {                                                     \
            for (uint32_t k = 0; k < infos[i].buffer_count; k++)                                   \
                note_execution(queue, infos[i].buffer);                                            \
        }                                                                                          \
        return after_submit(queue, hook_##name(handle, count, infos, fence));                      \
    }
SUBMIT_COMMANDS(X)
#undef X

#define LABEL_COMMANDS(X) X(QueueEndDebugUtilsLabelEXT, ()) X(QueueInsertDebugUtilsLabelEXT, (INFO))
#define X(name, types)                                                                             \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkQueue handle PARAMETERS types)              \
    {                                                                                              \
        hook_##name(handle ARGUMENTS types);                                                       \
        catch_up(queue_of(handle));                                                                \
    }
LABEL_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

const struct inspecting_hook frame_end_hooks[] = {SUBMIT_COMMANDS(INSPECTING_HOOK)
                                                      LABEL_COMMANDS(INSPECTING_HOOK){0}};
