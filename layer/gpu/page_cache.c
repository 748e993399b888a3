#include "layer/gpu/page_cache.h"

#include <stdlib.h>

/* A driver may allow only 4096 allocations, and the application may need most of them. */
enum { BLOCK_PAGES = 128 };

/* One allocation. */
struct block {
    VkBuffer buffer;
    VkDeviceMemory memory;
    struct block *next;
    struct page pages[BLOCK_PAGES];
};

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

static void add_block(struct page_cache *cache)
{
    struct block *block = calloc(1, sizeof *block);
    if (!block)
        return;
    uint64_t *words = map_block(cache->device, block);
    if (!words) {
        destroy_block(cache->device, block);
        return;
    }
    for (size_t i = BLOCK_PAGES; i-- > 0;) {
        size_t offset = i * PAGE_BYTES;
        block->pages[i] =
            (struct page){block->buffer, offset, words + offset / sizeof *words, cache->spare};
        cache->spare = &block->pages[i];
    }
    block->next = cache->blocks;
    cache->blocks = block;
}

void page_cache_init(struct page_cache *cache, const struct device *device)
{
    *cache = (struct page_cache){.device = device};
    pthread_mutex_init(&cache->lock, NULL);
}

void page_cache_finish(struct page_cache *cache)
{
    for (struct block *block; (block = cache->blocks);) {
        cache->blocks = block->next;
        destroy_block(cache->device, block);
    }
    pthread_mutex_destroy(&cache->lock);
}

struct page *page_cache_take(struct page_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    if (!cache->spare)
        add_block(cache);
    struct page *page = cache->spare;
    if (page)
        cache->spare = page->next_spare;
    pthread_mutex_unlock(&cache->lock);
    return page;
}

void page_cache_return(struct page_cache *cache, struct page *page)
{
    pthread_mutex_lock(&cache->lock);
    page->next_spare = cache->spare;
    cache->spare = page;
    pthread_mutex_unlock(&cache->lock);
}
