/* What a span is, and why it may have no time. */
#ifndef UTC_LAYER_KIND_H
#define UTC_LAYER_KIND_H

#include "common/vocabulary.h"
#include "layer/base/inspect_reasons.h"

#define X(id, name) KIND_##id,
/* A batch is timed like a span, but always, and it is written as one row. */
enum kind { UTC_KINDS(X) KIND_BATCH, KIND_COUNT };
#undef X

enum { CPU_KINDS = 1 << KIND_CPU_RECORD | 1 << KIND_CPU_SUBMIT | 1 << KIND_CPU_PIPELINE };

/* docs/layer.md explains each. */
#define REASONS(X)                                                                                 \
    X(NONE, "")                                                                                    \
    X(NO_TIMESTAMPS, "no_timestamps")                                                              \
    X(QUEUE_FAMILY, "queue_family")                                                                \
    X(PROTECTED, "protected")                                                                      \
    X(DEVICE_GROUP, "device_group")                                                                \
    X(SIMULTANEOUS_USE, "simultaneous_use")                                                        \
    X(SUSPENDED_PASS, "suspended_pass")                                                            \
    X(SECONDARY_CONTENTS, "secondary_contents")                                                    \
    X(TILE_SHADING, "tile_shading")                                                                \
    X(SUBMIT_CHAIN, "submit_chain")                                                                \
    X(SEVERAL_FRAMES, "several_frames")                                                            \
    X(LABEL_DEPTH, "label_depth")                                                                  \
    X(BAD_TIMESTAMP, "bad_timestamp")                                                              \
    X(OUT_OF_MEMORY, "out_of_memory")                                                              \
    X(BACKLOG, "backlog")                                                                          \
    X(UNFINISHED, "unfinished")                                                                    \
    X(DEVICE_LOST, UTC_REASON_DEVICE_LOST)

#define X(id, name) REASON_##id,
enum reason { REASONS(X) INSPECT_REASONS(X) };
#undef X

static inline const char *kind_word(enum kind kind)
{
#define X(id, name) name,
    static const char *const words[] = {UTC_KINDS(X) UTC_ROW_BATCH};
    return words[kind];
}

static inline const char *reason_word(enum reason reason)
{
    static const char *const words[] = {REASONS(X) INSPECT_REASONS(X)};
#undef X
    return words[reason];
}

#endif
