#include "layer/gpu/stamps.h"

#include <stdlib.h>
#include <string.h>

#include "layer/loader/device.h"

#define NO_MEMORY STAMP_MISSING(REASON_OUT_OF_MEMORY)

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

/*
 * Lavapipe bins a timestamp with the draws that follow, and runs dispatches ahead of both, so a
 * span can read a thousandth of its time. Any barrier makes it finish the bins first.
 */
void barrier_after_stamp(const struct family *family, VkCommandBuffer commands)
{
    if (family->device->identity.defers_stamps)
        barrier_for_all(family, commands);
}

static void barrier_between_copies(const struct family *family, VkCommandBuffer commands)
{
    barrier(family, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
            VK_PIPELINE_STAGE_TRANSFER_BIT,
            VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
}

static uint32_t left_in_page(uint32_t slot, uint32_t wanted)
{
    uint32_t left = PAGE_RESULTS - slot % PAGE_RESULTS;
    return left < wanted ? left : wanted;
}

static bool landing_cover(struct landing *landing, struct family *family, uint32_t slot_count)
{
    while ((uint64_t)landing->pages.count * PAGE_RESULTS < slot_count) {
        struct page *page = vector_reserve(&landing->pages, 1) ? family_take_page(family) : NULL;
        if (!page)
            return false;
        /* An earlier user's results must not pass for ours if the GPU never gets this far. */
        memset(page->results, 0, PAGE_RESULTS * sizeof *page->results);
        vector_put(&landing->pages, page);
    }
    return true;
}

const struct query_result *landing_result(const struct landing *landing, uint32_t slot)
{
    if (slot / PAGE_RESULTS >= landing->pages.count)
        return NULL;
    const struct query_result *result =
        &landing->pages.items[slot / PAGE_RESULTS]->results[slot % PAGE_RESULTS];
    return result->available ? result : NULL;
}

void landing_finish(struct landing *landing, struct family *family)
{
    vector_each (page, &landing->pages)
        family_return_page(family, *page);
    free(landing->pages.items);
    *landing = (struct landing){0};
}

void stamps_finish(struct stamps *stamps)
{
    vector_each (chunk, &stamps->chunks) {
        if ((*chunk)->owner == stamps)
            family_return_chunk(stamps->family, *chunk);
    }
    landing_finish(&stamps->saved, stamps->family);
    free(stamps->chunks.items);
    free(stamps->runs.items);
    *stamps = (struct stamps){.family = stamps->family};
}

static bool ensure_queries(struct stamps *stamps, uint32_t count)
{
    if (stamps->current && stamps->current->used + count <= CHUNK_QUERIES)
        return true;
    struct chunk *chunk =
        vector_reserve(&stamps->chunks, 1) ? family_take_chunk(stamps->family) : NULL;
    if (!chunk)
        return false;
    chunk->owner = stamps;
    vector_put(&stamps->chunks, chunk);
    stamps->current = chunk;
    return true;
}

stamp_t stamps_write(struct stamps *stamps, VkCommandBuffer commands, uint32_t views, bool reset)
{
    if (!vector_reserve(&stamps->runs, 1) || !ensure_queries(stamps, views))
        return NO_MEMORY;
    struct chunk *chunk = stamps->current;
    uint32_t query = chunk->used, slot = stamps->slot_count++;
    chunk->used += views;

    /* Only the first view's query is copied: some drivers never make the others available. */
    struct run none = {0}, *last = stamps->runs.count ? &vector_last(&stamps->runs) : &none;
    if (last->chunk == chunk && last->first + last->count == query &&
        last->slot + last->count == slot)
        last->count++;
    else
        vector_put(&stamps->runs, ((struct run){chunk, NULL, query, 1, slot}));

    const struct dispatch *vk = &stamps->family->device->vk;
    if (reset)
        vk->CmdResetQueryPool(commands, chunk->pool, query, views);
    vk->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, chunk->pool, query);
    return slot;
}

stamp_t stamps_adopt(struct stamps *stamps, const struct stamps *inner)
{
    if (!vector_reserve(&stamps->chunks, inner->chunks.count) ||
        !vector_reserve(&stamps->runs, inner->runs.count))
        return NO_MEMORY;
    uint32_t base = stamps->slot_count;
    stamps->slot_count += inner->slot_count;
    vector_each (chunk, &inner->chunks)
        vector_put(&stamps->chunks, *chunk);
    vector_each (run, &inner->runs) {
        vector_put(&stamps->runs, *run);
        vector_last(&stamps->runs).slot += base;
    }
    return base;
}

stamp_t stamps_save(struct stamps *stamps, const struct stamps *inner, VkCommandBuffer commands)
{
    /* An earlier execution of these same commands may still be using the pages. */
    if (!stamps->saved_count)
        barrier_between_copies(stamps->family, commands);
    if (!vector_reserve(&stamps->runs, inner->slot_count / PAGE_RESULTS + 2) ||
        !stamps_copy(inner, commands, &stamps->saved, stamps->saved_count))
        return NO_MEMORY;

    uint32_t base = stamps->slot_count;
    for (uint32_t left = inner->slot_count, count; left; left -= count) {
        uint32_t at = stamps->saved_count;
        count = left_in_page(at, left);
        vector_put(&stamps->runs, ((struct run){NULL, stamps->saved.pages.items[at / PAGE_RESULTS],
                                                at % PAGE_RESULTS, count, stamps->slot_count}));
        stamps->saved_count += count;
        stamps->slot_count += count;
    }
    return base;
}

void stamps_reset(const struct stamps *stamps, VkCommandBuffer commands)
{
    vector_each (chunk, &stamps->chunks)
        stamps->family->device->vk.CmdResetQueryPool(commands, (*chunk)->pool, 0, (*chunk)->used);
}

static void copy_run(const struct dispatch *vk, VkCommandBuffer commands, struct run run,
                     const struct landing *landing)
{
    const VkDeviceSize size = sizeof(struct query_result);
    /* Without WAIT, not even a barrier orders the copy after the timestamps. */
    const VkQueryResultFlags flags =
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;

    for (uint32_t done = 0, count; done < run.count; done += count) {
        uint32_t slot = run.slot + done, first = run.first + done;
        const struct page *page = landing->pages.items[slot / PAGE_RESULTS];
        VkDeviceSize offset = page->offset + slot % PAGE_RESULTS * size;
        count = left_in_page(slot, run.count - done);
        if (!run.page)
            vk->CmdCopyQueryPoolResults(commands, run.chunk->pool, first, count, page->buffer,
                                        offset, size, flags);
        else
            vk->CmdCopyBuffer(
                commands, run.page->buffer, page->buffer, 1,
                &(VkBufferCopy){run.page->offset + first * size, offset, count * size});
    }
}

bool stamps_copy(const struct stamps *stamps, VkCommandBuffer commands, struct landing *landing,
                 uint32_t base)
{
    if (!landing_cover(landing, stamps->family, base + stamps->slot_count))
        return false;
    bool ordered = false;
    vector_each (run, &stamps->runs) {
        if (run->page && !ordered)
            barrier_between_copies(stamps->family, commands);
        ordered |= run->page != NULL;
        struct run moved = *run;
        moved.slot += base;
        copy_run(&stamps->family->device->vk, commands, moved, landing);
    }
    return true;
}
