/* Command buffers, recorded as lists of struct op. */
#include <stdlib.h>

#include "tests/driver/driver.h"

static VkResult allocate(struct device *device, const VkCommandBufferAllocateInfo *info,
                         struct commands **out)
{
    (void)device;
    bool failed = fails("vkAllocateCommandBuffers");
    struct object *pool = (struct object *)info->commandPool;
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        out[i] = NULL;
        if (failed)
            continue;
        out[i] = must_allocate(sizeof *out[i]);
        *out[i] = (struct commands){.pool = pool, .next = pool->buffers};
        pool->buffers = out[i];
        set_loader_magic_value(out[i]);
    }
    return failed ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
}

static void free_one(struct commands **place)
{
    struct commands *commands = *place;
    require(!commands->pending, "command buffer freed while pending");
    *place = commands->next;
    free(commands->ops);
    free(commands);
}

void commands_free_all(struct object *pool)
{
    while (pool->buffers)
        free_one(&pool->buffers);
}

static void free_some(struct device *device, struct object *pool, uint32_t count,
                      struct commands *const *buffers)
{
    (void)device;
    for (uint32_t i = 0; i < count; i++) {
        struct commands **place = &pool->buffers;
        while (*place && *place != buffers[i])
            place = &(*place)->next;
        if (*place)
            free_one(place);
    }
}

static VkResult restart(struct commands *commands, const char *name)
{
    if (name && fails(name))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    require(!commands->pending, "command buffer reset while pending");
    commands->count = 0;
    commands->state = INITIAL;
    return VK_SUCCESS;
}

static VkResult reset(struct commands *commands)
{
    return restart(commands, "vkResetCommandBuffer");
}

static VkResult reset_pool(struct device *device, struct object *pool)
{
    (void)device;
    if (fails("vkResetCommandPool"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (struct commands *commands = pool->buffers; commands; commands = commands->next)
        restart(commands, NULL);
    return VK_SUCCESS;
}

static VkResult begin(struct commands *commands, const VkCommandBufferBeginInfo *info)
{
    require(!valid_loader_magic_value(commands), "command buffer lacks the loader's data");
    require(commands->state != RECORDING, "command buffer begun twice");
    VkResult result = restart(commands, "vkBeginCommandBuffer");
    if (result == VK_SUCCESS)
        commands->state = RECORDING;
    commands->usage = info->flags;
    return result;
}

static VkResult end(struct commands *commands)
{
    require(commands->state == RECORDING, "command buffer ended but not begun");
    commands->state = fails("vkEndCommandBuffer") ? INITIAL : EXECUTABLE;
    return commands->state == INITIAL ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
}

static void add(struct commands *commands, struct op op)
{
    require(commands->state == RECORDING, "command outside a recording");
    if (commands->count == commands->capacity) {
        commands->capacity = 2 * commands->capacity + 16;
        struct op *grown = realloc(commands->ops, commands->capacity * sizeof op);
        if (!grown)
            abort();
        commands->ops = grown;
    }
    commands->ops[commands->count++] = op;
}
#define ADD(name, ...) add(commands, (struct op){.type = OP_##name, __VA_ARGS__})

/* The first two values of VkSubpassContents equal the rendering flags of the same meaning. */
static void begin_pass(struct commands *commands, const VkRenderPassBeginInfo *info,
                       VkSubpassContents contents)
{
    commands->pass = (struct object *)info->renderPass;
    ADD(begin, .flags = contents, .view_mask = commands->pass->view_masks[0]);
}

static void begin_pass2(struct commands *commands, const VkRenderPassBeginInfo *info,
                        const VkSubpassBeginInfo *subpass)
{
    begin_pass(commands, info, subpass->contents);
}

static void begin_rendering(struct commands *commands, const VkRenderingInfo *info)
{
    ADD(begin, .flags = info->flags, .view_mask = info->viewMask);
}

static void next_subpass(struct commands *commands, VkSubpassContents contents)
{
    ADD(next, .flags = contents, .view_mask = commands->pass->view_masks[1]);
}

static void next_subpass2(struct commands *commands, const VkSubpassBeginInfo *subpass)
{
    next_subpass(commands, subpass->contents);
}

static void end_pass(struct commands *commands)
{
    ADD(end);
}

static void draw(struct commands *commands)
{
    ADD(draw, .ns = WORK_NS);
}

static void work(struct commands *commands)
{
    ADD(work, .ns = WORK_NS);
}

static void dispatch(struct commands *commands, uint32_t x, uint32_t y, uint32_t z)
{
    uint64_t rounds = getenv("FAKE_LANES") ? commands->rounds : 1;
    ADD(work, .ns = rounds * WORK_NS * x * y * z, .count = x * y * z);
}

static void push(struct commands *commands, VkPipelineLayout layout, VkFlags stages,
                 uint32_t offset, uint32_t size, const uint32_t *values)
{
    (void)layout, (void)stages, (void)offset, (void)size;
    commands->rounds = *values;
}

static void dispatch_base(struct commands *commands, uint32_t base_x, uint32_t base_y,
                          uint32_t base_z, uint32_t x, uint32_t y, uint32_t z)
{
    (void)base_x, (void)base_y, (void)base_z;
    dispatch(commands, x, y, z);
}

static void barrier(struct commands *commands, VkFlags from, VkFlags to, VkFlags dependency,
                    uint32_t count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                    const VkBufferMemoryBarrier *buffers)
{
    (void)from, (void)dependency;
    VkAccessFlags access =
        (count ? memory->dstAccessMask : 0) | (buffer_count ? buffers->dstAccessMask : 0);
    ADD(barrier, .flags = to & VK_PIPELINE_STAGE_HOST_BIT ? access : 0);
}

static void execute(struct commands *commands, uint32_t count, struct commands *const *secondaries)
{
    require(count, "no secondaries to execute");
    for (uint32_t i = 0; i < count; i++)
        ADD(execute, .secondary = secondaries[i]);
}

static void timestamp(struct commands *commands, VkFlags stage, struct object *pool, uint32_t query)
{
    ADD(timestamp, .flags = stage, .source = pool, .first = query, .count = 1);
}

static void begin_query(struct commands *commands, struct object *pool, uint32_t query)
{
    ADD(begin_query, .source = pool, .first = query);
}

static void end_query(struct commands *commands, struct object *pool, uint32_t query)
{
    ADD(end_query, .source = pool, .first = query);
}

static void read_image(struct commands *commands, struct object *image, VkImageLayout layout,
                       struct object *buffer, uint32_t count, const VkBufferImageCopy *region)
{
    (void)layout, (void)count;
    /* For the formats that are not listed, this is too little. */
    uint64_t texel =
        image->format == VK_FORMAT_D16_UNORM ? 2
        : image->format == VK_FORMAT_R8G8B8A8_UNORM || image->format == VK_FORMAT_B8G8R8A8_UNORM
            ? 4
            : 1;
    require(image->flags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT, "image read without that usage");
    ADD(read_image, .ns = WORK_NS, .source = image, .target = buffer,
        .offset = region->bufferOffset,
        .size = texel * region->imageExtent.width * region->imageExtent.height);
}

static void reset_queries(struct commands *commands, struct object *pool, uint32_t first,
                          uint32_t count)
{
    ADD(reset, .ns = QUERY_NS, .source = pool, .first = first, .count = count);
}

static void copy_results(struct commands *commands, struct object *pool, uint32_t first,
                         uint32_t count, struct object *buffer, VkDeviceSize offset,
                         VkDeviceSize stride, VkFlags flags)
{
    ADD(results, .ns = QUERY_NS, .source = pool, .first = first, .count = count, .target = buffer,
        .offset = offset, .size = stride, .flags = flags);
}

static void copy_buffer(struct commands *commands, struct object *source, struct object *target,
                        uint32_t count, const VkBufferCopy *regions)
{
    for (uint32_t i = 0; i < count; i++)
        ADD(copy, .ns = WORK_NS, .source = source, .target = target,
            .source_offset = regions[i].srcOffset, .offset = regions[i].dstOffset,
            .size = regions[i].size);
}

const struct entry command_entries[] = {
    ENTRY(AllocateCommandBuffers, allocate),
    ENTRY(FreeCommandBuffers, free_some),
    ENTRY(ResetCommandBuffer, reset),
    ENTRY(ResetCommandPool, reset_pool),
    ENTRY(TrimCommandPool, succeed),
    ENTRY(BeginCommandBuffer, begin),
    ENTRY(EndCommandBuffer, end),
    ENTRY(CmdBeginRenderPass, begin_pass),
    ENTRY_KHR(CmdBeginRenderPass2, begin_pass2),
    ENTRY_KHR(CmdBeginRendering, begin_rendering),
    ENTRY(CmdNextSubpass, next_subpass),
    ENTRY_KHR(CmdNextSubpass2, next_subpass2),
    ENTRY(CmdEndRenderPass, end_pass),
    ENTRY_KHR(CmdEndRenderPass2, end_pass),
    ENTRY_KHR(CmdEndRendering, end_pass),
    ENTRY(CmdEndRendering2KHR, end_pass),
    ENTRY(CmdEndRendering2EXT, end_pass),
    ENTRY(CmdDraw, draw),
    ENTRY(CmdDrawIndexed, draw),
    ENTRY(CmdDrawIndirect, draw),
    ENTRY(CmdDrawIndexedIndirect, draw),
    ENTRY(CmdDrawIndirectCountKHR, draw),
    ENTRY(CmdDispatch, dispatch),
    ENTRY_KHR(CmdDispatchBase, dispatch_base),
    ENTRY(CmdDispatchIndirect, work),
    ENTRY(CmdClearAttachments, draw),
    ENTRY(CmdPreprocessGeneratedCommandsNV, work),
    ENTRY(CmdCopyTensorARM, work),
    ENTRY(CmdDecodeVideoKHR, work),
    ENTRY(CmdFillBuffer, work),
    ENTRY(CmdUpdateBuffer, work),
    ENTRY(CmdCopyBufferToImage, work),
    ENTRY(CmdCopyImageToBuffer, read_image),
    ENTRY(CmdCopyImage, work),
    ENTRY(CmdCopyImage2KHR, work),
    ENTRY(CmdBlitImage, work),
    ENTRY(CmdResolveImage, work),
    ENTRY(CmdClearColorImage, work),
    ENTRY(CmdClearDepthStencilImage, work),
    ENTRY(CmdCopyBuffer, copy_buffer),
    ENTRY(CmdPipelineBarrier, barrier),
    ENTRY(CmdExecuteCommands, execute),
    ENTRY(CmdWriteTimestamp, timestamp),
    ENTRY(CmdBeginQuery, begin_query),
    ENTRY(CmdEndQuery, end_query),
    ENTRY(CmdResetQueryPool, reset_queries),
    ENTRY(CmdCopyQueryPoolResults, copy_results),
    ENTRY(CmdBindPipeline, succeed),
    ENTRY(CmdBindShadersEXT, succeed),
    ENTRY(CmdBindDescriptorSets, succeed),
    ENTRY(CmdBindIndexBuffer, succeed),
    ENTRY(CmdPushConstants, push),
    ENTRY(CmdSetLineWidth, succeed),
    ENTRY(CmdDebugMarkerBeginEXT, succeed),
    ENTRY(CmdDebugMarkerEndEXT, succeed),
    {0},
};
