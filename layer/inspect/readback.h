/* Work that the layer does in a submit of its own, within one of the application's calls. */
#ifndef UTC_LAYER_INSPECT_READBACK_H
#define UTC_LAYER_INSPECT_READBACK_H

#include "layer/submit/queue.h"

/* Keeps other threads from submitting work and from destroying resources, until
 * inspector_allow_readback. False if they did not get out of the way in time. */
bool readback_lock(struct device *device);
/* Whether all submitted work ended, and its rows were written, in time. */
bool readback_wait_until_idle(struct device *device);

/* NULL if memory ran out. Add the copies with kept_pictures_add. */
struct submission *readback_create(struct queue *queue);
/* The command buffer that they will be recorded in, or NULL. */
VkCommandBuffer readback_commands(struct submission *submission, struct queue *queue);
/*
 * Submits them, waits for them, and hands the submission to the worker. Given a present, they wait
 * for its semaphores. Returns the one that the present must then wait for instead, or a null
 * handle.
 */
VkSemaphore readback_send(struct submission *submission, struct queue *queue,
                          const VkPresentInfoKHR *present);

struct inspector;
struct resource;
/* Notes a resource that loses its memory while it may hold what a chosen frame wrote and we have
 * not read. Hold the resources' lock. */
void readback_note_leaving(struct inspector *inspector, const struct resource *resource);

/* Reads back what each chosen frame before this one has left, unless that has been done. */
void readback_frames_before(struct queue *queue, uint64_t frame);

#endif
