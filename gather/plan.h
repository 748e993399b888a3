/* Everything a gather is to do, and how much of it is done. */
#ifndef UTC_GATHER_PLAN_H
#define UTC_GATHER_PLAN_H

#include "gather/alias.h"
#include "gather/workload.h"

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

struct step {
    struct series *series;
    uint32_t loop;
    bool warmup; /* then loop counts the warm-ups */
};

struct steps {
    struct step *items;
    size_t len, capacity;
};

struct plan {
    const struct settings *settings;
    char *results; /* absolute */
    struct aliases aliases;
    struct workloads workloads;
    ARRAY(struct series) series; /* each workload's in turn, in the aliases' order */
    struct steps steps;
};

/* Reads the results folder but changes nothing. Exits on bad input. Leaves steps empty. */
void plan_init(struct plan *plan, const struct settings *settings);
/* Fills steps with the runs that are not finished. */
void plan_schedule(struct plan *plan);
/* Adds the aliases' names in the order that a loop runs them. */
void plan_order(const struct plan *plan, const struct workload *workload, uint32_t loop,
                struct strings *names);
void plan_finish(struct plan *plan);

bool series_is_complete(const struct series *series);
/* Remembers the driver of a finished run, unless one is known. Returns whether it did. */
bool series_note_driver(struct series *series, const struct record *record);
/* Adds the wrapper and the workload's command. */
void series_command(const struct series *series, struct strings *command);

#endif
