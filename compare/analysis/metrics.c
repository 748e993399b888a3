/* The samples of what is judged of a workload as a whole. */
#include <math.h>
#include <string.h>

#include "common/order.h"
#include "compare/analysis/workload.h"

/* A run's one sample of a metric that frames do not have; NAN for none. */
static double value_of(const struct record *record, const struct samples *frame_time, uint32_t run,
                       enum metric metric)
{
    const struct record_amount amounts[METRICS] = {
        [METRIC_RUN_TIME] = {record->duration_ns > 0, record->duration_ns},
        [METRIC_CPU_TIME] = record->cpu_time_ns,
        [METRIC_COMPILE_TIME] = record->compile_time_ns,
        [METRIC_PEAK_MEMORY] = record->peak_memory,
        [METRIC_ENERGY] = record->energy_nj};
    if (metric != METRIC_FRAME_TIME_P99)
        return amounts[metric].known ? (double)amounts[metric].value : NAN;
    uint32_t len = samples_run_len(frame_time, run);
    double *sorted = xmemdup(frame_time->ns + frame_time->run_start[run], len * sizeof(*sorted));
    sort_doubles(sorted, len);
    double ns = sorted_quantile(sorted, len, 0.99);
    free(sorted);
    return ns;
}

static struct samples samples_of_runs(const struct run_pairs *pairs, enum side side,
                                      const struct frame_samples *frames, enum metric metric)
{
    struct samples samples;
    samples_init(&samples, (uint32_t)pairs->runs[side].len, pairs->runs[side].len);
    for (uint32_t run = 0; run < samples.runs; run++) {
        double value =
            value_of(&pairs->runs[side].items[run]->record, &frames->frame_time, run, metric);
        if (frames->run_frames[run] > 0 && !isnan(value))
            samples_add(&samples, run, value);
    }
    samples_close(&samples);
    return samples;
}

static const char *shader_cache_of(const struct run_pairs *pairs, enum side side)
{
    const char *state = NULL;
    array_each (run, &pairs->runs[side]) {
        const char *own = (*run)->record.shader_cache;
        if (own)
            state = !state || strcmp(state, own) == 0 ? own : "mixed";
    }
    return words_copy(state);
}

void metrics_collect(struct workload *workload, struct matching *matching,
                     const struct run_pairs *pairs)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct frame_samples *frames = &matching->frames[side];
        struct samples samples[METRICS] = {
            [METRIC_GPU_TIME] = frames->gpu_time, [METRIC_FRAME_TIME] = frames->frame_time};
        for (enum metric metric = METRIC_FRAME_TIME_P99; metric < METRICS; metric++)
            samples[metric] = samples_of_runs(pairs, side, frames, metric);
        frames->gpu_time = frames->frame_time = (struct samples){0};
        for (enum metric metric = 0; metric < METRICS; metric++)
            workload->metrics[metric].event.sides[side] =
                (struct event_side){samples[metric].len > 0, .samples = samples[metric]};
        /* A trace of the CPU's events alone says nothing of the GPU. */
        struct event_side *gpu_time = &workload->metrics[METRIC_GPU_TIME].event.sides[side];
        gpu_time->present &= samples_mean(&gpu_time->samples) > 0;

        workload->sides[side].untimed_ns = samples_mean(&frames->untimed);
        workload->sides[side].shader_cache = shader_cache_of(pairs, side);
        workload->sides[side].run_frames = frames->run_frames;
        frames->run_frames = NULL;
    }
}
