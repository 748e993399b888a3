#include "common/row.h"

#include <endian.h>
#include <string.h>

/* So many always fit in 64 bits. */
enum { SAFE_DIGITS = 19 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Timestamps are long, and most of what there is to read, so up to eight digits go at once. Eight
 * bytes must be readable. Appends the digits to *sum, and returns how many there are. */
static inline unsigned read_digits(const char *at, uint64_t *sum)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    uint64_t word;
    memcpy(&word, at, sizeof(word));
    word = le64toh(word) ^ 0x3030303030303030u;
    uint64_t others = ((word + 0x7676767676767676u) | word) & 0x8080808080808080u;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    if (!count)
        return 0;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffu;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffu;
    *sum = *sum * scales[count] + ((word * 10000 + (word >> 32)) & 0xffffffffu);
    return count;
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

/* Returns what follows the number. NULL if there is none, or if it needs more than 64 bits. */
static inline __attribute__((always_inline)) const char *
read_number(const char *start, const char *end, uint64_t *number, bool is_long)
{
    const char *at = start;
    uint64_t sum = 0;
    if (is_long && end - at >= 16) {
        at += read_digits(at, &sum);
        at += read_digits(at, &sum);
    }
    for (; at < end && is_digit(*at); at++)
        sum = sum * 10 + (unsigned)(*at - '0');
    if (at - start > SAFE_DIGITS && overflows(start, at))
        return NULL;
    *number = sum;
    return at > start ? at : NULL;
}

static inline __attribute__((always_inline)) const char *read_field(const char *at, const char *end,
                                                                    uint64_t *number, bool is_long)
{
    at = at ? read_number(at, end, number, is_long) : NULL;
    return at && at < end && *at == ',' ? at + 1 : NULL;
}

static bool is_separator(char c)
{
    return c == ' ' || c == ',' || c == '"';
}

static void take_context(struct row *row)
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
        read_number(digits, end, &context, false) && context <= UINT32_MAX) {
        row->has_context = true;
        row->context = (uint32_t)context;
        row->params_length = (size_t)(key - start);
    }
}

bool row_parse(struct row *row, const char *line, size_t length)
{
    const char *end = line + length;
    while (end > line && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    const char *event = read_field(line, end, &row->frame, false);
    event = read_field(event, end, &row->batch, false);
    event = read_field(event, end, &row->time_ns, true);
    const char *comma = event ? memchr(event, ',', (size_t)(end - event)) : NULL;
    if (!comma)
        return false;
    row->event = event;
    row->event_length = (size_t)(comma - event);
    row->params = comma + 1;
    row->params_length = (size_t)(end - row->params);
    row->has_context = false;
    row->context = 0;
    take_context(row);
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
    const char *after = value ? read_number(value, end, &found, false) : NULL;
    if (!after || (after < end && !is_separator(*after)))
        return false;
    *number = found;
    return true;
}
