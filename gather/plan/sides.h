/* The aliases of a gather, and the baseline that they are to be compared with. Where the command
 * line does not say, earlier gathers do. */
#ifndef UTC_GATHER_SIDES_H
#define UTC_GATHER_SIDES_H

#include "gather/plan/workload.h"

struct sides {
    struct strings names; /* in the order that they are declared */
    char *baseline;       /* one of them, or an alias of an earlier gather */
    /* For --again: each earlier alias's newest record, which the workloads own, oldest first. */
    ARRAY(const struct record *) newest;
};

/* Exits on a name that no alias may have. Call it before any flag is read as ALIAS:VALUE. */
void sides_check_names(const struct settings *settings);
/* Exits on bad usage. */
void sides_init(struct sides *sides, const struct settings *settings,
                const struct workloads *workloads);
void sides_finish(struct sides *sides);

/* For --again: the run whose flags an alias takes for a workload. NULL if the workload is repeated
 * and the alias never ran it. */
const struct record *sides_find_model(const struct sides *sides, const char *alias,
                                      const struct workload *workload);

/* A name for a second alias. */
const char *sides_other_name(const char *alias);

#endif
