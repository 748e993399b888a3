#include "compare/commands/gate_exit.h"

#include "common/diag.h"
#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/picture_sentences.h"

enum { EXIT_LIMIT_BROKEN = 1 };

static char *name_subject(const struct breach *breach)
{
    if (!breach->workload)
        return xstrdup("the workloads' GPU time");
    if (breach->metric != METRICS)
        return xasprintf("%s %s", breach->workload->name, metric_title(breach->metric));

    const struct workload *workload = breach->workload;
    const struct event *event = &breach->finding->event;
    char *name = describe_pass(event),
         *frame = breach->of_one_frame ? xasprintf(" of frame %u", event->frame) : xstrdup("");
    char *subject = xasprintf("%s %s %u%s (%s)", workload->name, event->kind,
                              event->sides[SIDE_A].index, frame, name);
    free(frame);
    free(name);
    return subject;
}

static void name_breach(const struct comparison *comparison, const struct breach *breach)
{
    const struct finding *finding = breach->finding;
    char *raw = name_subject(breach), *subject = text_printable(raw);
    diag_note("hurt in %s: %s: %s, %s; evidence: %s%s", comparison->alias_b, subject,
              describe_change(&finding->change).text, describe_delta(finding->change.delta_ns).text,
              evidence_name(finding->evidence),
              finding->evidence == EVIDENCE_FRAMES ? " (provisional)" : "");
    free(subject);
    free(raw);
}

static void name_picture(const struct comparison *comparison, const struct workload *workload)
{
    const char *how = describe_picture_breach(workload);
    diag_note("picture in %s: %s", comparison->alias_b, how);
}

static enum gate_status explain(const struct gate *gate, const struct comparison *comparison)
{
    struct gate_report report;
    gate_report_init(&report, gate, comparison);
    array_each (gap, &report.gaps) {
        char *why = text_printable(*gap);
        diag_error("the gate cannot pass %s: %s", comparison->alias_b, why);
        free(why);
    }
    array_each (breach, &report.breaches) {
        if (breach->of_picture)
            name_picture(comparison, breach->workload);
        else
            name_breach(comparison, breach);
    }
    if (report.breaches.len) {
        char *limits = gate_describe_limits(gate);
        diag_error("%s broke the limit (%s) in %zu place%s", comparison->alias_b, limits,
                   report.breaches.len, text_plural(report.breaches.len));
        free(limits);
    }
    enum gate_status status = report.status;
    gate_report_finish(&report);
    return status;
}

int gate_exit_status(const struct result *result)
{
    static const int statuses[] = {[GATE_PASSED] = EXIT_SUCCESS,
                                   [GATE_INCOMPLETE] = EXIT_BAD_INPUT,
                                   [GATE_FAILED] = EXIT_LIMIT_BROKEN};
    enum gate_status worst = GATE_PASSED;
    for (size_t i = 0; gate_is_set(&result->gate) && i < result->comparisons.len; i++) {
        enum gate_status status = explain(&result->gate, &result->comparisons.items[i]);
        worst = status > worst ? status : worst;
    }
    return statuses[worst];
}
