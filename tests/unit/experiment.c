#include "tests/unit/experiment.h"

#include <math.h>

#include "common/array.h"
#include "compare/stats/between_runs.h"

static void take_samples(struct experiment *experiment, enum side side, uint32_t index)
{
    struct finding *finding = &experiment->findings[index];
    struct samples *samples = &finding->event.sides[side].samples;
    struct samples *whole = &experiment->findings[experiment->events].event.sides[side].samples;
    uint32_t frames = experiment->frames, runs = experiment->runs[side];
    finding->event.kind = samples == whole ? NULL : "render_pass";
    finding->event.sides[side].present = true;
    finding->run_frames[side] = experiment->run_frames[side];
    finding->design = &experiment->design;
    samples_init(samples, runs, (size_t)runs * frames);
    for (uint32_t i = 0; i < runs * frames; i++) {
        double ns = samples == whole ? 0
                                     : round(experiment->sample(experiment->context, side,
                                                                i / frames, i % frames, index));
        if (!isnan(ns)) {
            samples_add(samples, i / frames, ns);
            whole->ns[i] += ns;
        }
    }
    samples_close(samples);
}

static void set_aside(struct experiment *experiment, enum side side, uint32_t run)
{
    experiment->run_frames[side][run] = 0;
    for (uint32_t i = 0; i <= experiment->events; i++)
        samples_empty_run(&experiment->findings[i].event.sides[side].samples, run);
}

/* Returns whether what was set aside may recur. */
static bool make_findings(struct experiment *experiment)
{
    experiment->findings = xcalloc(experiment->events + 1, sizeof(*experiment->findings));
    experiment->gpu_time = &experiment->findings[experiment->events];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        experiment->run_frames[side] = xcalloc(experiment->runs[side], sizeof(double));
        for (uint32_t run = 0; run < experiment->runs[side]; run++)
            experiment->run_frames[side][run] = experiment->frames;
        take_samples(experiment, side, experiment->events);
    }
    for (uint32_t i = 0; i < SIDES * experiment->events; i++)
        take_samples(experiment, i % SIDES, i / SIDES);

    struct wild_run wild[SIDES];
    const struct event_side *whole = experiment->gpu_time->event.sides;
    bool may_recur = false;
    wild_runs_find(wild, &whole[SIDE_A].samples, &whole[SIDE_B].samples, &experiment->design);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (wild[side].found)
            set_aside(experiment, side, wild[side].run);
        if (wild[side].found && experiment->paired)
            set_aside(experiment, !side, wild[side].run);
        may_recur |= wild[side].found && wild[side].may_recur;
    }
    return may_recur;
}

void experiment_run(struct experiment *experiment)
{
    static const struct criteria criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2};
    experiment->design =
        (struct design){evidence_from(experiment->runs, experiment->paired),
                        {experiment->runs[SIDE_A], experiment->runs[SIDE_B]},
                        experiment->in_turns,
                        .alpha_share = experiment->alpha_share > 0 ? experiment->alpha_share : 1,
                        .margin = criteria.margin};
    size_t count = experiment->events;
    bool in_doubt = make_findings(experiment);
    findings_measure(experiment->findings, count, FAMILY_PASSES, &criteria);
    findings_measure(experiment->findings + count, 1, FAMILY_GPU_TIME, &criteria);

    /* A real report has this too, and it takes its share of alpha. */
    struct finding frame_time = {
        .design = &experiment->design,
        .test = {FAMILY_OTHER_TIMES, .means = {0, 1, 1, 0}, .tested = {0, 1, 1, 0}, .pvalue = 1},
        .runs = {1, 1}};
    struct tested_findings all = {0};
    struct findings passes = {0};
    for (size_t i = 0; i <= count; i++) {
        array_add(&all, &experiment->findings[i]);
        experiment->findings[i].test.in_doubt = in_doubt;
        if (i < count)
            array_add(&passes, &experiment->findings[i]);
    }
    finding_test_by_parts(experiment->findings + count, &passes, criteria.alpha);
    array_add(&all, &frame_time);
    findings_decide(&all, 1, &criteria);

    experiment->total = total_of(&passes, SUM_EACH_ONCE, &criteria);
    experiment->sensitivity = sensitivity_of(&passes, &criteria);
    experiment->may_be_the_machine = passes_moved_together(&passes) != 0;
    array_finish(&passes);
    array_finish(&all);
}

void experiment_finish(struct experiment *experiment)
{
    for (uint32_t i = 0; i <= experiment->events; i++)
        finding_finish(&experiment->findings[i]);
    free(experiment->findings);
    free(experiment->run_frames[SIDE_A]);
    free(experiment->run_frames[SIDE_B]);
}
