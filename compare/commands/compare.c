/* utc-compare compare: A against each B. */
#include "common/diag.h"
#include "compare/commands/commands.h"
#include "compare/commands/gate_exit.h"
#include "compare/report/report.h"

int command_compare(const struct settings *settings)
{
    struct result result;
    char *error = analyse(&result, &settings->analysis);
    array_each (warning, &result.warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_fatal("%s", error);
    report_result(&result, &settings->report);
    int status = gate_exit_status(&result);
    result_finish(&result);
    return status;
}
