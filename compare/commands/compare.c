/* utc-compare compare: A against each B. */
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/analysis/draws.h"
#include "compare/analysis/pictures.h"
#include "compare/commands/commands.h"
#include "compare/commands/gate_exit.h"
#include "compare/report/formats/output.h"
#include "compare/report/report.h"

static void add_flag(struct strings *words, const char *flag, const char *value)
{
    strings_add(words, flag);
    array_add(words, text_shell_quote(value));
}

/* --again repeats the present aliases of one folder, from their records. */
static bool can_gather_again(const struct settings *settings, const struct result *result)
{
    bool can = !settings->analysis.operands && settings->analysis.results.len < 2 &&
               !strchr(result->alias_a, '/');
    array_each (comparison, &result->comparisons) {
        can &= !strchr(comparison->alias_b, '/');
        array_each (workload, &comparison->workloads) {
            can &= workload->design.evidence == EVIDENCE_PAIRED &&
                   workload->sides[SIDE_B].provenance.command.len > 0;
        }
    }
    return can;
}

static char *gather_command(const struct settings *settings, const struct result *result)
{
    struct strings words = {0};
    bool inspected = false;
    array_each (comparison, &result->comparisons)
        inspected |= comparison_is_inspected(comparison);
    strings_add(&words, inspected ? "utc-gather --again --inspect" : "utc-gather --again");
    array_each (folder, &settings->analysis.results)
        add_flag(&words, "--results", *folder);
    add_flag(&words, "--alias", result->alias_a);
    array_each (comparison, &result->comparisons)
        add_flag(&words, "--alias", comparison->alias_b);
    return strings_join_and_finish(&words, " ");
}

/* Without the flags that only say where the report goes. */
static char *compare_command(const struct settings *settings)
{
    static const char *const left_out[] = {"-o",      "--output",     "--format",
                                           "--color", "--export-dir", "--csv"};
    struct strings words = {0};
    strings_add(&words, "utc-compare");
    for (char **word = settings->argv + 1; *word; word++) {
        size_t length = strcspn(*word, "=");
        bool wanted = true;
        for (size_t i = 0; i < COUNT_OF(left_out); i++)
            wanted &= strlen(left_out[i]) != length || strncmp(*word, left_out[i], length) != 0;
        if (wanted)
            array_add(&words, text_shell_quote(*word));
        else if (!(*word)[length] && word[1])
            word++;
    }
    return strings_join_and_finish(&words, " ");
}

int command_compare(const struct settings *settings)
{
    struct result result;
    struct report_options options = settings->report;
    char *error = analyse(&result, &settings->analysis);
    if (!error && output_format(&options)->id == FORMAT_HTML)
        draws_analyse(&result, &settings->analysis, NULL);
    for (size_t i = 0; (error || !report_shows_warnings(&options)) && i < result.warnings.len; i++)
        diag_warn("%s", result.warnings.items[i]);
    if (error)
        diag_fatal("%s", error);
    if (can_gather_again(settings, &result))
        array_add(&options.repeat, gather_command(settings, &result));
    array_add(&options.repeat, compare_command(settings));
    report_result(&result, &options);
    int status = gate_exit_status(&result);
    strings_finish(&options.repeat);
    result_finish(&result);
    return status;
}
