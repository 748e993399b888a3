/* u_trace CSV. Mesa quotes nothing, so rows are scanned in place; many are only checked for shape
 * and skipped. A line that is not in Mesa's form goes through sheet.c and is scanned again. */
#include <ctype.h>
#include <endian.h>
#include <string.h>

#include "common/row.h"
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
    struct row_type *latest; /* of the latest row */
    uint64_t prefix;         /* its "frame,batch," when that fits in eight bytes */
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
    return le64toh(word);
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

bool csv_owns_line(const char *line, const char *end)
{
    struct row row;
    if (row_parse(&row, line, (size_t)(end - line)) && isalpha((unsigned char)*row.event))
        return memchr(row.event, '_', (size_t)(end - row.event)) != NULL;
    return memmem(line, (size_t)(end - line), UTC_TRACE_HEADER, strlen(UTC_TRACE_HEADER)) != NULL;
}

static void remember_prefix(struct csv *csv, const char *line)
{
    if (csv->prefix_length && (load_eight(line) & csv->prefix_mask) == csv->prefix)
        return;
    size_t length = count_digits(line) + 1;
    length += count_digits(line + length) + 1;
    csv->prefix_length = length <= 8 ? length : 0;
    csv->prefix_mask = length < 8 ? (UINT64_C(1) << 8 * length) - 1 : UINT64_MAX;
    csv->prefix = load_eight(line) & csv->prefix_mask;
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
static struct row_type *find_type(struct csv *csv, const struct row *row)
{
    struct row_type *type = csv->latest ? csv->latest->followed_by : NULL;
    if (type && type->length == row->event_length &&
        same_bytes(row->event, type->name, type->length))
        return type;
    type = pairing_type(csv->pairing, row->event, row->event_length);
    if (csv->latest)
        csv->latest->followed_by = type;
    return type;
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
static bool is_visibly_whole(const struct csv *csv, const struct row *row,
                             const struct row_type *type, enum ending ending)
{
    unsigned endings = type->endings;
    for (size_t i = 0; !type->endings && i < csv->pairing->types.len; i++)
        endings |= csv->pairing->types.items[i]->endings;
    if (csv->has_contexts &&
        (!row->has_context || (ending == ENDING_VALUE && csv->highest_context >= 10)))
        return false;
    return endings & ending;
}

enum scan { SCAN_TAKEN, SCAN_NOT_A_ROW, SCAN_TORN };

static inline __attribute__((always_inline)) enum scan scan_row(struct csv *csv, const char *line,
                                                                const char *end, bool unfinished)
{
    struct row row;
    struct row_type *type =
        row_parse(&row, line, (size_t)(end - line)) ? find_type(csv, &row) : NULL;
    if (!type) {
        csv->prefix_length = 0;
        return SCAN_NOT_A_ROW;
    }
    enum ending ending = ending_of(row.params, end);
    if (unfinished && !is_visibly_whole(csv, &row, type, ending))
        return SCAN_TORN;

    type->endings |= ending;
    csv->latest = type;
    csv->started = true;
    csv->has_contexts |= row.has_context;
    csv->highest_context = row.context > csv->highest_context ? row.context : csv->highest_context;
    uint32_t batch = (uint32_t)(row.batch ^ (row.batch >> 32) * 0x9e3779b1u);
    pairing_row(csv->pairing, &(struct trace_row){row.frame, batch, row.context, row.time_ns, type,
                                                  row.params, row.params_length});
    /* These rows open no frame, so the next row must announce its own. */
    if (row_type_has_no_frame(type))
        csv->prefix_length = 0;
    else
        remember_prefix(csv, line);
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
    return count_digits(hole + 1) && hole[1 + count_digits(hole + 1)] == ',' ? hole + 1 : end;
}

/* Most rows are steps of a pass, which come in the same order every time. Passes over such rows of
 * the latest batch while they are as expected, and returns the first line that needs a closer look.
 */
static inline char *skip_expected_rows(struct csv *csv, char *line, const char *stop)
{
    const uint64_t prefix = csv->prefix, mask = csv->prefix_mask;
    const size_t prefix_length = csv->prefix_length;
    struct row_type *last = csv->latest;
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
    csv->latest = last;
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
            "this is not a trace; expected rows from the layer, or what MESA_GPU_TRACES=print_csv, "
            "print_json or print writes. In CSV, " TRACE_ROW_FORM);
    }
}
