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

#include "common/text.h"
#include "compare/trace/formats.h"

#define HEADING "+----- NS -----+"
#define BATCH_END "ELAPSED: "
#define FRAME_END "END OF FRAME "
enum { TIME_DIGITS = 16 };

struct text_row {
    uint64_t time_ns;
    uint32_t delta_ns; /* Mesa keeps only the low 32 bits */
    const char *start, *name, *name_end;
};

struct frame_name {
    uint64_t number, context;
};

struct text_form {
    struct pairing *pairing;
    struct frame_name frame; /* that the rows now belong to */
    uint64_t expected_number;
    bool has_rows;
    struct frame_name previous; /* the last one that had rows */
    size_t frames_with_rows, device_changes;
    uint64_t batch; /* runs on across frames, since two devices' frames may share a number */
    bool in_batch;
    size_t batch_end_line;
    uint64_t last_ns;
    size_t stray_line; /* the latest in this frame that may stand for lost rows; or 0 */
    size_t stray_end;  /* the same, for one that stood where a frame could have ended */
};

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

static bool scan_row(const char *start, const char *end, struct text_row *row)
{
    uint64_t delta;
    const char *at = row_read_number(start, end, &row->time_ns);
    if (!at || at - start < TIME_DIGITS)
        return false;
    const char *sign = skip_blanks(at);
    at = *sign == '+' || *sign == '-' ? row_read_number(sign + 1, end, &delta) : NULL;
    if (!at || *at != ':')
        return false;
    row->start = start;
    row->delta_ns = (uint32_t)(*sign == '-' ? -delta : delta);
    row->name = at = skip_blanks(at + 1);
    while (at < end && (isalnum((unsigned char)*at) || *at == '_'))
        at++;
    row->name_end = at;
    return isalpha((unsigned char)*row->name) &&
           (at >= end || *at == ':' || isblank((unsigned char)*at));
}

static bool find_row(struct line line, struct text_row *row)
{
    for (const char *at = line.at; line.end - at > TIME_DIGITS; at++) {
        if (scan_row(at, line.end, row))
            return true;
        while (*at >= '0' && *at <= '9')
            at++;
    }
    return false;
}

static bool find_frame_end(struct line line, struct frame_name *frame)
{
    static const char device[] = " (ctx ";
    const char *at = line_after(line, FRAME_END);
    struct text_row row;
    frame->context = 0;
    if (!at || find_row(line, &row) || !(at = row_read_number(at, line.end, &frame->number)))
        return false;
    if (text_starts_with(at, device)) {
        at = row_read_number(at + strlen(device), line.end, &frame->context);
        if (!at || *at++ != ')')
            return false;
    }
    return skip_blanks(at) >= line.end;
}

bool text_form_owns_line(struct line line)
{
    struct text_row row;
    return line_after(line, HEADING) || find_row(line, &row);
}

/* A frame's number and device come after its rows, so look ahead for them. If they are not in
 * reach, the frame is taken to follow the last one. A torn line may have lost digits. */
static void name_frame(struct text_form *form, struct source *source)
{
    struct line line;
    struct frame_name frame;
    for (size_t offset = 0; source_peek(source, &offset, &line);) {
        if (find_frame_end(line, &frame) && (!line.torn || frame.number >= form->frame.number)) {
            form->frame = frame;
            return;
        }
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

static void take_row(struct text_form *form, const struct text_row *text, struct line line)
{
    if (!form->has_rows)
        begin_frame(form);
    if (text->start > line.at)
        form->stray_line = form->pairing->line;
    /* Each row gives its distance from the one before, which tells a garbled row from the program's
     * own output. The first row of a batch gives 0. */
    if (form->stray_line && text->delta_ns &&
        text->delta_ns != (uint32_t)(text->time_ns - form->last_ns))
        blame_line(form->pairing, form->stray_line,
                   "a row is garbled, or two devices wrote at once", false);
    form->last_ns = text->time_ns;

    line.at = skip_blanks(text->name_end + (*text->name_end == ':'));
    while (line.end > line.at && isblank((unsigned char)line.end[-1]))
        line.end--;
    const struct row row = {form->frame.number, form->batch,
                            text->time_ns,      .params = line.at,
                            line_length(line),  .context = (uint32_t)form->frame.context};
    const struct row_type *type =
        pairing_type(form->pairing, text->name, (size_t)(text->name_end - text->name));
    if (type)
        pairing_row(form->pairing, type, &row);
}

static void end_frame(struct text_form *form, struct frame_name frame)
{
    if (form->stray_end && frame.number > form->expected_number) {
        blame_line(form->pairing, form->stray_end, "the end of a frame may be lost", true);
        form->pairing->after_hole = false;
    }
    form->expected_number = frame.number + 1;
    form->frame = (struct frame_name){frame.number + 1, frame.context};
    form->has_rows = form->in_batch = false;
    form->stray_line = form->stray_end = 0;
}

static void take_other_line(struct text_form *form, struct line line)
{
    if (line_after(line, HEADING)) {
        if (form->in_batch)
            form->stray_line = form->pairing->line;
        else if (form->has_rows && form->stray_line > form->batch_end_line)
            form->stray_end = form->stray_line;
        form->in_batch = true;
        form->batch++;
        form->last_ns = 0;
    } else if (text_starts_with(line.at, BATCH_END)) {
        form->in_batch = false;
        form->batch_end_line = form->pairing->line;
        form->batch++;
    } else if (line.end > line.at) {
        form->stray_line = form->pairing->line;
    }
}

void text_form_read_rows(struct source *source, struct pairing *pairing)
{
    struct text_form form = {.pairing = pairing};
    pairing->started = true;
    name_frame(&form, source);
    for (struct line line; formats_next_line(source, pairing, &line);) {
        struct text_row row;
        struct frame_name frame;
        bool is_row = find_row(line, &row);
        form.batch += line.after_hole;
        if (line.torn && (is_row || (form.in_batch && isdigit((unsigned char)*line.at)))) {
            pairing_bad_line(pairing, TRACE_TORN, false);
        } else if (is_row) {
            take_row(&form, &row, line);
        } else if (find_frame_end(line, &frame)) {
            end_frame(&form, frame);
            name_frame(&form, source);
        } else {
            take_other_line(&form, line);
        }
    }
}
