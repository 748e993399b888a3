#include "compare/analysis/profile.h"

#include <string.h>

#include "compare/filter/filter.h"
#include "compare/trace/batches.h"
#include "compare/trace/variants.h"

/* A span of the GPU. Those that are still open on a queue form a stack, linked by outer. */
struct nested_span {
    const struct span *span;
    uint32_t cell;          /* in profile.passes */
    uint32_t outer;         /* the one that it lies within, or MAP_NONE */
    uint64_t covered_until; /* by the spans nested in it so far */
};

/* Measures the union of spans that come in order of their starts. */
struct sweep {
    size_t spans;
    uint64_t first, until, busy;
};

/* Hashes: of a variant's kind and params, and of its queue. */
struct variant_keys {
    uint64_t contents, queue;
};

struct run_profiler {
    struct profile *profile;
    const struct trace *trace;
    struct variants variants;
    ARRAY(struct variant_keys) keys; /* beside those */
    ARRAY(struct nested_span) spans;
    struct map innermost; /* for each queue of each device, into spans */
};

static uint64_t hash_text(uint64_t seed, const char *text)
{
    return text ? hash_bytes(seed, text, strlen(text) + 1) : seed;
}

static void nest_span(struct run_profiler *profiler, const struct span *span, uint32_t cell,
                      uint64_t queue)
{
    uint32_t context = profiler->trace->frames.items[span->frame].context;
    uint32_t *open = map_slot(&profiler->innermost, hash_number(queue, context));
    struct nested_span *spans = profiler->spans.items;
    while (*open != MAP_NONE && !trace_span_holds(profiler->trace, spans[*open].span, span))
        *open = spans[*open].outer;
    if (*open != MAP_NONE)
        profiler->profile->passes.items[spans[*open].cell].exclusive_ns -= (double)interval_cover(
            &spans[*open].covered_until, span->start_ns, span->start_ns + span->duration_ns);
    array_add(&profiler->spans, (struct nested_span){span, cell, .outer = *open});
    *open = (uint32_t)profiler->spans.len - 1;
}

static void add_span(struct run_profiler *profiler, const struct span *span, uint32_t pass,
                     struct filter *filter)
{
    struct profile *profile = profiler->profile;
    const struct trace_kind *kind = &profiler->trace->kinds.items[span->kind];
    uint32_t variant = variants_find(&profiler->variants, profiler->trace, span);
    const struct params *params = profiler->variants.params.items[variant];
    if (variant == profiler->keys.len)
        array_add(
            &profiler->keys,
            (struct variant_keys){hash_bytes(hash_text(0, kind->name), params, params_size(params)),
                                  hash_text(0, params_get(params, "queue"))});
    struct filter_subject subject = {profile->workload,
                                     kind->name,
                                     span->index,
                                     profiler->trace->frames.items[span->frame].number,
                                     params,
                                     params};
    if (filter && !filter_keeps(filter, &subject))
        return;

    uint32_t *cell =
        map_slot(&profile->pass_numbers, hash_number(profiler->keys.items[variant].contents, pass));
    if (*cell == MAP_NONE) {
        *cell = (uint32_t)profile->passes.len;
        array_add(&profile->passes,
                  (struct profile_pass){kind->name, params_merge(params, NULL), .pass = pass});
    }
    array_add(&profile->passes.items[*cell].durations, (double)span->duration_ns);
    profile->passes.items[*cell].exclusive_ns += (double)span->duration_ns;
    /* The CPU's spans are on another clock, and do not keep the GPU busy. */
    if (kind->role != ROLE_CPU)
        nest_span(profiler, span, *cell, profiler->keys.items[variant].queue);
}

static int by_start(const void *left, const void *right)
{
    const struct nested_span *a = left, *b = right;
    return ORDER(a->span->start_ns, b->span->start_ns);
}

static void sweep_add(struct sweep *sweep, const struct span *span)
{
    if (!sweep->spans++)
        sweep->first = sweep->until = span->start_ns;
    uint64_t end = span->start_ns + span->duration_ns;
    sweep->busy += interval_cover(&sweep->until, span->start_ns, end);
    sweep->until = end > sweep->until ? end : sweep->until;
}

static struct occupancy add_sweep(struct occupancy sum, const struct sweep *sweep)
{
    return (struct occupancy){sum.spans + sweep->spans,
                              sum.elapsed_ns + (double)(sweep->until - sweep->first),
                              sum.busy_ns + (double)sweep->busy};
}

/* Times can be compared only on one clock. Each device has its own, and some drivers' clocks step
 * back, which counts as a new one. A clock has the number of its first frame. */
static void measure_occupancy(struct run_profiler *profiler, uint32_t loop)
{
    const struct trace *trace = profiler->trace;
    struct profile *profile = profiler->profile;
    struct sweep *frames = xcalloc(2 * trace->frames.len, sizeof(*frames)),
                 *clocks = frames + trace->frames.len;
    uint32_t *clock_of = map_none_array(trace->frames.len);
    struct map latest = {0}; /* the frame before, by context */
    array_sort(&profiler->spans, by_start);
    array_each (item, &profiler->spans)
        sweep_add(&frames[item->span->frame], item->span);
    for (uint32_t i = 0; i < trace->frames.len; i++) {
        const struct trace_frame *frame = &trace->frames.items[i];
        if (!frames[i].spans)
            continue;
        uint32_t *before = map_slot(&latest, hash_number(0, frame->context));
        clock_of[i] =
            *before != MAP_NONE && frames[*before].first < frames[i].first ? clock_of[*before] : i;
        *before = i;
        array_add(&profile->frames,
                  (struct profile_frame){loop, frame->number, frame->context,
                                         add_sweep((struct occupancy){0}, &frames[i]),
                                         frame->busy_ns, frame->frame_time_ns});
    }
    array_each (item, &profiler->spans)
        sweep_add(&clocks[clock_of[item->span->frame]], item->span);
    for (size_t i = 0; i < trace->frames.len; i++)
        profile->occupancy = add_sweep(profile->occupancy, &clocks[i]);
    map_finish(&latest);
    free(clock_of);
    free(frames);
}

static void add_run(struct profile *profile, const struct loaded_run *run,
                    const struct joined_span *places, struct filter *filter)
{
    struct run_profiler profiler = {profile, .trace = &run->trace};
    for (size_t i = 0; i < run->trace.spans.len; i++) {
        if (run->trace.spans.items[i].state == SPAN_TIMED && places[i].spot)
            add_span(&profiler, &run->trace.spans.items[i], places[i].pass, filter);
    }
    measure_occupancy(&profiler, run->entry->loop);
    array_finish(&profiler.spans);
    array_finish(&profiler.keys);
    map_finish(&profiler.innermost);
    variants_finish(&profiler.variants);
}

struct profile *profile_create(const char *workload, const struct matching *matching,
                               const struct run_pairs *pairs, const char *expression)
{
    struct profile *profile = xcalloc(1, sizeof(*profile));
    char *error = NULL;
    /* A filter serves one thread. The analysis has made one already, so this cannot fail. */
    struct filter *filter = expression ? filter_create(expression, &error) : NULL;
    profile->workload = workload;
    for (; profile->runs < pairs->runs[SIDE_A].len; profile->runs++)
        add_run(profile, pairs->runs[SIDE_A].items[profile->runs],
                matching->timed[SIDE_A][profile->runs].spans, filter);
    const struct loaded_run *first = run_pairs_first(pairs, SIDE_A);
    bounds_init(&profile->bounds, matching, first->entry->trace_path, &first->record);
    filter_destroy(filter);
    return profile;
}

void profile_destroy(struct profile *profile)
{
    if (!profile)
        return;
    array_each (pass, &profile->passes) {
        free(pass->params);
        array_finish(&pass->durations);
    }
    array_finish(&profile->passes);
    array_finish(&profile->frames);
    map_finish(&profile->pass_numbers);
    array_finish(&profile->bounds);
    free(profile);
}
