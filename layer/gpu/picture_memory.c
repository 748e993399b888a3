#include "layer/gpu/picture_memory.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    /* Large enough that the limit is reached long before a driver's 4096 allocations are. */
    BLOCK_BYTES = 16 << 20,
    /* A copy must start at a multiple of its texel's size, which may be 3, 6 or 12 bytes. */
    SLICE_ALIGNMENT = 3 * 256,
};

static struct {
    _Alignas(8) _Atomic uint64_t bytes;
} held[PICTURE_USES];

void picture_memory_init(struct picture_memory *memory, const struct device *device,
                         enum picture_use use)
{
    *memory = (struct picture_memory){.device = device, .use = use};
    pthread_mutex_init(&memory->lock, NULL);
}

static void free_empty_blocks(struct picture_memory *memory)
{
    for (struct picture_block **link = &memory->blocks, *block; (block = *link);) {
        if (block->slices) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        held[memory->use].bytes -= block->size;
        mapped_buffer_finish(&block->buffer, memory->device);
        free(block);
    }
}

void picture_memory_finish(struct picture_memory *memory)
{
    free_empty_blocks(memory);
    pthread_mutex_destroy(&memory->lock);
}

static struct picture_block *find_room(const struct picture_memory *memory, VkDeviceSize size)
{
    for (struct picture_block *block = memory->blocks; block; block = block->next) {
        if (!block->slices)
            block->used = 0;
        if (block->used + size <= block->size)
            return block;
    }
    return NULL;
}

/* A quarter of the machine's memory, unless the user allows more. */
static uint64_t most_bytes(void)
{
    uint64_t quarter = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 4;
    return quarter > layer_config.inspect_limit ? quarter : layer_config.inspect_limit;
}

/* A block holds a whole number of pictures of this size, since more of them are likely to come. */
static enum reason add_block(struct picture_memory *memory, VkDeviceSize size)
{
    size *= BLOCK_BYTES > size ? BLOCK_BYTES / size : 1;
    free_empty_blocks(memory);

    bool allowed = atomic_fetch_add(&held[memory->use].bytes, size) + size <= most_bytes();
    struct picture_block *block = allowed ? calloc(1, sizeof *block) : NULL;
    if (!block || !mapped_buffer_init(&block->buffer, memory->device, size)) {
        held[memory->use].bytes -= size;
        free(block);
        return allowed ? REASON_OUT_OF_MEMORY : REASON_MEMORY_LIMIT;
    }
    block->size = size;
    block->next = memory->blocks;
    memory->blocks = block;
    return REASON_NONE;
}

enum reason picture_memory_take(struct picture_memory *memory, VkDeviceSize size,
                                struct slice *slice)
{
    size = (size + SLICE_ALIGNMENT - 1) / SLICE_ALIGNMENT * SLICE_ALIGNMENT;
    pthread_mutex_lock(&memory->lock);
    struct picture_block *block = find_room(memory, size);
    enum reason reason = block ? REASON_NONE : add_block(memory, size);
    *slice = (struct slice){0};
    if (!reason) {
        block = block ? block : memory->blocks;
        *slice = (struct slice){block, block->used};
        block->used += size;
        block->slices++;
    }
    pthread_mutex_unlock(&memory->lock);
    return reason;
}
