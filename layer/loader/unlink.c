#include "layer/loader/unlink.h"

#include <stdlib.h>

bool chain_unlink(struct chain_copies *copies, const void **chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain_find(*chain, type);
    if (!link)
        return true;
    if (link == *chain) {
        *chain = link->pNext;
        return true;
    }
    const void *copy = chain_edit(copies, chain, link, sizeof *link);
    if (!copy)
        return false;
    /* All links before it are copies now. */
    VkBaseInStructure *before = (VkBaseInStructure *)*chain;
    while (before->pNext != copy)
        before = (VkBaseInStructure *)before->pNext;
    before->pNext = link->pNext;
    return true;
}

/* A copy of an array of infos, whose chains have no frame boundary. NULL if memory ran out. */
static void *without_boundaries(struct chain_copies *copies, const void *infos, uint32_t count,
                                size_t size)
{
    char *copy = calloc(count + 1, size);
    for (size_t at = 0; copy && at < count * size; at += size) {
        VkSubmitInfo *any = memcpy(copy + at, (const char *)infos + at, size);
        if (!chain_unlink(copies, &any->pNext, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT)) {
            free(copy);
            return NULL;
        }
    }
    return copy;
}

#define BATCHED_COMMANDS(X)                                                                        \
    X(QueueSubmit, VkSubmitInfo)                                                                   \
    X(QueueSubmit2, VkSubmitInfo2)                                                                 \
    X(QueueSubmit2KHR, VkSubmitInfo2)                                                              \
    X(QueueBindSparse, VkBindSparseInfo)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define X(name, type)                                                                              \
    static VKAPI_ATTR VkResult VKAPI_CALL unlink_##name(VkQueue queue, uint32_t count,             \
                                                        const type *infos, VkFence fence)          \
    {                                                                                              \
        struct chain_copies copies = {0};                                                          \
        type *plain = without_boundaries(&copies, infos, count, sizeof *infos);                    \
        VkResult result = plain ? device_of(queue)->below.name(queue, count, plain, fence)         \
                                : VK_ERROR_OUT_OF_HOST_MEMORY;                                     \
        chain_copies_finish(&copies);                                                              \
        free(plain);                                                                               \
        return result;                                                                             \
    }
BATCHED_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

static VKAPI_ATTR VkResult VKAPI_CALL unlink_QueuePresentKHR(VkQueue queue,
                                                             const VkPresentInfoKHR *asked)
{
    const struct device *device = device_of(queue);
    struct chain_copies copies = {0};
    VkPresentInfoKHR info = *asked;
    bool ready =
        (!device->hides_boundaries ||
         chain_unlink(&copies, &info.pNext, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT)) &&
        (!device->chose_present_mode ||
         chain_unlink(&copies, &info.pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT));
    VkResult result =
        ready ? device->below.QueuePresentKHR(queue, &info) : VK_ERROR_OUT_OF_HOST_MEMORY;
    chain_copies_finish(&copies);
    return result;
}

void unlink_install(struct device *device)
{
    device->below = device->vk;
#define X(name, type)                                                                              \
    if (device->hides_boundaries && device->vk.name)                                               \
        device->vk.name = unlink_##name;
    BATCHED_COMMANDS(X)
#undef X
    if ((device->hides_boundaries || layer_config.no_vsync) && device->vk.QueuePresentKHR)
        device->vk.QueuePresentKHR = unlink_QueuePresentKHR;
}
