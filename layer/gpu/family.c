#include "layer/gpu/family.h"

/* A result lists them in the order of their bits, which is that of enum work_counter. */
static const VkQueryPipelineStatisticFlags counters_of[COUNTER_SETS] = {
    [COUNT_DRAW] = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                   VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
                   VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT,
    [COUNT_FRAGMENTS] = VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT,
    [COUNT_DISPATCH] = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT,
};

void family_init(struct family *family, struct device *device, uint32_t index,
                 const VkQueueFamilyProperties *properties)
{
    *family = (struct family){
        .device = device, .index = index, .valid_bits = properties->timestampValidBits};
    query_cache_init(&family->timestamps, family, VK_QUERY_TYPE_TIMESTAMP, 0);
    page_cache_init(&family->pages, device);
    for (enum counter_set set = 0; set < COUNTER_SETS; set++)
        query_cache_init(&family->counts[set], family, VK_QUERY_TYPE_PIPELINE_STATISTICS,
                         counters_of[set]);
    if (layer_config.inspect)
        family->timestamps.slot_words = family->counts[COUNT_DRAW].slot_words;
    picture_memory_init(&family->recorded_pictures, device, PICTURES_RECORDED);
    picture_memory_init(&family->kept_pictures, device, PICTURES_KEPT);
    if (!family->valid_bits)
        family->why_untimed = REASON_NO_TIMESTAMPS;
    /* VUID-vkCmdCopyQueryPoolResults-commandBuffer-cmdpool */
    else if (!(properties->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
        family->why_untimed = REASON_QUEUE_FAMILY;
}

void family_finish(struct family *family)
{
    query_cache_finish(&family->timestamps);
    page_cache_finish(&family->pages);
    for (enum counter_set set = 0; set < COUNTER_SETS; set++)
        query_cache_finish(&family->counts[set]);
    picture_memory_finish(&family->recorded_pictures);
    picture_memory_finish(&family->kept_pictures);
}

VkCommandPool family_create_pool(const struct family *family, VkCommandPoolCreateFlags flags)
{
    const struct device *device = family->device;
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = flags,
                                    .queueFamilyIndex = family->index};
    VkCommandPool pool;
    return device->vk.CreateCommandPool(device->handle, &info, NULL, &pool) ? VK_NULL_HANDLE : pool;
}

VkCommandBuffer family_allocate_commands(const struct family *family, VkCommandPool pool)
{
    const struct device *device = family->device;
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    if (!pool || device->vk.AllocateCommandBuffers(device->handle, &info, &commands))
        return NULL;
    /* The loader never sees this buffer, yet layers below find their state through its pointer. */
    return device->set_loader_data(device->handle, commands) ? NULL : commands;
}

bool family_begin_commands(const struct family *family, VkCommandBuffer commands,
                           VkCommandBufferUsageFlags usage)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = usage};
    return commands && family->device->vk.BeginCommandBuffer(commands, &info) == VK_SUCCESS;
}

struct query timestamp_prepare(struct query_list *stamps, VkCommandBuffer commands)
{
    struct query query = query_list_add(stamps, 1);
    if (query.slot < SLOT_DEFERRED)
        stamps->cache->family->device->vk.CmdResetQueryPool(commands, query.pool, query.index, 1);
    return query;
}

void timestamp_write(const struct family *family, VkCommandBuffer commands, struct query query)
{
    if (query.slot < SLOT_DEFERRED)
        family->device->vk.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                             query.pool, query.index);
}

static void barrier(const struct family *family, VkCommandBuffer commands,
                    VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
                    VkAccessFlags accessed)
{
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, written, accessed};
    family->device->vk.CmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, NULL, 0, NULL);
}

void barrier_for_host(const struct family *family, VkCommandBuffer commands)
{
    barrier(family, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
            VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

void barrier_for_all(const struct family *family, VkCommandBuffer commands)
{
    barrier(family, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

void barrier_after_start(const struct family *family, VkCommandBuffer commands)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    family->device->vk.CmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
}

/*
 * Lavapipe queues a timestamp until it next rasterises, but runs a dispatch at once. A dispatch can
 * therefore finish before its start is stamped. Any barrier makes lavapipe empty that queue.
 */
void barrier_after_stamp(const struct family *family, VkCommandBuffer commands)
{
    if (family->device->info.defers_stamps)
        barrier_after_start(family, commands);
}

/* Lavapipe skips a buffer's last command if that is a barrier, so it gets one more to skip. */
void barrier_at_end(const struct family *family, VkCommandBuffer commands)
{
    barrier_after_stamp(family, commands);
}

void barrier_between_copies(const struct family *family, VkCommandBuffer commands)
{
    barrier(family, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
            VK_PIPELINE_STAGE_TRANSFER_BIT,
            VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
}
