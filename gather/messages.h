/* What gather says before and after its runs. */
#ifndef UTC_GATHER_MESSAGES_H
#define UTC_GATHER_MESSAGES_H

#include "gather/plan/plan.h"

/* The aliases and the workloads' commands. */
void messages_print_plan(const struct plan *plan, FILE *out);
/* Every run, in order. */
void messages_print_steps(const struct plan *plan, FILE *out);
/* The commands to run next, given the comparison's sides. */
void messages_print_next(const struct plan *plan, const struct strings *sides, FILE *out);

enum follow_up { FOLLOW_UP_RESUME, FOLLOW_UP_AGAIN };
/* The command that completes this gather, or does it again. The caller frees it. */
NEVER_NULL char *messages_command(const struct plan *plan, enum follow_up follow_up);

#endif
