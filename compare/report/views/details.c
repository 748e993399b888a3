/* The report of the details command: spans, one to a row. */
#include <inttypes.h>
#include <math.h>

#include "compare/mesa/text.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/formats/output.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/shown_run.h"

/* Small, since there may be millions. */
struct call_row {
    struct table_row row;
    const struct trace *trace;
    const struct span *span; /* NULL for the total */
    const struct event *pass;
    double duration_ns;
};

static const struct trace_frame *frame_of(const struct call_row *row)
{
    return &row->trace->frames.items[row->span->frame];
}

static const char *kind_of(const struct call_row *row)
{
    return row->trace->kinds.items[row->span->kind].name;
}

#define ROW_TYPE struct call_row
NUMBER_GETTER(get_frame, row->span, frame_of(row)->number)
NUMBER_GETTER(get_context, row->span, frame_of(row)->context)
NUMBER_GETTER(get_index, row->span, row->span->index)
TEXT_GETTER(get_event, row->span, kind_of(row))
GETTER(get_name, row->span, cell_of_text(describe_span(row->pass, row_params(item), kind_of(row))))
/* As text, since a timestamp has more digits than a double. */
GETTER(get_start, row->span, cell_of_text(xasprintf("%" PRIu64, row->span->start_ns)))

static const struct column call_columns[] = {
    {"frame", CELL_NUMBER, .get = get_frame},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .get = get_index},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"start", CELL_DURATION, .get = get_start},
    {"duration", CELL_DURATION, .offset = offsetof(struct call_row, duration_ns)},
    PARAM_COLUMNS,
    {0},
};

static const struct table_kind calls_kind = {
    .noun = "span",
    .row_size = sizeof(struct call_row),
    .columns = call_columns,
    .brief = "frame,ctx,index,event,duration,params",
    .full = "frame,ctx,index,event,start,duration,*",
};

static void build_table(struct table *table, const struct shown_run *run)
{
    *table = (struct table){.kind = &calls_kind};
    struct call_row *total = table_add_total(table);
    array_each (call, &run->spans) {
        struct call_row *row = table_add(table);
        *row = (struct call_row){{.params = {call->params}},
                                 &run->trace,
                                 call->span,
                                 call->pass,
                                 (double)call->span->duration_ns};
        total->duration_ns += row->duration_ns;
    }
}

static json_t *call_json(const struct call_row *row)
{
    json_t *object = json_object();
    json_put(object, "frame", json_integer(frame_of(row)->number));
    if (frame_of(row)->context)
        json_put(object, "ctx", json_integer(frame_of(row)->context));
    json_put(object, "index", json_integer(row->span->index));
    json_put(object, "event", json_text(kind_of(row)));
    json_put(object, "duration", json_duration(row->duration_ns));
    json_put(object, "params", json_params(row_params(&row->row)));
    return object;
}

static void write_json(FILE *out, const struct strings *warnings, const struct table *table)
{
    struct json_stream stream = {.out = out};
    json_stream_begin(&stream);
    json_stream_open(&stream, "calls", '[');
    array_each (row, &table->rows) {
        if (!(*row)->is_total)
            json_stream_add(&stream, NULL, call_json((const void *)*row));
    }
    json_stream_close(&stream, ']');
    json_stream_end(&stream, warnings);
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
    const struct format *format = output_format_of_trace(options);
    struct table table, exported;
    build_table(&table, run);
    table_arrange(&table, options, format_audience(format));
    if (options->export_dir) {
        build_table(&exported, run);
        output_export(options->export_dir, "calls", &exported);
    }

    struct output output;
    output_open(&output, options);
    if (options->mesa && output_is_default(options)) {
        write_mesa(output.stream, run);
    } else if (!format->table) {
        write_json(output.stream, warnings, &table);
    } else if (output_is_bare(&output)) {
        output_table(&output, &table);
    } else {
        output_section(&output, &table);
        output_warnings(&output, warnings);
    }
    output_publish(&output);
    table_finish(&table);
}
