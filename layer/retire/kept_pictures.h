/*
 * The outputs that a submission takes to the worker. A reusable recording's copies are overwritten
 * at its next execution, so in a chosen frame the submit copies them once more.
 */
#ifndef UTC_LAYER_KEPT_PICTURES_H
#define UTC_LAYER_KEPT_PICTURES_H

#include "layer/retire/submission.h"

/* Call for every execution, in order. The frame is the counter's, and the watch the queue's. */
void kept_pictures_choose(struct submission *submission, const struct execution *execution,
                          uint64_t frame, struct label_watch *labels);
/* Adds one. An output gets a slice unless it has or gets a reason. False if memory ran out. */
bool kept_pictures_add(struct submission *submission, struct kept_picture picture);
/* Records the copies, to run after that execution and before the next one of its recording. */
void kept_pictures_fill(struct submission *submission, const struct execution *execution,
                        VkCommandBuffer commands);

/* For the worker: writes its file and its row. The span is an id, or 0. */
void kept_picture_write(const struct kept_picture *picture, const struct submission *submission,
                        struct csv_writer *writer, struct position position, uint64_t span);

#endif
