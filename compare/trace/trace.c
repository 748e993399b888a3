#include "compare/trace/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/vocabulary.h"
#include "compare/trace/capacity.h"
#include "compare/trace/formats.h"

#define ROW_FORM                                                                                   \
    "a row is UTF-8 text such as 3,0,81234000120,start_render_pass, whose frame, batch and "       \
    "time_ns are plain digits"

void frame_order_init(struct frame_order *frames, const struct trace *trace)
{
    /* A counting sort, in which starts[f + 1] is frame f's cursor until it ends as the next start.
     */
    uint32_t *starts = xcalloc(trace->frames.len + 2, sizeof(*starts));
    uint32_t *order = xreallocarray(NULL, trace->spans.len, sizeof(*order));
    array_each (span, &trace->spans)
        starts[span->frame + 2]++;
    for (size_t f = 2; f < trace->frames.len + 2; f++)
        starts[f] += starts[f - 1];
    for (uint32_t i = 0; i < trace->spans.len; i++)
        order[starts[trace->spans.items[i].frame + 1]++] = i;
    *frames = (struct frame_order){order, starts};
}

void frame_order_finish(struct frame_order *frames)
{
    free(frames->order);
    free(frames->starts);
}

static void number_spans(struct trace *trace)
{
    struct frame_order frames;
    frame_order_init(&frames, trace);
    struct {
        uint32_t frame, count;
    } *kinds = xcalloc(trace->kinds.len, sizeof(*kinds));
    for (size_t i = 0; i < trace->spans.len; i++) {
        struct span *span = &trace->spans.items[frames.order[i]];
        if (kinds[span->kind].frame != span->frame)
            kinds[span->kind].count = 0;
        kinds[span->kind].frame = span->frame;
        span->index = kinds[span->kind].count++;
    }
    free(kinds);
    frame_order_finish(&frames);
}

/* A program may make a device only to look at it. */
static void find_working_device(struct trace *trace, const struct pairing *pairing)
{
    uint32_t context =
        trace->spans.len ? trace->frames.items[array_last(&trace->spans)->frame].context : 0;
    uint32_t place = map_get(&pairing->device_rows, context);
    if (trace->devices.len)
        trace->working_device =
            place == MAP_NONE ? *array_last(&trace->devices) : trace->devices.items[place];
}

static void warn_of_damage(struct trace *trace, struct damage spans, struct damage lines)
{
    /* Nothing says how many spans an unreadable stretch held. */
    const char *loss = spans.count ? words("dropped %s%s", words_count(spans.count, "span"),
                                           lines.count ? " or more" : "")
                                   : "any spans written there are lost";
    damage_add(&lines, spans);
    if (lines.count)
        strings_addf(&trace->warnings,
                     "%s:%zu: damaged from line %zu (%s): %s; the rest is used. Record it again to "
                     "recover them.",
                     trace->path, lines.first_line, lines.first_line, lines.first_cause, loss);
}

/* A spreadsheet can also round 1.36527486924E+14 and then write it out in full. */
static bool looks_rounded(const struct trace *trace)
{
    size_t timed = 0, empty = 0;
    array_each (span, &trace->spans) {
        if (span->state != SPAN_TIMED)
            continue;
        if (span->start_ns < UINT64_C(100000000000) || span->start_ns % 1000000 != 0 ||
            span->duration_ns % 1000000 != 0)
            return false;
        timed++;
        empty += span->duration_ns == 0;
    }
    return 2 * empty > timed;
}

static const char *find_fault(const struct trace *trace, const struct pairing *pairing)
{
    const struct trace_selection *selection = pairing->selection;
    if (!pairing->started && pairing->first_foreign_line) {
        return words("%s:%zu: this is not a trace; expected rows from the layer, or what "
                     "MESA_GPU_TRACES=print_csv, print_json or print writes. In CSV, " ROW_FORM,
                     trace->path, pairing->first_foreign_line);
    }
    if (!trace->spans.len && pairing->line_damage.count > pairing->rows) {
        return words("%s:%zu: no row can be read (%s); " ROW_FORM
                     ". Use the file as the driver or the layer wrote it",
                     trace->path, pairing->line_damage.first_line,
                     pairing->line_damage.first_cause);
    }
    if (!pairing->rows) {
        return words("%s: the trace holds no events; check that the program did GPU work, and "
                     "that the layer or a driver with u_trace was the one loaded",
                     trace->path);
    }
    if (looks_rounded(trace))
        return words("%s: " TRACE_ROUNDED ", or use the file as it was written", trace->path);
    if (selection->end_event && pairing->saw_start_event && !pairing->saw_end_event &&
        trace->spans.len > trace->unmeasured)
        return words("%s: the event %s never occurs; leave out --event-end, which follows from "
                     "--event-start. These events occur: %s",
                     trace->path, selection->end_event, words_list(&trace->events, ", "));
    return NULL;
}

bool trace_read_fd(struct trace *trace, int fd, const char *name,
                   const struct trace_selection *selection)
{
    *trace = (struct trace){.path = words_copy(name)};
    array_add(&trace->params, NULL);
    struct pairing pairing = {trace, selection, .parse_params = params_parse};
    struct source source;
    source_init(&source, fd);
    capacity_check(trace);
    formats_read_rows(&source, &pairing);
    if (source.cut)
        pairing_bad_line(&pairing, "the gzip stream is cut short", false);
    pairing_end(&pairing);
    capacity_check(trace);

    if (source.error)
        trace->error = words("cannot read %s: %s; %s", name, source.error, source.remedy);
    struct damage span_damage = selection_apply(&pairing);
    if (!trace->error)
        trace->error = find_fault(trace, &pairing);
    if (!trace->error) {
        number_spans(trace);
        find_working_device(trace, &pairing);
        warn_of_damage(trace, span_damage, pairing.line_damage);
    }
    pairing_finish(&pairing);
    source_finish(&source);
    return !trace->error;
}

bool trace_read(struct trace *trace, const char *path, const struct trace_selection *selection)
{
    if (strcmp(path, "-") == 0)
        return trace_read_fd(trace, STDIN_FILENO, "stdin", selection);

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        const char *reason = strerror(errno);
        *trace = (struct trace){words_copy(path),
                                .error = words("cannot open %s: %s; check the path", path, reason)};
        return false;
    }
    bool read = trace_read_fd(trace, fd, path, selection);
    close(fd);
    return read;
}

void trace_finish(struct trace *trace)
{
    array_each (params, &trace->params)
        free(*params);
    array_each (device, &trace->devices)
        free(*device);
    array_finish(&trace->spans);
    array_finish(&trace->frames);
    array_finish(&trace->kinds);
    array_finish(&trace->params);
    array_finish(&trace->devices);
    strings_finish(&trace->events);
    strings_finish(&trace->warnings);
    *trace = (struct trace){0};
}

struct params *trace_span_params(const struct trace *trace, const struct span *span)
{
    return params_merge(trace->params.items[span->start_params],
                        trace->params.items[span->end_params]);
}

bool trace_span_holds(const struct trace *trace, const struct span *outer, const struct span *span)
{
    enum kind_role role = trace->kinds.items[outer->kind].role;
    if ((role == ROLE_CPU) != (trace->kinds.items[span->kind].role == ROLE_CPU) ||
        outer->start_ns > span->start_ns ||
        outer->start_ns + outer->duration_ns < span->start_ns + span->duration_ns)
        return false;
    return role == ROLE_CONTAINER || role == ROLE_LABEL ||
           (outer->kind != span->kind && outer->frame == span->frame);
}

const char *trace_explain_no_spans(const struct trace_selection *selection,
                                   const struct strings *events)
{
    bool named = selection->kinds && selection->kinds->len;
    const char *wanted = selection->start_event ? selection->start_event
                         : named                ? words_list(selection->kinds, " or ")
                                                : "render_pass or compute";
    const struct frame_window *window = &selection->frames;
    return words(
        "the event %s never occurs%s; choose one with --event-start from those in the trace: %s",
        wanted, window->set ? words(" in frames %u to %u", window->first, window->last) : "",
        events->len ? words_list(events, ", ") : "(it has no start rows)");
}

static bool is_known_kind(const char *wanted, const struct strings *events)
{
#define X(id, name) name,
    static const char *const usual[] = {UTC_KINDS(X)};
#undef X
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        known |= kind_answers_to(usual[i], wanted);
    array_each (event, events) {
        const char *kind;
        name_split(*event, &kind);
        known |= kind_answers_to(kind, wanted);
    }
    return known;
}

const char *trace_explain_unknown_kind(const struct trace_selection *selection,
                                       const struct strings *events)
{
    for (size_t i = 0; selection->kinds && i < selection->kinds->len; i++) {
        struct strings one = {.items = &selection->kinds->items[i], .len = 1};
        if (!is_known_kind(one.items[0], events))
            return trace_explain_no_spans(&(struct trace_selection){.kinds = &one}, events);
    }
    return NULL;
}
