/*
 * A device's thread, which watches our fences and writes what has finished. It never touches a
 * queue, and the application waits for it only in vkDestroyDevice, at exit and after a turn.
 */
#ifndef UTC_LAYER_WORKER_H
#define UTC_LAYER_WORKER_H

#include "layer/retire/span_builder.h"

/* NULL if memory ran out. */
struct worker *worker_create(struct device *device, uint32_t queue_count);
/* Writes what is left, waiting a limited time for the GPU. Accepts NULL. */
void worker_destroy(struct worker *worker);

/* The history of the device's Nth queue, which that queue sets up and its submissions point to. */
struct queue_history *worker_history(struct worker *worker, uint32_t number);

/* Why a new submission should go untimed, or REASON_NONE. */
enum reason worker_refusal(struct worker *worker);
/* Whether every submission that it has accepted is done and written. */
bool worker_is_idle(struct worker *worker);
/* Takes ownership. Call it only after the driver's submit has returned. */
void worker_accept(struct worker *worker, struct submission *submission);
/* Returns the result of a driver call. If the device was lost, the trace will say so. */
VkResult worker_note_result(struct worker *worker, VkResult result);

#endif
