/* Rows that went through a spreadsheet: quoted, padded, or split by another delimiter. */
#ifndef UTC_SHEET_H
#define UTC_SHEET_H

#include "compare/trace/params.h"

enum sheet_line {
    SHEET_ROW,
    SHEET_HEADER,
    SHEET_EMPTY,
    SHEET_ROUNDED, /* a row whose time is in scientific notation */
    SHEET_OTHER,
};

struct sheet {
    size_t first_column; /* where the header put "frame" */
};

/* For SHEET_ROW, *row is the line as Mesa would have written it, with a newline and
 * SOURCE_PADDING zeroes after it. The caller frees it. */
enum sheet_line sheet_restore(struct sheet *sheet, const char *line, size_t length, char **row);

/* params_parse for text that may have been quoted or padded behind four plain fields. */
struct params *sheet_parse_params(const char *text, size_t length);

#endif
