#include "compare/filter/operators.h"

#include <math.h>
#include <string.h>

const struct operation_syntax operation_syntax[OPERATION_COUNT] = {
#define X(name, spelling, precedence) {spelling, PRECEDENCE_##precedence},
    OPERATIONS(X)
#undef X
};

struct value operate_overflow(struct scratch *scratch)
{
    return scratch_fail(scratch, FAILURE_EXPRESSION,
                        "this integer exceeds the limit of %d bits; use float() for it",
                        WIDE_INT_BITS);
}

static struct value divided_by_zero(struct scratch *scratch)
{
    return scratch_fail(scratch, FAILURE_VALUE, "division by zero");
}

static struct value need_integers(struct scratch *scratch, enum operation operation)
{
    return scratch_fail(scratch, FAILURE_EXPRESSION, "%s needs an int, not a float",
                        operation_syntax[operation].spelling);
}

/* The quotient rounds down, so the remainder takes the divisor's sign. */
static struct value divide_floats(enum operation operation, double x, double y)
{
    double remainder = fmod(x, y), quotient = (x - remainder) / y;
    if (remainder != 0 && (remainder < 0) != (y < 0)) {
        remainder += y;
        quotient -= 1;
    }
    if (operation == OPERATION_MODULO)
        return value_float(copysign(remainder, y));
    if (quotient == 0)
        return value_float(copysign(0, x / y));
    return value_float(floor(quotient) + (quotient - floor(quotient) > 0.5));
}

static struct value raise_float(struct scratch *scratch, double x, double y)
{
    double power = pow(x, y);
    if (isfinite(x) && isfinite(y) && !isfinite(power))
        return scratch_fail(scratch, FAILURE_VALUE, "%g ** %g is not a finite real number", x, y);
    return value_float(power);
}

static struct value on_floats(struct scratch *scratch, enum operation operation, double x, double y)
{
    switch (operation) {
    case OPERATION_ADD:
        return value_float(x + y);
    case OPERATION_SUBTRACT:
        return value_float(x - y);
    case OPERATION_MULTIPLY:
        return value_float(x * y);
    case OPERATION_DIVIDE:
        return y == 0 ? divided_by_zero(scratch) : value_float(x / y);
    case OPERATION_FLOOR_DIVIDE:
    case OPERATION_MODULO:
        return y == 0 ? divided_by_zero(scratch) : divide_floats(operation, x, y);
    case OPERATION_POWER:
        return raise_float(scratch, x, y);
    default:
        return need_integers(scratch, operation);
    }
}

static struct value divide_integers(struct scratch *scratch, enum operation operation, wide_int x,
                                    wide_int y)
{
    if (y == 0)
        return divided_by_zero(scratch);
    if (y == -1) /* C traps on the lowest integer */
        return operation == OPERATION_MODULO
                   ? value_int(0)
                   : operate_unary(scratch, OPERATION_NEGATE, value_int(x));
    bool rounded_up = x % y != 0 && (x < 0) != (y < 0);
    return value_int(operation == OPERATION_MODULO ? x % y + (rounded_up ? y : 0)
                                                   : x / y - rounded_up);
}

/* factor * base ** exponent, for an exponent that is not negative. */
static struct value scale_integer(struct scratch *scratch, wide_int factor, wide_int base,
                                  wide_int exponent)
{
    for (; exponent && factor; exponent /= 2) {
        if ((exponent % 2 && __builtin_mul_overflow(factor, base, &factor)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return operate_overflow(scratch);
    }
    return value_int(factor);
}

static struct value on_integers(struct scratch *scratch, enum operation operation, wide_int x,
                                wide_int y)
{
    wide_int z;
    switch (operation) {
    case OPERATION_ADD:
        return __builtin_add_overflow(x, y, &z) ? operate_overflow(scratch) : value_int(z);
    case OPERATION_SUBTRACT:
        return __builtin_sub_overflow(x, y, &z) ? operate_overflow(scratch) : value_int(z);
    case OPERATION_MULTIPLY:
        return __builtin_mul_overflow(x, y, &z) ? operate_overflow(scratch) : value_int(z);
    case OPERATION_FLOOR_DIVIDE:
    case OPERATION_MODULO:
        return divide_integers(scratch, operation, x, y);
    case OPERATION_POWER:
        return y < 0 ? raise_float(scratch, (double)x, (double)y) : scale_integer(scratch, 1, x, y);
    case OPERATION_BIT_OR:
        return value_int(x | y);
    case OPERATION_BIT_XOR:
        return value_int(x ^ y);
    case OPERATION_BIT_AND:
        return value_int(x & y);
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        if (y < 0)
            return scratch_fail(scratch, FAILURE_VALUE, "the shift count is negative");
        if (operation == OPERATION_SHIFT_LEFT)
            return scale_integer(scratch, x, 2, y);
        return value_int(x >> (y < WIDE_INT_BITS ? y : WIDE_INT_BITS - 1));
    default:
        return y == 0 ? divided_by_zero(scratch)
                      : value_float((double)((long double)x / (long double)y));
    }
}

static struct value join_strings(struct scratch *scratch, const char *left, const char *right)
{
    char *text = scratch_take(scratch, strlen(left) + strlen(right) + 1, 1);
    if (!text)
        return FAILED_VALUE;
    stpcpy(stpcpy(text, left), right);
    return value_string(text);
}

static struct value join_items(struct scratch *scratch, struct value left, struct value right)
{
    size_t count = left.count + right.count;
    struct value *items = scratch_take(scratch, count, sizeof(*items));
    if (!items)
        return FAILED_VALUE;
    for (size_t i = 0; i < count; i++)
        items[i] = i < left.count ? left.items[i] : right.items[i - left.count];
    return (struct value){.type = left.type, .items = items, .count = count};
}

static struct value repeat_string(struct scratch *scratch, const char *text, wide_int times)
{
    size_t length = strlen(text);
    if (times <= 0 || length == 0)
        return value_string("");
    size_t count = times < SCRATCH_BYTES ? (size_t)times : SCRATCH_BYTES, total;
    if (__builtin_mul_overflow(count, length, &total))
        total = SCRATCH_BYTES;
    char *repeated = scratch_take(scratch, total + 1, 1);
    if (!repeated)
        return FAILED_VALUE;
    memcpy(repeated, text, length);
    for (size_t done = length; done < total; done *= 2)
        memcpy(repeated + done, repeated, done < total - done ? done : total - done);
    repeated[total] = '\0';
    return value_string(repeated);
}

static bool is_strict_string(struct value value)
{
    return value.type == VALUE_STRING && !value.loose;
}

static struct value calculate(struct scratch *scratch, enum operation operation, struct value left,
                              struct value right)
{
    struct value x = value_prefer_number(left), y = value_prefer_number(right);
    if (value_is_integer(x) && value_is_integer(y)) {
        struct value result = on_integers(scratch, operation, x.integer, y.integer);
        if (x.type == VALUE_BOOL && y.type == VALUE_BOOL &&
            operation_syntax[operation].precedence <= PRECEDENCE_BIT_AND)
            result.type = VALUE_BOOL;
        return result;
    }
    if (value_is_number(x) && value_is_number(y))
        return on_floats(scratch, operation, value_real(x), value_real(y));

    if (operation == OPERATION_ADD && left.type == right.type) {
        if (left.type == VALUE_STRING)
            return join_strings(scratch, left.text, right.text);
        if (left.type == VALUE_TUPLE || left.type == VALUE_LIST)
            return join_items(scratch, left, right);
    }
    if (operation == OPERATION_MULTIPLY && is_strict_string(x) && value_is_integer(y))
        return repeat_string(scratch, x.text, y.integer);
    if (operation == OPERATION_MULTIPLY && is_strict_string(y) && value_is_integer(x))
        return repeat_string(scratch, y.text, x.integer);
    return value_need_number(scratch, value_is_number(x) ? y : x,
                             operation_syntax[operation].spelling);
}

static struct value compare_order(struct scratch *scratch, enum operation operation,
                                  struct value left, struct value right)
{
    struct value order = value_order(scratch, left, right);
    if (order.type == VALUE_FAILED)
        return order;
    if (order.real == 0)
        return value_bool(operation == OPERATION_LESS_EQUAL ||
                          operation == OPERATION_GREATER_EQUAL);
    bool wants_less = operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL;
    return value_bool(wants_less ? order.real < 0 : order.real > 0);
}

/* Values have no identity here. Python defines `is` for None, True and False, and those agree. */
static bool identical(struct value left, struct value right)
{
    return value_prefer_number(left).type == value_prefer_number(right).type &&
           value_equals(left, right);
}

struct value operate_binary(struct scratch *scratch, enum operation operation, struct value left,
                            struct value right)
{
    switch (operation) {
    case OPERATION_EQUAL:
    case OPERATION_NOT_EQUAL:
        return value_bool(value_equals(left, right) == (operation == OPERATION_EQUAL));
    case OPERATION_IS:
    case OPERATION_IS_NOT:
        return value_bool(identical(left, right) == (operation == OPERATION_IS));
    case OPERATION_IN:
    case OPERATION_NOT_IN: {
        struct value found = value_contains(scratch, right, left);
        found.integer ^= operation == OPERATION_NOT_IN;
        return found;
    }
    case OPERATION_LESS:
    case OPERATION_LESS_EQUAL:
    case OPERATION_GREATER:
    case OPERATION_GREATER_EQUAL:
        return compare_order(scratch, operation, left, right);
    default:
        return calculate(scratch, operation, left, right);
    }
}

struct value operate_unary(struct scratch *scratch, enum operation operation, struct value operand)
{
    struct value x = value_need_number(scratch, operand, operation_syntax[operation].spelling);
    if (x.type == VALUE_FAILED)
        return x;
    if (x.type == VALUE_FLOAT && operation == OPERATION_INVERT)
        return need_integers(scratch, operation);
    if (x.type == VALUE_FLOAT)
        return value_float(operation == OPERATION_NEGATE ? -x.real : x.real);
    if (operation == OPERATION_NEGATE)
        return on_integers(scratch, OPERATION_SUBTRACT, 0, x.integer);
    return value_int(operation == OPERATION_INVERT ? ~x.integer : x.integer);
}
