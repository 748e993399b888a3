/* The words and numbers that every format shares. Functions that return char * give the caller a
 * new string, which may hold application text as it came: the format makes it safe. */
#ifndef UTC_DESCRIBE_H
#define UTC_DESCRIBE_H

#include "compare/analysis/result.h"

/* A short ASCII or UTF-8 text by value, for use within one expression. Empty for NAN. */
struct phrase {
    char text[64];
};

struct phrase describe_duration(double ns);               /* "410.3 µs" */
struct phrase describe_delta(double ns);                  /* "+41.8 µs" */
struct phrase describe_percent(double percent);           /* "+10.2%" */
struct phrase describe_interval(double low, double high); /* "[+9.1, +11.4]", in percent */
struct phrase describe_pvalue(double pvalue);             /* "0.052", "1e-09" */
struct phrase describe_confidence(const struct criteria *criteria); /* "95%" */

/* Each is empty where the params do not tell. */
NEVER_NULL char *describe_shape(const struct params *params); /* "640x480, 2 att, 12 draws" */
NEVER_NULL char *describe_shaders(const struct params *params);
/* The label, or else the shape, or else the kind. */
NEVER_NULL char *describe_title(const struct params *params, const char *kind);

/* The side that speaks for an event: A, unless only B has it. */
enum side event_main_side(const struct event *event);

/* A param whose value differs; a or b is NULL where that side lacks the key. */
struct difference {
    const char *key, *a, *b;
};
typedef ARRAY(struct difference) difference_list;

/* Leaves out volatile keys. Points into a and b; the caller finishes the array. */
difference_list describe_find_differences(const struct params *a, const struct params *b);
/* "tiledRender: true → false, ..."; empty if there are none. */
NEVER_NULL char *describe_differences(const struct params *a, const struct params *b);

/* "llvmpipe, Mesa 22.3.6"; empty if nothing is known. */
NEVER_NULL char *describe_provenance(const struct provenance *provenance);

/* Whole sentences. */
NEVER_NULL char *describe_total(const struct result *result, const struct comparison *comparison);
const char *describe_evidence(enum evidence evidence);
NEVER_NULL char *describe_margin(const struct criteria *criteria);
/* NULL where it is not known. */
char *describe_sensitivity(const struct sensitivity *sensitivity);

#endif
