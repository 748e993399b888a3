/* One line of a CSV trace: FRAME,BATCH,TIME_NS,EVENT, and then the params. Nothing is quoted, so a
 * row only points into its line. */
#ifndef UTC_ROW_H
#define UTC_ROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct row {
    uint64_t frame, batch, time_ns;
    const char *event;
    size_t event_length;
    const char *params; /* "width=640, height=480, ", without the ctx and the end of the line */
    size_t params_length;
    bool has_context;
    uint32_t context; /* the device, from a last param ctx=N; otherwise 0 */
};

/* False if the line is not a row. The line need not end in a NUL, and may end in CR or LF. */
bool row_parse(struct row *row, const char *line, size_t length);
bool row_is(const struct row *row, const char *event);

/* These two are for the layer's own rows, which have no comma within a value. */

/* The value, which runs to the next comma or the end of the line. NULL if the key is missing. */
const char *row_find(const struct row *row, const char *key);
/* False, with *number untouched, if the key is missing or its value is no whole number. */
bool row_number(const struct row *row, const char *key, uint64_t *number);

#endif
