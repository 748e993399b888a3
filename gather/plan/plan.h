/* Everything a gather is to do, and how much of it is done. */
#ifndef UTC_GATHER_PLAN_H
#define UTC_GATHER_PLAN_H

#include "gather/plan/alias.h"
#include "gather/plan/workload.h"

/* The loops of one workload under one alias. */
struct series {
    const struct workload *workload;
    const struct alias *alias;
    char *folder; /* the workload's, absolute */
    /* The gather that the runs belong to, which for resumed ones is an earlier one. */
    char *gather_id;
    struct strings aliases;
    bool *finished; /* for each loop */
    size_t known;   /* the length of finished: the loops to run, and any beyond them */
    char *driver_path, *driver_build_id; /* of the finished runs, once known */
    unsigned failures_in_a_row;
};

/* One workload under all of its aliases. */
struct job {
    const struct workload *workload;
    ARRAY(struct series) series; /* in the order that the aliases were declared */
};

struct plan {
    const struct settings *settings;
    char *results; /* absolute */
    struct aliases aliases;
    struct workloads workloads;
    ARRAY(struct job) jobs;
};

/* Reads the results folder but changes nothing. Exits on bad input. */
void plan_init(struct plan *plan, const struct settings *settings);
void plan_finish(struct plan *plan);

bool series_is_complete(const struct series *series);
/* Remembers the driver of a finished run, unless one is known. Returns whether it did. */
bool series_note_driver(struct series *series, const struct record *record);
/* Adds the wrapper and the workload's command. */
void series_command(const struct series *series, struct strings *command);

#endif
