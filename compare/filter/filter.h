/* Filters: a subset of Python expressions, parsed and evaluated here. docs/filters.md lists it. */
#ifndef UTC_FILTER_H
#define UTC_FILTER_H

#include <stdint.h>

#include "common/array.h"
#include "compare/trace/params.h"

struct filter;

/* A matched pair. An event with one side only passes its params as both a and b. */
struct filter_subject {
    const char *workload;
    const char *event; /* "render_pass" */
    uint32_t index, frame;
    const struct params *a, *b;
};

/* Returns NULL and sets *error, for the caller to free: what is wrong, then the expression with a
 * caret under the column. */
struct filter *filter_create(const char *expression, char **error);
void filter_destroy(struct filter *filter);

/* True if either side passes. Also notes which keys it has met, so one thread at a time. */
bool filter_keeps(struct filter *filter, const struct filter_subject *subject);

/* After the last subject: NULL, or an error for the caller to free, such as a key that no subject
 * had (with the nearest one). */
char *filter_check(const struct filter *filter);
/* After the last subject: adds a sentence for each thing that the user may not expect, such as
 * events left out because a value was not a number. */
void filter_add_warnings(const struct filter *filter, struct strings *warnings);

#endif
