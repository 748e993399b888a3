/* All that a filter can do with values: its operators, brackets, functions and methods. */
#ifndef UTC_FILTER_BUILTIN_H
#define UTC_FILTER_BUILTIN_H

#include "compare/filter/value.h"

/* How a builtin is written. Operators stand from the loosest binding to the tightest. */
enum form {
    FORM_CHOICE, /* these three skip operands, so they are no builtins */
    FORM_OR,
    FORM_AND,
    FORM_NOT,
    FORM_COMPARISON,
    FORM_BIT_OR,
    FORM_BIT_XOR,
    FORM_BIT_AND,
    FORM_SHIFT,
    FORM_SUM,
    FORM_PRODUCT,
    FORM_SIGN,
    FORM_POWER,
    FORM_BRACKETS,
    FORM_SUBSCRIPT,
    FORM_FUNCTION,
    FORM_METHOD,
};

/* A method's object is args[0]. */
struct call {
    struct scratch *scratch;
    const char *name;
    int variant;
    struct value *args;
    size_t count;
};

struct builtin {
    const char *name;
    enum form form;
    int variant; /* tells apart the names that share one run() */
    /* For each argument, the letter that value_need turns it by. Those after | may be left out, and
     * * stands for any number more. */
    const char *needs;
    struct value (*run)(const struct call *call);
};

/* Both end with a NULL name. */
extern const struct builtin filter_operators[], filter_functions[];

#endif
