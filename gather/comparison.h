/* Runs utc-compare: for the report that follows a gather, and to learn what is decided so far. */
#ifndef UTC_GATHER_COMPARISON_H
#define UTC_GATHER_COMPARISON_H

#include "gather/plan/plan.h"

/* Adds the aliases to compare, the baseline first, out of those that now have traces. One alone is
 * waiting for its other side; none means that a side has failed. */
void comparison_list_sides(struct strings *sides, const struct plan *plan);
/* Adds utc-compare's flags for those sides, after --results. */
void comparison_add_flags(struct strings *words, const struct strings *sides);

/* The utc-compare beside this program, or else on the PATH. Exits if there is none, naming the flag
 * that needs it. */
NEVER_NULL char *comparison_find_program(const char *flag);
/* Exits if that program refuses the gate's flags, so that no run is made in vain. */
void comparison_check_gate(const char *program, const struct settings *settings);
/* Prints the report. Returns the program's exit status, which is that of any gate. */
int comparison_run(const char *program, const struct plan *plan, const struct strings *sides);

/* What is known of one workload, for the aliases that have not given up. */
struct standing {
    ARRAY(uint64_t) pairs; /* of runs, for each candidate */
    uint64_t loops;        /* the most that any candidate is judged on; 0 before the first look */
    bool decided;
    bool breaks_gate; /* some candidate has failed the gate */
    char *estimate;   /* such as "new +1.2% [-0.3, +2.7]"; NULL before the first look */
    char *open;       /* such as "GPU time, scene/shadow" */
};

/* Fills a zeroed standing. Returns NULL, or why it has no pairs, for the caller to free. */
char *comparison_ask(struct standing *standing, const char *program, const struct plan *plan,
                     const struct job *job);
/* Leaves it zeroed. */
void standing_finish(struct standing *standing);

#endif
