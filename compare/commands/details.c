/* utc-compare details: the spans of one trace. */
#include "compare/report/views/details.h"
#include "compare/commands/commands.h"
#include "compare/commands/input.h"
#include "compare/trace/variants.h"

typedef ARRAY(const struct span *) span_list;

static int by_index_then_latest(const void *left, const void *right)
{
    const struct span *a = *(const struct span *const *)left;
    const struct span *b = *(const struct span *const *)right;
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    return a->index != b->index ? ORDER(a->index, b->index) : ORDER(b->frame, a->frame);
}

static span_list timed_spans(const struct trace *trace, bool inner_frames)
{
    span_list spans = {0};
    array_each (span, &trace->spans) {
        bool inner = trace->frames.items[span->frame].number && span->frame + 1 < trace->frames.len;
        if (span->state == SPAN_TIMED && (inner || !inner_frames))
            array_add(&spans, span);
    }
    return spans;
}

/* Mesa's script drops frame 0 and the last, and shows each index from the latest that has it. */
static span_list mesa_spans(const struct trace *trace, const struct frame_window *window)
{
    span_list spans = timed_spans(trace, !window->set);
    if (!spans.len)
        spans = timed_spans(trace, false);
    array_sort(&spans, by_index_then_latest);

    size_t kept = 0;
    array_each (span, &spans) {
        const struct span *last = kept ? spans.items[kept - 1] : NULL;
        if (!last || last->kind != (*span)->kind || last->index != (*span)->index)
            spans.items[kept++] = *span;
    }
    spans.len = kept;
    return spans;
}

int command_details(const struct settings *settings)
{
    if (settings->report.group_by)
        return command_summary(settings);

    struct input input;
    struct trace trace;
    input_init(&input, settings, NULL, INPUT_ONE_RUN);
    input.selection.exact_params = true;
    const struct input_file *file = input.files.items;
    input_read(&input, file, &trace);

    struct details details = {file->workload, &trace, .warnings = &input.warnings};
    struct variants variants = {0};
    span_list spans = settings->report.mesa ? mesa_spans(&trace, &input.selection.frames)
                                            : timed_spans(&trace, false);
    array_each (span, &spans) {
        uint32_t variant = variants_find(&variants, &trace, *span);
        const struct params *params = variants.params.items[variant];
        if (input_keeps(&input, file, &trace, *span, params))
            array_add(&details.calls, (struct call){*span, params});
    }
    input_check(&input);
    array_finish(&spans);

    details_report(&details, &settings->report);
    array_finish(&details.calls);
    variants_finish(&variants);
    trace_finish(&trace);
    input_finish(&input);
    return EXIT_SUCCESS;
}
