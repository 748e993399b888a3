#include "compare/report/views/details.h"

#include <inttypes.h>
#include <math.h>

#include "compare/mesa/text.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/formats/output.h"
#include "compare/report/table/describe.h"

/* Small, since there may be millions. */
struct call_row {
    struct table_row row;
    const struct trace *trace;
    const struct span *span; /* NULL for the total */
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
GETTER(get_name, row->span, cell_of_text(describe_title(row_params(&row->row), kind_of(row))))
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

static void build_table(struct table *table, const struct details *details)
{
    *table = (struct table){.kind = &calls_kind};
    struct call_row *total = table_add_total(table);
    array_each (call, &details->calls) {
        struct call_row *row = table_add(table);
        *row = (struct call_row){{.params = {call->params}},
                                 details->trace,
                                 call->span,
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

static void write_json(FILE *out, const struct details *details, const struct table *table)
{
    struct json_stream stream = {.out = out};
    json_stream_begin(&stream);
    json_stream_open(&stream, "calls", '[');
    array_each (row, &table->rows) {
        if (!(*row)->is_total)
            json_stream_add(&stream, NULL, call_json((const void *)*row));
    }
    json_stream_close(&stream, ']');
    json_stream_end(&stream, details->warnings);
}

static void write_mesa(FILE *out, const struct details *details)
{
    array_each (call, &details->calls)
        mesa_write_span(out, details->workload,
                        details->trace->kinds.items[call->span->kind].start_event,
                        call->span->index, call->span->duration_ns, call->params);
}

void details_report(const struct details *details, const struct report_options *options)
{
    const struct format *format = output_format_of_trace(options);
    struct table table, exported;
    build_table(&table, details);
    table_arrange(&table, options, format_audience(format));
    if (options->export_dir) {
        build_table(&exported, details);
        output_export(options->export_dir, "calls", &exported);
    }

    struct output output;
    output_open(&output, options);
    if (options->mesa && output_is_default(options)) {
        write_mesa(output.stream, details);
    } else if (!format->table) {
        write_json(output.stream, details, &table);
    } else if (output_is_bare(&output)) {
        output_table(&output, &table);
    } else {
        output_section(&output, &table);
        output_warnings(&output, details->warnings);
    }
    output_publish(&output);
    table_finish(&table);
}
