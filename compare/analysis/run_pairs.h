/* Which runs of A and B are compared, and which go together. */
#ifndef UTC_RUN_PAIRS_H
#define UTC_RUN_PAIRS_H

#include "compare/analysis/loaded_run.h"
#include "compare/stats/verdict.h"

/* Where the runs stand under their gather's stopping rule. All zero if it had none. */
struct look {
    bool planned;
    uint32_t pairs;       /* that were gathered */
    uint32_t loops;       /* of the last look that they reach; 0 before the first */
    double share;         /* of alpha, for that look */
    double within;        /* percent: what the gather ran until */
    uint64_t comparisons; /* among which the gather divided alpha */
};

struct run_pair {
    const struct loaded_run *runs[SIDES];
};

struct run_pairs {
    const struct alias_runs *aliases[SIDES];
    /* Those with samples. When paired, both are as long, and those without a partner are out. */
    ARRAY(const struct loaded_run *) runs[SIDES];
    ARRAY(struct run_pair) pairs; /* however few */
    bool paired;
    size_t unpaired;
};

/* by_loop pairs runs by their numbers, whatever the records say. */
void run_pairs_init(struct run_pairs *pairs, const struct alias_runs *a, const struct alias_runs *b,
                    bool by_loop);
/* If the gather could stop early, keeps only the runs of the last look that it reached. Returns
 * false if its rule for that cannot be understood. */
bool run_pairs_cut_to_look(struct run_pairs *pairs, struct look *look);
/* How the runs were made, as far as their records say. Both sides have some. */
struct design run_pairs_design(const struct run_pairs *pairs, const struct look *look,
                               const struct criteria *criteria);
/* NULL if that side has none. */
const struct loaded_run *run_pairs_first(const struct run_pairs *pairs, enum side side);
void run_pairs_finish(struct run_pairs *pairs);

#endif
