/* utc-compare compare and summary: A against each B, or the profile of one alias. */
#include "common/diag.h"
#include "compare/analysis/draws.h"
#include "compare/commands/commands.h"
#include "compare/commands/gate_exit.h"
#include "compare/commands/mesa.h"
#include "compare/report/formats/output.h"
#include "compare/report/report.h"
#include "compare/report/views/sentences.h"

int command_compare(const struct settings *settings)
{
    struct result result, script = {0};
    const struct report_options *options = &settings->report;
    char *error = options->mesa ? analyse_as_mesa(&result, &script, settings)
                                : analyse(&result, &settings->analysis);
    if (!error && output_format(options)->id == FORMAT_HTML)
        draws_analyse(&result, &settings->analysis, NULL);
    struct strings warnings = {0};
    if (error || !report_shows_warnings(options))
        list_warnings(&warnings, &result);
    array_each (warning, &warnings)
        diag_warn("%s", *warning);
    strings_finish(&warnings);
    if (error)
        diag_fatal("%s", error);
    report_result(&result, options);
    int status = gate_exit_status(&result);
    result_finish(&result);
    result_finish(&script);
    return status;
}
