/* utc-compare history: each workload and pass over many results folders. */
#include <math.h>

#include "common/diag.h"
#include "compare/commands/commands.h"
#include "compare/history/history.h"
#include "compare/report/report.h"
#include "compare/report/views/history_tables.h"

/* Names on stderr what is still worse, and what could not be judged. */
static int gate_status(const struct history *history)
{
    size_t folders = history->folders.len, worse = 0, unjudged = 0;
    struct table changes;
    history_changes(&changes, history);
    array_each (item, &changes.rows) {
        const struct history_row *row = (const void *)*item;
        if (row->step->verdict != VERDICT_HURT || !row->step->remains)
            continue;
        char *step = describe_step(row);
        diag_note("since %s, %s", history->folders.items[row->folder], step);
        free(step);
        worse++;
    }
    table_finish(&changes);
    array_each (workload, &history->workloads) {
        bool is_missing = !workload->gpu_time.nights[folders - 1].runs;
        if (!is_missing && !isnan(workload->gpu_time.detectable_percent))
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
    char *error = history_init(&history, &settings->analysis);
    array_each (warning, &history.warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_fatal("%s", error);
    report_history(&history, &settings->report);
    int status = settings->analysis.gate.fail_on ? gate_status(&history) : EXIT_SUCCESS;
    history_finish(&history);
    return status;
}
