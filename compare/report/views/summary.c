#include "compare/report/views/summary.h"

#include <string.h>

#include "compare/report/formats/json_value.h"
#include "compare/report/formats/output.h"
#include "compare/report/table/group.h"

/* What keeps the report to a screen or two without --all. */
enum { MOST_FRAMES = 20, MOST_PASSES = 30 };

enum part { PART_WORKLOADS, PART_FRAMES, PART_PASSES, PARTS };

static const struct {
    const char *name, *heading;
    uint64_t limit;
} parts[PARTS] = {
    [PART_WORKLOADS] = {"workloads", "Totals", 0},
    [PART_FRAMES] = {"frames", "Frames", MOST_FRAMES},
    [PART_PASSES] = {"passes", "Passes", MOST_PASSES},
};

/* The one that the table flags act on, and that formats with room for one table show. */
static enum part main_part(const struct report_options *options)
{
    return options->group_by && strcmp(options->group_by, "frame") == 0 ? PART_FRAMES : PART_PASSES;
}

static void build(struct table *table, enum part part, const struct summary *summary,
                  const struct report_options *options)
{
    if (part == PART_WORKLOADS)
        summary_workloads(table, summary);
    else if (part == PART_FRAMES)
        summary_frames(table, summary);
    else
        summary_passes(table, summary,
                       options->group_by && main_part(options) == part ? options->group_by
                                                                       : "name");
}

static void arrange(struct table *table, enum part part, const struct report_options *options,
                    enum audience audience)
{
    bool is_main = part == main_part(options);
    struct report_options own = is_main ? *options : (struct report_options){0};
    if (audience == FOR_PEOPLE && !options->all && !(is_main && table_flags_given(options)))
        own.top = parts[part].limit;
    table_arrange(table, &own, audience);
}

static json_t *cell_json(const struct column *column, const struct table_row *row)
{
    struct cell cell = cell_read(column, row);
    const char *unit = cell_type_unit(column->type);
    json_t *value = cell_type_is_text(column->type) ? json_text(cell.text)
                    : unit                          ? json_quantity(unit, cell.number)
                                                    : json_number(cell.number);
    free(cell.text);
    return value;
}

/* Whatever --columns says, so that the schema holds. */
static json_t *row_json(const struct table *table, const struct table_row *row)
{
    json_t *object = json_object();
    for (const struct column *column = table->kind->columns; column->name; column++) {
        if (column->get != cell_get_params && strcmp(column->name, "total") != 0)
            json_put(object, column->name, cell_json(column, row));
    }
    if (table->keys.len) {
        json_put(object, "key", json_group_key(table, row));
        json_put(object, "params", json_params(row_params(row)));
    }
    return object;
}

static void write_json(FILE *out, const struct summary *summary, const struct table *tables)
{
    struct json_stream stream = {.out = out};
    json_stream_begin(&stream);
    json_stream_add(&stream, "alias", json_text(summary->alias));
    for (enum part part = 0; part < PARTS; part++) {
        json_stream_open(&stream, parts[part].name, '[');
        array_each (row, &tables[part].rows) {
            if (!(*row)->is_total)
                json_stream_add(&stream, NULL, row_json(&tables[part], *row));
        }
        json_stream_close(&stream, ']');
    }
    json_stream_end(&stream, summary->warnings);
}

static void write_document(struct output *output, const struct summary *summary,
                           const struct table *tables)
{
    const char *workload = summary->profiles.len == 1 ? summary->profiles.items[0].workload : NULL;
    output_line(output, BLOCK_TITLE, "GPU time of %s%s%s", workload ? workload : "every workload",
                summary->alias ? " under " : "", summary->alias ? summary->alias : "");
    for (enum part part = 0; part < PARTS; part++) {
        if (tables[part].rows.len)
            output_line(output, BLOCK_HEADING, "%s", parts[part].heading);
        output_section(output, &tables[part]);
    }
    output_warnings(output, summary->warnings);
}

void summary_report(const struct summary *summary, const struct report_options *options)
{
    const struct format *format = output_format_of_trace(options);
    struct table tables[PARTS], exported;
    for (enum part part = 0; part < PARTS; part++) {
        build(&tables[part], part, summary, options);
        arrange(&tables[part], part, options, format_audience(format));
    }
    for (enum part part = 0; options->export_dir && part < PARTS; part++) {
        build(&exported, part, summary, options);
        output_export(options->export_dir, parts[part].name, &exported);
    }

    struct output output;
    output_open(&output, options);
    if (!format->table)
        write_json(output.stream, summary, tables);
    else if (output_is_bare(&output))
        output_table(&output, &tables[main_part(options)]);
    else
        write_document(&output, summary, tables);
    output_publish(&output);
    for (enum part part = 0; part < PARTS; part++)
        table_finish(&tables[part]);
}
