#include "common/diag.h"
#include "compare/report/formats/output.h"
#include "compare/report/page/history_page.h"
#include "compare/report/report.h"
#include "compare/report/views/history_json.h"
#include "compare/report/views/history_tables.h"

/* What keeps the report to a screen or two without --all. */
enum { MOST_CHANGES_A_FOLDER = 6, MOST_WORKLOADS = 24 };

static void write_part(struct output *output, const char *heading, struct table *table,
                       const struct report_options *arrangement)
{
    table_arrange(table, arrangement, FOR_PEOPLE);
    if (table->rows.len)
        output_line(output, BLOCK_HEADING, "%s", heading);
    output_section(output, table);
    table_finish(table);
}

static void write_document(struct output *output, const struct history *history,
                           const struct table *times)
{
    bool all = output->options->all;
    struct table table;
    char *answer = describe_history(history);
    output_line(output, BLOCK_ANSWER, "%s", answer);
    free(answer);
    history_changes(&table, history);
    write_part(output, "Lasting changes", &table,
               &(struct report_options){.top = all ? 0 : MOST_CHANGES_A_FOLDER});
    history_workloads(&table, history);
    write_part(output, "GPU time per frame", &table,
               &(struct report_options){.top = all ? 0 : MOST_WORKLOADS, .sort = "since"});
    if (times->kind) {
        output_line(output, BLOCK_HEADING, "Times");
        output_section(output, times);
    }
    output_warnings(output, &history->warnings);
}

void report_history(const struct history *history, const struct report_options *options)
{
    const struct format *format = output_format(options);
    struct table times = {0}, table;
    if (!format->table && table_flags_given(options))
        diag_warn("the table flags do not change a history's %s", format->name);
    if (format->table && (!format->line || options->all || table_flags_given(options))) {
        history_times(&times, history);
        table_arrange(&times, options, format_audience(format));
    }
    if (options->export_dir) {
        history_changes(&table, history);
        output_export(options->export_dir, "changes", table);
        history_times(&table, history);
        output_export(options->export_dir, "times", table);
    }

    struct output output;
    output_open(&output, options);
    if (format->id == FORMAT_JSON)
        history_write_json(output.stream, history);
    else if (format->id == FORMAT_HTML)
        history_write_page(output.stream, history);
    else if (output_is_bare(&output))
        output_table(&output, &times);
    else
        write_document(&output, history, &times);
    output_publish(&output);
    table_finish(&times);
}
