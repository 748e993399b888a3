#include "compare/analysis/metrics.h"

#include <string.h>

#include "common/order.h"

static struct samples take(struct samples *samples)
{
    struct samples taken = *samples;
    *samples = (struct samples){0};
    return taken;
}

static struct samples percentiles_of(const struct samples *frame_time)
{
    struct samples samples;
    samples_init(&samples, frame_time->runs, frame_time->runs);
    for (uint32_t run = 0; run < frame_time->runs; run++) {
        uint32_t len = samples_run_len(frame_time, run);
        if (!len)
            continue;
        double *sorted =
            xmemdup(frame_time->ns + frame_time->run_start[run], len * sizeof(*sorted));
        sort_doubles(sorted, len);
        samples_add(&samples, run, sorted_quantile(sorted, len, 0.99));
        free(sorted);
    }
    samples_close(&samples);
    return samples;
}

static struct record_amount amount_in(const struct record *record, enum metric metric)
{
    switch (metric) {
    case METRIC_CPU_TIME:
        return record->cpu_time_ns;
    case METRIC_COMPILE_TIME:
        return record->compile_time_ns;
    case METRIC_PEAK_MEMORY:
        return record->peak_memory;
    case METRIC_ENERGY:
        return record->energy_nj;
    default:
        return (struct record_amount){record->duration_ns > 0, record->duration_ns};
    }
}

static struct samples recorded_samples(const struct run_pairs *pairs, enum side side,
                                       const double *run_frames, enum metric metric)
{
    struct samples samples;
    uint32_t runs = (uint32_t)pairs->runs[side].len;
    samples_init(&samples, runs, runs);
    for (uint32_t run = 0; run < runs; run++) {
        const struct loaded_run *loaded = pairs->runs[side].items[run];
        if (run_frames[run] > 0 && amount_in(&loaded->record, metric).known)
            samples_add(&samples, run, (double)amount_in(&loaded->record, metric).value);
    }
    samples_close(&samples);
    return samples;
}

static char *shader_cache_of(const struct run_pairs *pairs, enum side side)
{
    const char *state = NULL;
    array_each (run, &pairs->runs[side]) {
        const char *own = (*run)->record.shader_cache;
        if (own)
            state = !state || strcmp(state, own) == 0 ? own : "mixed";
    }
    return xstrdup_or_null(state);
}

void metrics_collect(struct workload *workload, struct matching *matching,
                     const struct run_pairs *pairs)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct frame_samples *frames = &matching->frames[side];
        struct samples samples[METRICS] = {[METRIC_FRAME_TIME_P99] =
                                               percentiles_of(&frames->frame_time)};
        samples[METRIC_GPU_TIME] = take(&frames->gpu_time);
        samples[METRIC_FRAME_TIME] = take(&frames->frame_time);
        for (enum metric metric = METRIC_RUN_TIME; metric < METRICS; metric++)
            samples[metric] = recorded_samples(pairs, side, frames->run_frames, metric);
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
