/* Submission, and the waits that make submitted work run. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/apps/framework/newer.h"
#include "tests/driver/driver.h"

/* The scenes use at most one semaphore each way. */
struct batch {
    struct batch *next;
    struct object *wait, *signal, *fence;
    uint64_t wait_value, signal_value, not_before_ns;
    bool fatal;
    uint32_t count, done;
    struct commands *buffers[];
};

static struct batch *add_batch(struct queue *queue, uint32_t count)
{
    struct batch *batch = must_allocate(sizeof *batch + count * sizeof *batch->buffers);
    *queue->tail = batch;
    queue->tail = &batch->next;
    return batch;
}

static void add_buffer(struct batch *batch, VkCommandBuffer handle, bool protect)
{
    struct commands *commands = batch->buffers[batch->count++] = (struct commands *)handle;
    require(commands->pool->protect == protect, "protected and unprotected work in one batch");
    require(!commands->pending++ || commands->usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
            "command buffer submitted while pending");
}

static void read_batch(struct queue *queue, const void *infos, uint32_t index)
{
    const VkSubmitInfo *info = (const VkSubmitInfo *)infos + index;
    const VkTimelineSemaphoreSubmitInfo *values =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkProtectedSubmitInfo *protect =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    const VkDeviceGroupSubmitInfo *group =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    require(!group || group->commandBufferCount == info->commandBufferCount,
            "device masks do not match the command buffers");
    for (uint32_t i = 0; group && i < group->commandBufferCount; i++)
        require(group->pCommandBufferDeviceMasks[i] == 1, "wrong device mask");

    check_boundary(info->pNext, TYPE_FRAME_BOUNDARY);
    const struct features *unknown = find_struct(info->pNext, TYPE_UNKNOWN);
    if (getenv("FAKE_ECHO") && info->pNext)
        printf("chain:%d%d%d%d ", unknown && unknown->on[2] == 3, !!values, !!protect, !!group);

    struct batch *batch = add_batch(queue, info->commandBufferCount);
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        add_buffer(batch, info->pCommandBuffers[i], protect && protect->protectedSubmit);
    if (info->waitSemaphoreCount) {
        batch->wait = (struct object *)info->pWaitSemaphores[0];
        require(batch->wait->binary || values, "timeline values were dropped");
        batch->wait_value = values ? values->pWaitSemaphoreValues[0] : 1;
    }
    if (info->signalSemaphoreCount) {
        batch->signal = (struct object *)info->pSignalSemaphores[0];
        batch->signal_value = 1;
    }
}

static void read_batch2(struct queue *queue, const void *infos, uint32_t index)
{
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + index;
    check_boundary(info->pNext, TYPE_FRAME_BOUNDARY);
    struct batch *batch = add_batch(queue, info->commandBufferInfoCount);
    for (uint32_t i = 0; i < info->commandBufferInfoCount; i++)
        add_buffer(batch, info->pCommandBufferInfos[i].commandBuffer,
                   info->flags & VK_SUBMIT_PROTECTED_BIT);
    if (info->waitSemaphoreInfoCount) {
        batch->wait = (struct object *)info->pWaitSemaphoreInfos->semaphore;
        batch->wait_value = info->pWaitSemaphoreInfos->value;
    }
    if (info->signalSemaphoreInfoCount) {
        batch->signal = (struct object *)info->pSignalSemaphoreInfos->semaphore;
        batch->signal_value = info->pSignalSemaphoreInfos->value;
    }
}

static atomic_bool torn_down;

static void tear_down(void)
{
    torn_down = true;
    usleep(50000);
}

static VkResult submit_any(struct queue *queue, uint32_t count, const void *infos,
                           struct object *fence,
                           void (*read)(struct queue *, const void *, uint32_t))
{
    static uint32_t own_submits;
    require(gpu_own_call, "queue used outside the program's call on it");
    bool own = is_own_call("vkQueueSubmit");
    if (own)
        dawdle("vkQueueSubmit");
    if (!own && fails("vkQueueSubmit"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    pthread_mutex_lock(&driver_lock);
    own_submits += own;
    if (own && own_submits == 1 && getenv("FAKE_TEARDOWN"))
        atexit(tear_down);
    VkResult result = queue->device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    if (own && own_submits == setting("FAKE_REFUSE", 0))
        result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (result == VK_SUCCESS) {
        add_batch(queue, 0)->fatal = own && own_submits == setting("FAKE_LOSE", 0);
        for (uint32_t i = 0; i < count; i++)
            read(queue, infos, i);
        struct batch *last = add_batch(queue, 0);
        last->not_before_ns = count ? 0 : monotonic_ns() + (uint64_t)(setting("FAKE_LAG", 0) * 1e6);
        last->fence = fence;
        require(!fence || (!fence->value && !fence->submitted), "fence submitted without a reset");
        if (fence)
            fence->submitted = true;
    }
    pthread_mutex_unlock(&driver_lock);
    return result;
}

static VkResult submit(struct queue *queue, uint32_t count, const void *infos, struct object *fence)
{
    return submit_any(queue, count, infos, fence, read_batch);
}

static VkResult submit2(struct queue *queue, uint32_t count, const void *infos,
                        struct object *fence)
{
    return submit_any(queue, count, infos, fence, read_batch2);
}

static void finish_batch(struct queue *queue, struct batch *batch)
{
    require(!queue->suspended, "batch ends with a pass suspended");
    require(!queue->query, "batch ends with a query active");
    if (batch->wait && batch->wait->binary)
        batch->wait->value = 0;
    require(!batch->signal || !batch->signal->binary || !batch->signal->value,
            "binary semaphore signalled twice");
    if (batch->signal)
        batch->signal->value = batch->signal_value;
    if (batch->fence) {
        require(!queue->hidden_from_host, "query results never made visible to the host");
        batch->fence->value = 1;
        batch->fence->submitted = false;
    }
    queue->batches = batch->next;
    if (!queue->batches)
        queue->tail = &queue->batches;
    free(batch);
}

/* Runs one command buffer, or ends a batch. Queues take turns, so that races between them show. */
static bool advance(struct queue *queue)
{
    struct batch *batch = queue->batches;
    uint64_t now = monotonic_ns();
    if (!batch || now < batch->not_before_ns ||
        (batch->wait && batch->wait->value < batch->wait_value))
        return false;

    if (batch->fence && getenv("FAKE_LANES") && now < queue_done_ns(queue))
        return false;

    queue->device->lost |= batch->fatal;
    if (!batch->done && queue->now_ns < now)
        queue->now_ns = now;
    if (batch->done == batch->count) {
        finish_batch(queue, batch);
        return true;
    }
    struct commands *commands = batch->buffers[batch->done++];
    if (!queue->device->lost)
        commands_execute(queue, commands, 0);
    commands->pending--;
    return true;
}

static bool is_finished(const struct device *device, uint32_t count, struct object *const *fences,
                        bool all)
{
    uint32_t ready = 0;
    for (uint32_t i = 0; i < count; i++)
        ready += fences[i]->value != 0;
    bool idle = true;
    for (uint32_t i = 0; i < COUNT_OF(device->queues); i++)
        idle = idle && !device->queues[i].batches;
    return count ? ready >= (all ? count : 1) : idle;
}

/* With no fences, waits until the device is idle. */
static VkResult wait_fences(struct device *device, uint32_t count, struct object *const *fences,
                            VkBool32 all, uint64_t timeout)
{
    /* An inspecting run waits, within a limit, for the work that it adds to a queue. The name is
     * empty once the program's own submit has arrived. */
    const char *inspects = getenv("UTC_INSPECT");
    require(!timeout || !gpu_own_call || strstr(gpu_own_call, "Wait") ||
                (inspects && *inspects && timeout < UINT64_MAX &&
                 (strstr(gpu_own_call, "vkQueue") || !*gpu_own_call)),
            "wait inside a call of the program that must not block");
    require(!torn_down, "call after the driver was torn down");
    uint64_t start = monotonic_ns();
    VkResult result = VK_SUCCESS;
    pthread_mutex_lock(&driver_lock);
    while (result == VK_SUCCESS && !is_finished(device, count, fences, all)) {
        bool moved = false;
        for (uint32_t i = 0; i < COUNT_OF(device->queues); i++)
            moved |= advance(&device->queues[i]);
        if (moved)
            continue;
        if (monotonic_ns() - start >= timeout) {
            result = VK_TIMEOUT;
        } else {
            pthread_mutex_unlock(&driver_lock);
            usleep(500);
            pthread_mutex_lock(&driver_lock);
        }
    }
    if (device->lost && !getenv("FAKE_QUIET_LOSS"))
        result = VK_ERROR_DEVICE_LOST;
    pthread_mutex_unlock(&driver_lock);
    return result;
}

static VkResult fence_status(struct device *device, struct object *fence)
{
    VkResult result = wait_fences(device, 1, &fence, true, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

static VkResult device_idle(struct device *device)
{
    return wait_fences(device, 0, NULL, true, UINT64_MAX);
}

static VkResult queue_idle(struct queue *queue)
{
    return device_idle(queue->device);
}

static void set_value(struct object *object, uint64_t value)
{
    pthread_mutex_lock(&driver_lock);
    require(!object->submitted, "fence reset while pending");
    object->value = value;
    pthread_mutex_unlock(&driver_lock);
}

static VkResult reset_fences(struct device *device, uint32_t count, struct object *const *fences)
{
    (void)device;
    if (fails("vkResetFences"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        set_value(fences[i], 0);
    return VK_SUCCESS;
}

static VkResult signal_semaphore(struct device *device, const VkSemaphoreSignalInfo *info)
{
    (void)device;
    set_value((struct object *)info->semaphore, info->value);
    return VK_SUCCESS;
}

static VkResult acquire(struct device *device, void *swapchain, uint64_t timeout, void *semaphore,
                        struct object *fence, uint32_t *index)
{
    (void)device, (void)swapchain, (void)timeout, (void)semaphore;
    set_value(fence, 1);
    *index = 0;
    return VK_SUCCESS;
}

static VkResult present(struct queue *queue, const VkPresentInfoKHR *info)
{
    check_boundary(info->pNext, TYPE_FRAME_BOUNDARY);
    require(!queue->device->one_present_mode ||
                !find_struct(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT),
            "switch to a present mode that was not listed");
    pthread_mutex_lock(&driver_lock);
    struct batch *batch = add_batch(queue, 0);
    batch->not_before_ns = monotonic_ns() + (uint64_t)(setting("FAKE_PRESENT", 0) * 1e6);
    batch->wait = info->waitSemaphoreCount ? (struct object *)info->pWaitSemaphores[0] : NULL;
    batch->wait_value = 1;
    pthread_mutex_unlock(&driver_lock);
    return VK_SUCCESS;
}

static VkResult bind_sparse(struct queue *queue, uint32_t count, const VkBindSparseInfo *infos)
{
    (void)queue;
    for (uint32_t i = 0; i < count; i++)
        check_boundary(infos[i].pNext, TYPE_FRAME_BOUNDARY);
    return VK_SUCCESS;
}

static VkResult read_queries(void)
{
    require(false, "query results read from the host");
    return VK_NOT_READY;
}

static void get_queue(struct device *device, uint32_t family, uint32_t index, struct queue **out)
{
    *out = &device->queues[family * QUEUES_PER_FAMILY + index];
}

static void get_queue2(struct device *device, const VkDeviceQueueInfo2 *info, struct queue **out)
{
    get_queue(device, info->queueFamilyIndex, info->queueIndex, out);
}

const struct entry queue_entries[] = {
    ENTRY(GetDeviceQueue, get_queue),
    ENTRY(GetDeviceQueue2, get_queue2),
    ENTRY(QueueSubmit, submit),
    ENTRY_KHR(QueueSubmit2, submit2),
    ENTRY(QueueBindSparse, bind_sparse),
    ENTRY(QueuePresentKHR, present),
    ENTRY(AcquireNextImageKHR, acquire),
    ENTRY(WaitForFences, wait_fences),
    ENTRY(GetFenceStatus, fence_status),
    ENTRY(ResetFences, reset_fences),
    ENTRY(SignalSemaphore, signal_semaphore),
    ENTRY(DeviceWaitIdle, device_idle),
    ENTRY(QueueWaitIdle, queue_idle),
    ENTRY(GetQueryPoolResults, read_queries),
    {0},
};
