#include "compare/trace/formats.h"

#include <string.h>

static const struct format {
    bool (*owns_line)(const char *line, const char *end);
    void (*read_rows)(struct source *source, struct pairing *pairing);
} formats[] = {
    {csv_owns_line, csv_read_rows},
    {text_form_owns_line, text_form_read_rows},
    {json_owns_line, json_read_rows},
};

static const struct format *find_owner(const char *line, const char *end)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].owns_line(line, end))
            return &formats[i];
    }
    return NULL;
}

/* By default Mesa writes to the program's stdout, so anything may come before the trace. NULL if no
 * line shows a form. */
static const struct format *find_format(struct source *source)
{
    for (size_t offset = 0;;) {
        char *end = memchr(source->at + offset, '\n', source_unread(source) - offset);
        if (!end && source_look_further(source))
            continue;
        const struct format *owner = find_owner(source->at + offset, end ? end : source->end);
        if (owner || !end)
            return owner;
        offset = (size_t)(end + 1 - source->at);
    }
}

/* Such as "[ ]", from a device that did no work. */
static bool is_empty_json(const struct source *source)
{
    return *source->at == '[' && strspn(source->at, "[]{}, \t\r\n") == source_unread(source);
}

void formats_read_rows(struct source *source, struct pairing *pairing)
{
    const struct format *format = find_format(source);
    /* The CSV reader knows the many shapes that a spreadsheet gives to a row. */
    if (format)
        format->read_rows(source, pairing);
    else if (!is_empty_json(source))
        csv_read_rows(source, pairing);
}

bool formats_refill(struct source *source, struct pairing *pairing)
{
    if (source_unread(source) > SOURCE_LINE_LIMIT) {
        pairing->line++;
        pairing_refuse(pairing, "the line is longer than %d MiB; check that this is a trace",
                       SOURCE_LINE_LIMIT >> 20);
    }
    if (pairing->trace->error)
        return false;
    source_refill(source);
    return true;
}
