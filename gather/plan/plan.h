/* Everything a gather is to do, and how much of it is done. */
#ifndef UTC_GATHER_PLAN_H
#define UTC_GATHER_PLAN_H

#include "gather/plan/series.h"
#include "gather/plan/sides.h"

/* See variant.h. */
struct variant {
    const char *name, *variable;
    bool dropped;
};

/* One workload under all of its aliases. */
struct job {
    struct workload *workload;
    ARRAY(struct series) series; /* in the order that the aliases were declared; never empty */
    bool frameless;              /* its last run ended no frame, so turns go by submits */
    bool has_batches;            /* its traces have batch rows, as the layer's do */
    char *turns_obstacle;        /* why it takes no turns after all, or NULL */
    bool starts_alone;           /* its runs have disturbed each other by starting side by side */
    unsigned clashes;            /* loops in a row in which a run failed for not being alone */

    ARRAY(struct variant) variants;
    char *not_kept;         /* why its baseline, of an earlier gather, is not run again; or NULL */
    struct strings written; /* files that its commands name and write, which are no inputs */

    bool only_inspects;     /* its timed runs, finished or not, are left as they are */
    char *inspect_frames;   /* NULL until the timed runs have shown which there are */
    uint64_t inspect_limit; /* in bytes */
};

struct plan {
    const struct settings *settings;
    char *results; /* absolute */
    uint64_t seed;
    uint64_t comparisons; /* among which a stopping rule divides alpha */
    size_t refused;       /* series that cannot be inspected as they were timed */
    bool idle;            /* --inspect is alone, and has nothing to add */
    struct workloads workloads;
    struct sides sides;
    /* One for each name, except that --again may find other flags in each workload's records. */
    ARRAY(struct alias *) aliases;
    ARRAY(struct job) jobs;
};

/* Reads the results folder but changes nothing. Exits on bad input. */
void plan_init(struct plan *plan, const struct settings *settings);
void plan_finish(struct plan *plan);

/* Sets the workload's measuring, which depends on how many series the job has. */
void plan_settle_job(const struct plan *plan, struct job *job);
/* The plan's one copy of that alias. Model, if given, is the run whose flags it takes. */
const struct alias *plan_get_alias(struct plan *plan, const char *name, const struct record *model);
/* Fills in the part of a record that is known before the run. */
void plan_describe(const struct plan *plan, const struct job *job, const struct series *series,
                   const struct measuring *measuring, struct record *record);
/* Leaves a pending file for each series that has runs to make. Exits on failure. */
void plan_mark_pending(const struct plan *plan);
void job_unmark_pending(const struct job *job);

#endif
