/* Render passes. They are stamped from outside, which includes loads, stores and resolves. */
#include "layer/objects/render_passes.h"
#include "layer/record/command_buffer.h"

static void enter_subpass(struct command_buffer *buffer, uint32_t view_mask,
                          enum reason why_untimed)
{
    buffer->cursor.view_mask = view_mask;
    buffer->cursor.why_untimed =
        buffer->device->why_untimed_in_pass ? buffer->device->why_untimed_in_pass : why_untimed;
    buffer_move(buffer, PLACE_IN_PASS);
}

static void enter_classic_subpass(struct command_buffer *buffer, VkRenderPass handle,
                                  uint32_t subpass, VkSubpassContents contents)
{
    const struct render_pass *pass = render_pass_of(buffer->device, handle);
    buffer->cursor.render_pass = handle;
    buffer->cursor.subpass = subpass;
    if (!pass || subpass >= pass->subpass_count)
        enter_subpass(buffer, 0, REASON_OUT_OF_MEMORY);
    else if (contents == VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS)
        enter_subpass(buffer, pass->view_masks[subpass], REASON_SECONDARY_CONTENTS);
    else
        enter_subpass(buffer, pass->view_masks[subpass], REASON_NONE);
}

void buffer_inherit_pass(struct command_buffer *buffer, const VkCommandBufferInheritanceInfo *info)
{
    if (info->renderPass) {
        enter_classic_subpass(buffer, info->renderPass, info->subpass, VK_SUBPASS_CONTENTS_INLINE);
        return;
    }
    const VkCommandBufferInheritanceRenderingInfo *rendering =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    enter_subpass(buffer, rendering ? rendering->viewMask : 0, REASON_NONE);
}

static void begin_pass(struct command_buffer *buffer, struct pass_shape *shape, VkRect2D area,
                       VkImageView target)
{
    struct recording *recording = buffer->recording;
    buffer_move(buffer, PLACE_OUTSIDE);
    if (!config_times(KIND_RENDER_PASS))
        return;

    shape->width = area.extent.width;
    shape->height = area.extent.height;
    recording->span_counts[KIND_RENDER_PASS]++;
    struct mark mark = {.type = MARK_PASS_BEGIN,
                        .stamp = buffer_start_span(buffer),
                        .pass = recording->passes.count};
    recording_add_handle(recording, &mark.named_by, OBJECT_VIEW, HANDLE_KEY(target));
    recording_add(recording, mark);
    recording->marks_lost |= !vector_push(&recording->passes, *shape);
}

static void begin_classic_pass(struct command_buffer *buffer, const VkRenderPassBeginInfo *info)
{
    const struct render_pass *pass = render_pass_of(buffer->device, info->renderPass);
    struct pass_shape shape = pass ? pass->shape : (struct pass_shape){0};
    buffer->recording->marks_lost |= !pass;
    begin_pass(buffer, &shape, info->renderArea, first_view_of_pass(buffer->device, info));
}

static void end_pass(struct command_buffer *buffer)
{
    bool suspends = buffer->cursor.suspends;
    buffer->cursor.suspends = false;
    buffer_flush_draws(buffer);
    buffer_move(buffer, suspends ? PLACE_GAP : PLACE_OUTSIDE);
    if (!suspends && config_times(KIND_RENDER_PASS))
        recording_add(buffer->recording,
                      (struct mark){.type = MARK_PASS_END, .stamp = buffer_end_span(buffer)});
}

VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRenderPass(VkCommandBuffer handle,
                                                   const VkRenderPassBeginInfo *info,
                                                   VkSubpassContents contents)
{
    struct command_buffer *buffer = buffer_of(handle);
    begin_classic_pass(buffer, info);
    buffer->vk->CmdBeginRenderPass(handle, info, contents);
    enter_classic_subpass(buffer, info->renderPass, 0, contents);
}

void handle_begin_render_pass2(PFN_vkCmdBeginRenderPass2 next, VkCommandBuffer handle,
                               const VkRenderPassBeginInfo *a, const VkSubpassBeginInfo *b)
{
    struct command_buffer *buffer = buffer_of(handle);
    begin_classic_pass(buffer, a);
    next(handle, a, b);
    enter_classic_subpass(buffer, a->renderPass, 0, b->contents);
}

static void next_subpass(struct command_buffer *buffer, VkSubpassContents contents)
{
    enter_classic_subpass(buffer, buffer->cursor.render_pass, buffer->cursor.subpass + 1, contents);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdNextSubpass(VkCommandBuffer handle, VkSubpassContents contents)
{
    struct command_buffer *buffer = buffer_of(handle);
    buffer->vk->CmdNextSubpass(handle, contents);
    next_subpass(buffer, contents);
}

void handle_next_subpass2(PFN_vkCmdNextSubpass2 next, VkCommandBuffer handle,
                          const VkSubpassBeginInfo *a, const VkSubpassEndInfo *b)
{
    next(handle, a, b);
    next_subpass(buffer_of(handle), a->contents);
}

void handle_begin_rendering(PFN_vkCmdBeginRendering next, VkCommandBuffer handle,
                            const VkRenderingInfo *a)
{
    struct command_buffer *buffer = buffer_of(handle);
    if (a->flags & VK_RENDERING_RESUMING_BIT) {
        buffer_note_resume(buffer);
    } else {
        struct pass_shape shape = {0};
        pass_shape_from_rendering(&shape, buffer->device, a);
        begin_pass(buffer, &shape, a->renderArea, first_view_of_rendering(a));
    }
    next(handle, a);

    bool secondaries_only = a->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT &&
                            !(a->flags & VK_RENDERING_CONTENTS_INLINE_BIT_EXT);
    buffer->cursor.suspends = a->flags & VK_RENDERING_SUSPENDING_BIT;
    enter_subpass(buffer, a->viewMask, secondaries_only ? REASON_SECONDARY_CONTENTS : REASON_NONE);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdEndRenderPass(VkCommandBuffer handle)
{
    handle_end_pass(buffer_of(handle)->vk->CmdEndRenderPass, handle);
}

void handle_end_pass(PFN_vkCmdEndRendering next, VkCommandBuffer handle)
{
    next(handle);
    end_pass(buffer_of(handle));
}

void handle_end_pass2(void(VKAPI_PTR *next)(VkCommandBuffer, const void *), VkCommandBuffer handle,
                      const void *a)
{
    next(handle, a);
    end_pass(buffer_of(handle));
}
