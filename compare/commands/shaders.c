/* utc-compare shaders: the compiler's statistics over all shaders. */
#include "common/diag.h"
#include "compare/commands/commands.h"
#include "compare/experiment/sources.h"
#include "compare/report/report.h"

int command_shaders(const struct settings *settings)
{
    if (settings->sources) {
        const struct analysis_options *options = &settings->analysis;
        sources_write(settings->sources, options->operands ? options->operands : &options->results,
                      options->workload);
        return EXIT_SUCCESS;
    }
    struct result result;
    char *error = analyse(&result, &settings->analysis);
    array_each (warning, &result.warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_fatal("%s", error);
    bool inspected = false;
    array_each (comparison, &result.comparisons) {
        array_each (workload, &comparison->workloads)
            inspected |=
                comparison->alias_b ? workload_is_inspected(workload) : workload->facts != NULL;
    }
    if (!inspected)
        diag_fatal("no workload was inspected on every side, so nothing is known of its shaders; "
                   "run utc-gather --inspect");
    report_shaders(&result, &settings->report);
    result_finish(&result);
    return EXIT_SUCCESS;
}
