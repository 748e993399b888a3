/* Traces as Chrome trace JSON, which Perfetto and chrome://tracing open. */
#ifndef UTC_TIMELINE_H
#define UTC_TIMELINE_H

#include "compare/trace/trace.h"

/* One trace, which becomes a process whose first span on each clock starts at time 0. */
struct timeline_process {
    char *name;
    struct trace trace;
    ARRAY(uint32_t) shown; /* into trace.spans; timed ones only */
};

void timeline_write(FILE *out, const struct timeline_process *processes, size_t count,
                    const struct strings *warnings);

#endif
