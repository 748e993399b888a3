/* The report of the details command: spans, one to a row. */
#ifndef UTC_DETAILS_H
#define UTC_DETAILS_H

#include "compare/report/table/report_options.h"
#include "compare/trace/trace.h"

struct call {
    const struct span *span;
    const struct params *params;
};

struct details {
    const char *workload;
    const struct trace *trace;
    ARRAY(struct call) calls;
    const struct strings *warnings;
};

void details_report(const struct details *details, const struct report_options *options);

#endif
