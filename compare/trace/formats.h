/* The readers. Each passes the rows of a source to a pairing, and stops at the trace's error. */
#ifndef UTC_FORMATS_H
#define UTC_FORMATS_H

#include "compare/trace/pairing.h"
#include "compare/trace/source.h"

#define TRACE_ROUNDED                                                                              \
    "the timestamps were rounded, probably by a spreadsheet; use the file as it was written, or "  \
    "format the time_ns column as text"

#define TRACE_ROW_FORM                                                                             \
    "a row is UTF-8 text such as 3,0,81234000120,start_render_pass, whose frame, batch and "       \
    "time_ns are plain digits"

#define TRACE_HOLE "NUL bytes, as when a second process truncates the file"
#define TRACE_TORN "the last line is torn"

/* Finds the form from the content, and reads all of it. */
void formats_read_rows(struct source *source, struct pairing *pairing);
/* For the readers, once they have used the window: refills it, or refuses a line that is too long.
 * False if the trace has an error. */
bool formats_refill(struct source *source, struct pairing *pairing);

/* Each *_owns_line says whether only that form has such a line. */
bool csv_owns_line(const char *line, const char *end);
void csv_read_rows(struct source *source, struct pairing *pairing);

bool json_owns_line(const char *line, const char *end);
void json_read_rows(struct source *source, struct pairing *pairing);

bool text_form_owns_line(const char *line, const char *end);
void text_form_read_rows(struct source *source, struct pairing *pairing);

#endif
