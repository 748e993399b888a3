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

static json_t *identity_json(const struct change_row *row)
{
    const struct event *event = &row->finding->event;
    json_t *object = json_object();
    json_put(object, "workload", json_text(row->workload->name));
    if (row->of_passes)
        json_put(object, "key", json_text_and_free(xasprintf(PASS_KEY_FORMAT, PASS_KEY(event))));
    else if (row->workload->frame_model != FRAMES_REPEATED)
        json_put(object, row->workload->frame_model == FRAMES_REPLAY ? "frame" : "first_frame",
                 json_integer(event->frame));
    if (event->context)
        json_put(object, "ctx", json_integer(event->context));
    json_put(object, "index", json_integer(event->sides[event_main_side(event)].index));
    json_put(object, "event", json_text(event->kind));
    json_put(object, "name",
             json_text_and_free(row->of_passes
                                    ? describe_pass(event)
                                    : describe_title(row_params(&row->group.row), event->kind)));
    if (finding_parent(row->finding))
        json_put(object, "parent", json_pass_reference(finding_parent(row->finding)));
    return object;
}

static json_t *side_json(const struct change_row *row, enum side side)
{
    const struct finding *finding = row->finding;
    if (!finding->event.sides[side].present)
        return json_null();
    json_t *object = json_object();
    json_put(object, "index", json_integer(finding->event.sides[side].index));
    json_put(object, "duration", json_duration(finding->change.ns[side]));
    json_put(object, "mean", json_duration(finding->mean_ns[side]));
    json_put(object, "median", json_duration(finding->median_ns[side]));
    json_put(object, "samples", json_count(finding->event.sides[side].samples.len));
    json_put(object, "runs", json_count(finding->runs[side]));
    if (row->of_passes)
        json_put(object, "per_frame", json_quantity("count", finding_per_frame(finding, side)));
    return object;
}

static json_t *differences_json(const struct finding *finding)
{
    json_t *object = json_object();
    if (!finding_is_matched(finding))
        return object;
    difference_list list = describe_find_differences(&finding->event);
    array_each (item, &list)
        json_put(object, item->key,
                 json_pack("{soso}", "a", json_text(item->a), "b", json_text(item->b)));
    array_finish(&list);
    return object;
}

json_t *json_finding(const struct change_row *row)
{
    const struct finding *finding = row->finding;
    json_t *object = identity_json(row);
    json_put(object, "verdict", json_text(verdict_name(finding->verdict)));
    json_put(object, "evidence", json_text(evidence_name(finding->evidence)));
    for (enum side side = SIDE_A; side < SIDES; side++)
        json_put(object, json_side_key(side), side_json(row, side));
    json_put(object, "change", row->only_in ? json_null() : json_change(&finding->change));
    if (row->of_passes) {
        json_put(object, "frame_change", json_duration(finding_frame_delta(finding)));
        json_put(object, "count_changed", json_boolean(finding->count_changed));
    }
    json_put(object, "adjusted", json_boolean(finding->change.adjusted));
    json_put(object, "guessed", json_boolean(finding->event.guessed));
    json_put(object, "ks",
             row->only_in ? json_null()
                          : json_pack("{sososs}", "statistic", json_number(finding->ks.statistic),
                                      "pvalue", json_number(finding->ks.pvalue), "of",
                                      finding->ks_of_runs ? "runs" : "frames"));
    json_put(object, "between_runs", json_quantity("pvalue", finding->run_pvalue));
    json_put(object, "detectable", json_quantity("percent", finding->detectable_percent));
    json_put(object, "params", json_params(row_params(&row->group.row)));
    json_put(object, "differences", differences_json(finding));
    return object;
}

json_t *json_unmatched(const struct change_row *row)
{
    enum side side = event_main_side(&row->finding->event);
    json_t *object = identity_json(row);
    json_put(object, "alias", json_text(row->only_in));
    json_put(object, "duration", json_duration(row->total.change.ns[side]));
    json_put(object, "samples", json_count(row->finding->event.sides[side].samples.len));
    json_put(object, "params", json_params(row->group.row.params[side]));
    return object;
}
