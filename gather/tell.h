/* What gather says before and after its runs. */
#ifndef UTC_GATHER_TELL_H
#define UTC_GATHER_TELL_H

#include "gather/plan.h"

/* The aliases and the workloads' commands. */
void tell_plan(const struct plan *plan, FILE *out);
/* Every run, in order. */
void tell_steps(const struct plan *plan, FILE *out);
/* The command to run next. */
void tell_next(const struct plan *plan, FILE *out);
/* The command that completes this gather. The caller frees it. */
NEVER_NULL char *tell_resume_command(const struct plan *plan);

#endif
