/* One execution of some work, as the trace describes it. No Vulkan object is involved. */
#ifndef UTC_LAYER_SPAN_H
#define UTC_LAYER_SPAN_H

#include <stdbool.h>
#include <stdint.h>

#include "layer/base/kind.h"

enum { LISTED_ATTACHMENTS = 18 }; /* eight colours and a depth, each with a resolve */

/* The numbers are Vulkan's. */
struct attachment {
    uint32_t format, load_op, store_op;
};

struct pass_shape {
    uint32_t width, height, samples;
    uint32_t views; /* 0 without multiview */
    bool has_depth;
    uint32_t attachment_count; /* may be more than are listed */
    struct attachment attachments[LISTED_ATTACHMENTS];
};

/* A span that is one command. */
struct work {
    enum kind kind;
    const char *op;   /* a literal, or NULL */
    uint32_t size[3]; /* of direct work that has no op */
    uint32_t draws;
    bool indirect;
    bool no_pipeline; /* it is of the kind draw, but does not run the bound pipeline */
};

struct position {
    uint64_t frame, batch;
};

struct turn {
    uint32_t number;    /* from 1; 0 unless the process takes turns */
    uint64_t parked_ns; /* how long the process has waited for this turn and all earlier ones */
};

/* Of a swapchain. The numbers are Vulkan's. */
struct present_modes {
    bool known, capped;
    uint32_t asked, used;
};

/* Spans that are only counted. */
struct tally {
    struct position position;
    uint64_t counts[KIND_COUNT];
};

struct compile_totals {
    uint64_t pipelines, shaders, ns;
};

/* A time, or why there is none. */
struct moment {
    uint64_t ns;
    enum reason reason;
};

struct layer_span {
    enum kind kind;
    struct position position;
    uint32_t family, queue;
    struct moment start, end;
    const struct pass_shape *pass; /* each of these two is set for its kinds only */
    const struct work *work;
    /* Raw application text, or NULL. The name is that of a label, a target or a pipeline. */
    const char *name, *labels;
    uint64_t draws;
    uint64_t shaders, variant; /* 0 when unknown */
    bool outlasts_batch;       /* of a label */
    bool secondary;            /* of cpu_record */
    uint32_t shared_by;        /* of cpu_pipeline */
    uint64_t id;               /* for the rows of an inspecting run to refer to; else 0 */
};

#endif
