/* The functions and methods that a filter may call. */
#ifndef UTC_FILTER_FUNCTIONS_H
#define UTC_FILTER_FUNCTIONS_H

#include "compare/filter/value.h"

/* A method's object is args[0]. No argument is a failed value. */
struct call {
    struct scratch *scratch;
    const struct function *function;
    const struct value *args;
    size_t count;
};

/* Lists of these end with a NULL name. */
struct function {
    const char *name;
    size_t least, most; /* arguments, without a method's object */
    struct value (*run)(const struct call *call);
    int variant;            /* tells apart the names that share one run() */
    enum value_type object; /* what a method belongs to */
};

extern const struct function filter_functions[];
extern const struct function filter_methods[];

#endif
