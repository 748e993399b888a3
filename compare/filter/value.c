#include "compare/filter/value.h"

#include <math.h>
#include <stdalign.h>
#include <string.h>

#include "common/text.h"
#include "compare/filter/numeral.h"

struct value scratch_fail(struct scratch *scratch, enum failure failure, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(scratch->message, sizeof(scratch->message), format, args);
    va_end(args);
    scratch->failure = failure;
    return FAILED_VALUE;
}

void *scratch_take(struct scratch *scratch, size_t count, size_t size)
{
    size_t bytes, alignment = alignof(struct value);
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SCRATCH_BYTES - scratch->used) {
        scratch_fail(scratch, FAILURE_EXPRESSION,
                     "the strings and lists built for one event exceed the limit of %d KiB",
                     SCRATCH_BYTES / 1024);
        return NULL;
    }
    void *memory = scratch->memory + scratch->used;
    scratch->used += (bytes + alignment - 1) / alignment * alignment;
    return memory;
}

struct value scratch_string(struct scratch *scratch, const char *text, size_t length)
{
    char *copy = scratch_take(scratch, length + 1, 1);
    if (!copy)
        return FAILED_VALUE;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return value_string(copy);
}

struct value value_from_trace(struct scratch *scratch, const char *text, bool loose)
{
    const char *at = text;
    uint32_t code;
    for (size_t length = 1; *at && length; at += length)
        length = (unsigned char)*at < 0x80 ? 1 : text_decode(at, &code);

    struct value value = value_string(text);
    if (*at) {
        char *repaired = text_utf8(text);
        value = scratch_string(scratch, repaired, strlen(repaired));
        free(repaired);
    }
    value.loose = loose;
    return value;
}

const char *value_find_param(struct value params, const char *key)
{
    const char *label =
        params.loose && strcmp(key, "label") == 0 ? params_label(params.params) : NULL;
    return label ? label : params_get(params.params, key);
}

const char *value_type_name(struct value value)
{
    static const char *const names[] = {
        [VALUE_NONE] = "None",     [VALUE_BOOL] = "a bool",     [VALUE_INT] = "an int",
        [VALUE_FLOAT] = "a float", [VALUE_STRING] = "a string", [VALUE_TUPLE] = "a tuple",
        [VALUE_LIST] = "a list",   [VALUE_SET] = "a set",       [VALUE_PARAMS] = "params",
    };
    return names[value.type];
}

bool value_truth(struct value value)
{
    value = value_prefer_number(value);
    if (value_is_number(value))
        return value.type == VALUE_FLOAT ? value.real != 0 : value.integer != 0;
    if (value_has_items(value))
        return value.count > 0;
    if (value.type == VALUE_PARAMS)
        return params_first(value.params).key != NULL;
    return value.type == VALUE_STRING && *value.text;
}

struct value value_prefer_number(struct value value)
{
    if (value.type != VALUE_STRING || !value.loose)
        return value;
    wide_int integer;
    double real;
    if (numeral_read_int(value.text, 10, &integer) == NUMERAL_OK ||
        numeral_read_int(value.text, 0, &integer) == NUMERAL_OK)
        return value_int(integer);
    if (strcasecmp(value.text, "true") == 0 || strcasecmp(value.text, "false") == 0)
        return value_bool(strcasecmp(value.text, "true") == 0);
    if (numeral_read_float(value.text, &real) && isfinite(real))
        return value_float(real);
    return value;
}

struct value value_need_number(struct scratch *scratch, struct value value, const char *user)
{
    value = value_prefer_number(value);
    if (value_is_number(value))
        return value;
    if (value.type == VALUE_STRING && value.loose)
        return scratch_fail(scratch, FAILURE_VALUE, "%s needs a number, and '%.60s' is not one",
                            user, value.text);

    const char *remedy = "";
    if (value.type == VALUE_STRING)
        remedy = "; params[...] is always a string, so put int() or float() around it, or write "
                 "the bare name, as in drawCount > 10";
    else if (value.type == VALUE_NONE)
        remedy = "; give .get() a default, as in int(params.get('drawCount', 0))";
    return scratch_fail(scratch, FAILURE_EXPRESSION, "%s needs a number, not %s%s", user,
                        value_type_name(value), remedy);
}

/* Exact, although a double cannot hold every integer. */
static double order_int_float(wide_int integer, double real)
{
    if ((double)integer != real)
        return (double)integer - real;
    return real >= ldexp(1, WIDE_INT_BITS - 1) ? -1 : ORDER(integer, (wide_int)real);
}

static double order_numbers(struct value left, struct value right)
{
    if (left.type == VALUE_FLOAT && right.type == VALUE_FLOAT)
        return left.real == right.real ? 0 : left.real - right.real;
    if (right.type == VALUE_FLOAT)
        return order_int_float(left.integer, right.real);
    if (left.type == VALUE_FLOAT)
        return -order_int_float(right.integer, left.real);
    return ORDER(left.integer, right.integer);
}

static bool has_item(struct value whole, struct value item)
{
    for (size_t i = 0; i < whole.count; i++) {
        if (value_equals(whole.items[i], item))
            return true;
    }
    return false;
}

static size_t equal_prefix(struct value left, struct value right)
{
    size_t i = 0;
    while (i < left.count && i < right.count && value_equals(left.items[i], right.items[i]))
        i++;
    return i;
}

static bool set_within(struct value part, struct value whole)
{
    for (size_t i = 0; i < part.count; i++) {
        if (!has_item(whole, part.items[i]))
            return false;
    }
    return true;
}

/* Handles and addresses are left out, or no two sides would ever be equal. */
static bool params_within(const struct params *part, const struct params *whole)
{
    params_each (param, part) {
        const char *other = params_get(whole, param.key);
        if (!params_key_is_volatile(param.key) && (!other || strcmp(other, param.value) != 0))
            return false;
    }
    return true;
}

bool value_equals(struct value left, struct value right)
{
    if (left.type == VALUE_STRING && right.type == VALUE_STRING) {
        bool same = strcmp(left.text, right.text) == 0;
        if (same || !left.loose || !right.loose)
            return same;
    }
    left = value_prefer_number(left);
    right = value_prefer_number(right);
    if (value_is_number(left) && value_is_number(right))
        return order_numbers(left, right) == 0;
    if (left.type != right.type)
        return false;
    if (left.type == VALUE_SET)
        return left.count == right.count && set_within(left, right);
    if (left.type == VALUE_PARAMS)
        return params_within(left.params, right.params) && params_within(right.params, left.params);
    if (value_has_items(left))
        return left.count == right.count && equal_prefix(left, right) == left.count;
    return left.type == VALUE_NONE;
}

/* Beside a loose string, a quoted numeral counts as a number too: width > '1000'. */
static double order_strings(struct value left, struct value right)
{
    left.loose = right.loose = left.loose || right.loose;
    struct value x = value_prefer_number(left), y = value_prefer_number(right);
    return value_is_number(x) && value_is_number(y) ? order_numbers(x, y)
                                                    : ORDER(strcmp(left.text, right.text), 0);
}

struct value value_order(struct scratch *scratch, struct value left, struct value right)
{
    if (left.type == VALUE_STRING && right.type == VALUE_STRING)
        return value_float(order_strings(left, right));
    if (left.type == right.type && (left.type == VALUE_TUPLE || left.type == VALUE_LIST)) {
        size_t i = equal_prefix(left, right);
        return i < left.count && i < right.count
                   ? value_order(scratch, left.items[i], right.items[i])
                   : value_float(ORDER(left.count, right.count));
    }
    if (!value_is_number(left) && !value_is_number(right) && left.type != VALUE_NONE)
        return scratch_fail(scratch, FAILURE_EXPRESSION, "%s and %s have no order",
                            value_type_name(left), value_type_name(right));

    left = value_need_number(scratch, left, "this comparison");
    if (left.type == VALUE_FAILED)
        return left;
    right = value_need_number(scratch, right, "this comparison");
    return right.type == VALUE_FAILED ? right : value_float(order_numbers(left, right));
}

struct value value_contains(struct scratch *scratch, struct value whole, struct value part)
{
    if (value_has_items(whole))
        return value_bool(has_item(whole, part));
    if (whole.type == VALUE_PARAMS)
        return value_bool(part.type == VALUE_STRING && value_find_param(whole, part.text));
    if (whole.type != VALUE_STRING)
        return scratch_fail(scratch, FAILURE_EXPRESSION,
                            "'in' looks in a string, a tuple, a list or params, not in %s",
                            value_type_name(whole));
    if (part.type != VALUE_STRING)
        return scratch_fail(scratch, FAILURE_EXPRESSION,
                            "only a string can be in a string, not %s; put it in quotes or str()",
                            value_type_name(part));
    return value_bool(strstr(whole.text, part.text) != NULL);
}
