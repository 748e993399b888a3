/* How the drivers name their events. */
#ifndef UTC_NAMES_H
#define UTC_NAMES_H

#include <stdbool.h>

enum edge { EDGE_NONE, EDGE_START, EDGE_END };

enum { KIND_NEVER_DEFAULT = 100 };

/* Splits a lower-case event name such as "intel_begin_render_pass". *kind is the kind under the
 * name that all drivers share, or the whole name for EDGE_NONE; it lives as long as name. */
enum edge name_split(const char *name, const char **kind);

/* The row name that ends a span, for the caller to free. NULL if start is not such a name. */
char *name_end_of(const char *start);

/* Whether --event WANTED means this kind. */
bool kind_answers_to(const char *kind, const char *wanted);
/* With no event named, the kind of lowest rank in a trace is the one compared. */
int kind_default_rank(const char *kind);
/* Labels may close in a later frame. GPU work never does, so there it means lost rows. */
bool kind_may_cross_frames(const char *kind);

#endif
