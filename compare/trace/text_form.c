/* u_trace's text form, MESA_GPU_TRACES=print:
 *
 *     +----- NS -----+ +-- Δ --+  +----- MSG -----       a batch begins
 *     0000001000000100        +0: start_compute: x=1,    time, time since the last row, event
 *     0000001000000300      +200:    end_compute y=2     newer Mesa indents, and drops the colon
 *     ELAPSED: 200 ns
 *     END OF FRAME 7 (ctx 0)                             older Mesa names no device
 *
 * It goes to the program's stdout by default, so other text may come between lines or within one.
 */
#include <ctype.h>
#include <string.h>

#include "compare/trace/formats.h"

#define HEADING "+----- NS -----+"
#define BATCH_END "ELAPSED: "
#define FRAME_END "END OF FRAME "
enum { TIME_DIGITS = 16 };

struct text_row {
    uint64_t time_ns;
    uint32_t delta_ns; /* Mesa keeps only the low 32 bits */
    const char *name, *name_end;
};

struct frame_name {
    uint64_t number;
    uint32_t context;
};

struct text_form {
    struct source *source;
    struct pairing *pairing;
    struct frame_name frame; /* that the rows now belong to */
    uint64_t expected_number;
    bool is_named, has_rows;
    struct frame_name previous; /* the last one that had rows */
    size_t frames_with_rows, device_changes;
    uint32_t batch; /* runs on across frames, since two devices' frames may share a number */
    bool in_batch;
    size_t batch_end_line;
    uint64_t last_ns;
    size_t stray_line; /* the latest in this frame that may stand for lost rows; or 0 */
    size_t stray_end;  /* the same, for one that stood where a frame could have ended */
    ARRAY(char) params;
};

static const char *find(const char *line, const char *end, const char *word)
{
    return memmem(line, (size_t)(end - line), word, strlen(word));
}

/* Returns what follows the digits, or NULL. */
static const char *scan_number(const char *at, uint64_t *value)
{
    const char *start = at;
    for (*value = 0; *at >= '0' && *at <= '9'; at++) {
        if (__builtin_mul_overflow(*value, 10u, value) ||
            __builtin_add_overflow(*value, (unsigned)(*at - '0'), value))
            return NULL;
    }
    return at > start ? at : NULL;
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static bool scan_row(const char *start, const char *end, struct text_row *row)
{
    uint64_t delta;
    const char *at = scan_number(start, &row->time_ns);
    if (!at || at - start < TIME_DIGITS)
        return false;
    const char *sign = skip_blanks(at);
    at = *sign == '+' || *sign == '-' ? scan_number(sign + 1, &delta) : NULL;
    if (!at || *at != ':')
        return false;
    row->delta_ns = (uint32_t)(*sign == '-' ? -delta : delta);
    row->name = at = skip_blanks(at + 1);
    while (at < end && (isalnum((unsigned char)*at) || *at == '_'))
        at++;
    row->name_end = at;
    return isalpha((unsigned char)*row->name) &&
           (at >= end || *at == ':' || isblank((unsigned char)*at));
}

/* Returns where the row starts within the line, or NULL. */
static const char *find_row(const char *line, const char *end, struct text_row *row)
{
    for (const char *at = line; end - at > TIME_DIGITS; at++) {
        if (scan_row(at, end, row))
            return at;
        while (*at >= '0' && *at <= '9')
            at++;
    }
    return NULL;
}

static bool find_frame_end(const char *line, const char *end, struct frame_name *frame)
{
    static const char device[] = " (ctx ";
    const char *at = find(line, end, FRAME_END);
    struct text_row row;
    uint64_t number, context = 0;
    if (!at || find_row(line, end, &row) || !(at = scan_number(at + strlen(FRAME_END), &number)))
        return false;
    if (strncmp(at, device, strlen(device)) == 0) {
        at = scan_number(at + strlen(device), &context);
        if (!at || *at++ != ')')
            return false;
    }
    if (at + strspn(at, " \t\r") < end)
        return false;
    *frame = (struct frame_name){number, (uint32_t)context};
    return true;
}

bool text_form_owns_line(const char *line, const char *end)
{
    struct text_row row;
    return find(line, end, HEADING) || find_row(line, end, &row);
}

/* A frame's number and device come after its rows, so look ahead for them. If they are not in
 * reach, the frame is taken to follow the last one. */
static void name_frame(struct text_form *form)
{
    struct source *source = form->source;
    for (size_t offset = 0;;) {
        const char *from = source->at + offset, *mark = find(from, source->end, FRAME_END);
        const char *before = memrchr(from, '\n', (size_t)((mark ? mark : source->end) - from));
        const char *line = before ? before + 1 : from;
        const char *end = mark ? memchr(mark, '\n', (size_t)(source->end - mark)) : NULL;
        struct frame_name frame;
        offset = (size_t)((end ? end + 1 : line) - source->at);
        if (end && find_frame_end(line, end, &form->frame))
            return;
        if (end || source_look_further(source))
            continue;
        /* A last line with no newline may have lost digits. */
        if (find_frame_end(line, source->end, &frame) && frame.number >= form->frame.number)
            form->frame = frame;
        return;
    }
}

static void begin_frame(struct text_form *form)
{
    struct pairing *pairing = form->pairing;
    const struct frame_name *frame = &form->frame, *previous = &form->previous;
    bool other_device = form->frames_with_rows++ &&
                        (frame->context != previous->context || frame->number <= previous->number);
    if (other_device && frame->number == 0 && previous->number > 0)
        pairing_header(pairing);
    /* One change is a device that follows another, which leaves nothing in doubt. */
    if (other_device && ++form->device_changes == 2)
        strings_addf(
            &pairing->trace->warnings,
            "%s:%zu: several devices share this file, and the text form does not say which "
            "of them ran a batch, so each counts for the frame that ends next. To keep them "
            "apart, put %%i in MESA_GPU_TRACEFILE where Mesa is new enough.",
            pairing->trace->path, pairing->line);
    form->previous = form->frame;
    form->has_rows = true;
}

static void blame_line(struct pairing *pairing, size_t line, const char *cause, bool hole)
{
    size_t current = pairing->line;
    pairing->line = line;
    pairing_bad_line(pairing, cause, hole);
    pairing->line = current;
}

/* Each row gives its distance from the one before, which tells a garbled row from the program's own
 * output. The first row of a batch gives 0. */
static void check_delta(struct text_form *form, const struct text_row *row)
{
    if (form->stray_line && row->delta_ns &&
        row->delta_ns != (uint32_t)(row->time_ns - form->last_ns))
        blame_line(form->pairing, form->stray_line,
                   "a row is garbled, or two devices wrote at once", false);
    form->last_ns = row->time_ns;
}

static void take_row(struct text_form *form, const struct text_row *text, const char *end)
{
    if (!form->has_rows)
        begin_frame(form);
    check_delta(form, text);
    struct trace_row row = {form->frame.number, form->batch, form->frame.context, text->time_ns,
                            .params = ""};
    row.type = pairing_type(form->pairing, text->name, (size_t)(text->name_end - text->name));
    if (!row.type)
        return;

    /* As in the CSV, the last pair is followed by ", ". */
    const char *params = skip_blanks(text->name_end + (*text->name_end == ':'));
    while (end > params && isblank((unsigned char)end[-1]))
        end--;
    if (end > params) {
        size_t length = (size_t)(end - params) - (end[-1] == ',');
        array_reserve(&form->params, length + sizeof(", "));
        stpcpy(mempcpy(form->params.items, params, length), ", ");
        row.params = form->params.items;
        row.params_length = length + 2;
    }
    pairing_row(form->pairing, &row);
}

static void end_frame(struct text_form *form, struct frame_name frame)
{
    if (form->stray_end && frame.number > form->expected_number) {
        blame_line(form->pairing, form->stray_end, "the end of a frame may be lost", true);
        form->pairing->after_hole = false;
    }
    form->expected_number = frame.number + 1;
    form->frame = (struct frame_name){frame.number + 1, frame.context};
    form->is_named = form->has_rows = form->in_batch = false;
    form->stray_line = form->stray_end = 0;
}

static void take_other_line(struct text_form *form, const char *line, const char *end)
{
    struct frame_name frame;
    if (find(line, end, HEADING)) {
        if (form->in_batch)
            form->stray_line = form->pairing->line;
        else if (form->has_rows && form->stray_line > form->batch_end_line)
            form->stray_end = form->stray_line;
        form->in_batch = true;
        form->batch++;
        form->last_ns = 0;
    } else if (strncmp(line, BATCH_END, strlen(BATCH_END)) == 0) {
        form->in_batch = false;
        form->batch_end_line = form->pairing->line;
        form->batch++;
    } else if (find_frame_end(line, end, &frame)) {
        end_frame(form, frame);
    } else {
        form->stray_line = form->pairing->line;
    }
}

static void take_line(struct text_form *form, const char *line, const char *end, bool unfinished)
{
    struct pairing *pairing = form->pairing;
    pairing->line++;
    const char *hole = form->source->has_nul ? memrchr(line, '\0', (size_t)(end - line)) : NULL;
    if (hole) {
        pairing_bad_line(pairing, TRACE_HOLE, true);
        form->batch++;
        line = hole + 1;
    }
    while (end > line && end[-1] == '\r') {
        end--;
        unfinished = false;
    }

    struct text_row row;
    const char *start = find_row(line, end, &row);
    if (unfinished && (start || (form->in_batch && isdigit((unsigned char)*line)))) {
        pairing_bad_line(pairing, TRACE_TORN, false);
    } else if (start) {
        if (start > line)
            form->stray_line = pairing->line;
        take_row(form, &row, end);
    } else if (end > line) {
        take_other_line(form, line, end);
    }
}

void text_form_read_rows(struct source *source, struct pairing *pairing)
{
    struct text_form form = {.source = source, .pairing = pairing};
    while (!pairing->trace->error) {
        if (!form.is_named)
            name_frame(&form);
        form.is_named = true;
        char *line = source->at, *end = memchr(line, '\n', source_unread(source));
        if (end) {
            source->at = end + 1;
            take_line(&form, line, end, false);
        } else if (!source->ended) {
            formats_refill(source, pairing);
        } else {
            take_line(&form, line, source->end, true);
            break;
        }
    }
    array_finish(&form.params);
}
