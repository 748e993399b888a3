/* The inspecting runs of one alias of one workload, read. */
#ifndef UTC_INSPECTED_ALIAS_H
#define UTC_INSPECTED_ALIAS_H

#include <string.h>

#include "common/inspection.h"
#include "compare/trace/trace.h"

/* Extends the seed. The text may be NULL. */
static inline uint64_t hash_name(uint64_t seed, const char *text)
{
    return hash_bytes(seed, text ? text : "", text ? strlen(text) : 0);
}

struct inspected_alias {
    const char *folder; /* that holds INSPECTION_FOLDER */
    uint32_t runs;      /* 1 or more */
    struct inspection inspections[INSPECTION_RUNS];
    struct trace traces[INSPECTION_RUNS];
};

/* Takes the path and the record of one of its timed runs. NULL if no inspecting run explains that
 * one. Adds a warning for each that is there and cannot be used. Safe on several threads. */
struct inspected_alias *inspected_alias_create(const char *trace_path, const struct record *record,
                                               const struct trace_selection *selection,
                                               struct strings *warnings);
/* NULL if nothing is known of it. */
const struct inspected_span *inspected_alias_span(const struct inspected_alias *alias, uint32_t run,
                                                  const struct span *span);
/* Frees the traces and the spans, which are most of it. Pipelines and strings stay. */
void inspected_alias_drop_spans(struct inspected_alias *alias);
void inspected_alias_destroy(struct inspected_alias *alias);

#endif
