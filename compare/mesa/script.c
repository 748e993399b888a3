#include "compare/mesa/script.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "compare/analysis/conclude.h"
#include "compare/analysis/parallel.h"
#include "compare/match/match.h"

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
    uint32_t *run_start; /* as in struct samples; NULL once an event has taken it all */
};

struct columns {
    ARRAY(struct column) list;
    struct map places;
    uint32_t runs, run; /* how many there are, and the one being numbered */
};

struct reader {
    struct result *result;
    struct script_sources *sources;
    const struct analysis_options *options;
    struct trace_selection selection;
    struct catalog catalog;
    struct strings events; /* every start row's name */
    bool found_spans, found_pairs;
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
            strings_add(&reader->result->warnings, *warning);
        array_each (event, &trace->events)
            strings_add_once(&reader->events, *event);
        if (trace->error)
            strings_addf(&reader->result->warnings, "%s; that run is left out", trace->error);
        if (trace->error || !trace->spans.len)
            trace_finish(trace);
        else
            runs.items[kept++] = *trace;
    }
    for (size_t run = 0; run < runs.len; run++) {
        struct stat status;
        reader->sources->piped |=
            stat(runs.entries[run].trace_path, &status) != 0 || !S_ISREG(status.st_mode);
    }
    if (runs.len)
        reader->sources->inspected |= catalog_run_has_folder(runs.entries, INSPECTION_FOLDER);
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
static enum frame_model choose_model(const struct runs sides[SIDES], enum loops_merged merged)
{
    if (merged != LOOPS_INFERRED)
        return merged == LOOPS_MERGED ? FRAMES_REPEATED : FRAMES_REPLAY;
    struct match_input input = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < sides[side].len; run++)
            array_add(&input.runs, (struct match_run){&sides[side].items[run], side, run, NULL});
    }
    enum frame_model model = match_infer_model(&input);
    array_finish(&input.runs);
    return model;
}

static void add_span(struct columns *columns, const struct trace *trace, const struct span *span,
                     uint32_t index, uint64_t order)
{
    const char *kind = trace->kinds.items[span->kind].name;
    uint64_t key = hash_bytes(hash_number(order >> 32, index), kind, strlen(kind));
    uint32_t *place = map_slot(&columns->places, key);
    if (*place == MAP_NONE) {
        *place = (uint32_t)columns->list.len;
        array_add(&columns->list,
                  (struct column){key, order, index, trace, span,
                                  .run_start = xcalloc(columns->runs + 1, sizeof(uint32_t))});
    }
    struct column *column = &columns->list.items[*place];
    array_add(&column->ns, (double)span->duration_ns);
    column->run_start[columns->run + 1] = (uint32_t)column->ns.len;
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
 * and so would the error that a hole makes in them. Returns how many frames it took. */
static uint32_t number_run(struct columns *columns, const struct trace *trace, bool merges)
{
    struct frame_order frames;
    struct map ranks = {0};
    frame_order_init(&frames, trace);
    uint32_t first = 0, taken = 0;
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
        taken++;
    }
    map_finish(&ranks);
    frame_order_finish(&frames);
    return taken;
}

/* For three samples a side SciPy gives 0.09999999999999999, which the script accepts. */
static bool shows_a_change(const struct finding *finding, double threshold)
{
    const double *ns = finding->mean_ns;
    bool rounds_down = finding->event.sides[SIDE_A].samples.len == 3;
    return finding->ks.statistic > KS_APART &&
           finding->ks.pvalue < KS_LEVEL + (rounds_down ? KS_ROUNDING : -KS_ROUNDING) &&
           fabs(ns[SIDE_B] - ns[SIDE_A]) > threshold / 100 * ns[SIDE_A];
}

/* Takes the samples of the columns, of which one may be NULL. */
static void add_event(struct workload *workload, struct column *const columns[SIDES])
{
    const struct column *lead = columns[SIDE_A] ? columns[SIDE_A] : columns[SIDE_B];
    const struct trace_kind *kind = &lead->trace->kinds.items[lead->first->kind];
    const struct trace_frame *frame = &lead->trace->frames.items[lead->first->frame];
    struct finding finding = {{workload->name, event_keep_name(&workload->names, kind->name),
                               event_keep_name(&workload->names, kind->start_event), frame->number,
                               frame->context, lead->key, MAP_NONE, .of_event_kind = true},
                              .design = &workload->design};
    for (int side = 0; side < SIDES; side++) {
        struct column *column = columns[side];
        finding.run_frames[side] = workload->sides[side].run_frames;
        if (!column)
            continue;
        struct params *params = trace_span_params(column->trace, column->first);
        finding.event.sides[side] = (struct event_side){
            true, column->index, params, shape_of(params),
            .samples = {column->ns.items, column->run_start, (uint32_t)column->ns.len,
                        .runs = workload->design.runs[side]}};
        samples_close(&finding.event.sides[side].samples);
        column->run_start = NULL;
    }
    array_add(&workload->all_passes, finding);
}

static int in_order(const void *left, const void *right)
{
    const struct column *a = left, *b = right;
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a->index, b->index);
}

static void number_side(struct columns *columns, struct workload_side *side,
                        const struct runs *runs, bool merges)
{
    *columns = (struct columns){.runs = merges ? 1 : (uint32_t)runs->len};
    side->runs = columns->runs;
    side->run_frames = xcalloc(side->runs, sizeof(double));
    for (; columns->run < columns->runs; columns->run++) {
        uint32_t frames = number_run(columns, &runs->items[columns->run], merges);
        side->run_frames[columns->run] = frames;
        side->frames += frames;
    }
}

static void compare_runs(struct reader *reader, struct workload *workload,
                         const struct runs sides[SIDES])
{
    workload->frame_model = choose_model(sides, reader->options->match.loops_merged);
    struct columns columns[SIDES];
    for (int side = 0; side < SIDES; side++)
        number_side(&columns[side], &workload->sides[side], &sides[side],
                    workload->frame_model != FRAMES_REPLAY);
    workload->design = (struct design){EVIDENCE_FRAMES,
                                       {columns[SIDE_A].runs, columns[SIDE_B].runs},
                                       .alpha_share = 1,
                                       .margin = reader->result->criteria.margin};

    size_t pairs = 0;
    array_sort(&columns[SIDE_A].list, in_order);
    array_each (a, &columns[SIDE_A].list) {
        uint32_t b = map_get(&columns[SIDE_B].places, a->key);
        add_event(workload, (struct column *const[]){
                                a, b == MAP_NONE ? NULL : &columns[SIDE_B].list.items[b]});
        pairs += b != MAP_NONE;
    }
    array_each (b, &columns[SIDE_B].list) {
        if (b->run_start)
            add_event(workload, (struct column *const[]){NULL, b});
    }
    reader->found_pairs |= pairs > 0;
    if (pairs < workload->all_passes.len)
        strings_addf(&reader->result->warnings,
                     "%s: the sides did different work, so equal numbers may be different events. "
                     "Left out: %zu that one side alone has.",
                     workload->name, workload->all_passes.len - pairs);
    for (int side = 0; side < SIDES; side++) {
        array_finish(&columns[side].list);
        map_finish(&columns[side].places);
    }
}

/* The figures are utc's, and the script's rule takes the place of its test. */
static void judge(struct workload *workload, const struct criteria *criteria)
{
    findings_measure(workload->all_passes.items, workload->all_passes.len, FAMILY_PASSES, criteria);
    array_each (finding, &workload->all_passes) {
        finding->test.pvalue = shows_a_change(finding, criteria->threshold) ? 0 : 1;
        finding->event.guessed = false;
    }
}

static void compare_workload(struct reader *reader, size_t number, const char *name)
{
    struct result *result = reader->result;
    struct runs sides[SIDES] = {read_runs(reader, name, result->alias_a)};
    array_each (comparison, &result->comparisons) {
        struct workload *workload = &comparison->workloads.items[number];
        *workload = (struct workload){xstrdup(name), .matched_by = "index", .summary = "mean"};
        sides[SIDE_B] = read_runs(reader, name, comparison->alias_b);
        if (sides[SIDE_A].len && sides[SIDE_B].len) {
            compare_runs(reader, workload, sides);
            judge(workload, &result->criteria);
        } else {
            workload->error = xasprintf("no trace under alias %s has the event",
                                        sides[SIDE_A].len ? comparison->alias_b : result->alias_a);
            strings_addf(&result->warnings, "%s was not compared: %s", name, workload->error);
        }
        runs_finish(&sides[SIDE_B]);
    }
    runs_finish(&sides[SIDE_A]);
}

/* Returns why there is nothing to report, or NULL. */
static char *compare_all(struct reader *reader)
{
    struct result *result = reader->result;
    struct strings aliases = {0}, names = {0};
    analysis_open(&reader->catalog, &aliases, &names, reader->options, &result->notes,
                  &result->warnings);
    result->alias_a = xstrdup(aliases.items[0]);
    for (size_t b = 1; b < aliases.len; b++)
        array_add(&result->comparisons,
                  (struct comparison){xstrdup(aliases.items[b]),
                                      .workloads = {xcalloc(names.len, sizeof(struct workload)),
                                                    names.len, names.len}});
    for (size_t i = 0; i < names.len; i++)
        compare_workload(reader, i, names.items[i]);
    array_each (gap, &reader->catalog.gaps)
        strings_addf(&result->warnings, "The gather is unfinished: %s.", gap->text);
    strings_finish(&aliases);
    strings_finish(&names);

    if (!reader->found_spans && reader->events.len)
        return trace_explain_no_spans(&reader->selection, &reader->events);
    if (!reader->found_pairs)
        return xasprintf("no workload in %s could be compared", reader->catalog.where);
    return trace_explain_unknown_kind(&reader->selection, &reader->events);
}

static void conclude(struct result *result)
{
    result_conclude(result, false);
    /* The script knows only events, and so does a gate on its result. */
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            workload->narrowed = true;
    }
}

char *script_analyse(struct result *result, struct script_sources *sources,
                     const struct analysis_options *options)
{
    *result = (struct result){
        .criteria = options->criteria, .gate = options->gate, .filter = options->filter};
    *sources = (struct script_sources){0};
    struct reader reader = {result, sources, options, .selection = options->selection};
    reader.selection.exact_params = true;
    reader.selection.every_pass = reader.selection.with_parents = false;
    char *error = NULL;
    struct filter *filter = options->filter ? filter_create(options->filter, &error) : NULL;
    if (error)
        return error;

    if (!(error = compare_all(&reader))) {
        result_select(result, filter);
        conclude(result);
    }
    if (filter && !error && !(error = filter_check(filter)))
        filter_add_warnings(filter, &result->warnings);
    filter_destroy(filter);
    strings_finish(&reader.events);
    catalog_finish(&reader.catalog);
    return error;
}
