/* A variant is a further run of every alias in each timed loop, with one more variable for the
 * layer. It takes turns with the ordinary runs, and its files have their names, in a subfolder. */
#ifndef UTC_GATHER_VARIANT_H
#define UTC_GATHER_VARIANT_H

#include "gather/plan/plan.h"

/* The job's loops have the variant from the next one on. Variable is NAME=VALUE, and both strings
 * must outlive the job. Does nothing if the job has that variant, or has dropped it. */
void job_add_variant(struct job *job, const char *name, const char *variable);
/* The job makes no more runs of the variant, and those that it has made are deleted. */
void job_drop_variant(struct job *job, const char *name);

/* Whether it was added, and has not been dropped. */
bool job_has_variant(const struct job *job, const char *name);

/* Where a file of one of the series' timed runs lies. Variant is NULL for the ordinary run. The
 * caller frees it. */
NEVER_NULL char *series_run_path(const struct series *series, const char *variant, uint32_t loop,
                                 enum results_file file);

#endif
