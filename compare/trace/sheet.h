/* Rows that went through a spreadsheet: quoted, padded, or split by another delimiter. */
#ifndef UTC_SHEET_H
#define UTC_SHEET_H

#include "common/row.h"
#include "compare/trace/params.h"
#include "compare/trace/source.h"

enum sheet_line {
    SHEET_ROW,
    SHEET_HEADER,
    SHEET_EMPTY,
    SHEET_ROUNDED, /* a row whose time is in scientific notation */
    SHEET_OTHER,
};

/* Starts zeroed. The caller frees restored. */
struct sheet {
    size_t first_column; /* where the header put "frame" */
    char *restored;      /* the latest row, as Mesa would have written it */
};

/* Fills row for SHEET_ROW. It is valid until the next call. */
enum sheet_line sheet_read(struct sheet *sheet, struct line line, struct row *row);

/* params_parse for text that may have been quoted or padded behind four plain fields. */
struct params *sheet_parse_params(const char *text, size_t length);

#endif
