/* A pass's facts as params, so that they serve as columns, filters and groups as any param does. */
#ifndef UTC_FACT_PARAMS_H
#define UTC_FACT_PARAMS_H

#include "compare/inspect/facts.h"

/* Once its shots are concluded, sets the params of each side that has the pass. */
void fact_params_set(struct pass_facts *facts, const struct event *pass);

/* The statistics of one shader. The caller frees them. */
struct params *fact_params_of_shader(const struct inspected_executable *executable);

const char *counter_name(enum work_counter counter); /* "fragment_invocations" */

#endif
