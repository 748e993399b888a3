/* The lives of command pools, their buffers and each buffer's recording. */
#include "layer/record/command_buffer.h"

#include <stdlib.h>

struct command_pool {
    struct object object;
    struct family *family;
    bool is_protected;
    struct command_buffer *buffers;
};

struct command_buffer buffer_table[1 << BUFFER_TABLE_BITS];
struct handle_map buffer_map = HANDLE_MAP_INIT;

static void drop_recording(struct command_buffer *buffer)
{
    recording_release(buffer->recording);
    buffer->recording = NULL;
    buffer->cursor = (struct cursor){0};
}

/* Only its handle is set. NULL if memory ran out. */
static struct command_buffer *find_room(VkCommandBuffer handle)
{
    struct command_buffer *buffer = buffer_place(handle);
    VkCommandBuffer none = NULL;
    if (atomic_compare_exchange_strong(&buffer->handle, &none, handle))
        return buffer;

    buffer = aligned_alloc(_Alignof(struct command_buffer), sizeof *buffer);
    if (buffer && handle_map_insert(&buffer_map, (uintptr_t)handle, buffer)) {
        atomic_init(&buffer->handle, handle);
        return buffer;
    }
    free(buffer);
    return NULL;
}

static bool create_buffer(struct command_pool *pool, VkCommandBuffer handle, bool secondary)
{
    struct command_buffer *buffer = find_room(handle);
    if (!buffer)
        return false;
    buffer->device = pool->family->device;
    buffer->vk = &buffer->device->vk;
    buffer->recording = NULL;
    buffer->cursor = (struct cursor){0};
    buffer->pool = pool;
    buffer->secondary = secondary;
    buffer->next = pool->buffers;
    buffer->link = &pool->buffers;
    if (buffer->next)
        buffer->next->link = &buffer->next;
    pool->buffers = buffer;
    return true;
}

static void destroy_buffer(VkCommandBuffer handle)
{
    struct command_buffer *buffer = handle ? buffer_of(handle) : NULL;
    if (!buffer)
        return;
    *buffer->link = buffer->next;
    if (buffer->next)
        buffer->next->link = buffer->link;
    recording_release(buffer->recording);
    if (buffer == buffer_place(handle))
        buffer->handle = NULL;
    else
        free(handle_map_remove(&buffer_map, (uintptr_t)handle));
}

static void command_pool_finish(void *pool)
{
    for (struct command_pool *self = pool; self->buffers;)
        destroy_buffer(self->buffers->handle);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateCommandPool(VkDevice handle,
                                                      const VkCommandPoolCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkCommandPool *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateCommandPool(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;

    struct command_pool *pool = object_create(sizeof *pool, command_pool_finish);
    if (pool) {
        pool->family = &device->families[info->queueFamilyIndex];
        pool->is_protected = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    }
    if (registry_add(&device->objects, OBJECT_COMMAND_POOL, HANDLE_KEY(*created), pool))
        return VK_SUCCESS;
    device->vk.DestroyCommandPool(handle, *created, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandPool(VkDevice handle, VkCommandPool reset,
                                                     VkCommandPoolResetFlags flags)
{
    struct device *device = device_of(handle);
    struct command_pool *pool =
        registry_find(&device->objects, OBJECT_COMMAND_POOL, HANDLE_KEY(reset));
    VkResult result = device->vk.ResetCommandPool(handle, reset, flags);
    for (struct command_buffer *buffer = pool->buffers; buffer && !result; buffer = buffer->next)
        drop_recording(buffer);
    return result;
}

DEFINE_DESTROY_HOOK(DestroyCommandPool, VkCommandPool, OBJECT_COMMAND_POOL)

VKAPI_ATTR void VKAPI_CALL hook_FreeCommandBuffers(VkDevice handle, VkCommandPool pool,
                                                   uint32_t count, const VkCommandBuffer *buffers)
{
    for (uint32_t i = 0; i < count; i++)
        destroy_buffer(buffers[i]);
    device_of(handle)->vk.FreeCommandBuffers(handle, pool, count, buffers);
}

/*
 * The call fails if a buffer cannot be tracked. An untracked buffer could execute a secondary that
 * holds our queries, and nobody would reset them.
 */
VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(VkDevice handle,
                                                           const VkCommandBufferAllocateInfo *info,
                                                           VkCommandBuffer *buffers)
{
    struct device *device = device_of(handle);
    struct command_pool *pool =
        registry_find(&device->objects, OBJECT_COMMAND_POOL, HANDLE_KEY(info->commandPool));
    VkResult result = device->vk.AllocateCommandBuffers(handle, info, buffers);
    if (result != VK_SUCCESS)
        return result;

    uint32_t count = info->commandBufferCount, made = 0;
    while (made < count &&
           create_buffer(pool, buffers[made], info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY))
        made++;
    if (made == count)
        return VK_SUCCESS;
    hook_FreeCommandBuffers(handle, info->commandPool, count, buffers);
    for (uint32_t i = 0; i < count; i++)
        buffers[i] = NULL;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static enum reason why_untimed(const struct recording *recording)
{
    const struct family *family = recording->family;
    if (family->why_untimed)
        return family->why_untimed;
    if (recording->is_protected)
        return REASON_PROTECTED;
    /*
     * Such a buffer could run on two queues at once, which would race for its queries. It could
     * also run twice within one pass, where its queries cannot be reset in between.
     */
    if (recording->simultaneous && (family->queue_count > 1 || recording->continues_pass))
        return REASON_SIMULTANEOUS_USE;
    return REASON_NONE;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                       const VkCommandBufferBeginInfo *info)
{
    struct command_buffer *buffer = buffer_of(handle);
    struct recording *recording = recording_create(buffer->pool->family);
    if (!recording)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    drop_recording(buffer);
    buffer->recording = recording;

    recording->is_protected = buffer->pool->is_protected;
    recording->simultaneous = info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    recording->continues_pass =
        buffer->secondary && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    recording->why_untimed = why_untimed(recording);
    recording->place = buffer->device->can_suspend ? PLACE_UNKNOWN : PLACE_OUTSIDE;
    if (recording->continues_pass)
        buffer_inherit_pass(buffer, info->pInheritanceInfo);
    if (config_times(KIND_CPU_RECORD))
        buffer->cursor.start_ns = system_now();
    return buffer->vk->BeginCommandBuffer(handle, info);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_EndCommandBuffer(VkCommandBuffer handle)
{
    struct command_buffer *buffer = buffer_of(handle);
    struct recording *recording = buffer->recording;
    buffer_end_group(buffer);
    if (recording && recording->place == PLACE_OUTSIDE && query_list_used(&recording->stamps))
        barrier_at_end(recording->family, handle);
    VkResult result = buffer->vk->EndCommandBuffer(handle);
    if (!recording)
        return result;

    if (config_times(KIND_CPU_RECORD) && result == VK_SUCCESS)
        device_add_cpu_span(buffer->device, (struct cpu_span){.kind = KIND_CPU_RECORD,
                                                              .start_ns = buffer->cursor.start_ns,
                                                              .end_ns = system_now(),
                                                              .secondary = buffer->secondary});
    buffer_flush_draws(buffer);
    /* If the place is still unknown, whoever runs this buffer will know it and stamp the labels. */
    if (recording->place != PLACE_UNKNOWN)
        recording_settle(recording, SLOT_MISSING(REASON_SUSPENDED_PASS));
    return recording->queries_lost && !result ? VK_ERROR_OUT_OF_HOST_MEMORY : result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandBuffer(VkCommandBuffer handle,
                                                       VkCommandBufferResetFlags flags)
{
    struct command_buffer *buffer = buffer_of(handle);
    VkResult result = buffer->vk->ResetCommandBuffer(handle, flags);
    if (result == VK_SUCCESS)
        drop_recording(buffer);
    return result;
}
