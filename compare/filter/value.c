#include "compare/filter/value.h"

#include <math.h>
#include <stdalign.h>
#include <string.h>

#include "common/text.h"

void scratch_fail(struct scratch *scratch, enum failure failure, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(scratch->message, sizeof(scratch->message), format, args);
    va_end(args);
    scratch->failure = failure;
    longjmp(scratch->on_failure, 1);
}

void scratch_overflow(struct scratch *scratch)
{
    scratch_fail(scratch, FAILURE_EXPRESSION,
                 "this integer exceeds the limit of %d bits; use a float for it", WIDE_INT_BITS);
}

void *scratch_take(struct scratch *scratch, size_t count, size_t size)
{
    size_t bytes, alignment = alignof(struct value);
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SCRATCH_BYTES - scratch->used)
        scratch_fail(scratch, FAILURE_EXPRESSION,
                     "the strings and lists built for one event exceed the limit of %d KiB",
                     SCRATCH_BYTES / 1024);
    void *memory = scratch->memory + scratch->used;
    scratch->used += (bytes + alignment - 1) / alignment * alignment;
    return memory;
}

struct value scratch_string(struct scratch *scratch, const char *text, size_t length)
{
    char *copy = memcpy(scratch_take(scratch, length + 1, 1), text, length);
    copy[length] = '\0';
    return value_string(copy);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

size_t count_characters(const char *text, size_t bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < bytes && text[i]; i++)
        count += !continues_character(text[i]);
    return count;
}

const char *skip_characters(const char *text, size_t count)
{
    while (*text && count)
        count -= !continues_character(*++text);
    return text;
}

struct value value_from_trace(struct scratch *scratch, const char *text, bool loose)
{
    size_t length = 1;
    uint32_t code;
    for (const char *at = text; *at && length; at += length)
        length = (unsigned char)*at < 0x80 ? 1 : text_decode(at, &code);
    if (!length) {
        char *copy = scratch_take(scratch, strlen(text) + 1, 2), *repaired = text_utf8(text);
        text = memcpy(copy, repaired, strlen(repaired) + 1);
        free(repaired);
    }
    return (struct value){VALUE_STRING, loose, .text = text};
}

const char *value_find_param(struct value params, const char *key)
{
    const char *label =
        params.loose && strcmp(key, "label") == 0 ? params_label(params.params) : NULL;
    return label ? label : params_get(params.params, key);
}

struct value value_list_params(struct scratch *scratch, struct value params, bool values)
{
    size_t count = 0;
    params_each (param, params.params)
        count++;
    struct value *items = scratch_take(scratch, count, sizeof(*items)), *item = items;
    params_each (param, params.params)
        *item++ =
            values ? value_from_trace(scratch, param.value, params.loose) : value_string(param.key);
    return (struct value){.type = VALUE_LIST, .items = items, .count = count};
}

static struct value list_characters(struct scratch *scratch, const char *text)
{
    size_t count = count_characters(text, SIZE_MAX);
    struct value *items = scratch_take(scratch, count, sizeof(*items));
    for (size_t i = 0; i < count; text += strlen(items[i++].text))
        items[i] = scratch_string(scratch, text, (size_t)(skip_characters(text, 1) - text));
    return (struct value){.type = VALUE_LIST, .items = items, .count = count};
}

static const char *type_name(struct value value)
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

struct value value_need(struct scratch *scratch, struct value value, char need, const char *user)
{
    bool numeric = need == 'n' || need == 'i';
    if (numeric)
        value = value_prefer_number(value);
    if (need == 'l' && value.type == VALUE_STRING)
        return list_characters(scratch, value.text);
    if (need == 'l' && value.type == VALUE_PARAMS)
        return value_list_params(scratch, value, false);
    if (need == '.' || (need == 's' && value.type == VALUE_STRING) ||
        (need == 'p' && value.type == VALUE_PARAMS) || (need == 'l' && value_has_items(value)) ||
        (numeric && value_is_number(value) && (need == 'n' || value.type != VALUE_FLOAT)))
        return value;

    static const char *const wanted[] = {['n'] = "a number",
                                         ['i'] = "an int",
                                         ['s'] = "a string",
                                         ['p'] = "params",
                                         ['l'] = "a string, a tuple or a list"};
    const char *remedy = "";
    if (numeric && value.type == VALUE_STRING && value.loose)
        scratch_fail(scratch, FAILURE_VALUE, "%s needs a number, and '%.60s' is not one", user,
                     value.text);
    if (numeric && value.type == VALUE_STRING)
        remedy = "; params[...] is always a string, so put int() or float() around it, or write "
                 "the bare name, as in drawCount > 10";
    if (value.type == VALUE_NONE)
        remedy = numeric ? "; give .get() a default, as in int(params.get('drawCount', 0))"
                         : "; give .get() a default, as in params.get('label', '')";
    scratch_fail(scratch, FAILURE_EXPRESSION, "%s needs %s, not %s%s", user, wanted[(int)need],
                 type_name(value), remedy);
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

bool value_has_item(struct value whole, struct value item)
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
        if (!value_has_item(whole, part.items[i]))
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

double value_order(struct scratch *scratch, struct value left, struct value right)
{
    if (left.type == VALUE_STRING && right.type == VALUE_STRING)
        return order_strings(left, right);
    if (left.type == right.type && value_is_sequence(left)) {
        size_t i = equal_prefix(left, right);
        return i < left.count && i < right.count
                   ? value_order(scratch, left.items[i], right.items[i])
                   : ORDER(left.count, right.count);
    }
    if (!value_is_number(left) && !value_is_number(right) && left.type != VALUE_NONE)
        scratch_fail(scratch, FAILURE_EXPRESSION, "%s and %s have no order", type_name(left),
                     type_name(right));
    left = value_need(scratch, left, 'n', "this comparison");
    return order_numbers(left, value_need(scratch, right, 'n', "this comparison"));
}
