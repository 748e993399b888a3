/*
 * The pictures that a submission takes to the worker. A recording's own are overwritten at its next
 * execution, so in a chosen frame the submit copies them once more.
 */
#ifndef UTC_LAYER_KEPT_PICTURES_H
#define UTC_LAYER_KEPT_PICTURES_H

#include "layer/retire/submission.h"

/* Call for every execution, in order. The frame is the counter's, and the watch the queue's. */
void kept_pictures_choose(struct submission *submission, const struct execution *execution,
                          uint64_t frame, struct label_watch *labels);
/*
 * Adds a picture of the chosen frame at that place, with a slice unless it has or gets a reason.
 * NULL if memory ran out.
 */
struct kept_picture *kept_pictures_add(struct submission *submission, struct kept_picture picture,
                                       uint32_t place);
/* Records the copies, to run after that execution and before the next one of its recording. */
void kept_pictures_fill(struct submission *submission, const struct execution *execution,
                        VkCommandBuffer commands);

/* For the worker: writes its file, and the rest of a row that was begun. */
void kept_picture_write(const struct kept_picture *picture, const struct submission *submission,
                        struct csv_writer *writer);

#endif
