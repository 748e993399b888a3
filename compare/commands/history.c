/* utc-compare history: each workload and pass over many results folders. */
#include <math.h>

#include "common/diag.h"
#include "compare/commands/commands.h"
#include "compare/report/page/history_page.h"
#include "compare/report/views/history_view.h"

/* What keeps the report to a screen or two without --all. */
enum { MOST_CHANGES_A_FOLDER = 6, MOST_WORKLOADS = 24 };

static void write_report(const struct history *history, const struct report_options *options)
{
    const struct format *format = output_format(options);
    struct table times = {0};
    if (!format->table && table_flags_given(options))
        diag_warn("the table flags do not change a history's %s", format->name);
    if (format->table && (!format->line || options->all || table_flags_given(options))) {
        times = history_times(history);
        table_arrange(&times, options, format_audience(format));
    }
    if (options->export_dir) {
        output_export(options->export_dir, "changes", history_changes(history));
        output_export(options->export_dir, "times", history_times(history));
    }

    struct output output;
    output_open(&output, options);
    if (format->id == FORMAT_JSON) {
        history_write_json(output.stream, history);
    } else if (format->id == FORMAT_HTML) {
        history_write_page(output.stream, history);
    } else if (output_is_bare(&output)) {
        output_table(&output, &times);
    } else {
        history_write(&output, history, options->all ? 0 : MOST_CHANGES_A_FOLDER,
                      options->all ? 0 : MOST_WORKLOADS);
        output_text(&output, BLOCK_HEADING, times.kind ? "Times" : NULL);
        output_section(&output, &times);
        output_warnings(&output, &history->warnings);
    }
    output_publish(&output);
    table_finish(&times);
}

/* Names on stderr what is still worse, and what could not be judged. */
static int gate_status(const struct history *history)
{
    size_t worse = 0, unjudged = 0;
    array_each (change, &history->changes) {
        if (change->step->verdict != VERDICT_HURT || !change->step->remains)
            continue;
        diag_note("since %s, %s", history->folders.items[change->step->night],
                  describe_lasting_change(history, change));
        worse++;
    }
    array_each (workload, &history->workloads) {
        const struct series *gpu_time = &workload->timelines.items->series;
        bool is_missing = !gpu_time->nights[history->folders.len - 1].runs;
        if (!is_missing && !isnan(gpu_time->detectable_percent))
            continue;
        diag_error("%s cannot be judged: %s", workload->name,
                   is_missing ? "the newest folder has no time of it"
                              : "too few folders have a time of it");
        unjudged++;
    }
    return worse ? EXIT_FAILURE : unjudged ? EXIT_BAD_INPUT : EXIT_SUCCESS;
}

int command_history(const struct settings *settings)
{
    if (settings->analysis.gate.fail_on & ~(unsigned)LIMIT_HURT)
        diag_fatal("a history has only GPU times; use --fail-on hurt");
    struct history history;
    command_check(history_init(&history, &settings->analysis), &history.warnings);
    write_report(&history, &settings->report);
    int status = settings->analysis.gate.fail_on ? gate_status(&history) : EXIT_SUCCESS;
    history_finish(&history);
    return status;
}
