/* A trace whose spans are shown one by one, as details and timeline do. */
#ifndef UTC_SHOWN_RUN_H
#define UTC_SHOWN_RUN_H

#include "compare/match/match.h"
#include "compare/report/table/report_options.h"
#include "compare/trace/variants.h"

struct shown_span {
    const struct span *span;
    const struct params *params;
    const struct event *pass; /* NULL if that is in doubt */
};

struct shown_run {
    const char *title; /* "A: default, city, loop 2" */
    const char *workload;
    struct trace trace;
    bool has_window;                /* its frames were chosen */
    ARRAY(struct shown_span) spans; /* the timed ones that the filter keeps */
    struct variants variants;       /* owns their params */
    struct matching matching;       /* and their passes */
};

/* details.c: a row for each span. */
void details_report(const struct shown_run *run, const struct strings *warnings,
                    const struct report_options *options);
/* timeline.c: Chrome trace JSON, which Perfetto opens. Each run becomes a process whose first span
 * on each clock starts at time 0. */
void timeline_write(FILE *out, const struct shown_run *runs, size_t count,
                    const struct strings *warnings);

#endif
