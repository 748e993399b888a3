#include "tests/unit/experiment.h"

#include <math.h>

#include "common/array.h"
#include "compare/stats/measure.h"

static struct samples take_samples(const struct experiment *experiment, enum side side,
                                   uint32_t event)
{
    struct samples samples = {.runs = experiment->runs[side]};
    samples.ns = xcalloc(samples.runs, experiment->frames * sizeof(*samples.ns));
    samples.run_start = xcalloc(samples.runs + 1, sizeof(*samples.run_start));
    for (uint32_t run = 0; run < samples.runs; run++) {
        for (uint32_t frame = 0; frame < experiment->frames; frame++) {
            double ns = experiment->sample(experiment->context, side, run, frame, event);
            if (!isnan(ns))
                samples.ns[samples.len++] = round(ns);
        }
        samples.run_start[run + 1] = samples.len;
    }
    return samples;
}

void experiment_run(struct experiment *experiment)
{
    static const struct criteria criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2};
    size_t count = experiment->events;
    struct finding **list = xcalloc(count, sizeof(*list));
    experiment->findings = xcalloc(count, sizeof(*experiment->findings));
    for (uint32_t i = 0; i < count; i++) {
        list[i] = &experiment->findings[i];
        list[i]->event.workload = "workload";
        for (enum side side = SIDE_A; side < SIDES; side++)
            list[i]->event.sides[side] = (struct event_side){
                .present = true, .index = i, .samples = take_samples(experiment, side, i)};
    }
    enum evidence evidence = evidence_from(experiment->runs, experiment->paired);
    experiment->summary = findings_measure(experiment->findings, count, evidence, &criteria);
    findings_decide(list, count, &criteria);
    const struct finding *const *judged = (const struct finding *const *)list;
    experiment->total = total_of(judged, count, &criteria);
    experiment->sensitivity = sensitivity_of(judged, count, count, &criteria);
    free(list);
}

void experiment_finish(struct experiment *experiment)
{
    for (uint32_t i = 0; i < experiment->events; i++)
        finding_finish(&experiment->findings[i]);
    free(experiment->findings);
}
