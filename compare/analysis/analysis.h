/* From results folders to a result. It knows no command line and no format. */
#ifndef UTC_ANALYSIS_H
#define UTC_ANALYSIS_H

#include "compare/analysis/result.h"
#include "compare/match/match.h"

/* Whatever is zero is inferred. */
struct analysis_options {
    struct strings results;         /* folders */
    const struct strings *operands; /* or A and each B, as folders or trace files */
    const char *alias;              /* the one to take from each of those */
    const char *alias_a;
    struct strings aliases_b;
    const char *workload; /* the only one to read */
    struct trace_selection selection;
    const char *filter;
    struct match_options match;
    bool paired; /* runs with the same loop number form a pair, whatever the records say */
    /* A result of one side is a profile: it has one comparison, with no alias_b and no verdicts. */
    bool one_side;        /* of alias, or of the only operand */
    bool allows_one_side; /* where the folders hold one alias, and no other is named */
    bool has_loop;        /* that run alone is read */
    uint32_t loop;
    bool first_run_only;
    bool skips_pictures;
    /* From one workload's runs to its findings. NULL is workload_measure. */
    void (*measure)(struct workload *workload, const struct alias_runs *a,
                    const struct alias_runs *b, const struct analysis_options *options);
    struct criteria criteria;
    struct gate gate;
};

/* Returns NULL, or why there is nothing to report. The result has its warnings and must be finished
 * either way. A gate always has something to report. Exits where the folders or aliases do not
 * exist. */
const char *analyse(struct result *result, const struct analysis_options *options);

/* catalog_choice.c, the first step of that: which aliases, A first, and which workloads the options
 * mean. */
void analysis_open(struct catalog *catalog, struct strings *sides, struct strings *workloads,
                   const struct analysis_options *options, struct strings *notes,
                   struct strings *warnings);

#endif
