/* What identifies an event. Params outside these four parts (tiling decisions, bin sizes, handles)
 * are what a driver change alters, so they never count. */
#ifndef UTC_SHAPE_H
#define UTC_SHAPE_H

#include <stdint.h>

#include "compare/trace/params.h"

enum shape_part { PART_LABEL, PART_FORM, PART_WORK, PART_SHADERS, PARTS };

/* Sets of parts. */
enum {
    BY_LABEL = 1 << PART_LABEL,
    BY_FORM = 1 << PART_FORM, /* size and attachments */
    BY_WORK = 1 << PART_WORK, /* draw count, group counts */
    BY_SHADERS = 1 << PART_SHADERS,
    BY_EVERYTHING = (1 << PARTS) - 1,
    /* What stays put while a program runs: its label, or else its shaders, and its form. */
    BY_ROLE = 1 << PARTS,
    /* All but the label, where shaders can vouch that a pass was renamed and not replaced. */
    BY_RENAMING = 2 << PARTS,
};

/* Sums of hashes, so that a span's shape is its start row's plus its end row's. 0 is absent. */
struct shape {
    uint64_t kind;
    uint64_t parts[PARTS];
};

struct shape shape_of(const struct params *params);

static inline uint64_t shape_key(const struct shape *shape, unsigned parts)
{
    if (parts == BY_ROLE)
        parts = BY_FORM | (shape->parts[PART_LABEL] ? BY_LABEL : BY_SHADERS);
    if (parts == BY_RENAMING)
        parts = shape->parts[PART_SHADERS] ? BY_EVERYTHING & ~BY_LABEL : BY_EVERYTHING;
    uint64_t key = shape->kind;
    for (unsigned part = 0; part < PARTS; part++)
        key += parts >> part & 1 ? shape->parts[part] : 0;
    return key;
}

#endif
