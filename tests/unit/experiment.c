#include "tests/unit/experiment.h"

#include <math.h>

#include "common/array.h"
#include "compare/analysis/outliers.h"

static void take_samples(struct matching *matching, const struct experiment *experiment)
{
    uint32_t frames = experiment->frames;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct frame_samples *whole = &matching->frames[side];
        uint32_t runs = experiment->runs[side];
        samples_init(&whole->gpu_time, runs, (size_t)runs * frames);
        whole->run_frames = xcalloc(runs, sizeof(double));
        for (uint32_t i = 0; i < runs * frames; i++) {
            samples_add(&whole->gpu_time, i / frames, 0);
            whole->run_frames[i / frames]++;
        }
    }
    for (uint32_t index = 0; index < experiment->events + experiment->has_gaps; index++) {
        struct event *pass = array_push(&matching->passes, (struct event){.kind = "render_pass"});
        for (enum side side = SIDE_A; side < SIDES; side++) {
            struct samples *samples = &pass->sides[side].samples;
            pass->sides[side].present = true;
            samples_init(samples, experiment->runs[side], (size_t)experiment->runs[side] * frames);
            for (uint32_t i = 0; i < experiment->runs[side] * frames; i++) {
                double ns = round(
                    experiment->sample(experiment->context, side, i / frames, i % frames, index));
                if (!isnan(ns)) {
                    samples_add(samples, i / frames, ns);
                    matching->frames[side].gpu_time.ns[i] += ns;
                }
            }
            samples_close(samples);
        }
    }
}

static void make_findings(struct experiment *experiment, struct event *gaps)
{
    struct matching matching = {0};
    take_samples(&matching, experiment);
    experiment->findings = xcalloc(experiment->events + 1, sizeof(*experiment->findings));
    for (enum side side = SIDE_A; side < SIDES; side++) {
        free(outliers_set_aside(&matching, side, experiment->in_turns).items);
        experiment->run_frames[side] = matching.frames[side].run_frames;
        experiment->findings[experiment->events].event.sides[side] =
            (struct event_side){true, .samples = matching.frames[side].gpu_time};
    }
    for (uint32_t i = 0; i <= experiment->events; i++) {
        if (i < experiment->events)
            experiment->findings[i].event = matching.passes.items[i];
        for (int side = 0; side < SIDES; side++) {
            experiment->findings[i].run_frames[side] = experiment->run_frames[side];
            experiment->findings[i].workload_runs[side] = experiment->runs[side];
        }
    }
    if (experiment->has_gaps)
        *gaps = *array_last(&matching.passes);
    array_finish(&matching.passes);
}

void experiment_run(struct experiment *experiment)
{
    static const struct criteria criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2};
    const struct design design = {
        evidence_from(experiment->runs, experiment->paired), experiment->in_turns,
        experiment->alpha_share > 0 ? experiment->alpha_share : 1, .margin = criteria.margin};
    size_t count = experiment->events;
    struct event gaps = {0};
    make_findings(experiment, &gaps);
    experiment->gpu_time = &experiment->findings[count];

    struct tests tests = {0};
    struct measuring how = {FAMILY_PASSES, SUMMARIES, &design, .criteria = &criteria};
    experiment->summary = findings_measure(&tests, experiment->findings, count, &how);
    struct findings passes = {0};
    array_each (test, &tests)
        array_add(&passes, test->finding);
    how = (struct measuring){FAMILY_GPU_TIME, experiment->summary,
                             &design,         &criteria,
                             &passes,         experiment->has_gaps ? &gaps : NULL};
    findings_measure(&tests, experiment->findings + count, 1, &how);
    for (enum side side = SIDE_A; side < SIDES; side++)
        samples_finish(&gaps.sides[side].samples);
    /* A real report has these too, and they take their share of alpha. */
    struct finding frame_time = {0};
    array_add(&tests, (struct test){&frame_time, FAMILY_OTHER_TIMES, design, .pvalue = 1,
                                    .estimate = {0, 1, 1}});
    tests_decide(tests.items, tests.len, &criteria);

    ARRAY(const struct test *) of_passes = {0};
    for (size_t i = 0; i < passes.len; i++)
        array_add(&of_passes, &tests.items[i]);
    experiment->total = total_of(&passes, SUM_EACH_ONCE, &criteria);
    experiment->sensitivity = sensitivity_of(of_passes.items, of_passes.len, &criteria);
    array_finish(&passes);
    array_finish(&of_passes);
    array_finish(&tests);
}

void experiment_finish(struct experiment *experiment)
{
    for (uint32_t i = 0; i <= experiment->events; i++)
        finding_finish(&experiment->findings[i]);
    free(experiment->findings);
    free(experiment->run_frames[SIDE_A]);
    free(experiment->run_frames[SIDE_B]);
}
