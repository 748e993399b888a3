/* What identifies a piece of work. Params outside these parts (tiling decisions, bin sizes,
 * handles) are what a driver change alters, so they never count. */
#ifndef UTC_SHAPE_H
#define UTC_SHAPE_H

#include <stdint.h>

#include "compare/trace/params.h"

enum shape_part {
    PART_LABEL,
    PART_PIPELINE, /* its debug name */
    PART_FORM,     /* size and attachments */
    PART_WORK,     /* draw count, group counts */
    PART_SHADERS,
    PART_VARIANT,
    PART_TARGET,
    PART_QUEUE,
    SHAPE_PARTS
};

/* Sets of parts. */
enum {
    BY_LABEL = 1 << PART_LABEL,
    BY_NAME = BY_LABEL | 1 << PART_PIPELINE,
    BY_FORM = 1 << PART_FORM,
    BY_WORK = 1 << PART_WORK,
    BY_SHADERS = 1 << PART_SHADERS,
    BY_CODE = BY_SHADERS | 1 << PART_VARIANT,
    BY_TARGET = 1 << PART_TARGET,
    BY_QUEUE = 1 << PART_QUEUE,
    BY_EVERYTHING = (1 << SHAPE_PARTS) - 1,
};

/* Sums of hashes, so that a span's shape is its start row's plus its end row's. 0 is absent. */
struct shape {
    uint64_t kind;
    uint64_t parts[SHAPE_PARTS];
    bool partial; /* it is that of a damaged or unmeasured span, which may lack a row */
};

/* SHAPE_PARTS for a key that identifies nothing. */
enum shape_part shape_part_of(const char *key);
struct shape shape_of(const struct params *params);

static inline uint64_t shape_key(const struct shape *shape, unsigned parts)
{
    uint64_t key = shape->kind;
    for (unsigned part = 0; part < SHAPE_PARTS; part++)
        key += parts >> part & 1 ? shape->parts[part] : 0;
    return key;
}

/* The set of those that it has. */
static inline unsigned shape_parts(const struct shape *shape)
{
    unsigned parts = 0;
    for (unsigned part = 0; part < SHAPE_PARTS; part++)
        parts |= shape->parts[part] ? 1u << part : 0;
    return parts;
}

static inline void shape_keep(struct shape *shape, unsigned parts)
{
    for (unsigned part = 0; part < SHAPE_PARTS; part++)
        shape->parts[part] *= parts >> part & 1;
}

/* Whether it has any of these parts. */
static inline bool shape_has(const struct shape *shape, unsigned parts)
{
    return shape_key(shape, parts) != shape->kind;
}

#endif
