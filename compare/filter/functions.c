/* The functions of a filter, and the methods of strings and of params. */
#include <float.h>
#include <math.h>
#include <string.h>
#include <wctype.h>

#include "common/text.h"
#include "compare/filter/builtin.h"

/* ---- Functions ---- */

static struct value truncate_number(struct scratch *scratch, struct value number)
{
    if (number.type != VALUE_FLOAT)
        return value_int(number.integer);
    if (!isfinite(number.real))
        scratch_fail(scratch, FAILURE_VALUE, "%g has no integer value", number.real);
    if (fabs(number.real) >= ldexp(1, WIDE_INT_BITS - 1))
        scratch_overflow(scratch);
    return value_int((wide_int)number.real);
}

static struct value call_int(const struct call *call)
{
    struct value x = call->count > 1 ? call->args[0] : value_prefer_number(call->args[0]);
    if (call->count == 1 && x.type != VALUE_STRING)
        return truncate_number(call->scratch, value_need(call->scratch, x, 'n', call->name));
    wide_int integer, base = call->count > 1 ? call->args[1].integer : 10;
    if (x.type != VALUE_STRING || base < 0 || base == 1 || base > 36)
        scratch_fail(call->scratch, FAILURE_EXPRESSION,
                     "int(text, base) takes a string, and a base of 0 or from 2 to 36");
    enum numeral_status status = numeral_read_int(x.text, (int)base, &integer);
    if (status == NUMERAL_INVALID)
        scratch_fail(call->scratch, FAILURE_VALUE, "'%.60s' is not an integer in base %d", x.text,
                     (int)base);
    if (status == NUMERAL_TOO_LARGE)
        scratch_overflow(call->scratch);
    return value_int(integer);
}

static struct value call_float(const struct call *call)
{
    struct value x = value_prefer_number(call->args[0]);
    double real;
    if (x.type != VALUE_STRING)
        real = value_real(value_need(call->scratch, x, 'n', call->name));
    else if (!numeral_read_float(x.text, &real))
        scratch_fail(call->scratch, FAILURE_VALUE, "'%.60s' is not a number", x.text);
    return value_float(real);
}

static struct value call_str(const struct call *call)
{
    struct value x = call->args[0];
    if (x.type == VALUE_STRING || x.type == VALUE_NONE)
        return value_string(x.type == VALUE_STRING ? x.text : "None");
    if (x.type == VALUE_BOOL)
        return value_string(x.integer ? "True" : "False");
    char *numeral = scratch_take(call->scratch, NUMERAL_SIZE, 1);
    if (value_need(call->scratch, x, 'n', call->name).type == VALUE_INT)
        numeral_write_int(numeral, x.integer);
    else
        numeral_write_float(numeral, x.real);
    return value_string(numeral);
}

static struct value call_bool(const struct call *call)
{
    return value_bool(value_truth(call->args[0]));
}

static struct value call_len(const struct call *call)
{
    struct value x = call->args[0];
    return value_int((wide_int)(x.type == VALUE_STRING
                                    ? count_characters(x.text, SIZE_MAX)
                                    : value_need(call->scratch, x, 'l', call->name).count));
}

static struct value call_abs(const struct call *call)
{
    struct value x = call->args[0];
    if (x.type == VALUE_FLOAT)
        return value_float(fabs(x.real));
    if (x.integer < 0 && __builtin_sub_overflow(0, x.integer, &x.integer))
        scratch_overflow(call->scratch);
    return value_int(x.integer);
}

static struct value call_round(const struct call *call)
{
    enum { MOST_DECIMALS = 30 };
    struct value x = call->args[0];
    wide_int decimals = call->count > 1 ? call->args[1].integer : 0;
    if (decimals < 0 || decimals > MOST_DECIMALS)
        scratch_fail(call->scratch, FAILURE_EXPRESSION, "round() keeps from 0 to %d decimals",
                     MOST_DECIMALS);
    if (x.type != VALUE_FLOAT)
        return value_int(x.integer);
    /* printf rounds the exact value, which scaling by a power of ten would not. */
    char text[DBL_MAX_10_EXP + MOST_DECIMALS + 8];
    snprintf(text, sizeof(text), "%.*f", (int)decimals, x.real);
    x.real = strtod(text, NULL);
    return call->count > 1 ? x : truncate_number(call->scratch, x);
}

/* The variant is the sign of the order by which an item displaces the best so far. */
static struct value call_extreme(const struct call *call)
{
    struct value list = {.type = VALUE_TUPLE, .items = call->args, .count = call->count};
    if (call->count == 1)
        list = value_need(call->scratch, call->args[0], 'l', call->name);
    if (list.count == 0)
        scratch_fail(call->scratch, FAILURE_VALUE, "%s() has no items to choose from", call->name);
    struct value best = list.items[0];
    for (size_t i = 1; i < list.count; i++) {
        if (value_order(call->scratch, list.items[i], best) * call->variant > 0)
            best = list.items[i];
    }
    return best;
}

/* The variant is the truth that settles the answer. */
static struct value call_any_all(const struct call *call)
{
    for (size_t i = 0; i < call->args[0].count; i++) {
        if (value_truth(call->args[0].items[i]) == call->variant)
            return value_bool(call->variant);
    }
    return value_bool(!call->variant);
}

/* ---- Methods ---- */

enum { AT_START = 1, AT_END = 2 };

static const char white_space[] = " \t\n\r\v\f";

static struct value call_has_affix(const struct call *call)
{
    const struct value *given = &call->args[1];
    bool several = value_is_sequence(*given);
    for (size_t i = 0; i < (several ? given->count : 1); i++) {
        const char *text = call->args[0].text;
        const char *affix =
            value_need(call->scratch, several ? given->items[i] : *given, 's', call->name).text;
        if (call->variant == AT_START ? text_starts_with(text, affix) : text_ends_with(text, affix))
            return value_bool(true);
    }
    return value_bool(false);
}

/* Where the system has no such locale, only ASCII letters change. */
static struct value call_change_case(const struct call *call)
{
    locale_t *letters = &call->scratch->letters;
    if (!*letters && !(*letters = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)))
        *letters = newlocale(LC_CTYPE_MASK, "C", NULL);
    /* A letter of two bytes may become one of three. */
    const char *text = call->args[0].text;
    char *changed = scratch_take(call->scratch, strlen(text) * 3 / 2 + 1, 1), *out = changed;
    for (uint32_t code; *text;) {
        text += text_decode(text, &code);
        out += text_encode(out,
                           call->variant ? towupper_l(code, *letters) : towlower_l(code, *letters));
    }
    *out = '\0';
    return value_string(changed);
}

static struct value call_strip(const struct call *call)
{
    const char *unwanted = call->count > 1 ? call->args[1].text : white_space;
    const char *start = call->args[0].text, *end = start;
    size_t length = strlen(unwanted);
    bool leading = call->variant & AT_START;
    for (const char *at = start, *next; *at; at = next) {
        next = skip_characters(at, 1);
        bool keep = !memmem(unwanted, length, at, (size_t)(next - at));
        leading = leading && !keep;
        if (leading)
            start = next;
        if (leading || keep || !(call->variant & AT_END))
            end = next;
    }
    return scratch_string(call->scratch, start, (size_t)(end - start));
}

static struct value call_count(const struct call *call)
{
    const char *text = call->args[0].text, *part = call->args[1].text;
    size_t count = *part ? 0 : count_characters(text, SIZE_MAX) + 1;
    for (; *part && (text = strstr(text, part)); text += strlen(part))
        count++;
    return value_int((wide_int)count);
}

static struct value call_find(const struct call *call)
{
    const char *text = call->args[0].text, *found = strstr(text, call->args[1].text);
    return value_int(found ? (wide_int)count_characters(text, (size_t)(found - text)) : -1);
}

/* Without a separator, it splits at any white space and leaves out the empty pieces. */
static struct value call_split(const struct call *call)
{
    const char *text = call->args[0].text, *separator = call->count > 1 ? call->args[1].text : NULL;
    if (separator && !*separator)
        scratch_fail(call->scratch, FAILURE_VALUE, ".split() got an empty separator");
    size_t most = (separator ? (size_t)call_count(call).integer : strlen(text) / 2) + 1;
    struct value *pieces = scratch_take(call->scratch, most, sizeof(*pieces));
    for (size_t count = 0;;) {
        const char *end = separator ? strstr(text, separator) : strpbrk(text, white_space);
        size_t length = end ? (size_t)(end - text) : strlen(text);
        if (separator || length)
            pieces[count++] = scratch_string(call->scratch, text, length);
        if (!end)
            return (struct value){.type = VALUE_LIST, .items = pieces, .count = count};
        text = end + (separator ? strlen(separator) : 1);
    }
}

static struct value call_isdigit(const struct call *call)
{
    const char *text = call->args[0].text;
    return value_bool(*text && !text[strspn(text, "0123456789")]);
}

static struct value call_get(const struct call *call)
{
    struct value params = call->args[0], key = call->args[1];
    const char *text = key.type == VALUE_STRING ? value_find_param(params, key.text) : NULL;
    if (text)
        return value_from_trace(call->scratch, text, params.loose);
    return call->count > 2 ? call->args[2] : (struct value){.type = VALUE_NONE};
}

static struct value call_list_params(const struct call *call)
{
    return value_list_params(call->scratch, call->args[0], call->variant);
}

const struct builtin filter_functions[] = {
    {"abs", FORM_FUNCTION, 0, "n", call_abs},
    {"all", FORM_FUNCTION, false, "l", call_any_all},
    {"any", FORM_FUNCTION, true, "l", call_any_all},
    {"bool", FORM_FUNCTION, 0, ".", call_bool},
    {"float", FORM_FUNCTION, 0, ".", call_float},
    {"int", FORM_FUNCTION, 0, ".|i", call_int},
    {"len", FORM_FUNCTION, 0, ".", call_len},
    {"max", FORM_FUNCTION, 1, ".*", call_extreme},
    {"min", FORM_FUNCTION, -1, ".*", call_extreme},
    {"round", FORM_FUNCTION, 0, "n|i", call_round},
    {"str", FORM_FUNCTION, 0, ".", call_str},
    {"count", FORM_METHOD, 0, "ss", call_count},
    {"endswith", FORM_METHOD, AT_END, "s.", call_has_affix},
    {"find", FORM_METHOD, 0, "ss", call_find},
    {"get", FORM_METHOD, 0, "p.|.", call_get},
    {"isdigit", FORM_METHOD, 0, "s", call_isdigit},
    {"keys", FORM_METHOD, false, "p", call_list_params},
    {"lower", FORM_METHOD, false, "s", call_change_case},
    {"lstrip", FORM_METHOD, AT_START, "s|s", call_strip},
    {"rstrip", FORM_METHOD, AT_END, "s|s", call_strip},
    {"split", FORM_METHOD, 0, "s|s", call_split},
    {"startswith", FORM_METHOD, AT_START, "s.", call_has_affix},
    {"strip", FORM_METHOD, AT_START | AT_END, "s|s", call_strip},
    {"upper", FORM_METHOD, true, "s", call_change_case},
    {"values", FORM_METHOD, true, "p", call_list_params},
    {0},
};
