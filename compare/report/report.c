#include "compare/report/report.h"

#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "compare/analysis/pictures.h"
#include "compare/mesa/text.h"
#include "compare/report/formats/output.h"
#include "compare/report/page/html.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/document.h"
#include "compare/report/views/json.h"
#include "compare/report/views/profile.h"

static void build_main_table(struct table *table, const struct result *result,
                             const struct report_options *options, enum audience audience)
{
    if (result_is_profile(result)) {
        profile_rows(table, result, options->group_by);
        return;
    }
    bool for_people = audience == FOR_PEOPLE && !options->no_header && !options->mesa;
    enum rows rows = options->rows ? (enum rows)options->rows
                     : for_people  ? ROWS_PASSES
                                   : ROWS_EVENTS;
    if (options->group_by)
        tables_groups(table, result, rows, options->group_by);
    else
        tables_findings(table, result, NULL, rows);
    if (options->total)
        tables_add_totals(table, result, rows);
}

static void export_profile(const struct result *result, const struct report_options *options)
{
    struct table table;
    bool by_frame = options->group_by && strcmp(options->group_by, "frame") == 0;
    profile_workloads(&table, result);
    output_export(options->export_dir, "workloads", &table);
    profile_rows(&table, result, "frame");
    output_export(options->export_dir, "frames", &table);
    profile_rows(&table, result, by_frame ? NULL : options->group_by);
    output_export(options->export_dir, "passes", &table);
}

static void export_tables(const struct result *result, const struct report_options *options)
{
    struct table table;
    tables_devices(&table, result);
    output_export(options->export_dir, "devices", &table);
    tables_workloads(&table, result, NULL);
    output_export(options->export_dir, "workloads", &table);
    tables_findings(&table, result, NULL, ROWS_PASSES);
    output_export(options->export_dir, "passes", &table);
    tables_findings(&table, result, NULL, ROWS_EVENTS);
    output_export(options->export_dir, "events", &table);
    if (options->group_by) {
        tables_groups(&table, result, options->rows ? (enum rows)options->rows : ROWS_EVENTS,
                      options->group_by);
        output_export(options->export_dir, "groups", &table);
    }
    if (result->comparisons.len > 1) {
        tables_candidates(&table, result);
        output_export(options->export_dir, "candidates", &table);
    }
}

/* For output that has no headline of its own. output is NULL unless it can hold a comment. */
static void warn_of_pictures(const struct result *result, struct output *output)
{
    array_each (comparison, &result->comparisons) {
        if (!comparison_picture_differs(comparison))
            continue;
        char *answer = describe_answer(result, comparison);
        diag_warn("%s", answer);
        if (output)
            output_comment(output, answer);
        free(answer);
    }
}

static void write_report(const struct result *result, const struct report_options *options,
                         const struct table *table)
{
    struct output output;
    output_open(&output, options);
    if (output.format->id == FORMAT_JSON && result_is_profile(result)) {
        profile_write_json(&output, result, table);
    } else if (output.format->id == FORMAT_JSON) {
        json_write_result(&output, result, table);
    } else if (output.format->id == FORMAT_HTML) {
        html_write_result(&output, result);
    } else if (!output_is_bare(&output)) {
        document_write(&output, result, NULL, table);
    } else {
        output_table(&output, table);
        warn_of_pictures(result, &output);
    }
    output_publish(&output);
}

/* The script prints nothing when it writes its table. */
static void write_as_mesa(const struct result *result, const struct report_options *options)
{
    warn_of_pictures(result, NULL);
    if (options->mesa_csv && !options->output)
        return;
    struct output output;
    output_open(&output, options);
    mesa_print(output.stream, result);
    output_publish(&output);
}

void report_result(const struct result *result, const struct report_options *options)
{
    /* First, so that a mistake in a table flag ends the program before any file is touched. */
    struct table table = {0};
    enum audience audience = format_audience(output_format(options));
    if ((audience == FOR_PROGRAMS && output_format(options)->id != FORMAT_HTML) ||
        table_flags_given(options)) {
        build_main_table(&table, result, options, audience);
        table_arrange(&table, options, audience);
    }

    if (options->mesa_csv)
        mesa_save_result(options->mesa_csv, result);
    if (options->export_dir)
        (result_is_profile(result) ? export_profile : export_tables)(result, options);
    if (options->mesa && output_is_default(options))
        write_as_mesa(result, options);
    else
        write_report(result, options, table.kind ? &table : NULL);
    table_finish(&table);
}

bool report_shows_warnings(const struct report_options *options)
{
    return output_format(options)->line && !options->output && !options->no_header &&
           !options->mesa && !options->mesa_csv && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}
