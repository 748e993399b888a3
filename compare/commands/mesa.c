#include "compare/commands/mesa.h"

#include "common/diag.h"
#include "common/outfile.h"
#include "compare/analysis/gate.h"
#include "compare/mesa/text.h"

bool command_mesa(const struct settings *settings)
{
    const struct report_options *options = &settings->report;
    if (settings->analysis.match.method > MATCH_INDEX)
        diag_fatal(
            "--mesa matches events by their number, as Mesa's script does; leave out --match");
    struct script script;
    script_init(&script, &settings->analysis);
    array_each (warning, &script.warnings)
        diag_warn("%s", *warning);
    if (options->mesa_csv)
        mesa_save_table(options->mesa_csv, script.comparisons.items, script.comparisons.len);
    if (!options->mesa_csv || options->output) {
        struct outfile file;
        FILE *out = outfile_open_or_exit(&file, options->output);
        array_each (comparison, &script.comparisons)
            mesa_print(out, comparison);
        outfile_publish_or_exit(&file);
    }
    bool inspected = script.inspected;
    script_finish(&script);
    return inspected || gate_is_set(&settings->analysis.gate);
}
