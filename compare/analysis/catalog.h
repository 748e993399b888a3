/* What the results folders hold: workloads, aliases and the files of each run. */
#ifndef UTC_CATALOG_H
#define UTC_CATALOG_H

#include <stdint.h>

#include "common/results.h"
#include "compare/words.h"

struct catalog_run {
    const char *workload, *alias;
    uint32_t folder;  /* which --results */
    uint32_t operand; /* which operand, from 1, or 0. Runs of two operands are never a pair */
    uint32_t loop;
    const char *trace_path;  /* NULL for a run that failed */
    const char *record_path; /* NULL if it has none */
    const char *cause;       /* of its failure, or NULL */
};

/* By workload, alias, folder and loop. */
struct catalog_runs {
    struct catalog_run *items;
    size_t len, capacity;
};

struct catalog {
    struct catalog_runs runs;
    struct catalog_runs failures; /* records without a trace */
    struct strings workloads;     /* sorted; with those that hold only failed runs */
    struct strings aliases;       /* the same */
    struct strings earlier; /* "earlier/new.1": aliases that can be named, and are never inferred */
    struct results_gaps gaps;
    const char *where; /* the folders, for messages */
};

/* Exits if a folder cannot be read. They may be empty. */
void catalog_list(struct catalog *catalog, const struct strings *folders);
void catalog_finish(struct catalog *catalog);

/* The run whose trace has this path, if it has a trace's name for that workload. */
bool catalog_identify(struct catalog_run *run, const char *path, const char *workload);
/* After runs were added. */
void catalog_sort(struct catalog *catalog);

/* The runs of one alias of one workload, side by side in the catalog. NULL if there are none. */
const struct catalog_run *catalog_find(const struct catalog_runs *runs, const char *workload,
                                       const char *alias, size_t *count);

/* ---- catalog_choice.c ---- */

/* Each returns the name given, or for NULL the only choice there is (or the alias "default").
 * Otherwise it exits, listing the choices. flag is the one to name in that message. */
const char *catalog_choose_alias(const struct catalog *catalog, const char *name, const char *flag);
const char *catalog_choose_workload(const struct catalog *catalog, const char *name);
/* Whether it has that alias, perhaps among the earlier ones. The alias may be NULL. */
bool catalog_holds(const struct catalog *catalog, const char *alias);
/* "default", the only one, or the one that was declared first. NULL if none of these tells. */
const char *catalog_find_baseline(const struct catalog *catalog, const struct strings *aliases);

/* ---- catalog_operands.c ---- */

/* Results folders or trace files, each of which stands for one alias. */
struct operands {
    const struct strings *paths;
    /* Which alias of a folder is meant: in all, in the first, and in the others. May be unset. */
    const char *alias, *alias_a;
    const struct strings *aliases_b;
};

/* The catalog's aliases are named after the operands, and sides gets them in the order given.
 * Exits where an operand does not exist, or its alias is in doubt. */
void catalog_init_operands(struct catalog *catalog, const struct operands *operands,
                           struct strings *sides, struct strings *warnings);

#endif
