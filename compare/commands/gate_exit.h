/* The gate's outcome, as messages and an exit status. */
#ifndef UTC_GATE_EXIT_H
#define UTC_GATE_EXIT_H

#include "compare/analysis/result.h"

/* Names on stderr whatever broke a gate that is set. */
int gate_exit_status(const struct result *result);

#endif
