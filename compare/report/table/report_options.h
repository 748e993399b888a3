/* What the user asked a report to look like. */
#ifndef UTC_REPORT_OPTIONS_H
#define UTC_REPORT_OPTIONS_H

#include <stdint.h>

#include "common/array.h"

enum format_id {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_HTML,
    FORMAT_GNUPLOT,
    FORMATS
};

enum rows { ROWS_AUTO, ROWS_PASSES, ROWS_EVENTS };
enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* The output flags, as given. */
struct report_options {
    int format; /* enum format_id */
    bool gnuplot;
    const char *output;
    const char *mesa_csv;
    const char *export_dir;
    int rows; /* enum rows */
    const char *columns;
    const char *sort;
    const char *group_by;
    uint64_t top; /* 0 if not given */
    bool all, verbose, total, no_header;
    bool of_file; /* a profile of a trace file, which has no alias */
    int color;    /* enum color_mode */
    bool mesa;    /* the text of Mesa's script, where no other flag shapes the output */
    /* The words of the command line that say where the runs are, which passes to judge and how, and
     * what the gate is. They are quoted for a shell; NULL if there are none. */
    const char *place, *choice, *gate;
};

#endif
