/* Last stage: a result, written in one of the formats. */
#ifndef UTC_REPORT_H
#define UTC_REPORT_H

#include "compare/report/table/report_options.h"
#include "compare/report/views/explanation.h"

struct history;

/* Writes every output asked for. */
void report_result(const struct result *result, const struct report_options *options);

/* report_history.c */
void report_history(const struct history *history, const struct report_options *options);

/* report_explain.c: one pass, in each comparison that has it. */
void report_explain(const struct explained_pass *subjects, size_t count,
                    const struct report_options *options);

/* report_shaders.c */
void report_shaders(const struct result *result, const struct report_options *options);

/* Whether the report goes to the terminal that stderr does, and has the warnings in it. */
bool report_shows_warnings(const struct report_options *options);

#endif
