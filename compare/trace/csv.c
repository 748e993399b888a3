/* u_trace CSV. Mesa quotes nothing, so rows are scanned in place; many are only checked for shape
 * and skipped. A line that is not in Mesa's form goes through sheet.c and is scanned again. */
#include <ctype.h>
#include <string.h>

#include "common/vocabulary.h"
#include "compare/trace/formats.h"
#include "compare/trace/sheet.h"

/* How a row ends. A last row with no newline counts only if it ends as the others do. */
enum ending {
    ENDING_NO_PARAMS = 1,
    ENDING_COMMA_SPACE = 2,
    ENDING_COMMA = 4,
    ENDING_VALUE = 8, /* ctx=N, or a spreadsheet's last cell */
};

struct csv {
    struct pairing *pairing;
    struct trace_row row; /* the latest */
    uint64_t prefix;      /* its "frame,batch," when that fits in eight bytes */
    uint64_t prefix_mask;
    size_t prefix_length;
    uint32_t highest_context;
    bool has_contexts;

    struct sheet sheet;
    unsigned sheet_endings;
    bool started; /* the header or a row has been seen; before that, lines are a title */
    size_t title_line;
    size_t rounded_rows, rounded_line;
};

static uint64_t load_eight(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof(word));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Eight bytes at a time: one is a digit if it is below 10 after an exclusive or with '0'. */
static inline size_t count_digits(const char *at)
{
    for (size_t count = 0;; count += 8) {
        uint64_t word = load_eight(at + count) ^ 0x3030303030303030u;
        uint64_t others = ((word + 0x7676767676767676u) | word) & 0x8080808080808080u;
        if (others)
            return count + (size_t)__builtin_ctzll(others) / 8;
    }
}

static uint64_t eight_digits(const char *at)
{
    uint64_t word = load_eight(at) & 0x0f0f0f0f0f0f0f0fu;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffu;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffu;
    return (word * 10000 + (word >> 32)) & 0xffffffffu;
}

static inline bool parse_digits(const char *at, size_t count, uint64_t *value)
{
    uint64_t sum = 0;
    for (; count >= 8; at += 8, count -= 8) {
        if (__builtin_mul_overflow(sum, 100000000u, &sum) ||
            __builtin_add_overflow(sum, eight_digits(at), &sum))
            return false;
    }
    for (; count; at++, count--) {
        if (__builtin_mul_overflow(sum, 10u, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(*at - '0'), &sum))
            return false;
    }
    *value = sum;
    return true;
}

/* Returns what follows the field's comma, or NULL. */
static const char *scan_counter(const char *at, uint64_t *counter)
{
    size_t count = count_digits(at);
    return count && at[count] == ',' && parse_digits(at, count, counter) ? at + count + 1 : NULL;
}

bool csv_owns_line(const char *line, const char *end)
{
    uint64_t number;
    const char *at = scan_counter(line, &number);
    for (int field = 1; at && field < 3; field++)
        at = scan_counter(at, &number);
    if (at && isalpha((unsigned char)*at))
        return memchr(at, '_', (size_t)(end - at)) != NULL;
    return memmem(line, (size_t)(end - line), UTC_TRACE_HEADER, strlen(UTC_TRACE_HEADER)) != NULL;
}

static const char *scan_prefix(struct csv *csv, const char *line)
{
    uint64_t batch = 0;
    csv->prefix_length = 0;
    const char *at = scan_counter(line, &csv->row.frame);
    at = at ? scan_counter(at, &batch) : NULL;
    csv->row.batch = (uint32_t)(batch ^ (batch >> 32) * 0x9e3779b1u);
    if (at && at - line <= 8) {
        csv->prefix_length = (size_t)(at - line);
        csv->prefix_mask = UINT64_MAX >> (64 - 8 * csv->prefix_length);
        csv->prefix = load_eight(line) & csv->prefix_mask;
    }
    return at;
}

/* For the 8 to 24 bytes of most event names, a call to memcmp costs more than the comparing. */
static inline bool same_bytes(const char *a, const char *b, size_t length)
{
    if (length < 8 || length > 24)
        return memcmp(a, b, length) == 0;
    size_t middle = length / 2 - 4, last = length - 8;
    return !((load_eight(a) ^ load_eight(b)) | (load_eight(a + middle) ^ load_eight(b + middle)) |
             (load_eight(a + last) ^ load_eight(b + last)));
}

/* Events come in much the same order every time, so the one that followed last is tried first. */
static inline __attribute__((always_inline)) struct row_type *
scan_type(struct csv *csv, const char *at, const char *newline)
{
    struct row_type *previous = csv->row.type, *type = previous ? previous->followed_by : NULL;
    if (type && type->length < (size_t)(newline - at) &&
        same_bytes(at, type->name, type->length + 1))
        return type;

    const char *comma = memchr(at, ',', (size_t)(newline - at));
    type = comma ? pairing_type(csv->pairing, at, (size_t)(comma - at)) : NULL;
    if (previous)
        previous->followed_by = type;
    return type;
}

/* Moves a trailing ctx=N out of the row's params. */
static bool split_context(struct trace_row *row)
{
    const char *start = row->params, *end = start + row->params_length;
    while (end > start && (end[-1] == ' ' || end[-1] == ',' || end[-1] == '"'))
        end--;
    const char *digits = end;
    while (digits > start && isdigit((unsigned char)digits[-1]))
        digits--;

    const char *key = digits - 4;
    uint64_t context;
    row->context = 0;
    if (digits == end || digits - start < 4 || memcmp(key, "ctx=", 4) != 0 ||
        (key > start && !strchr(" ,\"", key[-1])) ||
        !parse_digits(digits, (size_t)(end - digits), &context) || context > UINT32_MAX)
        return false;
    row->context = (uint32_t)context;
    row->params_length = (size_t)(key - start);
    return true;
}

static enum ending ending_of(const char *params, const char *end)
{
    if (end == params)
        return ENDING_NO_PARAMS;
    if (end[-1] == ' ' && end[-2] == ',')
        return ENDING_COMMA_SPACE;
    return end[-1] == ',' ? ENDING_COMMA : ENDING_VALUE;
}

/* A row cut before its ctx, or inside it, would pair with another device's start. */
static bool is_visibly_whole(const struct csv *csv, struct trace_row row, enum ending ending)
{
    unsigned endings = row.type->endings;
    for (size_t i = 0; !row.type->endings && i < csv->pairing->types.len; i++)
        endings |= csv->pairing->types.items[i]->endings;
    bool has_context = split_context(&row);
    if (csv->has_contexts &&
        (!has_context || (ending == ENDING_VALUE && csv->highest_context >= 10)))
        return false;
    return endings & ending;
}

/* A quick look at the last pair, which ends here. */
static inline bool may_end_in_context(const char *end)
{
    while (end[-1] >= '0' && end[-1] <= '9')
        end--;
    return end[-1] == '=' ? end[-2] == 'x' : end[-1] == ' ' || end[-1] == ',' || end[-1] == '"';
}

static void pass_row(struct csv *csv, enum ending ending)
{
    const char *end = csv->row.params + csv->row.params_length;
    csv->row.context = 0;
    if ((ending != ENDING_COMMA_SPACE || may_end_in_context(end - 2)) && split_context(&csv->row)) {
        csv->has_contexts = true;
        if (csv->row.context > csv->highest_context)
            csv->highest_context = csv->row.context;
    }
    pairing_row(csv->pairing, &csv->row);
}

enum scan { SCAN_TAKEN, SCAN_NOT_A_ROW, SCAN_TORN };

static inline __attribute__((always_inline)) enum scan scan_row(struct csv *csv, const char *line,
                                                                const char *end, bool unfinished)
{
    bool same_batch = csv->prefix_length && (load_eight(line) & csv->prefix_mask) == csv->prefix;
    const char *time = same_batch ? line + csv->prefix_length : scan_prefix(csv, line);
    size_t digits = time ? count_digits(time) : 0;
    struct row_type *type =
        digits && time[digits] == ',' ? scan_type(csv, time + digits + 1, end) : NULL;
    if (!type) {
        csv->prefix_length = 0;
        return SCAN_NOT_A_ROW;
    }

    struct trace_row *row = &csv->row;
    row->type = type;
    row->params = time + digits + type->length + 2;
    row->params_length = (size_t)(end - row->params);
    enum ending ending = ending_of(row->params, end);
    if (unfinished && !is_visibly_whole(csv, *row, ending))
        return SCAN_TORN;
    type->endings |= ending;

    if (same_batch && pairing_can_skip(csv->pairing, type))
        return SCAN_TAKEN;
    if (!parse_digits(time, digits, &row->time_ns))
        return SCAN_TORN;
    pass_row(csv, ending);
    csv->started = true;
    /* These rows open no frame, so the next row must announce its own. */
    if (type->role == ROW_DEVICE || type->role == ROW_INSPECTED)
        csv->prefix_length = 0;
    return SCAN_TAKEN;
}

static void reject_line(struct csv *csv, bool unfinished)
{
    if (csv->started)
        pairing_bad_line(csv->pairing, unfinished ? TRACE_TORN : "a line is not a row", false);
    else if (!csv->title_line)
        csv->title_line = csv->pairing->line;
}

static bool take_sheet_row(struct csv *csv, const char *end, char *row, bool unfinished)
{
    /* The last byte stands for the ending here: a quote, a delimiter, or part of a value. */
    unsigned ending = end[-1] == '"' ? 1 : strchr(",; \t", end[-1]) ? 2 : 4;
    bool whole = !unfinished || (csv->sheet_endings & ending);
    csv->sheet_endings |= ending;
    /* Rewritten rows all end alike, so this asks only that a ctx is still there. */
    bool taken = whole && scan_row(csv, row, strchr(row, '\n'), unfinished && csv->has_contexts) ==
                              SCAN_TAKEN;
    free(row);
    return taken;
}

static void take_odd_line(struct csv *csv, const char *line, const char *end, bool unfinished)
{
    char *row;
    switch (sheet_restore(&csv->sheet, line, (size_t)(end - line), &row)) {
    case SHEET_ROW:
        if (!take_sheet_row(csv, end, row, unfinished))
            reject_line(csv, unfinished);
        break;
    case SHEET_HEADER:
        if (!csv->started)
            csv->title_line = 0;
        csv->started = true;
        csv->prefix_length = 0;
        pairing_header(csv->pairing);
        break;
    case SHEET_ROUNDED:
        if (!csv->rounded_rows++)
            csv->rounded_line = csv->pairing->line;
        pairing_bad_line(csv->pairing, "a timestamp is rounded", false);
        break;
    case SHEET_OTHER:
        reject_line(csv, unfinished);
        break;
    case SHEET_EMPTY:
        break;
    }
}

static inline __attribute__((always_inline)) void take_line(struct csv *csv, const char *line,
                                                            const char *end, bool unfinished)
{
    while (end > line && end[-1] == '\r') {
        end--;
        unfinished = false;
    }
    enum scan scan = scan_row(csv, line, end, unfinished);
    if (scan == SCAN_NOT_A_ROW && end > line)
        take_odd_line(csv, line, end, unfinished);
    else if (scan == SCAN_TORN)
        reject_line(csv, unfinished);
}

/* What follows a hole is the tail of a row or, by luck, a whole one. */
static const char *skip_hole(struct csv *csv, const char *line, const char *end)
{
    const char *hole = memrchr(line, '\0', (size_t)(end - line));
    if (!hole)
        return line;
    pairing_bad_line(csv->pairing, TRACE_HOLE, true);
    csv->prefix_length = 0;
    return scan_counter(hole + 1, &csv->row.frame) ? hole + 1 : end;
}

/* Most rows are steps of a pass, which come in the same order every time. Passes over such rows of
 * the latest batch while they are as expected, and returns the first line that needs a closer look.
 */
static inline char *skip_expected_rows(struct csv *csv, char *line, const char *stop)
{
    const uint64_t prefix = csv->prefix, mask = csv->prefix_mask;
    const size_t prefix_length = csv->prefix_length;
    struct row_type *last = csv->row.type;
    size_t skipped = 0;
    for (struct row_type *type;
         prefix_length && (type = last->followed_by) && pairing_can_skip(csv->pairing, type) &&
         (load_eight(line) & mask) == prefix;
         last = type, skipped++) {
        char *time = line + prefix_length, *comma = time + count_digits(time);
        if (comma == time || *comma != ',' || stop - comma <= (ptrdiff_t)type->length + 2 ||
            !same_bytes(comma + 1, type->name, type->length + 1))
            break;
        char *params = comma + type->length + 2;
        char *end = *params == '\n' ? params : memchr(params, '\n', (size_t)(stop - params));
        if (!end)
            break;
        line = end + 1;
    }
    csv->row.type = last;
    csv->pairing->line += skipped;
    return line;
}

static void take_whole_lines(struct csv *csv, struct source *source)
{
    struct pairing *pairing = csv->pairing;
    const bool has_nul = source->has_nul;
    char *line = source->at, *stop = source->end;
    for (char *end; (end = memchr(line, '\n', (size_t)(stop - line)));) {
        pairing->line++;
        take_line(csv, has_nul ? skip_hole(csv, line, end) : line, end, false);
        line = has_nul ? end + 1 : skip_expected_rows(csv, end + 1, stop);
    }
    source->at = line;
}

void csv_read_rows(struct source *source, struct pairing *pairing)
{
    struct csv csv = {.pairing = pairing};
    for (take_whole_lines(&csv, source); !source->ended; take_whole_lines(&csv, source)) {
        if (!formats_refill(source, pairing))
            return;
    }
    if (source->at < source->end) {
        pairing->line++;
        take_line(&csv, skip_hole(&csv, source->at, source->end), source->end, true);
    }

    if (csv.rounded_rows && csv.rounded_rows >= pairing->rows) {
        pairing->line = csv.rounded_line;
        pairing_refuse(pairing, TRACE_ROUNDED);
    } else if (csv.title_line && !csv.started) {
        pairing->line = csv.title_line;
        pairing_refuse(
            pairing,
            "this is not a trace; expected rows of frame,batch,time_ns,event "
            "from the layer, or what MESA_GPU_TRACES=print_csv, print_json or print writes");
    }
}
