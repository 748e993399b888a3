/* utc-compare history: each workload and pass over many results folders. */
#include "common/diag.h"
#include "compare/analysis/history.h"
#include "compare/commands/commands.h"
#include "compare/report/report.h"

int command_history(const struct settings *settings)
{
    struct history history;
    char *error = history_init(&history, &settings->analysis);
    array_each (warning, &history.warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_fatal("%s", error);
    report_history(&history, &settings->report);
    history_finish(&history);
    return EXIT_SUCCESS;
}
