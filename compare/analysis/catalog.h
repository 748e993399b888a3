/* What the results folders hold: workloads, aliases and the files of each run. */
#ifndef UTC_CATALOG_H
#define UTC_CATALOG_H

#include <stdint.h>

#include "common/array.h"

struct catalog_run {
    char *workload;
    char *alias;
    uint32_t folder; /* which --results */
    uint32_t loop;
    char *trace_path;  /* NULL for a run that failed */
    char *record_path; /* NULL if it has none */
};

/* By workload, alias, folder and loop. */
struct catalog_runs {
    struct catalog_run *items;
    size_t len, capacity;
};

struct catalog {
    struct catalog_runs runs;
    struct catalog_runs failures;  /* records without a trace */
    struct strings workloads;      /* sorted; with those that hold only failed runs */
    struct strings aliases;        /* the same */
    const struct strings *folders; /* borrowed */
    char *where;                   /* the folders, for messages */
};

/* No folder means ./results. Exits if a folder cannot be read, or if none holds a trace. */
void catalog_init(struct catalog *catalog, const struct strings *folders);
void catalog_finish(struct catalog *catalog);

/* The runs of one alias of one workload, side by side in the catalog. NULL if there are none. */
const struct catalog_run *catalog_find(const struct catalog_runs *runs, const char *workload,
                                       const char *alias, size_t *count);

/* Each returns the name given, or for NULL the only choice there is (or the alias "default").
 * Otherwise it exits, listing the choices. flag is the one to name in that message. */
const char *catalog_choose_alias(const struct catalog *catalog, const char *name, const char *flag);
const char *catalog_choose_workload(const struct catalog *catalog, const char *name);

/* Completes the aliases of a comparison, from a (may be NULL) and b (may be empty), by the rule in
 * docs/compare.md. Adds a sentence to notes for what it inferred. Exits where it cannot tell. */
const char *catalog_choose_sides(const struct catalog *catalog, const char *a, struct strings *b,
                                 struct strings *notes);

#endif
