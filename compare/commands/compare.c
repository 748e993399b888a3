/* utc-compare compare and summary: A against each B, or the profile of one alias. */
#include "common/diag.h"
#include "compare/analysis/draws.h"
#include "compare/analysis/gate.h"
#include "compare/commands/commands.h"
#include "compare/commands/mesa.h"
#include "compare/report/formats/output.h"
#include "compare/report/report.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/report/views/sentences.h"

enum { EXIT_LIMIT_BROKEN = 1 };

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
static enum gate_status explain_gate(const struct gate *gate, const struct comparison *comparison)
{
    const char *alias = comparison->alias_b;
    struct gate_report report;
    gate_report_init(&report, gate, comparison);
    array_each (gap, &report.gaps)
        diag_error("the gate cannot pass %s: %s", alias, words_printable(*gap));
    array_each (breach, &report.breaches) {
        const struct finding *finding = breach->finding;
        if (breach->of_picture)
            diag_note("picture in %s: %s", alias, describe_picture_breach(breach->workload));
        else
            diag_note("hurt in %s: %s: %s, %s; evidence: %s%s", alias,
                      words_printable(describe_subject(breach)), describe_change(&finding->change),
                      describe_delta(finding->change.delta_ns), evidence_name(finding->evidence),
                      finding->evidence == EVIDENCE_FRAMES ? " (provisional)" : "");
    }
    if (report.breaches.len)
        diag_error("%s broke the limit (%s) in %s", alias, words_take(gate_describe_limits(gate)),
                   words_count(report.breaches.len, "place"));
    enum gate_status status = report.status;
    gate_report_finish(&report);
    return status;
}

int command_compare(const struct settings *settings)
{
    struct result result, script = {0};
    const struct report_options *options = &settings->report;
    char *error = options->mesa ? analyse_as_mesa(&result, &script, settings)
                                : analyse(&result, &settings->analysis);
    if (!error && output_format(options)->id == FORMAT_HTML)
        draws_analyse(&result, &settings->analysis, NULL);
    struct strings warnings = list_warnings(&result);
    for (size_t i = 0; i < warnings.len && (error || !report_shows_warnings(options)); i++)
        diag_warn("%s", warnings.items[i]);
    strings_finish(&warnings);
    if (error)
        diag_fatal("%s", error);
    report_result(&result, options);
    enum gate_status worst = GATE_PASSED;
    for (size_t i = 0; gate_is_set(&result.gate) && i < result.comparisons.len; i++) {
        enum gate_status status = explain_gate(&result.gate, &result.comparisons.items[i]);
        worst = status > worst ? status : worst;
    }
    result_finish(&result);
    result_finish(&script);
    return worst == GATE_FAILED       ? EXIT_LIMIT_BROKEN
           : worst == GATE_INCOMPLETE ? EXIT_BAD_INPUT
                                      : EXIT_SUCCESS;
}
