#include "layer/gpu/family.h"

#include <stdlib.h>

#include "layer/loader/device.h"

enum { BLOCK_PAGES = 128, PAGE_BYTES = PAGE_RESULTS * sizeof(struct query_result) };

/* Pages come many to an allocation, since the application may need most of the 4096 allowed. */
struct block {
    VkBuffer buffer;
    VkDeviceMemory memory;
    struct block *next;
    struct page pages[BLOCK_PAGES];
};

void family_init(struct family *family, struct device *device, uint32_t index,
                 const VkQueueFamilyProperties *properties)
{
    *family = (struct family){
        .device = device, .index = index, .valid_bits = properties->timestampValidBits};
    pthread_mutex_init(&family->lock, NULL);
    if (!family->valid_bits)
        family->blind = REASON_NO_TIMESTAMPS;
    /* VUID-vkCmdCopyQueryPoolResults-commandBuffer-cmdpool */
    else if (!(properties->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
        family->blind = REASON_QUEUE_FAMILY;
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

static void destroy_chunk(struct family *family, struct chunk *chunk)
{
    const struct device *device = family->device;
    if (chunk->reset)
        device->vk.FreeCommandBuffers(device->handle, family->reset_pool, 1, &chunk->reset);
    device->vk.DestroyQueryPool(device->handle, chunk->pool, NULL);
    free(chunk);
}

static struct chunk *create_chunk(struct family *family)
{
    const struct device *device = family->device;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = CHUNK_QUERIES};
    struct chunk *chunk = calloc(1, sizeof *chunk);
    if (!chunk || device->vk.CreateQueryPool(device->handle, &info, NULL, &chunk->pool)) {
        free(chunk);
        return NULL;
    }

    if (!family->reset_pool)
        family->reset_pool = family_create_pool(family, 0);
    chunk->reset = family_allocate_commands(family, family->reset_pool);
    if (family_begin_commands(family, chunk->reset, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)) {
        device->vk.CmdResetQueryPool(chunk->reset, chunk->pool, 0, CHUNK_QUERIES);
        if (device->vk.EndCommandBuffer(chunk->reset) == VK_SUCCESS)
            return chunk;
    }
    destroy_chunk(family, chunk);
    return NULL;
}

struct chunk *family_take_chunk(struct family *family)
{
    pthread_mutex_lock(&family->lock);
    struct chunk *chunk = family->spare_chunks;
    if (chunk)
        family->spare_chunks = chunk->next_spare;
    else
        chunk = create_chunk(family);
    pthread_mutex_unlock(&family->lock);
    return chunk;
}

void family_return_chunk(struct family *family, struct chunk *chunk)
{
    chunk->used = 0;
    pthread_mutex_lock(&family->lock);
    chunk->next_spare = family->spare_chunks;
    family->spare_chunks = chunk;
    pthread_mutex_unlock(&family->lock);
}

/* Vulkan promises a coherent type for every buffer. A cached one is much faster to read. */
static uint32_t choose_memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t chosen = UINT32_MAX;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[i].propertyFlags;
        /* VUID-vkAllocateMemory-deviceCoherentMemory-02790 */
        if (!(allowed >> i & 1) || (flags & needed) != needed ||
            flags & VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD)
            continue;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            return i;
        if (chosen == UINT32_MAX)
            chosen = i;
    }
    return chosen;
}

static void *map_block(const struct device *device, struct block *block)
{
    const struct dispatch *vk = &device->vk;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = (VkDeviceSize)BLOCK_PAGES * PAGE_BYTES,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    if (vk->CreateBuffer(device->handle, &info, NULL, &buffer))
        return NULL;
    block->buffer = buffer;

    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_memory_type(&device->memory, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (allocation.memoryTypeIndex == UINT32_MAX ||
        vk->AllocateMemory(device->handle, &allocation, NULL, &memory))
        return NULL;
    block->memory = memory;

    void *mapped;
    bool failed = vk->BindBufferMemory(device->handle, buffer, memory, 0) ||
                  vk->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    return failed ? NULL : mapped;
}

static void destroy_block(const struct device *device, struct block *block)
{
    if (block->buffer)
        device->vk.DestroyBuffer(device->handle, block->buffer, NULL);
    if (block->memory)
        device->vk.FreeMemory(device->handle, block->memory, NULL);
    free(block);
}

static void add_block(struct family *family)
{
    struct block *block = calloc(1, sizeof *block);
    if (!block)
        return;
    struct query_result *results = map_block(family->device, block);
    if (!results) {
        destroy_block(family->device, block);
        return;
    }
    for (size_t i = BLOCK_PAGES; i-- > 0;) {
        block->pages[i] = (struct page){block->buffer, i * PAGE_BYTES, results + i * PAGE_RESULTS,
                                        family->spare_pages};
        family->spare_pages = &block->pages[i];
    }
    block->next = family->blocks;
    family->blocks = block;
}

struct page *family_take_page(struct family *family)
{
    pthread_mutex_lock(&family->lock);
    if (!family->spare_pages)
        add_block(family);
    struct page *page = family->spare_pages;
    if (page)
        family->spare_pages = page->next_spare;
    pthread_mutex_unlock(&family->lock);
    return page;
}

void family_return_page(struct family *family, struct page *page)
{
    pthread_mutex_lock(&family->lock);
    page->next_spare = family->spare_pages;
    family->spare_pages = page;
    pthread_mutex_unlock(&family->lock);
}

void family_finish(struct family *family)
{
    const struct device *device = family->device;
    for (struct chunk *chunk; (chunk = family->spare_chunks);) {
        family->spare_chunks = chunk->next_spare;
        destroy_chunk(family, chunk);
    }
    if (family->reset_pool)
        device->vk.DestroyCommandPool(device->handle, family->reset_pool, NULL);
    for (struct block *block; (block = family->blocks);) {
        family->blocks = block->next;
        destroy_block(device, block);
    }
    pthread_mutex_destroy(&family->lock);
}
