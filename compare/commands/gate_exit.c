#include "compare/commands/gate_exit.h"

#include "common/diag.h"
#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/report/table/describe.h"

enum { EXIT_LIMIT_BROKEN = 1 };

static void name_breach(const struct comparison *comparison, const struct workload *workload,
                        const struct finding *finding)
{
    const struct event *event = &finding->event;
    char *raw = describe_title(event->sides[SIDE_A].params, event->kind);
    char *title = text_printable(raw);
    char *frame = workload->frame_model == FRAMES_REPEATED
                      ? xstrdup("")
                      : xasprintf(" of frame %u", event->frame);
    diag_note("hurt in %s: %s %s %u%s (%s): %s, %s; evidence: %s%s", comparison->alias_b,
              workload->name, event->kind, event->sides[SIDE_A].index, frame, title,
              describe_percent(finding->change.percent).text,
              describe_delta(finding->change.delta_ns).text, evidence_name(finding->evidence),
              finding->evidence == EVIDENCE_FRAMES ? " (provisional)" : "");
    free(frame);
    free(title);
    free(raw);
}

static void explain(const struct gate *gate, const struct comparison *comparison)
{
    size_t breaches = 0;
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            diag_error("the gate cannot pass %s: workload %s was not compared: %s",
                       comparison->alias_b, workload->name, workload->error);
        array_each (finding, &workload->findings) {
            if (gate_broken_by(gate, finding)) {
                name_breach(comparison, workload, finding);
                breaches++;
            }
        }
    }
    if (!comparison->total.events)
        diag_error("the gate cannot pass %s: no event was compared; check the traces and --filter",
                   comparison->alias_b);
    if (breaches && gate_allows_some_hurt(gate))
        diag_error("%s broke the limit --max-regression %g with %zu event%s", comparison->alias_b,
                   gate->max_regression, breaches, text_plural(breaches));
    else if (breaches)
        diag_error("%s broke the limit --fail-on hurt with %zu event%s", comparison->alias_b,
                   breaches, text_plural(breaches));
}

int gate_exit_status(const struct result *result)
{
    const struct gate *gate = &result->gate;
    static const int statuses[] = {[GATE_PASSED] = EXIT_SUCCESS,
                                   [GATE_INCOMPLETE] = EXIT_BAD_INPUT,
                                   [GATE_FAILED] = EXIT_LIMIT_BROKEN};
    if (!gate_is_set(gate))
        return EXIT_SUCCESS;

    enum gate_status worst = GATE_PASSED;
    array_each (comparison, &result->comparisons) {
        enum gate_status status = gate_judge(gate, comparison);
        worst = status > worst ? status : worst;
        explain(gate, comparison);
    }
    return statuses[worst];
}
