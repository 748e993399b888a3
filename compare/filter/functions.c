#include "compare/filter/functions.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/filter/numeral.h"
#include "compare/filter/operators.h"
#include "compare/filter/sequence.h"

static struct value truncate_number(struct scratch *scratch, struct value number)
{
    if (number.type != VALUE_FLOAT)
        return number.type == VALUE_FAILED ? number : value_int(number.integer);
    if (!isfinite(number.real))
        return scratch_fail(scratch, FAILURE_VALUE, "%g has no integer value", number.real);
    if (fabs(number.real) >= ldexp(1, WIDE_INT_BITS - 1))
        return operate_overflow(scratch);
    return value_int((wide_int)number.real);
}

static struct value read_int(struct scratch *scratch, const char *text, int base)
{
    wide_int integer;
    enum numeral_status status = numeral_read_int(text, base, &integer);
    if (status == NUMERAL_INVALID)
        return scratch_fail(scratch, FAILURE_VALUE, "'%.60s' is not an integer in base %d", text,
                            base);
    return status == NUMERAL_OK ? value_int(integer) : operate_overflow(scratch);
}

static struct value call_int(const struct call *call)
{
    if (call->count == 1) {
        struct value x = value_prefer_number(call->args[0]);
        return x.type == VALUE_STRING
                   ? read_int(call->scratch, x.text, 10)
                   : truncate_number(call->scratch, value_need_number(call->scratch, x, "int()"));
    }
    struct value text = call->args[0], base = value_prefer_number(call->args[1]);
    if (text.type != VALUE_STRING || !value_is_integer(base) || base.integer < 0 ||
        base.integer == 1 || base.integer > 36)
        return scratch_fail(call->scratch, FAILURE_EXPRESSION,
                            "int(text, base) takes a string, and a base of 0 or from 2 to 36");
    return read_int(call->scratch, text.text, (int)base.integer);
}

static struct value call_float(const struct call *call)
{
    struct value x = value_prefer_number(call->args[0]);
    if (x.type != VALUE_STRING) {
        x = value_need_number(call->scratch, x, "float()");
        return x.type == VALUE_FAILED ? x : value_float(value_real(x));
    }
    double real;
    if (!numeral_read_float(x.text, &real))
        return scratch_fail(call->scratch, FAILURE_VALUE, "'%.60s' is not a number", x.text);
    return value_float(real);
}

static struct value call_str(const struct call *call)
{
    struct value x = call->args[0];
    char numeral[NUMERAL_SIZE];
    switch (x.type) {
    case VALUE_STRING:
        return value_string(x.text);
    case VALUE_NONE:
        return value_string("None");
    case VALUE_BOOL:
        return value_string(x.integer ? "True" : "False");
    case VALUE_INT:
        numeral_write_int(numeral, x.integer);
        break;
    case VALUE_FLOAT:
        numeral_write_float(numeral, x.real);
        break;
    default:
        return scratch_fail(call->scratch, FAILURE_EXPRESSION,
                            "str() takes a string or a number, not %s", value_type_name(x));
    }
    return scratch_string(call->scratch, numeral, strlen(numeral));
}

static struct value call_bool(const struct call *call)
{
    return value_bool(value_truth(call->args[0]));
}

static struct value call_len(const struct call *call)
{
    if (call->args[0].type == VALUE_STRING)
        return value_int((wide_int)sequence_characters(call->args[0].text, SIZE_MAX));
    struct value list = sequence_items(call->scratch, call->args[0]);
    return list.type == VALUE_FAILED ? list : value_int((wide_int)list.count);
}

static struct value call_abs(const struct call *call)
{
    struct value x = value_need_number(call->scratch, call->args[0], "abs()");
    if (x.type == VALUE_FAILED)
        return x;
    return operate_unary(call->scratch, signbit(value_real(x)) ? OPERATION_NEGATE : OPERATION_PLUS,
                         x);
}

static struct value call_round(const struct call *call)
{
    struct value x = value_need_number(call->scratch, call->args[0], "round()");
    if (x.type == VALUE_FAILED)
        return x;
    if (call->count == 1)
        return truncate_number(call->scratch,
                               x.type == VALUE_FLOAT ? value_float(nearbyint(x.real)) : x);

    enum { MOST_DECIMALS = 30 };
    struct value decimals = value_prefer_number(call->args[1]);
    if (!value_is_integer(decimals) || decimals.integer < 0 || decimals.integer > MOST_DECIMALS)
        return scratch_fail(call->scratch, FAILURE_EXPRESSION,
                            "round() keeps from 0 to %d decimals", MOST_DECIMALS);
    if (x.type != VALUE_FLOAT)
        return value_int(x.integer);
    /* printf rounds the exact value, which scaling by a power of ten would not. */
    char text[DBL_MAX_10_EXP + MOST_DECIMALS + 8];
    snprintf(text, sizeof(text), "%.*f", (int)decimals.integer, x.real);
    return value_float(strtod(text, NULL));
}

/* The variant is the comparison by which an item displaces the best so far. */
static struct value call_extreme(const struct call *call)
{
    struct value list = {.type = VALUE_TUPLE, .items = call->args, .count = call->count};
    if (call->count == 1)
        list = sequence_items(call->scratch, call->args[0]);
    if (list.type == VALUE_FAILED)
        return list;
    if (list.count == 0)
        return scratch_fail(call->scratch, FAILURE_VALUE, "%s() has no items to choose from",
                            call->function->name);

    struct value best = list.items[0];
    for (size_t i = 1; i < list.count; i++) {
        struct value better = operate_binary(call->scratch, (enum operation)call->function->variant,
                                             list.items[i], best);
        if (better.type == VALUE_FAILED)
            return better;
        if (better.integer)
            best = list.items[i];
    }
    return best;
}

/* The variant is the truth that settles the answer. */
static struct value call_any_all(const struct call *call)
{
    struct value list = sequence_items(call->scratch, call->args[0]);
    if (list.type == VALUE_FAILED)
        return list;
    bool decisive = call->function->variant;
    for (size_t i = 0; i < list.count; i++) {
        if (value_truth(list.items[i]) == decisive)
            return value_bool(decisive);
    }
    return value_bool(!decisive);
}

const struct function filter_functions[] = {
    {"abs", 1, 1, .run = call_abs},
    {"all", 1, 1, .run = call_any_all, .variant = false},
    {"any", 1, 1, .run = call_any_all, .variant = true},
    {"bool", 1, 1, .run = call_bool},
    {"float", 1, 1, .run = call_float},
    {"int", 1, 2, .run = call_int},
    {"len", 1, 1, .run = call_len},
    {"max", 1, SIZE_MAX, .run = call_extreme, .variant = OPERATION_GREATER},
    {"min", 1, SIZE_MAX, .run = call_extreme, .variant = OPERATION_LESS},
    {"round", 1, 2, .run = call_round},
    {"str", 1, 1, .run = call_str},
    {0},
};
