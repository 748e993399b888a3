/* utc-compare compare and summary: A against each B, or the profile of one alias. */
#include <sys/param.h>
#include <unistd.h>

#include "compare/analysis/draws.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/pictures.h"
#include "compare/commands/commands.h"
#include "compare/commands/mesa.h"
#include "compare/mesa/text.h"
#include "compare/report/page/page.h"
#include "compare/report/views/document.h"
#include "compare/report/views/json.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/report/views/profile.h"
#include "compare/report/views/sentences.h"

enum { EXIT_LIMIT_BROKEN = 1 };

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
        html_write_result(output.stream, result, options);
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

/* Writes every output that was asked for. */
static void write_outputs(const struct result *result, const struct report_options *options)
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

/* Whether the report goes to the terminal that stderr does, and has the warnings in it. */
static bool shows_warnings(const struct report_options *options)
{
    return output_format(options)->line && !options->output && !options->no_header &&
           !options->mesa && !options->mesa_csv && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}

static const char *describe_subject(const struct breach *breach)
{
    if (!breach->workload)
        return "the workloads' GPU time";
    if (breach->metric != METRICS)
        return words("%s %s", breach->workload->name, metric_title(breach->metric));
    const struct event *event = &breach->finding->event;
    return words("%s %s %u%s (%s)", breach->workload->name, event->kind, event->sides[SIDE_A].index,
                 breach->of_one_frame ? words(" of frame %u", event->frame) : "",
                 describe_pass(event));
}

/* Names on stderr whatever broke the gate, or kept it from passing. */
static void explain_gate(const struct comparison *comparison)
{
    const char *alias = comparison->alias_b;
    const struct gate_report *report = &comparison->gate;
    array_each (gap, &report->gaps)
        diag_error("the gate cannot pass %s: %s", alias, words_printable(*gap));
    array_each (breach, &report->breaches) {
        const struct finding *finding = breach->finding;
        if (breach->of_picture)
            diag_note("picture in %s: %s", alias, describe_picture_breach(breach->workload));
        else
            diag_note("hurt in %s: %s: %s, %s; evidence: %s%s", alias,
                      words_printable(describe_subject(breach)), describe_change(&finding->change),
                      describe_delta(finding->change.delta_ns), evidence_name(finding->evidence),
                      finding->evidence == EVIDENCE_FRAMES ? " (provisional)" : "");
    }
    if (report->breaches.len)
        diag_error("%s broke the limit (%s) in %s", alias, report->limits,
                   words_count(report->breaches.len, "place"));
}

int command_compare(const struct settings *settings)
{
    struct result result, script = {0};
    const struct report_options *options = &settings->report;
    const char *error = options->mesa ? analyse_as_mesa(&result, &script, settings)
                                      : analyse(&result, &settings->analysis);
    if (!error && output_format(options)->id == FORMAT_HTML)
        draws_analyse(&result, &settings->analysis, NULL);
    struct strings warnings = list_warnings(&result);
    if (error || !shows_warnings(options))
        command_check(error, &warnings);
    strings_finish(&warnings);
    array_each (comparison, &result.comparisons)
        gate_judge(&result.gate, comparison);
    write_outputs(&result, options);
    enum gate_status worst = GATE_PASSED;
    for (size_t i = 0; gate_is_set(&result.gate) && i < result.comparisons.len; i++) {
        explain_gate(&result.comparisons.items[i]);
        worst = MAX(worst, result.comparisons.items[i].gate.status);
    }
    result_finish(&result);
    result_finish(&script);
    return worst == GATE_FAILED       ? EXIT_LIMIT_BROKEN
           : worst == GATE_INCOMPLETE ? EXIT_BAD_INPUT
                                      : EXIT_SUCCESS;
}
