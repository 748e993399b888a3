/* The report of the details command: spans, one to a row. */
#include <inttypes.h>

#include "compare/mesa/text.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/formats/output.h"
#include "compare/report/views/shown_run.h"

/* There may be millions, so the columns read the span itself and no JSON is made for them. */
struct call_row {
    struct table_row row;
    const struct trace *trace;
    const struct shown_span *shown; /* NULL for the total */
    double duration_ns;
};

static const struct trace_frame *frame_of(const struct call_row *row)
{
    return &row->trace->frames.items[row->shown->span->frame];
}

static const char *kind_of(const struct call_row *row)
{
    return row->trace->kinds.items[row->shown->span->kind].name;
}

#define ROW_TYPE struct call_row
NUMBER_GETTER(get_frame, row->shown, frame_of(row)->number)
NUMBER_GETTER(get_context, row->shown, frame_of(row)->context)
NUMBER_GETTER(get_index, row->shown, row->shown->span->index)
TEXT_GETTER(get_event, row->shown, kind_of(row))
TEXT_GETTER(get_name, row->shown, describe_span(row->shown->pass, row_params(item), kind_of(row)))
/* As text, since a timestamp has more digits than a double. */
TEXT_GETTER(get_start, row->shown, words("%" PRIu64, row->shown->span->start_ns))
NUMBER_GETTER(get_duration, true, row->duration_ns)

static const struct column call_columns[] = {
    {"frame", CELL_NUMBER, .get = get_frame},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .get = get_index},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"start", CELL_DURATION, .get = get_start},
    {"duration", CELL_DURATION, .get = get_duration},
    {0},
};

static json_t *call_json(const void *item)
{
    const struct call_row *row = item;
    const struct trace_frame *frame = frame_of(row);
    return JSON_OBJECT_OF(
        {"frame", json_integer(frame->number)},
        {"ctx", frame->context ? json_integer(frame->context) : NULL},
        {"index", json_integer(row->shown->span->index)}, {"event", json_text(kind_of(row))},
        {"duration", json_duration(row->duration_ns)}, {"params", json_params(row_params(item))});
}

static const struct table_kind calls_kind = {"span",
                                             sizeof(struct call_row),
                                             call_columns,
                                             .has_params = true,
                                             .brief = "frame,ctx,index,event,duration,params",
                                             .full = "frame,ctx,index,event,start,duration,*",
                                             .object = call_json};

static struct table calls_of(const struct shown_run *run)
{
    struct table table = {.kind = &calls_kind};
    struct call_row *total = table_add(&table);
    table_end_with_total(&table);
    array_each (call, &run->spans) {
        double ns = (double)call->span->duration_ns;
        *(struct call_row *)table_add(&table) =
            (struct call_row){{.params = {call->params}}, &run->trace, call, ns};
        total->duration_ns += ns;
    }
    return table;
}

static int by_index_then_latest(const void *left, const void *right)
{
    const struct span *a = ((const struct shown_span *)left)->span,
                      *b = ((const struct shown_span *)right)->span;
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    return a->index != b->index ? ORDER(a->index, b->index) : ORDER(b->frame, a->frame);
}

/* Mesa's script drops frame 0 and the last, and shows each index from the latest that has it. */
static void write_mesa(FILE *out, const struct shown_run *run)
{
    const struct trace *trace = &run->trace;
    ARRAY(struct shown_span) spans = {0};
    for (int every_frame = run->has_window; every_frame < 2 && !spans.len; every_frame++) {
        array_each (call, &run->spans) {
            uint32_t frame = call->span->frame;
            if (every_frame || (trace->frames.items[frame].number && frame + 1 < trace->frames.len))
                array_add(&spans, *call);
        }
    }
    array_sort(&spans, by_index_then_latest);
    array_each (call, &spans) {
        const struct span *span = call->span;
        if (call == spans.items || call[-1].span->kind != span->kind ||
            call[-1].span->index != span->index)
            mesa_write_span(out, run->workload, trace->kinds.items[span->kind].start_event,
                            span->index, span->duration_ns, call->params);
    }
    array_finish(&spans);
}

void details_report(const struct shown_run *run, const struct strings *warnings,
                    const struct report_options *options)
{
    const struct format *format = output_format(options);
    struct table table = calls_of(run);
    table_arrange(&table, options, format_audience(format));
    if (options->export_dir)
        output_export(options->export_dir, "calls", calls_of(run));

    struct output output;
    output_open(&output, options);
    if (options->mesa && output_is_default(options)) {
        write_mesa(output.stream, run);
    } else if (!format->table) {
        struct json_stream stream = {.out = output.stream};
        json_stream_begin(&stream);
        json_stream_rows(&stream, "calls", &table);
        json_stream_end(&stream, warnings);
    } else if (output_is_bare(&output)) {
        output_table(&output, &table);
    } else {
        output_section(&output, &table);
        output_warnings(&output, warnings);
    }
    output_publish(&output);
    table_finish(&table);
}
