/* Last stage: a result, written in one of the formats. */
#ifndef UTC_REPORT_H
#define UTC_REPORT_H

#include <stdint.h>

#include "compare/result.h"

/* Limits that decide the exit status. */
struct gate {
    bool fail_on_hurt;
    double max_regression; /* percent; NAN if not set */
};

enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* The output flags, as given. */
struct report_options {
    int format; /* see report_format_name; 0 is text */
    bool gnuplot;
    const char *output;
    const char *mesa_csv;
    const char *export_dir;
    const char *columns;
    const char *sort;
    const char *group_by;
    uint64_t top; /* 0 if not given */
    bool all, total, no_header;
    int color; /* enum color_mode */
    struct gate gate;
};

/* NULL after the last. */
const char *report_format_name(int format);
/* The format that a file's extension suggests; text if none does, or for NULL. */
int report_format_of_path(const char *path);

/* Writes every output asked for, then applies the gate. Returns the exit status. */
int report_result(const struct result *result, const struct report_options *options);

#endif
