/*
 * The rows that describe a pipeline: its stages, and what the driver's compiler made of them. The
 * application's thread writes them at once, so no disassembly waits in memory for a submit.
 */
#ifndef UTC_LAYER_PIPELINE_ROWS_H
#define UTC_LAYER_PIPELINE_ROWS_H

#include "layer/objects/pipelines.h"

/* Gives the pipeline its id, unless memory runs out. Without a reason it asks the driver. */
void pipeline_rows_write(struct device *device, struct pipeline *pipeline, VkPipeline handle,
                         enum reason why_no_statistics);

/*
 * The id of a bound pipeline, or of a set of bound shader objects, whose rows are written when it
 * is first seen. 0 if it is not known.
 */
uint64_t pipeline_rows_id(struct device *device, enum object_type type, const uint64_t *keys,
                          uint32_t count);

#endif
