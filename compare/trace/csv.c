/* u_trace CSV. Mesa quotes nothing, so rows are read in place. A line that is not in Mesa's form
 * goes through sheet.c. */
#include <ctype.h>

#include "common/vocabulary.h"
#include "compare/trace/formats.h"
#include "compare/trace/sheet.h"

struct csv {
    struct pairing *pairing;
    struct row_type *latest; /* of the latest row */
    unsigned endings;        /* of all rows */
    bool has_contexts, has_long_contexts;
    struct sheet sheet;
};

bool csv_owns_line(struct line line)
{
    struct row row;
    if (row_parse(&row, line.at, line_length(line)) && isalpha((unsigned char)*row.event))
        return memchr(row.event, '_', (size_t)(line.end - row.event)) != NULL;
    return line_after(line, UTC_TRACE_HEADER) != NULL;
}

/* How a row ends, as one bit. The last two have a twin, two bits up, for rows without params. */
enum { ENDS_IN_COMMA_SPACE = 1, ENDS_IN_QUOTE = 2, ENDS_IN_DELIMITER = 4, ENDS_IN_VALUE = 8 };

static unsigned ending_of(const struct row *row, const char *end)
{
    if (end[-1] == ' ' && end[-2] == ',')
        return ENDS_IN_COMMA_SPACE;
    if (end[-1] == '"')
        return ENDS_IN_QUOTE;
    unsigned ending = strchr(",;\t", end[-1]) ? ENDS_IN_DELIMITER : ENDS_IN_VALUE;
    return row->params_length || row->has_context ? ending : ending << 2;
}

/* A row that is cut before its ctx, or between two digits of it, would pair with another device's
 * start. */
static bool may_be_whole(const struct csv *csv, const struct row *row, unsigned ending)
{
    if (!row->has_context)
        return !csv->has_contexts && (ending & csv->endings);
    return !(ending == ENDS_IN_VALUE && csv->has_long_contexts) && (ending & csv->endings);
}

/* False if it has no event's name. A last row with no newline counts only if it ends as others do,
 * and as those of its own name do. */
static bool take_row(struct csv *csv, const struct row *row, struct line line)
{
    unsigned ending = ending_of(row, line.end);
    if (line.torn && !may_be_whole(csv, row, ending))
        return false;
    struct row_type *type = pairing_type(csv->pairing, row->event, row->event_length);
    if (!type || (line.torn && type->endings && !(ending & type->endings)))
        return false;
    csv->pairing->started = true;
    type->endings |= ending;
    csv->endings |= ending;
    csv->has_contexts |= row->has_context;
    if (csv->latest)
        csv->latest->followed_by = type;
    csv->latest = type;
    csv->has_long_contexts |= row->context >= 10;
    pairing_row(csv->pairing, type, row);
    return true;
}

/* For the 8 to 24 bytes of most event names, a call to memcmp costs more than the comparing. */
static inline bool same_bytes(const char *a, const char *b, size_t length)
{
    if (length < 8 || length > 24)
        return memcmp(a, b, length) == 0;
    size_t middle = length / 2 - 4, last = length - 8;
    return !((row_load(a) ^ row_load(b)) | (row_load(a + middle) ^ row_load(b + middle)) |
             (row_load(a + last) ^ row_load(b + last)));
}

/* Most rows begin as the model before them does, up to the last eight digits of the time, and have
 * the name that came next the time before. Such rows need no parsing, and the steps of a pass need
 * only be counted. Returns at the first line that is not as expected. */
static void take_expected_rows(struct csv *csv, struct source *source, const char *model,
                               struct row *row)
{
    struct pairing *pairing = csv->pairing;
    const size_t time_end = (size_t)(row->event - 1 - model), head = time_end - 8;
    if (time_end < 8 || !row_are_digits(row_load(model + head)))
        return;
    const uint64_t head_ns = row->time_ns - row->time_ns % 100000000;
    char *line = source->at;
    for (struct row_type *type; (type = csv->latest->followed_by); csv->latest = type) {
        size_t params = time_end + type->length + 2;
        if ((size_t)(source->end - line) <= params || !same_bytes(line, model, head) ||
            !row_are_digits(row_load(line + head)) ||
            !same_bytes(line + time_end, type->between_commas, type->length + 2))
            break;
        char *end = line + params;
        if (*end != '\n' && !(end = memchr(end, '\n', (size_t)(source->end - end))))
            break;
        pairing->line++;
        if (!pairing_can_skip(pairing, type)) {
            row->time_ns = head_ns + row_digits_value(row_load(line + head));
            row_set_params(row, line + params, end);
            csv->has_long_contexts |= row->context >= 10;
            pairing_row(pairing, type, row);
        }
        line = end + 1;
    }
    source->at = line;
}

static void take_odd_line(struct csv *csv, struct line line)
{
    struct row row;
    enum sheet_line kind = sheet_read(&csv->sheet, line, &row);
    csv->pairing->started |= kind == SHEET_HEADER || kind == SHEET_ROUNDED;
    if (kind == SHEET_HEADER)
        pairing_header(csv->pairing);
    else if (kind == SHEET_ROUNDED)
        pairing_bad_line(csv->pairing, TRACE_ROUNDED, false);
    else if (kind == SHEET_ROW ? !take_row(csv, &row, line)
                               : kind == SHEET_OTHER && !line.after_hole)
        pairing_bad_line(csv->pairing, line.torn ? TRACE_TORN : "a line is not a row", false);
}

void csv_read_rows(struct source *source, struct pairing *pairing)
{
    struct csv csv = {.pairing = pairing};
    pairing->parse_params = sheet_parse_params;
    for (struct line line; formats_next_line(source, pairing, &line);) {
        struct row row;
        if (!row_parse(&row, line.at, line_length(line)) || !take_row(&csv, &row, line))
            take_odd_line(&csv, line);
        else if (!source->has_nul && !csv.latest->opens_no_frame)
            take_expected_rows(&csv, source, line.at, &row);
    }
    free(csv.sheet.restored);
}
