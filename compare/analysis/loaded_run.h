/* One run of a workload, read: its trace, its record, and what both say of how it was made. */
#ifndef UTC_LOADED_RUN_H
#define UTC_LOADED_RUN_H

#include "common/record.h"
#include "compare/analysis/catalog.h"
#include "compare/inspect/inspected_alias.h"

/* The same run with further layer variables, from the folder of that name beside its trace. */
struct variant_run {
    const char *name;
    struct trace trace;
};

struct loaded_run {
    const struct catalog_run *entry;
    struct trace trace;
    struct record record; /* the trace's device row fills what it lacks, or stands in for it */
    bool has_record;
    ARRAY(struct variant_run) variants;
};

/* Problems go to the trace's error and warnings. Safe on several threads. */
void loaded_run_init(struct loaded_run *run, const struct catalog_run *entry,
                     const struct trace_selection *selection);
bool loaded_run_has_samples(const struct loaded_run *run);
void loaded_run_finish(struct loaded_run *run);

/* The runs of one alias of one workload. */
struct alias_runs {
    const char *alias;
    struct loaded_run *items;
    size_t len;
    struct {
        const struct catalog_run *items;
        size_t len;
    } failures;
    struct inspected_alias *inspected; /* NULL if it was not */
};

/* Each run has its entry, and is still to be read. */
void alias_runs_init(struct alias_runs *runs, const struct catalog *catalog, const char *workload,
                     const char *alias);
void alias_runs_finish(struct alias_runs *runs);

#endif
