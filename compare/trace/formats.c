#include "compare/trace/formats.h"

enum { LINE_LIMIT = 1 << 20 };

static const struct {
    bool (*owns_line)(struct line line);
    void (*read_rows)(struct source *source, struct pairing *pairing);
} formats[] = {
    {csv_owns_line, csv_read_rows},
    {text_form_owns_line, text_form_read_rows},
    {json_owns_line, json_read_rows},
};

/* By default Mesa writes to the program's stdout, so anything may come before the trace. */
void formats_read_rows(struct source *source, struct pairing *pairing)
{
    struct line line;
    for (size_t offset = 0; source_peek(source, &offset, &line);) {
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            if (formats[i].owns_line(line)) {
                formats[i].read_rows(source, pairing);
                return;
            }
        }
    }
    /* A device that did no work writes "[ ]". Anything else may come from a spreadsheet. */
    if (*source->at != '[' || strspn(source->at, "[]{}, \t\r\n") < source_unread(source))
        csv_read_rows(source, pairing);
}

bool formats_next_line(struct source *source, struct pairing *pairing, struct line *line)
{
    size_t length = 0;
    if (!source_peek(source, &length, line))
        return false;
    source->at += length;
    pairing->line++;
    if (length > LINE_LIMIT)
        pairing_refuse(pairing, "the line is longer than %d MiB; check that this is a trace",
                       LINE_LIMIT >> 20);
    const char *hole = source->has_nul ? memrchr(line->at, '\0', line_length(*line)) : NULL;
    if (hole) {
        pairing_bad_line(pairing, TRACE_HOLE, true);
        line->at = hole + 1;
        line->after_hole = true;
    }
    return !pairing->trace->error;
}
