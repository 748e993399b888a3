#include "common/row.h"

/* So many always fit in 64 bits. */
enum { SAFE_DIGITS = 19 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool overflows(const char *at, const char *end)
{
    for (uint64_t sum = 0; at < end; at++) {
        if (__builtin_mul_overflow(sum, 10u, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(*at - '0'), &sum))
            return true;
    }
    return false;
}

const char *row_read_number(const char *start, const char *end, uint64_t *number)
{
    const char *at = start;
    uint64_t sum = 0;
    for (; end - at >= 8 && row_are_digits(row_load(at)); at += 8)
        sum = sum * 100000000 + row_digits_value(row_load(at));
    for (; at < end && is_digit(*at); at++)
        sum = sum * 10 + (unsigned)(*at - '0');
    if (at - start > SAFE_DIGITS && overflows(start, at))
        return NULL;
    *number = sum;
    return at > start ? at : NULL;
}

static const char *read_field(const char *at, const char *end, uint64_t *number)
{
    at = at ? row_read_number(at, end, number) : NULL;
    return at && at < end && *at == ',' ? at + 1 : NULL;
}

static bool is_separator(char c)
{
    return c == ' ' || c == ',' || c == '"';
}

static inline void take_context(struct row *row)
{
    const char *start = row->params, *end = start + row->params_length;
    while (end > start && is_separator(end[-1]))
        end--;
    const char *digits = end;
    while (digits > start && is_digit(digits[-1]))
        digits--;

    const size_t key_length = strlen("ctx=");
    if ((size_t)(digits - start) < key_length)
        return;
    const char *key = digits - key_length;
    uint64_t context;
    if (memcmp(key, "ctx=", key_length) == 0 && is_separator(key[-1]) &&
        row_read_number(digits, end, &context) && context <= UINT32_MAX) {
        row->has_context = true;
        row->context = (uint32_t)context;
        row->params_length = (size_t)(key - start);
    }
}

void row_set_params(struct row *row, const char *params, const char *end)
{
    while (end > params && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    row->params = params;
    row->params_length = (size_t)(end - params);
    row->has_context = false;
    row->context = 0;
    take_context(row);
}

bool row_parse(struct row *row, const char *line, size_t length)
{
    const char *end = line + length;
    const char *event = read_field(line, end, &row->frame);
    event = read_field(event, end, &row->batch);
    event = read_field(event, end, &row->time_ns);
    const char *comma = event ? memchr(event, ',', (size_t)(end - event)) : NULL;
    if (!comma)
        return false;
    row->event = event;
    row->event_length = (size_t)(comma - event);
    row_set_params(row, comma + 1, end);
    return true;
}

bool row_is(const struct row *row, const char *event)
{
    return row->event_length == strlen(event) && memcmp(row->event, event, row->event_length) == 0;
}

const char *row_find(const struct row *row, const char *key)
{
    const char *end = row->params + row->params_length;
    size_t length = strlen(key);
    for (const char *at = row->params;
         at < end && (at = memmem(at, (size_t)(end - at), key, length)); at++) {
        if (at + length < end && at[length] == '=' && (at == row->params || is_separator(at[-1])))
            return at + length + 1;
    }
    return NULL;
}

bool row_number(const struct row *row, const char *key, uint64_t *number)
{
    const char *value = row_find(row, key), *end = row->params + row->params_length;
    uint64_t found;
    const char *after = value ? row_read_number(value, end, &found) : NULL;
    if (!after || (after < end && !is_separator(*after)))
        return false;
    *number = found;
    return true;
}
