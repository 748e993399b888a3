/* What gather says before and after its runs. */
#ifndef UTC_GATHER_MESSAGES_H
#define UTC_GATHER_MESSAGES_H

#include "gather/plan/plan.h"

/* The aliases and the workloads' commands. */
void messages_print_plan(const struct plan *plan, FILE *out);
/* Every run, in order. */
void messages_print_steps(const struct plan *plan, FILE *out);
/* The command to run next. */
void messages_print_next(const struct plan *plan, FILE *out);
/* The command that completes this gather. The caller frees it. */
NEVER_NULL char *messages_resume_command(const struct plan *plan);

#endif
