#include "compare/report/views/json_findings.h"

#include <math.h>

#include "compare/report/table/naming.h"

const char *json_side_key(enum side side)
{
    return side == SIDE_A ? "a" : "b";
}

json_t *json_amount(double percent, double ns)
{
    json_t *object = json_quantity("percent", percent);
    json_put(object, "nanoseconds", json_number(ns));
    return object;
}

json_t *json_change(const struct change *change)
{
    json_t *object = json_amount(change->percent, change->delta_ns);
    bool has_interval = !isnan(change->low_percent) || !isnan(change->low_ns);
    json_put(object, "interval",
             has_interval
                 ? json_pack("{soso}", "low", json_amount(change->low_percent, change->low_ns),
                             "high", json_amount(change->high_percent, change->high_ns))
                 : json_null());
    return object;
}

json_t *json_total(const struct total *total)
{
    if (!total->events)
        return json_null();
    json_t *object = json_pack("{ss}", "evidence", evidence_name(total->evidence));
    for (enum side side = 0; side < SIDES; side++)
        json_put(object, json_side_key(side),
                 json_pack("{so}", "duration", json_duration(total->change.ns[side])));
    json_put(object, "change", json_change(&total->change));
    json_put(object, "events", json_count(total->events));
    for (enum verdict verdict = 0; verdict <= VERDICT_HURT; verdict++)
        json_put(object, verdict_name(verdict), json_count(total->verdicts[verdict]));
    return object;
}

json_t *json_pass_reference(const struct finding *pass)
{
    if (!pass)
        return json_null();
    const struct event *event = &pass->event;
    return json_pack("{sosIso}", "key",
                     json_text_and_free(xasprintf(PASS_KEY_FORMAT, PASS_KEY(event))), "index",
                     (json_int_t)event->sides[event_main_side(event)].index, "name",
                     json_text_and_free(describe_pass(event)));
}

static json_t *side_json(const struct finding *finding, enum side side)
{
    const struct event_side *own = &finding->event.sides[side];
    if (!own->present)
        return json_null();
    return json_pack("{sisosososososo}", "index", (int)own->index, "duration",
                     json_duration(finding_is_matched(finding) ? finding->change.ns[side]
                                                               : finding->mean_ns[side]),
                     "mean", json_duration(finding->mean_ns[side]), "median",
                     json_duration(finding->median_ns[side]), "samples",
                     json_count(own->samples.len), "runs", json_count(finding->runs[side]),
                     "per_frame", json_quantity("count", finding_per_frame(finding, side)));
}

json_t *json_finding_row(const void *item)
{
    const struct change_row *row = item;
    const struct finding *finding = row->finding;
    const struct event *event = &finding->event;
    enum side own = event_main_side(event);
    enum frame_model model = row->workload->frame_model;
    bool matched = finding_is_matched(finding);
    json_t *object = json_object();
    json_put(object, "workload", json_text(row->workload->name));
    json_put(object, "key", json_text_and_free(xasprintf(PASS_KEY_FORMAT, PASS_KEY(event))));
    if (model != FRAMES_REPEATED)
        json_put(object, model == FRAMES_REPLAY && !row->of_passes ? "frame" : "first_frame",
                 json_integer(event->frame));
    if (event->context)
        json_put(object, "ctx", json_integer(event->context));
    json_put(object, "index", json_integer(event->sides[own].index));
    json_put(object, "event", json_text(event->kind));
    json_put(object, "name", json_text_and_free(describe_pass(event)));
    if (finding_parent(finding))
        json_put(object, "parent", json_pass_reference(finding_parent(finding)));
    json_put(object, "verdict",
             json_text(matched || row->of_passes ? verdict_name(finding->verdict) : "unmatched"));
    json_put(object, "evidence", json_text(evidence_name(finding->evidence)));
    for (enum side side = SIDE_A; side < SIDES; side++)
        json_put(object, json_side_key(side), side_json(finding, side));
    if (!matched) {
        json_put(object, "alias",
                 json_text(own == SIDE_A ? row->result->alias_a : row->comparison->alias_b));
        json_put(object, "duration", json_duration(finding->median_ns[own]));
        json_put(object, "samples", json_count(event->sides[own].samples.len));
    }
    json_put(object, "change", matched ? json_change(&finding->change) : json_null());
    json_put(object, "frame_change", json_duration(finding_frame_delta(finding)));
    json_put(object, "count_changed", json_boolean(finding->count_changed));
    json_put(object, "adjusted", json_boolean(finding->change.adjusted));
    json_put(object, "guessed", json_boolean(event->guessed));
    json_put(object, "ks",
             matched ? json_pack("{sososs}", "statistic", json_number(finding->ks.statistic),
                                 "pvalue", json_number(finding->ks.pvalue), "of",
                                 finding->ks_of_runs ? "runs" : "frames")
                     : json_null());
    json_put(object, "between_runs", json_quantity("pvalue", finding->run_pvalue));
    json_put(object, "detectable", json_quantity("percent", finding->detectable_percent));
    return object;
}

json_t *json_finding(const struct change_row *row)
{
    json_t *object = json_finding_row(row), *differences = json_object();
    difference_list list = describe_find_differences(&row->finding->event);
    array_each (item, &list)
        json_put(differences, item->key,
                 json_pack("{soso}", "a", json_text(item->a), "b", json_text(item->b)));
    array_finish(&list);
    json_put(object, "params", json_params(row_params(&row->group.row)));
    json_put(object, "differences", differences);
    return object;
}
