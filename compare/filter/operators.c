/* What the operators and brackets of a filter do. */
#include <math.h>
#include <string.h>

#include "compare/filter/builtin.h"

/* ---- Arithmetic. The variant is the operator's first character, or one of these. ---- */

enum { FLOOR_DIVIDE = 1, POWER };

static struct value on_floats(const struct call *call, double x, double y)
{
    switch (call->variant) {
    case '+':
        return value_float(x + y);
    case '-':
        return value_float(x - y);
    case '*':
        return value_float(x * y);
    case '/':
        return value_float(x / y);
    case POWER:
        if (isfinite(x) && isfinite(y) && !isfinite(pow(x, y)))
            scratch_fail(call->scratch, FAILURE_VALUE, "%g ** %g is not a finite real number", x,
                         y);
        return value_float(pow(x, y));
    default:
        break;
    }
    /* The quotient rounds down, so the remainder takes the divisor's sign. */
    double remainder = fmod(x, y);
    bool rounded_up = remainder != 0 && (remainder < 0) != (y < 0);
    if (call->variant == '%')
        return value_float(copysign(remainder + (rounded_up ? y : 0), y));
    return value_float(copysign(round((x - remainder) / y - rounded_up), x / y));
}

/* factor * base ** exponent, for an exponent that is not negative. Returns whether it overflows. */
static bool scale_overflows(wide_int factor, wide_int base, wide_int exponent, wide_int *result)
{
    for (*result = factor; exponent && factor; exponent /= 2) {
        if ((exponent % 2 && __builtin_mul_overflow(*result, base, result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return true;
    }
    return false;
}

/* Returns whether it overflows. */
static bool on_integers(int variant, wide_int x, wide_int y, wide_int *z)
{
    switch (variant) {
    case '+':
        return __builtin_add_overflow(x, y, z);
    case '-':
        return __builtin_sub_overflow(x, y, z);
    case '*':
        return __builtin_mul_overflow(x, y, z);
    case POWER:
        return scale_overflows(1, x, y, z);
    case '<':
        return scale_overflows(x, 2, y, z);
    case '>':
        *z = x >> (y < WIDE_INT_BITS ? y : WIDE_INT_BITS - 1);
        return false;
    default:
        break;
    }
    if (y == -1) /* C traps on the lowest integer */
        return __builtin_sub_overflow(0, variant == '%' ? 0 : x, z);
    bool rounded_up = x % y != 0 && (x < 0) != (y < 0);
    *z = variant == '%' ? x % y + (rounded_up ? y : 0) : x / y - rounded_up;
    return false;
}

static struct value calculate(const struct call *call)
{
    struct value x = value_need(call->scratch, call->args[0], 'n', call->name);
    struct value y = value_need(call->scratch, call->args[1], 'n', call->name);
    int variant = call->variant;
    if (value_real(y) == 0 && (variant == '/' || variant == '%' || variant == FLOOR_DIVIDE))
        scratch_fail(call->scratch, FAILURE_VALUE, "division by zero");
    if (value_real(y) < 0 && (variant == '<' || variant == '>'))
        scratch_fail(call->scratch, FAILURE_VALUE, "the shift count is negative");
    if (x.type == VALUE_FLOAT || y.type == VALUE_FLOAT || (variant == POWER && y.integer < 0))
        return on_floats(call, value_real(x), value_real(y));
    if (variant == '/')
        return value_float((double)((long double)x.integer / (long double)y.integer));
    wide_int z;
    if (on_integers(variant, x.integer, y.integer, &z))
        scratch_overflow(call->scratch);
    return value_int(z);
}

static struct value join(struct scratch *scratch, struct value left, struct value right)
{
    if (left.type == VALUE_STRING) {
        char *text = scratch_take(scratch, strlen(left.text) + strlen(right.text) + 1, 1);
        stpcpy(stpcpy(text, left.text), right.text);
        return value_string(text);
    }
    size_t count = left.count + right.count;
    struct value *items = scratch_take(scratch, count, sizeof(*items));
    for (size_t i = 0; i < count; i++)
        items[i] = i < left.count ? left.items[i] : right.items[i - left.count];
    return (struct value){.type = left.type, .items = items, .count = count};
}

static struct value add(const struct call *call)
{
    struct value x = call->args[0], y = call->args[1];
    bool numbers =
        value_is_number(value_prefer_number(x)) && value_is_number(value_prefer_number(y));
    bool joins = !numbers && x.type == y.type && (x.type == VALUE_STRING || value_is_sequence(x));
    return joins ? join(call->scratch, x, y) : calculate(call);
}

static struct value multiply(const struct call *call)
{
    for (int i = 0; i < 2; i++) {
        struct value text = call->args[i], times = value_prefer_number(call->args[!i]);
        if (text.type != VALUE_STRING || text.loose || !value_is_number(times) ||
            times.type == VALUE_FLOAT)
            continue;
        if (times.integer <= 0 || !*text.text)
            return value_string("");
        size_t count = times.integer < SCRATCH_BYTES ? (size_t)times.integer : SCRATCH_BYTES;
        char *repeated = scratch_take(call->scratch, count + 1, strlen(text.text));
        for (char *out = repeated; count--;)
            out = stpcpy(out, text.text);
        return value_string(repeated);
    }
    return calculate(call);
}

static struct value combine_bits(const struct call *call)
{
    wide_int x = call->args[0].integer, y = call->args[1].integer;
    bool bools = call->args[0].type == VALUE_BOOL && call->args[1].type == VALUE_BOOL;
    return (struct value){bools ? VALUE_BOOL : VALUE_INT, .integer = call->variant == '|' ? x | y
                                                                     : call->variant == '^'
                                                                         ? x ^ y
                                                                         : x & y};
}

/* The variant is the factor. */
static struct value apply_sign(const struct call *call)
{
    struct value args[] = {call->args[0], value_int(call->variant)};
    return calculate(&(struct call){call->scratch, call->name, '*', args, 2});
}

static struct value invert(const struct call *call)
{
    return value_int(~call->args[0].integer);
}

/* ---- Logic. The variant is the truth that is asked for, or the outcomes that make it true. ----
 */

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static struct value negate(const struct call *call)
{
    return value_bool(!value_truth(call->args[0]));
}

static struct value compare(const struct call *call)
{
    double order = value_order(call->scratch, call->args[0], call->args[1]);
    return value_bool(call->variant & (order < 0    ? LESS
                                       : order > 0  ? GREATER
                                       : order == 0 ? EQUAL
                                                    : 0));
}

static struct value equals(const struct call *call)
{
    return value_bool(value_equals(call->args[0], call->args[1]) == call->variant);
}

/* Values have no identity here. Python defines `is` for None, True and False, and those agree. */
static struct value is(const struct call *call)
{
    struct value x = call->args[0], y = call->args[1];
    bool same = value_prefer_number(x).type == value_prefer_number(y).type && value_equals(x, y);
    return value_bool(same == call->variant);
}

static struct value is_in(const struct call *call)
{
    struct value part = call->args[0], whole = call->args[1];
    bool found;
    if (whole.type == VALUE_PARAMS)
        found = part.type == VALUE_STRING && value_find_param(whole, part.text);
    else if (whole.type != VALUE_STRING)
        found = value_has_item(value_need(call->scratch, whole, 'l', "'in'"), part);
    else if (part.type == VALUE_STRING)
        found = strstr(whole.text, part.text);
    else
        scratch_fail(call->scratch, FAILURE_EXPRESSION,
                     "only a string can be in a string; put it in quotes or str()");
    return value_bool(found == call->variant);
}

/* ---- Brackets ---- */

static struct value collect(const struct call *call)
{
    struct value all = {.type = (enum value_type)call->variant, .items = call->args};
    for (size_t i = 0; i < call->count; i++) {
        if (all.type != VALUE_SET || !value_has_item(all, call->args[i]))
            call->args[all.count++] = call->args[i];
    }
    return all;
}

static wide_int length_of(const struct call *call)
{
    struct value whole = call->args[0];
    if (value_is_sequence(whole))
        return (wide_int)whole.count;
    return (wide_int)count_characters(value_need(call->scratch, whole, 's', call->name).text,
                                      SIZE_MAX);
}

/* A negative index counts from the end. The result may still be out of range. */
static wide_int position_of(const struct call *call, size_t arg)
{
    wide_int index = value_need(call->scratch, call->args[arg], 'i', call->name).integer;
    return index < 0 ? index + length_of(call) : index;
}

static struct value take(const struct call *call, size_t first, size_t count)
{
    struct value whole = call->args[0];
    if (whole.type != VALUE_STRING)
        return (struct value){.type = whole.type, .items = whole.items + first, .count = count};
    const char *start = skip_characters(whole.text, first);
    return scratch_string(call->scratch, start, (size_t)(skip_characters(start, count) - start));
}

static struct value take_item(const struct call *call)
{
    struct value whole = call->args[0];
    if (whole.type == VALUE_PARAMS) {
        /* A key that is worked out cannot be checked against the traces beforehand. */
        const char *key = value_need(call->scratch, call->args[1], 's', "a key").text;
        const char *text = value_find_param(whole, key);
        if (!text)
            scratch_fail(call->scratch, FAILURE_VALUE, "there is no param '%.60s'", key);
        return value_from_trace(call->scratch, text, whole.loose);
    }
    wide_int length = length_of(call), index = position_of(call, 1);
    if (index < 0 || index >= length)
        scratch_fail(call->scratch, FAILURE_VALUE, "the index is out of range");
    return whole.type == VALUE_STRING ? take(call, (size_t)index, 1) : whole.items[index];
}

static struct value take_slice(const struct call *call)
{
    wide_int length = length_of(call), bounds[] = {0, length};
    for (size_t i = 1; i < call->count && i <= COUNT_OF(bounds); i++) {
        wide_int bound = call->args[i].type == VALUE_NONE ? bounds[i - 1] : position_of(call, i);
        bounds[i - 1] = bound < 0 ? 0 : bound > length ? length : bound;
    }
    return take(call, (size_t)bounds[0],
                bounds[0] < bounds[1] ? (size_t)(bounds[1] - bounds[0]) : 0);
}

/* Two-word spellings come before their first word. */
const struct builtin filter_operators[] = {
    {"not", FORM_NOT, 0, ".", negate},
    {"==", FORM_COMPARISON, true, "..", equals},
    {"!=", FORM_COMPARISON, false, "..", equals},
    {"<", FORM_COMPARISON, LESS, "..", compare},
    {"<=", FORM_COMPARISON, LESS | EQUAL, "..", compare},
    {">", FORM_COMPARISON, GREATER, "..", compare},
    {">=", FORM_COMPARISON, GREATER | EQUAL, "..", compare},
    {"not in", FORM_COMPARISON, false, "..", is_in},
    {"in", FORM_COMPARISON, true, "..", is_in},
    {"is not", FORM_COMPARISON, false, "..", is},
    {"is", FORM_COMPARISON, true, "..", is},
    {"|", FORM_BIT_OR, '|', "ii", combine_bits},
    {"^", FORM_BIT_XOR, '^', "ii", combine_bits},
    {"&", FORM_BIT_AND, '&', "ii", combine_bits},
    {"<<", FORM_SHIFT, '<', "ii", calculate},
    {">>", FORM_SHIFT, '>', "ii", calculate},
    {"+", FORM_SUM, '+', "..", add},
    {"-", FORM_SUM, '-', "nn", calculate},
    {"*", FORM_PRODUCT, '*', "..", multiply},
    {"/", FORM_PRODUCT, '/', "nn", calculate},
    {"//", FORM_PRODUCT, FLOOR_DIVIDE, "nn", calculate},
    {"%", FORM_PRODUCT, '%', "nn", calculate},
    {"+", FORM_SIGN, 1, "n", apply_sign},
    {"-", FORM_SIGN, -1, "n", apply_sign},
    {"~", FORM_SIGN, 0, "i", invert},
    {"**", FORM_POWER, POWER, "nn", calculate},
    {"(", FORM_BRACKETS, VALUE_TUPLE, "*", collect},
    {"[", FORM_BRACKETS, VALUE_LIST, "*", collect},
    {"{", FORM_BRACKETS, VALUE_SET, "*", collect},
    {"an index", FORM_SUBSCRIPT, 0, "..", take_item},
    {"a slice", FORM_SUBSCRIPT, 0, "..|.", take_slice},
    {0},
};
