#include "compare/mesa/script.h"

#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/order.h"
#include "compare/analysis/parallel.h"
#include "compare/filter/filter.h"
#include "compare/match/frames.h"

/* The script's test. Exact p-values of 0.1 occur, and may round either way. */
#define LEVEL 0.10
#define ROUNDING 1e-12
#define APART 0.8

/* The runs of one alias of one workload. */
struct runs {
    const struct catalog_run *entries;
    struct trace *items;
    size_t len;
    const struct trace_selection *selection;
};

/* One number's spans on one side, in the order in which the script meets them. */
struct column {
    uint64_t key, order;
    uint32_t index;
    const struct trace *trace;
    const struct span *first;
    ARRAY(double) ns;
};

struct columns {
    ARRAY(struct column) list;
    struct map places;
};

struct reader {
    struct script *script;
    const struct analysis_options *options;
    struct trace_selection selection;
    struct catalog catalog;
    struct filter *filter;
    struct strings events; /* every start row's name */
    bool found_spans;
};

static void read_run(void *context, size_t run)
{
    struct runs *runs = context;
    trace_read(&runs->items[run], runs->entries[run].trace_path, runs->selection);
}

/* Keeps the runs that have spans. */
static struct runs read_runs(struct reader *reader, const char *workload, const char *alias)
{
    struct runs runs = {.selection = &reader->selection};
    runs.entries = catalog_find(&reader->catalog.runs, workload, alias, &runs.len);
    if (runs.len && reader->options->match.loops_merged == LOOPS_MERGED)
        runs.len = 1;
    runs.items = xcalloc(runs.len, sizeof(*runs.items));
    parallel_for(runs.len, read_run, &runs);
    size_t kept = 0;
    array_each (trace, &runs) {
        array_each (warning, &trace->warnings)
            strings_add(&reader->script->warnings, *warning);
        array_each (event, &trace->events)
            strings_add_once(&reader->events, *event);
        if (trace->error)
            strings_addf(&reader->script->warnings, "%s; that run is left out", trace->error);
        if (trace->error || !trace->spans.len)
            trace_finish(trace);
        else
            runs.items[kept++] = *trace;
    }
    if (runs.len)
        reader->script->inspected |= catalog_run_has_folder(runs.entries, INSPECTION_FOLDER);
    reader->found_spans |= kept > 0;
    runs.len = kept;
    return runs;
}

static void runs_finish(struct runs *runs)
{
    array_each (trace, runs)
        trace_finish(trace);
    free(runs->items);
}

/* The script must be told, and we infer it as for our own table. */
static bool merges_frames(const struct runs sides[SIDES], enum loops_merged merged)
{
    if (merged != LOOPS_INFERRED)
        return merged == LOOPS_MERGED;
    ARRAY(const struct trace *) traces = {0};
    array_reserve(&traces, 1);
    for (int side = 0; side < SIDES; side++) {
        array_each (trace, &sides[side])
            array_add(&traces, trace);
    }
    struct frames frames;
    frames_init(&frames,
                &(struct match_input){.runs = {traces.items, traces.items + sides[SIDE_A].len},
                                      {(uint32_t)sides[SIDE_A].len, (uint32_t)sides[SIDE_B].len}},
                (struct match_tally[SIDES]){0});
    bool merges = frames_infer_model(&frames, merged) != FRAMES_REPLAY;
    frames_finish(&frames);
    array_finish(&traces);
    return merges;
}

static void add_span(struct columns *columns, const struct trace *trace, const struct span *span,
                     uint32_t index, uint64_t order)
{
    const char *kind = trace->kinds.items[span->kind].name;
    uint64_t key = hash_bytes(hash_number(order >> 32, index), kind, strlen(kind));
    uint32_t *place = map_slot(&columns->places, key);
    if (*place == MAP_NONE) {
        *place = (uint32_t)columns->list.len;
        array_add(&columns->list, (struct column){key, order, index, trace, .first = span});
    }
    array_add(&columns->list.items[*place].ns, (double)span->duration_ns);
}

/* The script merges all frames but frame 0 and the last. */
static bool is_merged(const struct trace *trace, size_t frame)
{
    bool starts_at_zero = trace->frames.items[0].number == 0;
    bool outer = (frame == 0 && starts_at_zero) || frame + 1 == trace->frames.len;
    return !outer || trace->frames.len <= 1u + starts_at_zero;
}

/* How many devices of the trace have a lower number, since the numbers differ between runs. */
static uint64_t rank_of_device(const struct trace *trace, uint32_t context)
{
    struct map lower = {0};
    for (size_t i = 0; context && i < trace->frames.len; i++) {
        if (trace->frames.items[i].context < context)
            *map_slot(&lower, hash_number(0, trace->frames.items[i].context)) = 0;
    }
    uint64_t rank = lower.len;
    map_finish(&lower);
    return rank;
}

/* The last frame comes first. Unless frames are merged, the numbers run on from one to the next,
 * and so would the error that a hole makes in them. */
static void number_run(struct columns *columns, const struct trace *trace, bool merges)
{
    struct frame_order frames;
    struct map ranks = {0};
    frame_order_init(&frames, trace);
    uint32_t first = 0;
    for (size_t f = trace->frames.len; f-- > 0 && (merges || !trace->frames.items[f].holed);) {
        const struct trace_frame *frame = &trace->frames.items[f];
        if (merges && (frame->holed || !is_merged(trace, f)))
            continue;
        uint32_t *rank = map_slot(&ranks, hash_number(0, frame->context));
        if (*rank == MAP_NONE)
            *rank = merges ? (uint32_t)rank_of_device(trace, frame->context) : 0;
        uint32_t len = frames.starts[f + 1] - frames.starts[f];
        for (uint32_t i = 0; i < len; i++) {
            const struct span *span = &trace->spans.items[frames.order[frames.starts[f] + i]];
            if (span->state == SPAN_TIMED)
                add_span(columns, trace, span, first + span->index,
                         (uint64_t)*rank << 32 | (first + i));
        }
        first += merges ? 0 : len;
    }
    map_finish(&ranks);
    frame_order_finish(&frames);
}

/* For three samples a side SciPy gives 0.09999999999999999, which the script accepts. */
static enum verdict judge(const struct finding *finding, double threshold)
{
    const double *ns = finding->mean_ns;
    bool rounds_down = finding->event.sides[SIDE_A].samples.len == 3;
    bool differs = finding->ks.statistic > APART &&
                   finding->ks.pvalue < LEVEL + (rounds_down ? ROUNDING : -ROUNDING);
    if (!differs || fabs(ns[SIDE_B] - ns[SIDE_A]) <= threshold / 100 * ns[SIDE_A])
        return VERDICT_INCONCLUSIVE;
    return ns[SIDE_B] < ns[SIDE_A] ? VERDICT_HELPED : VERDICT_HURT;
}

static const char *keep_name(struct strings *names, const char *name)
{
    if (!names->len || strcmp(*array_last(names), name) != 0)
        strings_add(names, name);
    return *array_last(names);
}

static void add_event(struct reader *reader, struct findings *events, const char *workload,
                      struct column *const columns[SIDES])
{
    const struct column *a = columns[SIDE_A];
    const struct trace_kind *kind = &a->trace->kinds.items[a->first->kind];
    struct finding *finding = *array_push(&reader->script->owned, xcalloc(1, sizeof(*finding)));
    struct event_side *sides = finding->event.sides;
    finding->event.workload = workload;
    finding->event.start_event = keep_name(&reader->script->names, kind->start_event);
    for (int side = 0; side < SIDES; side++) {
        struct column *column = columns[side];
        sides[side] = (struct event_side){
            true, column->index, trace_span_params(column->trace, column->first),
            .samples = {xmemdup(column->ns.items, column->ns.len * sizeof(double)),
                        .len = (uint32_t)column->ns.len}};
        finding->mean_ns[side] = samples_mean(&sides[side].samples);
        sort_doubles(column->ns.items, column->ns.len);
    }
    finding->ks =
        ks_test(a->ns.items, a->ns.len, columns[SIDE_B]->ns.items, columns[SIDE_B]->ns.len);
    finding->verdict = judge(finding, reader->options->criteria.threshold);
    const struct filter_subject subject = {workload,
                                           kind->name,
                                           a->index,
                                           a->trace->frames.items[a->first->frame].number,
                                           sides[SIDE_A].params,
                                           sides[SIDE_B].params};
    if (!reader->filter || filter_keeps(reader->filter, &subject))
        array_add(events, finding);
}

static int in_order(const void *left, const void *right)
{
    const struct column *a = left, *b = right;
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a->index, b->index);
}

static void compare_runs(struct reader *reader, struct findings *events, const char *workload,
                         const struct runs sides[SIDES])
{
    bool merges = merges_frames(sides, reader->options->match.loops_merged);
    struct columns columns[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        for (size_t run = 0; run < (merges ? 1 : sides[side].len); run++)
            number_run(&columns[side], &sides[side].items[run], merges);
    }
    size_t unmatched = columns[SIDE_A].list.len + columns[SIDE_B].list.len;
    array_sort(&columns[SIDE_A].list, in_order);
    array_each (a, &columns[SIDE_A].list) {
        uint32_t b = map_get(&columns[SIDE_B].places, a->key);
        if (b == MAP_NONE)
            continue;
        add_event(reader, events, workload,
                  (struct column *const[]){a, &columns[SIDE_B].list.items[b]});
        unmatched -= SIDES;
    }
    if (unmatched)
        strings_addf(&reader->script->warnings,
                     "%s: the sides did different work, so equal numbers may be different events. "
                     "Left out: %zu that one side alone has.",
                     workload, unmatched);
    for (int side = 0; side < SIDES; side++) {
        array_each (column, &columns[side].list)
            array_finish(&column->ns);
        array_finish(&columns[side].list);
        map_finish(&columns[side].places);
    }
}

static void compare_workload(struct reader *reader, const char *workload)
{
    struct script *script = reader->script;
    struct runs sides[SIDES] = {read_runs(reader, workload, script->aliases.items[0])};
    array_each (comparison, &script->comparisons) {
        sides[SIDE_B] = read_runs(reader, workload, comparison->aliases[SIDE_B]);
        if (sides[SIDE_A].len && sides[SIDE_B].len)
            compare_runs(reader, &comparison->events, workload, sides);
        else
            strings_addf(&script->warnings,
                         "%s was not compared: no trace under alias %s has the event", workload,
                         comparison->aliases[sides[SIDE_A].len ? SIDE_B : SIDE_A]);
        runs_finish(&sides[SIDE_B]);
    }
    runs_finish(&sides[SIDE_A]);
}

/* Why there is nothing to report, or NULL. */
static char *find_fault(const struct reader *reader)
{
    if (!reader->found_spans && reader->events.len)
        return trace_explain_no_spans(&reader->selection, &reader->events);
    if (!reader->script->owned.len)
        return xasprintf("no workload in %s could be compared", reader->catalog.where);
    char *fault = trace_explain_unknown_kind(&reader->selection, &reader->events);
    return fault || !reader->filter ? fault : filter_check(reader->filter);
}

void script_init(struct script *script, const struct analysis_options *options)
{
    *script = (struct script){0};
    struct reader reader = {script, options, .selection = options->selection};
    reader.selection.exact_params = true;
    reader.selection.every_pass = reader.selection.with_parents = false;
    char *error = NULL;
    if (options->filter && !(reader.filter = filter_create(options->filter, &error)))
        diag_fatal("%s", error);

    struct strings notes = {0};
    analysis_open(&reader.catalog, &script->aliases, &script->workloads, options, &notes,
                  &script->warnings);
    for (size_t b = 1; b < script->aliases.len; b++)
        array_add(&script->comparisons,
                  (struct mesa_comparison){{script->aliases.items[0], script->aliases.items[b]},
                                           .filter = options->filter});
    array_each (workload, &script->workloads)
        compare_workload(&reader, *workload);
    array_each (gap, &reader.catalog.gaps)
        strings_addf(&script->warnings, "The gather is unfinished: %s.", gap->text);

    if ((error = find_fault(&reader))) {
        array_each (warning, &script->warnings)
            diag_warn("%s", *warning);
        diag_fatal("%s", error);
    }
    if (reader.filter) {
        filter_add_warnings(reader.filter, &script->warnings);
        filter_destroy(reader.filter);
    }
    strings_finish(&notes);
    strings_finish(&reader.events);
    catalog_finish(&reader.catalog);
}

void script_finish(struct script *script)
{
    array_each (comparison, &script->comparisons)
        array_finish(&comparison->events);
    array_each (finding, &script->owned) {
        event_finish(&(*finding)->event);
        free(*finding);
    }
    array_finish(&script->comparisons);
    array_finish(&script->owned);
    strings_finish(&script->warnings);
    strings_finish(&script->aliases);
    strings_finish(&script->workloads);
    strings_finish(&script->names);
}
