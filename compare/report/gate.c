#include "compare/report/gate.h"

#include <math.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/report/describe.h"

enum { EXIT_LIMIT_BROKEN = 1 };

bool gate_is_set(const struct gate *gate)
{
    return gate->fail_on_hurt || !isnan(gate->max_regression);
}

static bool allows_some_hurt(const struct gate *gate)
{
    return !gate->fail_on_hurt && !isnan(gate->max_regression);
}

bool gate_broken_by(const struct gate *gate, const struct finding *finding)
{
    /* Written so that a change from no time at all, whose percent is NAN, is over any limit. */
    return finding->verdict == VERDICT_HURT &&
           !(allows_some_hurt(gate) && finding->change.percent <= gate->max_regression);
}

static bool is_complete(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            return false;
    }
    return comparison->total.events > 0;
}

enum gate_status gate_judge(const struct gate *gate, const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        array_each (finding, &workload->findings) {
            if (gate_broken_by(gate, finding))
                return GATE_FAILED;
        }
    }
    return is_complete(comparison) ? GATE_PASSED : GATE_INCOMPLETE;
}

const char *gate_status_name(enum gate_status status)
{
    static const char *const names[] = {
        [GATE_PASSED] = "passed", [GATE_INCOMPLETE] = "incomplete", [GATE_FAILED] = "failed"};
    return names[status];
}

char *gate_describe_limits(const struct gate *gate)
{
    return allows_some_hurt(gate)
               ? xasprintf("no event hurt by more than %g%%", gate->max_regression)
               : xstrdup("no event hurt");
}

static double rank_percent(const struct comparison *comparison)
{
    double percent = comparison->total.change.percent;
    return comparison->total.events && !isnan(percent) ? percent : INFINITY;
}

static bool ranks_before(const struct comparison *a, const struct comparison *b)
{
    if (is_complete(a) != is_complete(b))
        return is_complete(a);
    return rank_percent(a) != rank_percent(b) ? rank_percent(a) < rank_percent(b) : a < b;
}

size_t gate_rank(const struct result *result, const struct comparison *comparison)
{
    size_t rank = 1;
    array_each (other, &result->comparisons)
        rank += ranks_before(other, comparison);
    return rank;
}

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
    if (breaches && allows_some_hurt(gate))
        diag_error("%s broke the limit --max-regression %g with %zu event%s", comparison->alias_b,
                   gate->max_regression, breaches, text_plural(breaches));
    else if (breaches)
        diag_error("%s broke the limit --fail-on hurt with %zu event%s", comparison->alias_b,
                   breaches, text_plural(breaches));
}

int gate_enforce(const struct gate *gate, const struct result *result)
{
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
