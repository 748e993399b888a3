/* The values of a filter, which behave as Python's do. They borrow what they point to: from the
 * expression, from the params, or from the scratch of one evaluation. */
#ifndef UTC_FILTER_VALUE_H
#define UTC_FILTER_VALUE_H

#include <locale.h>
#include <setjmp.h>

#include "compare/filter/numeral.h"
#include "compare/trace/params.h"

enum value_type {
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
    FAILURE_EXPRESSION, /* its syntax, wrong types, or a limit: the expression has to change */
};

enum { SCRATCH_BYTES = 1 << 20 };

/* What one evaluation builds, and why it stopped. */
struct scratch {
    char *memory; /* SCRATCH_BYTES of it */
    size_t used;
    locale_t letters; /* says which have another case */
    jmp_buf on_failure;
    enum failure failure;
    size_t at; /* the offset in the expression of what is being parsed or worked out */
    char message[320];
};

/* Like Python's raise: it jumps to on_failure, so no caller may hold memory of its own. Any
 * function that takes a scratch may do this. */
PRINTF_LIKE(3, 4)
_Noreturn void scratch_fail(struct scratch *scratch, enum failure failure, const char *format, ...);
_Noreturn void scratch_overflow(struct scratch *scratch);
NEVER_NULL void *scratch_take(struct scratch *scratch, size_t count, size_t size);
struct value scratch_string(struct scratch *scratch, const char *text, size_t length);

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

static inline bool value_is_number(struct value value)
{
    return value.type == VALUE_BOOL || value.type == VALUE_INT || value.type == VALUE_FLOAT;
}

static inline bool value_is_sequence(struct value value)
{
    return value.type == VALUE_TUPLE || value.type == VALUE_LIST;
}

static inline bool value_has_items(struct value value)
{
    return value_is_sequence(value) || value.type == VALUE_SET;
}

static inline double value_real(struct value number)
{
    return number.type == VALUE_FLOAT ? number.real : (double)number.integer;
}

/* Strings count characters, not bytes: how many the first bytes hold, and what follows so many. */
size_t count_characters(const char *text, size_t bytes);
const char *skip_characters(const char *text, size_t count);

/* Application text, with stray bytes read as the reports read them. */
struct value value_from_trace(struct scratch *scratch, const char *text, bool loose);
/* The text under a key, or NULL. In the short form, "label" is whichever key the driver uses. */
const char *value_find_param(struct value params, const char *key);
/* A list of the keys of params, or of its values. */
struct value value_list_params(struct scratch *scratch, struct value params, bool values);

/* The number that a loose string spells, or else the value as it is. */
struct value value_prefer_number(struct value value);
/* The value as `user` needs it: n a number, i an int, s a string, p params, l the items that Python
 * would iterate over, or . anything. */
struct value value_need(struct scratch *scratch, struct value value, char need, const char *user);

bool value_truth(struct value value);
bool value_equals(struct value left, struct value right);
bool value_has_item(struct value whole, struct value item);
/* Negative, zero or positive, or NAN where a NAN takes part. */
double value_order(struct scratch *scratch, struct value left, struct value right);

#endif
