/* The values of a filter, which behave as Python's do. They borrow what they point to: from the
 * expression, from the params, or from the scratch of one evaluation. */
#ifndef UTC_FILTER_VALUE_H
#define UTC_FILTER_VALUE_H

#include <stdint.h>

#include "common/alloc.h"
#include "compare/trace/params.h"

/* Wider than 64 bits where the compiler allows, so that hashes and addresses fit. */
#ifdef __SIZEOF_INT128__
typedef __int128 wide_int;
#else
typedef int64_t wide_int;
#endif
enum { WIDE_INT_BITS = sizeof(wide_int) * 8 };

enum value_type {
    VALUE_FAILED, /* the scratch says why */
    VALUE_NONE,
    VALUE_BOOL,
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_STRING,
    VALUE_TUPLE,
    VALUE_LIST,
    VALUE_SET,
    VALUE_PARAMS,
};

struct value {
    enum value_type type;
    /* Of the short form: a string that is a number where one is wanted, or params that give such
     * strings. */
    bool loose;
    union {
        wide_int integer; /* a bool too */
        double real;
        const char *text; /* valid UTF-8 */
        const struct params *params;
        struct {
            const struct value *items;
            size_t count;
        };
    };
};

enum failure {
    FAILURE_MISSING_KEY,
    FAILURE_VALUE,      /* int(''), 1 / 0: another event may do better */
    FAILURE_EXPRESSION, /* wrong types, or a limit: the expression has to change */
};

enum { SCRATCH_BYTES = 1 << 20 };

/* What one evaluation builds, and why it stopped. */
struct scratch {
    char *memory; /* SCRATCH_BYTES of it */
    size_t used;
    enum failure failure;
    char message[320];
};

/* Notes the failure and returns a failed value. */
PRINTF_LIKE(3, 4)
struct value scratch_fail(struct scratch *scratch, enum failure failure, const char *format, ...);
/* NULL, with the failure noted, beyond the limit. */
void *scratch_take(struct scratch *scratch, size_t count, size_t size);
struct value scratch_string(struct scratch *scratch, const char *text, size_t length);

#define FAILED_VALUE ((struct value){.type = VALUE_FAILED})
#define NONE_VALUE ((struct value){.type = VALUE_NONE})

static inline struct value value_bool(bool truth)
{
    return (struct value){.type = VALUE_BOOL, .integer = truth};
}

static inline struct value value_int(wide_int integer)
{
    return (struct value){.type = VALUE_INT, .integer = integer};
}

static inline struct value value_float(double real)
{
    return (struct value){.type = VALUE_FLOAT, .real = real};
}

static inline struct value value_string(const char *text)
{
    return (struct value){.type = VALUE_STRING, .text = text};
}

static inline bool value_is_integer(struct value value)
{
    return value.type == VALUE_BOOL || value.type == VALUE_INT;
}

static inline bool value_is_number(struct value value)
{
    return value_is_integer(value) || value.type == VALUE_FLOAT;
}

static inline bool value_has_items(struct value value)
{
    return value.type == VALUE_TUPLE || value.type == VALUE_LIST || value.type == VALUE_SET;
}

static inline double value_real(struct value number)
{
    return number.type == VALUE_FLOAT ? number.real : (double)number.integer;
}

/* Application text, with stray bytes read as the reports read them. */
struct value value_from_trace(struct scratch *scratch, const char *text, bool loose);
/* The text under a key, or NULL. In the short form, "label" is whichever key the driver uses. */
const char *value_find_param(struct value params, const char *key);

/* For messages: "a string". */
const char *value_type_name(struct value value);
bool value_truth(struct value value);
/* The number that a loose string spells, or else the value as it is. */
struct value value_prefer_number(struct value value);
/* A number, or a failure that says that `user` needs one. */
struct value value_need_number(struct scratch *scratch, struct value value, const char *user);

bool value_equals(struct value left, struct value right);
/* A float that is negative, zero or positive, or NAN where a NAN takes part. */
struct value value_order(struct scratch *scratch, struct value left, struct value right);
struct value value_contains(struct scratch *scratch, struct value whole, struct value part);

#endif
