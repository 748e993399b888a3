#include "compare/report/report.h"

#include <unistd.h>

#include "common/diag.h"
#include "compare/analysis/pictures.h"
#include "compare/mesa/text.h"
#include "compare/report/formats/output.h"
#include "compare/report/page/html.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/document.h"
#include "compare/report/views/exports.h"
#include "compare/report/views/json.h"
#include "compare/report/views/profile.h"

/* The table that the table flags act on. */
static struct table main_table(const struct result *result, const struct report_options *options,
                               enum audience audience)
{
    bool for_people = audience == FOR_PEOPLE && !options->no_header && !options->mesa;
    enum rows rows = options->rows ? (enum rows)options->rows
                     : for_people  ? ROWS_PASSES
                                   : ROWS_EVENTS;
    struct table table = result_is_profile(result) ? profile_rows(result, options->group_by)
                                                   : tables_chosen(result, rows, options);
    table_arrange(&table, options, audience);
    return table;
}

/* For output that has no headline of its own. output is NULL unless it can hold a comment. */
static void warn_of_pictures(const struct result *result, struct output *output)
{
    array_each (comparison, &result->comparisons) {
        if (!comparison_picture_differs(comparison))
            continue;
        const char *answer = describe_answer(result, comparison);
        diag_warn("%s", answer);
        if (output && output->format->id == FORMAT_GNUPLOT)
            fprintf(output->stream, "# %s\n", words_printable(answer));
    }
}

static void write_report(const struct result *result, const struct report_options *options,
                         struct table *table)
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
        table_flags_given(options))
        table = main_table(result, options, audience);

    if (options->mesa_csv)
        mesa_save_result(options->mesa_csv, result);
    if (options->export_dir)
        exports_write(result, options);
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
