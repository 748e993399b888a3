/* One line of a CSV trace: FRAME,BATCH,TIME_NS,EVENT, and then the params. Nothing is quoted, so a
 * row only points into its line. */
#ifndef UTC_ROW_H
#define UTC_ROW_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct row {
    uint64_t frame, batch, time_ns;
    const char *event;
    size_t event_length;
    const char *params; /* "width=640, height=480, ", without the ctx and the end of the line */
    size_t params_length;
    bool has_context;
    uint32_t context; /* the device, from a last param ctx=N; otherwise 0 */
};

/* False if the line is not a row. The line need not end in a NUL, and may end in CR or LF. */
bool row_parse(struct row *row, const char *line, size_t length);
bool row_is(const struct row *row, const char *event);

/* These two are for the layer's own rows, which have no comma within a value. */

/* The value, which runs to the next comma or the end of the line. NULL if the key is missing. */
const char *row_find(const struct row *row, const char *key);
/* False, with *number untouched, if the key is missing or its value is no whole number. */
bool row_number(const struct row *row, const char *key, uint64_t *number);

/* ---- The parts of row_parse ---- */

/* Returns what follows the number. NULL if there is none, or if it needs more than 64 bits. */
const char *row_read_number(const char *start, const char *end, uint64_t *number);
/* Sets the params and the context from the rest of a line, after the comma that ends the event. */
void row_set_params(struct row *row, const char *params, const char *end);

/* Timestamps are most of what there is to read, so eight bytes go at once, as one word. */
static inline uint64_t row_load(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof(word));
    return le64toh(word);
}

/* A byte is a digit if it is below 10 after an exclusive or with '0'. */
static inline bool row_are_digits(uint64_t word)
{
    word ^= 0x3030303030303030u;
    return !(((word + 0x7676767676767676u) | word) & 0x8080808080808080u);
}

/* Neighbours are joined into twos, then fours, then all eight. */
static inline uint64_t row_digits_value(uint64_t word)
{
    word ^= 0x3030303030303030u;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffu;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffu;
    return (word * 10000 + (word >> 32)) & 0xffffffffu;
}

#endif
