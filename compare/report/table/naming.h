/* What a pass or a span is called, and how two of them differ. The words hold application text as
 * it came: the format makes it safe. */
#ifndef UTC_NAMING_H
#define UTC_NAMING_H

#include <inttypes.h>

#include "compare/match/event.h"
#include "compare/words.h"

/* Each is empty where the params do not tell. */
NEVER_NULL const char *describe_shape(const struct params *params); /* "640x480, 2 att, 12 draws" */
NEVER_NULL const char *describe_shaders(const struct params *params);
/* The label and the pipeline's name, or else the target's name, or else the shape, or else the
 * kind; with as much of its shape and shaders as tells it from the other passes. */
const char *describe_pass(const struct event *pass);
/* That of its pass, or if that is NULL what its own params tell. */
const char *describe_span(const struct event *pass, const struct params *params, const char *kind);
const char *describe_numbered(const struct event *pass); /* "#2 scene/shadow" */
const char *describe_key(const struct event *pass);

/* The side that speaks for an event: A, unless only B has it. */
enum side event_main_side(const struct event *event);

/* A param whose value differs; a or b is NULL where that side lacks the key. */
struct difference {
    const char *key, *a, *b;
};
typedef ARRAY(struct difference) difference_list;

/* Leaves out volatile keys, and those that vary within a side. Points into the event; the caller
 * finishes the array. */
difference_list describe_find_differences(const struct event *event);
/* "tiledRender: true → false, ..."; NULL if there are none. */
const char *describe_differences(const struct event *event);

#endif
