#include "compare/analysis/profile.h"

#include <string.h>

#include "compare/filter/filter.h"
#include "compare/trace/batches.h"
#include "compare/trace/variants.h"

/* A span that later ones may be nested in. */
struct open_span {
    const struct span *span;
    uint32_t pass;
    uint64_t covered_until; /* by the spans nested in it so far */
};

/* One queue of one device. Spans nest only within it. */
typedef ARRAY(struct open_span) lane;

struct interval {
    uint64_t start, end;
    uint32_t frame;
};

/* Measures the union of intervals that come in order of their starts. */
struct sweep {
    bool begun;
    uint64_t first, until, busy;
};

struct run_frame {
    size_t spans;
    uint64_t start;
    uint32_t clock;
    struct sweep sweep;
};

struct run_profiler {
    struct profile *profile;
    const struct trace *trace;
    struct variants variants;
    struct map cells; /* from a pass and a variant to a place in profile.passes */
    ARRAY(lane) lanes;
    struct map lane_numbers;
    struct run_frame *frames;     /* for each of the trace's */
    ARRAY(struct interval) outer; /* the spans that are not inside another of their frame */
};

static uint64_t end_of(const struct span *span)
{
    return span->start_ns + span->duration_ns;
}

static uint64_t hash_text(uint64_t seed, const char *text)
{
    return text ? hash_bytes(seed, text, strlen(text) + 1) : seed;
}

static uint32_t find_cell(struct run_profiler *profiler, const struct span *span, uint32_t variant,
                          uint32_t pass)
{
    uint32_t *cell = map_slot(&profiler->cells, hash_number(0, (uint64_t)pass << 32 | variant));
    if (*cell != MAP_NONE)
        return *cell;
    struct profile *profile = profiler->profile;
    const char *kind = profiler->trace->kinds.items[span->kind].name;
    const struct params *params = profiler->variants.params.items[variant];
    uint32_t *number = map_slot(&profile->pass_numbers,
                                hash_bytes(hash_text(pass, kind), params, params_size(params)));
    if (*number == MAP_NONE) {
        *number = (uint32_t)profile->passes.len;
        array_add(&profile->passes,
                  (struct profile_pass){xstrdup(kind), params_merge(params, NULL), .pass = pass});
    }
    return *cell = *number;
}

static lane *find_lane(struct run_profiler *profiler, const struct span *span, uint64_t queue)
{
    uint32_t context = profiler->trace->frames.items[span->frame].context;
    uint32_t *number = map_slot(&profiler->lane_numbers, hash_number(queue, context));
    if (*number == MAP_NONE) {
        *number = (uint32_t)profiler->lanes.len;
        array_add(&profiler->lanes, (lane){0});
    }
    return &profiler->lanes.items[*number];
}

static void add_span(struct run_profiler *profiler, const struct span *span, uint32_t cell)
{
    struct profile_pass *passes = profiler->profile->passes.items;
    array_add(&passes[cell].durations, (double)span->duration_ns);
    passes[cell].exclusive_ns += (double)span->duration_ns;

    /* The CPU's spans are on another clock, and do not keep the GPU busy. */
    if (profiler->trace->kinds.items[span->kind].role == ROLE_CPU)
        return;

    lane *open = find_lane(profiler, span, hash_text(0, params_get(passes[cell].params, "queue")));
    while (open->len && !trace_span_holds(profiler->trace, array_last(open)->span, span))
        open->len--;
    struct open_span *parent = open->len ? array_last(open) : NULL;
    if (parent)
        passes[parent->pass].exclusive_ns -=
            (double)interval_cover(&parent->covered_until, span->start_ns, end_of(span));
    if (!parent || parent->span->frame != span->frame)
        array_add(&profiler->outer,
                  (struct interval){span->start_ns, end_of(span), .frame = span->frame});
    array_add(open, (struct open_span){span, .pass = cell});

    struct run_frame *frame = &profiler->frames[span->frame];
    if (!frame->spans++ || span->start_ns < frame->start)
        frame->start = span->start_ns;
}

/* Times can be compared only on one clock. Each device has its own, and some drivers' clocks step
 * back, which counts as a new one. Returns their number. */
static uint32_t assign_clocks(struct run_profiler *profiler)
{
    struct map last_frames = {0}; /* by context */
    uint32_t clocks = 0;
    for (uint32_t i = 0; i < profiler->trace->frames.len; i++) {
        struct run_frame *frame = &profiler->frames[i];
        if (!frame->spans)
            continue;
        uint32_t *last =
            map_slot(&last_frames, hash_number(0, profiler->trace->frames.items[i].context));
        bool continues = *last != MAP_NONE && profiler->frames[*last].start < frame->start;
        frame->clock = continues ? profiler->frames[*last].clock : clocks++;
        *last = i;
    }
    map_finish(&last_frames);
    return clocks;
}

static int by_start(const void *left, const void *right)
{
    return ORDER(((const struct interval *)left)->start, ((const struct interval *)right)->start);
}

static void sweep_add(struct sweep *sweep, const struct interval *interval)
{
    if (!sweep->begun)
        *sweep = (struct sweep){.begun = true, .first = interval->start};
    sweep->busy += interval_cover(&sweep->until, interval->start, interval->end);
    sweep->until = interval->end > sweep->until ? interval->end : sweep->until;
}

static void occupancy_add(struct occupancy *occupancy, const struct sweep *sweep)
{
    occupancy->elapsed_ns += (double)(sweep->until - sweep->first);
    occupancy->busy_ns += (double)sweep->busy;
}

static void measure_occupancy(struct run_profiler *profiler, uint32_t loop)
{
    uint32_t clock_count = assign_clocks(profiler);
    struct sweep *clocks = xcalloc(clock_count, sizeof(*clocks));
    bool sorted = true;
    for (size_t i = 1; i < profiler->outer.len && sorted; i++)
        sorted = profiler->outer.items[i - 1].start <= profiler->outer.items[i].start;
    if (!sorted)
        array_sort(&profiler->outer, by_start);
    array_each (interval, &profiler->outer) {
        struct run_frame *frame = &profiler->frames[interval->frame];
        sweep_add(&frame->sweep, interval);
        sweep_add(&clocks[frame->clock], interval);
    }

    struct profile *profile = profiler->profile;
    for (uint32_t i = 0; i < clock_count; i++)
        occupancy_add(&profile->occupancy, &clocks[i]);
    for (size_t i = 0; i < profiler->trace->frames.len; i++) {
        const struct trace_frame *frame = &profiler->trace->frames.items[i];
        struct profile_frame measured = {loop,           frame->number,
                                         frame->context, {.spans = profiler->frames[i].spans},
                                         frame->busy_ns, frame->frame_time_ns};
        occupancy_add(&measured.occupancy, &profiler->frames[i].sweep);
        profile->occupancy.spans += measured.occupancy.spans;
        if (measured.occupancy.spans)
            array_add(&profile->frames, measured);
    }
    free(clocks);
}

static bool is_kept(struct filter *filter, const struct run_profiler *profiler,
                    const struct span *span, uint32_t variant)
{
    const struct trace *trace = profiler->trace;
    const struct params *params = profiler->variants.params.items[variant];
    return !filter ||
           filter_keeps(filter,
                        &(struct filter_subject){
                            profiler->profile->workload, trace->kinds.items[span->kind].name,
                            span->index, trace->frames.items[span->frame].number, params, params});
}

static void add_run(struct profile *profile, const struct trace *trace, uint32_t loop,
                    const struct joined_run *placed, struct filter *filter)
{
    struct run_profiler profiler = {profile, trace,
                                    .frames = xcalloc(trace->frames.len, sizeof(*profiler.frames))};
    array_each (span, &trace->spans) {
        const struct joined_span *place = &placed->spans[span - trace->spans.items];
        if (span->state != SPAN_TIMED || !place->spot)
            continue;
        uint32_t variant = variants_find(&profiler.variants, trace, span);
        if (is_kept(filter, &profiler, span, variant))
            add_span(&profiler, span, find_cell(&profiler, span, variant, place->pass));
    }
    measure_occupancy(&profiler, loop);
    profile->runs++;

    array_each (open, &profiler.lanes)
        array_finish(open);
    array_finish(&profiler.lanes);
    map_finish(&profiler.lane_numbers);
    map_finish(&profiler.cells);
    array_finish(&profiler.outer);
    variants_finish(&profiler.variants);
    free(profiler.frames);
}

struct profile *profile_create(const char *workload, const struct matching *matching,
                               const struct run_pairs *pairs, const char *expression)
{
    struct profile *profile = xcalloc(1, sizeof(*profile));
    char *error = NULL;
    /* A filter serves one thread. The analysis has made one already, so this cannot fail. */
    struct filter *filter = expression ? filter_create(expression, &error) : NULL;
    profile->workload = workload;
    for (uint32_t i = 0; i < pairs->runs[SIDE_A].len; i++) {
        const struct loaded_run *run = pairs->runs[SIDE_A].items[i];
        add_run(profile, &run->trace, run->entry->loop, &matching->timed[SIDE_A][i], filter);
    }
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
        free(pass->kind);
        free(pass->params);
        array_finish(&pass->durations);
    }
    array_finish(&profile->passes);
    array_finish(&profile->frames);
    map_finish(&profile->pass_numbers);
    bounds_finish(&profile->bounds);
    free(profile);
}
