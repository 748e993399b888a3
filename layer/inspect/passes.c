/*
 * A pass's attachments, as it is recorded. One that a pass does not load is cleared to the pattern
 * for undefined texels instead. The trace still has the load op that the application gave.
 */
#include <stdlib.h>

#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/inspect/layouts.h"
#include "layer/inspect/pass_facts.h"
#include "layer/objects/render_passes.h"

/* A pass that is beginning. */
struct pass {
    struct output_list *list;
    VkRect2D area;
    uint32_t layers, view_mask; /* the mask counts if it is set */
    /* Of a classic one. */
    const struct pass_facts *facts;
    const VkImageView *views;
    uint32_t view_count;
};

static void add_side(const struct pass *pass, uint32_t number, VkImageView view,
                     VkImageAspectFlags aspect, struct side side, bool is_resolved)
{
    struct output_list *list = pass->list;
    uint32_t mask = pass->view_mask;
    uint32_t layers = mask ? 32 - (uint32_t)__builtin_clz(mask) : pass->layers;
    if (side.load_op == VK_ATTACHMENT_LOAD_OP_LOAD)
        output_list_read(list, resource_of_view(list->device, view), ALL_BYTES);
    struct picture_copy copy = {.attachment = number,
                                .is_attachment = true,
                                .is_resolved = is_resolved,
                                .load_op = side.load_op,
                                .reason = side.reason,
                                .layout = side.layout,
                                .subresource.aspectMask = aspect,
                                .offset = {pass->area.offset.x, pass->area.offset.y, 0},
                                .extent = pass->area.extent};
    for (; aspect && copy.layer < layers; copy.layer++) {
        if ((!mask || mask >> copy.layer & 1) && !view_write_layer(list, view, copy))
            return;
    }
}

/* Has no facts unless the pass's outputs are wanted and known. */
static struct pass classic_pass(struct command_buffer *buffer, const VkRenderPassBeginInfo *info)
{
    const struct render_pass *tracked = render_pass_of(buffer->device, info->renderPass);
    const struct framebuffer_facts *framebuffer =
        facts_find(buffer->device, OBJECT_FRAMEBUFFER, HANDLE_KEY(info->framebuffer));
    struct pass pass = {.list = output_list_of(buffer), .area = info->renderArea};
    if (!pass.list)
        return pass;
    pass.facts = tracked && framebuffer ? tracked->object.inspected : NULL;
    buffer->recording->marks_lost |= !pass.facts;
    if (!pass.facts)
        return pass;

    const VkRenderPassAttachmentBeginInfo *imageless =
        framebuffer->count
            ? NULL
            : chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    pass.views = imageless ? imageless->pAttachments : framebuffer->views;
    pass.view_count = imageless ? imageless->attachmentCount : framebuffer->count;
    if (pass.view_count > pass.facts->count)
        pass.view_count = pass.facts->count;
    pass.layers = framebuffer->layers;
    for (uint32_t i = 0; i < tracked->subpass_count; i++)
        pass.view_mask |= tracked->view_masks[i];
    return pass;
}

/* A pass that starts from an undefined layout leaves undefined what lies outside its area. */
static void fill_around(const struct pass *pass)
{
    for (uint32_t i = 0; i < pass->view_count; i++) {
        const struct attachment_facts *attachment = &pass->facts->attachments[i];
        const struct view_facts *view = view_of(pass->list->device, pass->views[i]);
        const struct resource *image = resource_of_view(pass->list->device, pass->views[i]);
        if (!attachment->starts_undefined || !attachment->drawn_to || !view || !image ||
            image->is_3d ||
            (pass->area.extent.width >= image->extent.width >> view->range.baseMipLevel &&
             pass->area.extent.height >= image->extent.height >> view->range.baseMipLevel))
            continue;
        VkImageSubresourceRange range = view->range;
        range.aspectMask = aspects_of_format(image->format);
        buffer_rule_out_gap(pass->list->buffer);
        layouts_fill(pass->list, view->image, range, VK_IMAGE_LAYOUT_UNDEFINED,
                     VK_IMAGE_LAYOUT_UNDEFINED);
    }
}

static void add_classic(const struct pass *pass)
{
    output_list_begin(pass->list, UTC_BY_PASS, config_times(KIND_RENDER_PASS));
    for (uint32_t i = 0; i < pass->view_count; i++) {
        const struct attachment_facts *attachment = &pass->facts->attachments[i];
        const struct view_facts *view = view_of(pass->list->device, pass->views[i]);
        for (int side = 0; side < SIDES; side++) {
            VkImageAspectFlags aspect = aspect_of(attachment->format, side);
            if (aspect && view) {
                VkImageSubresourceRange range = view->range;
                range.aspectMask = aspect;
                layouts_note(pass->list, view->image, range, attachment->sides[side].layout, false);
            }
            if (aspect && attachment->drawn_to)
                add_side(pass, i, pass->views[i], aspect, attachment->sides[side],
                         attachment->is_resolved);
        }
    }
}

/* A value for each attachment, for the caller to free. NULL if memory ran out. */
static VkClearValue *add_clear_values(struct device *device, VkRenderPassBeginInfo *info)
{
    const struct pass_facts *facts =
        facts_find(device, OBJECT_RENDER_PASS, HANDLE_KEY(info->renderPass));
    VkClearValue *values = facts ? calloc(facts->count + 1, sizeof *values) : NULL;
    bool any = false;
    for (uint32_t i = 0; values && i < facts->count; i++) {
        const struct side *sides = facts->attachments[i].sides;
        VkClearValue pattern = undefined_pattern(facts->attachments[i].format);
        bool is_given = sides[MAIN].load_op == VK_ATTACHMENT_LOAD_OP_CLEAR ||
                        sides[STENCIL].load_op == VK_ATTACHMENT_LOAD_OP_CLEAR;
        values[i] = is_given && i < info->clearValueCount ? info->pClearValues[i] : pattern;
        if (sides[MAIN].is_filled && aspect_of(facts->attachments[i].format, STENCIL))
            values[i].depthStencil.depth = pattern.depthStencil.depth;
        else if (sides[MAIN].is_filled)
            values[i] = pattern;
        if (sides[STENCIL].is_filled)
            values[i].depthStencil.stencil = pattern.depthStencil.stencil;
        any |= sides[MAIN].is_filled || sides[STENCIL].is_filled;
    }
    if (any) {
        info->clearValueCount = facts->count;
        info->pClearValues = values;
    }
    return values;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLASSIC_COMMANDS(X)                                                                        \
    X(CmdBeginRenderPass, VkSubpassContents)                                                       \
    WITH_KHR(X, CmdBeginRenderPass2, const VkSubpassBeginInfo *)
#define X(name, type)                                                                              \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(                                              \
        VkCommandBuffer handle, const VkRenderPassBeginInfo *asked, type contents)                 \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        struct pass pass = classic_pass(buffer, asked);                                            \
        VkRenderPassBeginInfo info = *asked;                                                       \
        VkClearValue *values = add_clear_values(buffer->device, &info);                            \
        /* Without the values the buffer is invalid, so its recording must fail. */                \
        buffer->recording->queries_lost |= !values;                                                \
        fill_around(&pass);                                                                        \
        hook_##name(handle, &info, contents);                                                      \
        free(values);                                                                              \
        if (pass.facts)                                                                            \
            add_classic(&pass);                                                                    \
    }
CLASSIC_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

/* Numbers the attachments as formats= does. Returns the number of the next one. */
static uint32_t add_dynamic(const struct pass *pass, uint32_t number,
                            const VkRenderingAttachmentInfo *info, VkImageAspectFlags aspect)
{
    if (!info || !info->imageView)
        return number;
    int side = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? STENCIL : MAIN;
    enum reason reason =
        is_read_only(info->imageLayout, side) && info->storeOp == VK_ATTACHMENT_STORE_OP_STORE
            ? REASON_READ_ONLY
            : why_not_stored(info->storeOp);
    bool is_resolved = info->resolveMode && info->resolveImageView;
    add_side(pass, number++, info->imageView, aspect,
             (struct side){reason, info->loadOp, info->imageLayout, false}, is_resolved);
    if (is_resolved)
        add_side(pass, number++, info->resolveImageView, aspect,
                 (struct side){.load_op = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                               .layout = info->resolveImageLayout},
                 false);
    return number;
}

/* Returns the attachment to render with, which is `copy` unless there is none. */
static const VkRenderingAttachmentInfo *fill_dynamic(struct device *device,
                                                     VkRenderingAttachmentInfo *copy,
                                                     const VkRenderingAttachmentInfo *info,
                                                     int side)
{
    if (!info)
        return NULL;
    const struct view_facts *view = view_of(device, info->imageView);
    *copy = *info;
    if (view && info->loadOp == VK_ATTACHMENT_LOAD_OP_DONT_CARE &&
        !is_read_only(info->imageLayout, side)) {
        copy->loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
        copy->clearValue = undefined_pattern(view->format);
    }
    return copy;
}

/* All parts of a suspended pass must agree, so this does not depend on the frame. */
static void begin_filled(PFN_vkCmdBeginRendering begin, struct command_buffer *buffer,
                         const VkRenderingInfo *asked)
{
    VkRenderingAttachmentInfo colours[LISTED_ATTACHMENTS], depth, stencil;
    VkRenderingInfo info = *asked;
    if (layer_config.picture_frames.count && info.colorAttachmentCount <= COUNT_OF(colours)) {
        for (uint32_t i = 0; i < info.colorAttachmentCount; i++)
            fill_dynamic(buffer->device, &colours[i], &info.pColorAttachments[i], MAIN);
        info.pColorAttachments = colours;
        info.pDepthAttachment = fill_dynamic(buffer->device, &depth, info.pDepthAttachment, MAIN);
        info.pStencilAttachment =
            fill_dynamic(buffer->device, &stencil, info.pStencilAttachment, STENCIL);
    }

    struct recording *recording = buffer->recording;
    uint32_t known = recording->passes.count;
    begin(buffer->handle, &info);
    if (recording->passes.count == known)
        return;
    struct pass_shape shape = {0};
    pass_shape_from_rendering(&shape, buffer->device, asked);
    memcpy(vector_last(&recording->passes).attachments, shape.attachments,
           sizeof shape.attachments);
}

static void begin_dynamic(PFN_vkCmdBeginRendering begin, struct command_buffer *buffer,
                          const VkRenderingInfo *info)
{
    struct pass pass = {.list = output_list_of(buffer),
                        .area = info->renderArea,
                        .layers = info->layerCount,
                        .view_mask = info->viewMask};
    begin_filled(begin, buffer, info);
    if (!pass.list)
        return;
    output_list_begin(pass.list, UTC_BY_PASS, config_times(KIND_RENDER_PASS));
    uint32_t number = 0;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        number = add_dynamic(&pass, number, &info->pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT);
    add_dynamic(&pass, number, info->pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
    add_dynamic(&pass, number, info->pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
}

#define DYNAMIC_COMMANDS(X) WITH_KHR(X, CmdBeginRendering, )
#define X(name, ...)                                                                               \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle,                       \
                                                     const VkRenderingInfo *info)                  \
    {                                                                                              \
        begin_dynamic(hook_##name, buffer_of(handle), info);                                       \
    }
DYNAMIC_COMMANDS(X)
#undef X

static void end_pass(struct command_buffer *buffer)
{
    struct output_list *list = output_list_of(buffer);
    if (list && buffer->recording->place == PLACE_GAP)
        output_list_suspend(list);
    else if (list)
        output_list_end(list);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define ENDING_COMMANDS(X) \
    X(CmdEndRenderPass, ()) \
    WITH_KHR(X, CmdEndRenderPass2, (const void *)) \
    WITH_KHR(X, CmdEndRendering, ()) \
    KHR_AND_EXT(X, CmdEndRendering2, (const void *))

#define X(name, types) \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types) \
    { \
        hook_##name(handle ARGUMENTS types); \
        end_pass(buffer_of(handle)); \
    }
ENDING_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

const struct inspecting_hook pass_hooks[] = {
    CLASSIC_COMMANDS(INSPECTING_HOOK)
    DYNAMIC_COMMANDS(INSPECTING_HOOK)
    ENDING_COMMANDS(INSPECTING_HOOK)
    {0},
};
// clang-format on
