/* The methods of strings and of params. The evaluator has checked the type of the object. */
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wctype.h>

#include "common/text.h"
#include "compare/filter/functions.h"
#include "compare/filter/sequence.h"

enum ends { AT_START = 1, AT_END = 2 };

static const char white_space[] = " \t\n\r\v\f";

/* NULL, with the failure noted, for anything but a string. */
static const char *need_text(const struct call *call, struct value value)
{
    if (value.type == VALUE_STRING)
        return value.text;
    scratch_fail(call->scratch, FAILURE_EXPRESSION, ".%s() takes a string, not %s",
                 call->function->name, value_type_name(value));
    return NULL;
}

static struct value call_has_affix(const struct call *call)
{
    const struct value *affixes = &call->args[1];
    size_t count = 1;
    if (affixes->type == VALUE_TUPLE || affixes->type == VALUE_LIST) {
        count = affixes->count;
        affixes = affixes->items;
    }
    for (size_t i = 0; i < count; i++) {
        const char *text = call->args[0].text, *affix = need_text(call, affixes[i]);
        if (!affix)
            return FAILED_VALUE;
        if (call->function->variant == AT_START ? text_starts_with(text, affix)
                                                : text_ends_with(text, affix))
            return value_bool(true);
    }
    return value_bool(false);
}

/* Kept until exit. Without it, only ASCII letters change case. */
static locale_t unicode_locale;

static void load_unicode_locale(void)
{
    unicode_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static uint32_t change_case(uint32_t code, bool upper)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (code < 0x80)
        return upper ? towupper(code) : towlower(code);
    pthread_once(&once, load_unicode_locale);
    if (!unicode_locale)
        return code;
    return upper ? towupper_l(code, unicode_locale) : towlower_l(code, unicode_locale);
}

static struct value call_change_case(const struct call *call)
{
    /* A letter of two bytes may become one of three. */
    const char *text = call->args[0].text;
    char *changed = scratch_take(call->scratch, strlen(text) * 3 / 2 + 1, 1), *out = changed;
    if (!changed)
        return FAILED_VALUE;
    while (*text) {
        uint32_t code;
        text += text_decode(text, &code);
        out += text_encode(out, change_case(code, call->function->variant));
    }
    *out = '\0';
    return value_string(changed);
}

static struct value call_strip(const struct call *call)
{
    const char *unwanted = call->count > 1 ? need_text(call, call->args[1]) : white_space;
    if (!unwanted)
        return FAILED_VALUE;
    size_t unwanted_length = strlen(unwanted);

    const char *start = call->args[0].text, *end = start;
    bool leading = call->function->variant & AT_START;
    for (const char *at = start, *next; *at; at = next) {
        next = sequence_advance(at);
        bool keep = !memmem(unwanted, unwanted_length, at, (size_t)(next - at));
        leading = leading && !keep;
        if (leading)
            start = next;
        if (leading || keep || !(call->function->variant & AT_END))
            end = next;
    }
    return scratch_string(call->scratch, start, (size_t)(end - start));
}

static size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0, length = strlen(part);
    if (length == 0)
        return sequence_characters(text, SIZE_MAX) + 1;
    for (; (text = strstr(text, part)); text += length)
        count++;
    return count;
}

static struct value call_count(const struct call *call)
{
    const char *part = need_text(call, call->args[1]);
    return part ? value_int((wide_int)count_occurrences(call->args[0].text, part)) : FAILED_VALUE;
}

static struct value call_find(const struct call *call)
{
    const char *text = call->args[0].text, *part = need_text(call, call->args[1]);
    if (!part)
        return FAILED_VALUE;
    const char *found = strstr(text, part);
    return value_int(found ? (wide_int)sequence_characters(text, (size_t)(found - text)) : -1);
}

/* Where the piece that begins at text ends. Without a separator, at any white space. */
static const char *find_piece_end(const char *text, const char *separator)
{
    const char *end = separator ? strstr(text, separator) : strpbrk(text, white_space);
    return end ? end : text + strlen(text);
}

static struct value call_split(const struct call *call)
{
    const char *text = call->args[0].text, *separator = NULL;
    if (call->count > 1 && !(separator = need_text(call, call->args[1])))
        return FAILED_VALUE;
    if (separator && !*separator)
        return scratch_fail(call->scratch, FAILURE_VALUE, ".split() got an empty separator");

    size_t most = (separator ? count_occurrences(text, separator) : strlen(text) / 2) + 1;
    struct value *pieces = scratch_take(call->scratch, most, sizeof(*pieces));
    if (!pieces)
        return FAILED_VALUE;
    for (size_t count = 0;;) {
        const char *end = find_piece_end(text, separator);
        if (separator || end > text) {
            pieces[count] = scratch_string(call->scratch, text, (size_t)(end - text));
            if (pieces[count++].type == VALUE_FAILED)
                return FAILED_VALUE;
        }
        if (!*end)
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
    return call->count > 2 ? call->args[2] : NONE_VALUE;
}

static struct value call_keys(const struct call *call)
{
    return sequence_items(call->scratch, call->args[0]);
}

static struct value call_values(const struct call *call)
{
    struct value list = call_keys(call);
    if (list.type == VALUE_FAILED)
        return list;
    struct value *item = scratch_take(call->scratch, list.count, sizeof(*item));
    if (!item)
        return FAILED_VALUE;
    list.items = item;
    params_each (param, call->args[0].params) {
        *item = value_from_trace(call->scratch, param.value, call->args[0].loose);
        if (item++->type == VALUE_FAILED)
            return FAILED_VALUE;
    }
    return list;
}

const struct function filter_methods[] = {
    {"count", 1, 1, call_count, 0, VALUE_STRING},
    {"endswith", 1, 1, call_has_affix, AT_END, VALUE_STRING},
    {"find", 1, 1, call_find, 0, VALUE_STRING},
    {"get", 1, 2, call_get, 0, VALUE_PARAMS},
    {"isdigit", 0, 0, call_isdigit, 0, VALUE_STRING},
    {"keys", 0, 0, call_keys, 0, VALUE_PARAMS},
    {"lower", 0, 0, call_change_case, false, VALUE_STRING},
    {"lstrip", 0, 1, call_strip, AT_START, VALUE_STRING},
    {"rstrip", 0, 1, call_strip, AT_END, VALUE_STRING},
    {"split", 0, 1, call_split, 0, VALUE_STRING},
    {"startswith", 1, 1, call_has_affix, AT_START, VALUE_STRING},
    {"strip", 0, 1, call_strip, AT_START | AT_END, VALUE_STRING},
    {"upper", 0, 0, call_change_case, true, VALUE_STRING},
    {"values", 0, 0, call_values, 0, VALUE_PARAMS},
    {0},
};
