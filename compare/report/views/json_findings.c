#include "compare/report/views/json_findings.h"

#include <math.h>

const char *json_side_key(enum side side)
{
    return side == SIDE_A ? "a" : "b";
}

json_t *json_aliases(const struct result *result, const struct comparison *comparison)
{
    return JSON_OBJECT_OF({"a", json_text(result->alias_a)}, {"b", json_text(comparison->alias_b)});
}

json_t *json_amount(double percent, double ns)
{
    return JSON_OBJECT_OF({"percent", json_number(percent)}, {"nanoseconds", json_number(ns)});
}

json_t *json_change(const struct change *change)
{
    json_t *interval = json_null();
    if (!isnan(change->low_percent) || !isnan(change->low_ns))
        interval = JSON_OBJECT_OF({"low", json_amount(change->low_percent, change->low_ns)},
                                  {"high", json_amount(change->high_percent, change->high_ns)});
    return JSON_ADD(json_amount(change->percent, change->delta_ns), {"interval", interval});
}

static json_t *times_json(enum evidence evidence, const struct change *change)
{
    return JSON_OBJECT_OF({"evidence", json_text(evidence_name(evidence))},
                          {"a", JSON_OBJECT_OF({"duration", json_duration(change->ns[SIDE_A])})},
                          {"b", JSON_OBJECT_OF({"duration", json_duration(change->ns[SIDE_B])})},
                          {"change", json_change(change)});
}

json_t *json_total(const struct total *total)
{
    if (!total->events)
        return json_null();
    json_t *object = times_json(total->evidence, &total->change);
    json_put(object, "events", json_count(total->events));
    for (enum verdict verdict = 0; verdict <= VERDICT_HURT; verdict++)
        json_put(object, verdict_name(verdict), json_count(total->verdicts[verdict]));
    return object;
}

json_t *json_metric(const struct finding *finding)
{
    if (!finding_is_matched(finding))
        return json_null();
    return JSON_ADD(times_json(finding->evidence, &finding->change),
                    {"verdict", json_text(verdict_name(finding->verdict))},
                    {"between_runs", json_quantity("pvalue", finding->run_pvalue)},
                    {"detectable", json_percent(finding->detectable_percent)});
}

json_t *json_pass_reference(const struct finding *pass)
{
    if (!pass)
        return json_null();
    const struct event *event = &pass->event;
    return JSON_OBJECT_OF({"key", json_text(describe_key(event))},
                          {"index", json_integer(event->sides[event_main_side(event)].index)},
                          {"name", json_text(describe_pass(event))});
}

static json_t *side_json(const struct finding *finding, enum side side)
{
    const struct event_side *own = &finding->event.sides[side];
    if (!own->present)
        return json_null();
    const double *ns = finding_is_matched(finding) ? finding->change.ns : finding->mean_ns;
    return JSON_OBJECT_OF(
        {"index", json_integer(own->index)}, {"duration", json_duration(ns[side])},
        {"mean", json_duration(finding->mean_ns[side])},
        {"median", json_duration(finding->median_ns[side])},
        {"samples", json_count(own->samples.len)}, {"runs", json_count(finding->runs[side])},
        {"per_frame", json_quantity("count", finding_per_frame(finding, side))});
}

json_t *json_finding(const void *item)
{
    const struct change_row *row = item;
    const struct finding *finding = row->finding, *parent = finding_parent(finding);
    const struct event *event = &finding->event;
    enum frame_model model = row->workload->frame_model;
    bool has_verdict = finding_is_matched(finding) || row->of_passes;
    json_t *object = JSON_ADD(
        json_pass_reference(finding), {"workload", json_text(row->workload->name)},
        {model == FRAMES_REPLAY && !row->of_passes ? "frame" : "first_frame",
         model == FRAMES_REPEATED ? NULL : json_integer(event->frame)},
        {"ctx", event->context ? json_integer(event->context) : NULL},
        {"event", json_text(event->kind)}, {"parent", parent ? json_pass_reference(parent) : NULL},
        {"verdict", json_text(has_verdict ? verdict_name(finding->verdict) : "unmatched")},
        {"evidence", json_text(evidence_name(finding->evidence))},
        {"a", side_json(finding, SIDE_A)}, {"b", side_json(finding, SIDE_B)},
        {"frame_change", json_duration(finding_frame_delta(finding))},
        {"count_changed", json_boolean(finding->count_changed)},
        {"adjusted", json_boolean(finding->change.adjusted)},
        {"guessed", json_boolean(event->guessed)},
        {"between_runs", json_quantity("pvalue", finding->run_pvalue)},
        {"detectable", json_percent(finding->detectable_percent)});
    if (finding_is_matched(finding))
        return JSON_ADD(
            object, {"change", json_change(&finding->change)},
            {"ks", JSON_OBJECT_OF({"statistic", json_number(finding->ks.statistic)},
                                  {"pvalue", json_number(finding->ks.pvalue)},
                                  {"of", json_text(finding->ks_of_runs ? "runs" : "frames")})});
    enum side own = event_main_side(event);
    const char *alias = own == SIDE_A ? row->result->alias_a : row->comparison->alias_b;
    return JSON_ADD(object, {"change", json_null()}, {"ks", json_null()},
                    {"alias", json_text(alias)},
                    {"duration", json_duration(finding->median_ns[own])},
                    {"samples", json_count(event->sides[own].samples.len)});
}

void json_put_params(json_t *object, const void *item)
{
    const struct change_row *row = item;
    json_t *differences = json_object();
    difference_list list = describe_find_differences(&row->finding->event);
    array_each (param, &list)
        json_put(differences, param->key,
                 JSON_OBJECT_OF({"a", json_text(param->a)}, {"b", json_text(param->b)}));
    array_finish(&list);
    JSON_ADD(object, {"params", json_params(row_params(item))}, {"differences", differences});
}
