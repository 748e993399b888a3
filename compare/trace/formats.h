/* The readers. Each passes the rows of a source to a pairing, and stops at the trace's error. */
#ifndef UTC_FORMATS_H
#define UTC_FORMATS_H

#include "compare/trace/pairing.h"
#include "compare/trace/source.h"

#define TRACE_ROUNDED                                                                              \
    "the timestamps were rounded, probably by a spreadsheet; use the file as it was written, or "  \
    "format the time_ns column as text"

#define TRACE_HOLE "NUL bytes, as when a second process truncates the file"

void csv_read_rows(struct source *source, struct pairing *pairing);

bool json_starts_here(const struct source *source);
void json_read_rows(struct source *source, struct pairing *pairing);

#endif
