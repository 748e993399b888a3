/* How the drivers name their events. */
#ifndef UTC_NAMES_H
#define UTC_NAMES_H

#include <stdbool.h>

enum edge { EDGE_NONE, EDGE_START, EDGE_END };

/* What a kind of span stands for. */
enum kind_role {
    ROLE_PASS,      /* a render pass, a kernel, a ray launch: never a part of other work */
    ROLE_WORK,      /* any other GPU work. It is a pass too, unless it lies within one */
    ROLE_PART,      /* a step of a pass, such as a tile, or a change of state */
    ROLE_CONTAINER, /* a command buffer */
    ROLE_LABEL,     /* a container that may close in a later batch or frame */
    ROLE_WAIT,      /* a barrier or a wait: GPU time only as a gap between a batch's work */
    ROLE_CPU,       /* not GPU work, and on another clock */
};

enum { KIND_NEVER_DEFAULT = 100 };

/* Splits a lower-case event name such as "intel_begin_render_pass". *kind is the kind under the
 * name that all drivers share, or the whole name for EDGE_NONE; it lives as long as name. */
enum edge name_split(const char *name, const char **kind);

/* The row name that ends a span. NULL if start is not such a name. */
const char *name_end_of(const char *start);

/* What the layer calls work like this, such as "compute" for "job_csd"; or NULL. */
const char *kind_family(const char *kind);
/* Whether --event WANTED means this kind. */
bool kind_answers_to(const char *kind, const char *wanted);
enum kind_role kind_role_of(const char *kind);
/* With no event named, the kinds of lowest rank in a trace are its events. */
int kind_default_rank(const char *kind);

#endif
