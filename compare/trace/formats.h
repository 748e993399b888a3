/* The readers. Each passes the rows of a source to a pairing, and stops at the trace's error. */
#ifndef UTC_FORMATS_H
#define UTC_FORMATS_H

#include "compare/trace/pairing.h"
#include "compare/trace/source.h"

#define TRACE_ROUNDED                                                                              \
    "the timestamps were rounded, probably by a spreadsheet; format the time_ns column as text"
#define TRACE_HOLE "NUL bytes, as when a second process truncates the file"
#define TRACE_TORN "the last line is torn"

/* Finds the form from the content, and reads all of it. */
void formats_read_rows(struct source *source, struct pairing *pairing);
/* For the forms that go by lines. It counts the line and reports a hole in it. False at the end of
 * the text, or once the trace has an error. */
bool formats_next_line(struct source *source, struct pairing *pairing, struct line *line);

/* Each *_owns_line says whether only that form has such a line. */
bool csv_owns_line(struct line line);
void csv_read_rows(struct source *source, struct pairing *pairing);

bool json_owns_line(struct line line);
void json_read_rows(struct source *source, struct pairing *pairing);

bool text_form_owns_line(struct line line);
void text_form_read_rows(struct source *source, struct pairing *pairing);

#endif
