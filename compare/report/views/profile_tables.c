/* The three tables of a profile: workloads, frames and passes. */
#include <math.h>
#include <string.h>

#include "common/order.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/views/document.h"
#include "compare/report/views/profile.h"
#include "compare/report/views/sentences.h"

/* Smaller passes get no line on what they are bound by. */
#define LARGE_SHARE 0.05

typedef ARRAY(double) duration_list;

struct spread {
    size_t count;
    double sum, mean, median, p95, p99, min, max;
};

/* Finishes the list. */
static struct spread spread_of(duration_list *durations)
{
    double *ns = durations->items;
    size_t count = durations->len;
    struct spread spread = {count, .median = median_in_place(ns, count)};
    for (size_t i = 0; i < count; i++)
        spread.sum += ns[i];
    spread.mean = spread.sum / (double)count;
    spread.min = sorted_quantile(ns, count, 0);
    spread.p95 = sorted_quantile(ns, count, 0.95);
    spread.p99 = sorted_quantile(ns, count, 0.99);
    spread.max = sorted_quantile(ns, count, 1);
    array_finish(durations);
    return spread;
}

/* ---- Workloads and frames ---- */

struct frame_row {
    struct table_row row;
    const struct workload *workload;
    const struct profile_frame *frame;
};

static json_t *occupancy_json(const struct workload *workload, const struct occupancy *time)
{
    return JSON_OBJECT_OF(
        {"workload", json_text(workload->name)}, {"spans", json_count(time->spans)},
        {"elapsed", json_duration(time->elapsed_ns)}, {"busy", json_duration(time->busy_ns)},
        {"idle", json_duration(time->elapsed_ns - time->busy_ns)},
        {"utilization", json_percent(100 * time->busy_ns / time->elapsed_ns)});
}

static json_t *frame_json(const void *item)
{
    const struct frame_row *row = item;
    const struct profile_frame *frame = row->frame;
    return JSON_ADD(occupancy_json(row->workload, &frame->occupancy),
                    {"loop", json_integer(frame->loop)}, {"frame", json_integer(frame->number)},
                    {"ctx", json_integer(frame->context)},
                    {"gpu_time", json_duration(frame->gpu_time_ns)},
                    {"frame_time", json_duration(frame->frame_time_ns)});
}

static json_t *workload_json(const struct workload *workload)
{
    const struct profile *profile = workload->profile;
    duration_list extents = {0}, frame_times = {0};
    array_each (frame, &profile->frames) {
        array_add(&extents, frame->occupancy.elapsed_ns);
        if (!isnan(frame->frame_time_ns))
            array_add(&frame_times, frame->frame_time_ns);
    }
    struct spread elapsed = spread_of(&extents), frame_time = spread_of(&frame_times);
    return JSON_ADD(
        occupancy_json(workload, &profile->occupancy), {"runs", json_count(profile->runs)},
        {"frames", json_count(elapsed.count)}, {"frame_mean", json_duration(elapsed.mean)},
        {"frame_median", json_duration(elapsed.median)}, {"frame_p95", json_duration(elapsed.p95)},
        {"frame_busy", json_duration(profile->occupancy.busy_ns / (double)elapsed.count)},
        {"gpu_time", json_duration(elapsed.count ? profile_mean(workload, METRIC_GPU_TIME) : NAN)},
        {"frame_time", json_duration(frame_time.mean)},
        {"frame_time_p99", json_duration(frame_time.p99)},
        {"frame_time_max", json_duration(frame_time.max)},
        {"note",
         json_text(WORDS_OF(" ", describe_frame_use(workload), describe_hitches(workload)))});
}

/* clang-format off */
#define OCCUPANCY_COLUMNS                                                                          \
    {"workload", .type = CELL_TITLE}, {"spans", .type = CELL_COUNT},                               \
    {"elapsed", .type = CELL_DURATION}, {"busy", .type = CELL_DURATION},                           \
    {"idle", .type = CELL_DURATION}, {"utilization", CELL_SHARE, .heading = "busy%"},              \
    {"gpu_time", CELL_DURATION, .heading = "GPU time"},                                            \
    {"frame_time", CELL_DURATION, .heading = "frame time"}
/* clang-format on */

static const struct column frame_columns[] = {
    {"loop", CELL_NUMBER, .if_varied = true},
    {"frame", .type = CELL_NUMBER},
    {"ctx", CELL_NUMBER, .mostly_zero = true},
    OCCUPANCY_COLUMNS,
    {0},
};

static const struct column workload_columns[] = {
    OCCUPANCY_COLUMNS,
    {"runs", .type = CELL_COUNT},
    {"frames", .type = CELL_COUNT},
    {"frame_mean", .type = CELL_DURATION},
    {"frame_median", .type = CELL_DURATION},
    {"frame_p95", .type = CELL_DURATION},
    {"frame_busy", .type = CELL_DURATION},
    {"frame_time_p99", CELL_DURATION, .heading = "p99"},
    {"frame_time_max", CELL_DURATION, .heading = "longest"},
    {"note", .type = CELL_NOTE},
    {0},
};

#define OCCUPANCY "spans,elapsed,busy,idle,utilization,"
#define TIMES "gpu_time,frame_time,frame_time_p99,frame_time_max"

static const struct table_kind workloads_kind = {
    "workload", .columns = workload_columns, .brief = "workload,runs,frames," OCCUPANCY TIMES,
    .full =
        "workload,runs,frames," OCCUPANCY "frame_mean,frame_median,frame_p95,frame_busy," TIMES};

static const struct table_kind frames_kind = {
    "frame",
    sizeof(struct frame_row),
    frame_columns,
    .brief = "workload,loop,frame,ctx," OCCUPANCY "frame_time",
    .full = "workload,loop,frame,ctx," OCCUPANCY "gpu_time,frame_time",
    .object = frame_json};

struct table profile_workloads(const struct result *result)
{
    struct table table = tables_begin(&workloads_kind, result, NULL);
    array_each (workload, &result->comparisons.items->workloads) {
        if (workload->profile)
            table_add_json(&table, workload_json(workload));
    }
    return table;
}

static void add_frames(struct table *table, const struct workload *workload)
{
    array_each (frame, &workload->profile->frames)
        *(struct frame_row *)table_add(table) = (struct frame_row){{0}, workload, frame};
    table_add_json(table, occupancy_json(workload, &workload->profile->occupancy));
    table_end_with_total(table);
}

/* ---- Passes ---- */

/* A group of a profile's passes, or before grouping just one. */
struct pass_row {
    struct change_row of;             /* it has a finding if they are all executions of that */
    const struct profile_pass *first; /* NULL for a total */
    double whole_ns; /* the exclusive time of all the profile's passes on the GPU */
    double exclusive_ns;
    struct spread spread;
};

static double frames_of(const struct pass_row *row)
{
    return (double)row->of.workload->profile->frames.len;
}

static const char *name_of(const struct pass_row *row)
{
    const struct event *pass = row->of.finding ? &row->of.finding->event : NULL;
    return row->first ? describe_span(pass, row_params(&row->of.row), row->first->kind) : NULL;
}

static const struct bound *bound_of(const struct pass_row *row)
{
    return bounds_find(&row->of.workload->profile->bounds,
                       row->of.finding ? row->first->pass : MAP_NONE);
}

/* Its fragments, or else its compute invocations; NAN if they were not counted. */
static double invocations_of(const struct finding *pass)
{
    const double *counts = pass && pass->facts ? pass->facts->sides[SIDE_A].work.counts : NULL;
    double count = counts ? fmax(counts[COUNTER_FRAGMENTS], counts[COUNTER_COMPUTE]) : NAN;
    return count > 0 ? count : NAN;
}

static json_t *pass_json(const void *item)
{
    const struct pass_row *row = item;
    const struct finding *pass = row->of.finding;
    const struct spread *spread = &row->spread;
    const struct bound *bound = bound_of(row);
    bool on_cpu = row->first && kind_role_of(row->first->kind) == ROLE_CPU;
    bool has_note = bound && spread->sum >= LARGE_SHARE * row->whole_ns;
    double whole_ns = on_cpu ? NAN : row->whole_ns;
    return JSON_OBJECT_OF(
        {"workload", json_text(row->of.workload->name)},
        {"event", json_text(row->first ? row->first->kind : NULL)},
        {"name", json_text(name_of(row))},
        {"index", pass ? json_integer(pass->event.sides[SIDE_A].index) : json_null()},
        {"pass_key", json_text(pass ? describe_key(&pass->event) : NULL)},
        {"count", json_count(spread->count)},
        {"executions", json_number((double)spread->count / frames_of(row))},
        {"mean", json_duration(spread->mean)}, {"median", json_duration(spread->median)},
        {"p95", json_duration(spread->p95)}, {"min", json_duration(spread->min)},
        {"max", json_duration(spread->max)}, {"inclusive", json_duration(spread->sum)},
        {"exclusive", json_duration(row->exclusive_ns)},
        {"per_frame", json_duration(spread->sum / frames_of(row))},
        {"share", json_percent(100 * spread->sum / whole_ns)},
        {"exclusive_share", json_percent(100 * row->exclusive_ns / whole_ns)},
        {"invocations", json_number(round(invocations_of(pass)))},
        {"per_invocation", json_duration(spread->mean / invocations_of(pass))},
        {"pipelines", json_text(pass ? describe_pass_shaders(pass) : NULL)},
        {"bound_by", json_text(bound ? bound->by : NULL)},
        {"bound_reason", json_text(bound ? bound->reason : NULL)},
        {"note", json_text(has_note ? describe_bound(bound) : NULL)});
}

static void complete_pass(json_t *object, const void *row)
{
    const struct bound *bound = bound_of(row);
    json_t *split = bound ? json_object() : json_null();
    for (enum cost cost = 0; bound && cost < COSTS; cost++) {
        const struct cost_share *share = &bound->shares[cost];
        json_put(split, cost_name(cost),
                 JSON_ADD(json_percent(share->percent), {"low", json_number(share->low)},
                          {"high", json_number(share->high)}));
    }
    const struct params *params = row_params(row);
    JSON_ADD(object, {"time_split", split}, {"label", json_text(params_label(params))},
             {"shape", json_text(describe_shape(params))},
             {"shader", json_text(describe_shaders(params))}, {"params", json_params(params)});
}

#define ROW_TYPE struct pass_row
TEXT_GETTER(get_workload, true, row->of.workload->name)
TEXT_GETTER(get_event, row->first, row->first->kind)
TEXT_GETTER(get_name, true, name_of(row))
NUMBER_GETTER(get_place, row->of.finding, row->first->pass)
NUMBER_GETTER(get_inclusive, true, row->spread.sum)
TEXT_GETTER(get_times, true, describe_times((double)row->spread.count / frames_of(row)))

/* What passes may be grouped by, besides their params. */
static const struct column member_columns[] = {
    {"workload", CELL_TEXT, .get = get_workload},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"pass", CELL_NUMBER, .get = get_place},
    {0},
};

static const struct column pass_columns[] = {
    {"workload", CELL_TEXT, .get = get_workload},
    {"event", CELL_TEXT, .also = "kind", .if_varied = true},
    {"name", .type = CELL_TITLE},
    {"index", CELL_NUMBER, .heading = "#"},
    {"pass_key", .type = CELL_TEXT},
    {"count", .type = CELL_COUNT},
    {"executions", .type = CELL_NUMBER},
    {"times", CELL_FIGURE, .get = get_times, .heading = "×"},
    {"mean", .type = CELL_DURATION},
    {"median", .type = CELL_DURATION},
    {"p95", .type = CELL_DURATION},
    {"min", .type = CELL_DURATION},
    {"max", .type = CELL_DURATION},
    {"inclusive", CELL_DURATION, .get = get_inclusive},
    {"total", CELL_DURATION, .get = get_inclusive},
    {"exclusive", .type = CELL_DURATION},
    {"per_frame", CELL_DURATION, .heading = "per frame"},
    {"share", .type = CELL_SHARE},
    {"exclusive_share", .type = CELL_SHARE},
    {"invocations", .type = CELL_NUMBER},
    {"per_invocation", CELL_DURATION, .heading = "per invocation"},
    {"pipelines", CELL_TEXT, .heading = "shaders"},
    {"bound_by", .type = CELL_TEXT},
    {"bound_reason", .type = CELL_TEXT},
    {"note", .type = CELL_NOTE},
    {0},
};

static const struct table_kind members_kind = {"pass", sizeof(struct pass_row), member_columns,
                                               .has_params = true};

static const struct table_kind profile_kind = {
    "pass",
    sizeof(struct pass_row),
    pass_columns,
    .has_params = true,
    .brief = "workload,event,index,+,share,per_frame,times,mean,p95,invocations,per_invocation,"
             "pipelines,note",
    .full = "workload,event,+,count,mean,median,p95,min,max,inclusive,exclusive,per_frame,share,"
            "exclusive_share,?index,?pass_key,?invocations,?per_invocation,?bound_by,*",
    .rank = "workload,-inclusive",
    .id = "pass_key",
    .object = pass_json,
    .complete = complete_pass};

struct members {
    struct table_row *const *rows;
    size_t count;
};

static bool all_agree(struct param param, const void *context)
{
    const struct members *members = context;
    bool agreed = !params_key_is_volatile(param.key);
    for (size_t i = 1; i < members->count && agreed; i++) {
        const char *value = params_get(row_params(members->rows[i]), param.key);
        agreed = value && strcmp(value, param.value) == 0;
    }
    return agreed;
}

/* A group shows a param only where all of its passes agree on it. */
static void add_up(struct table *table, struct table_row *const *members, size_t count)
{
    struct pass_row *row = table_add(table);
    *row = *(const struct pass_row *)members[0];
    duration_list durations = {0};
    for (size_t i = 0; i < count; i++) {
        const struct pass_row *member = (const void *)members[i];
        array_each (ns, &member->first->durations)
            array_add(&durations, *ns);
        row->exclusive_ns += member->first->exclusive_ns;
        row->of.finding = member->of.finding == row->of.finding ? row->of.finding : NULL;
    }
    row->spread = spread_of(&durations);
    const struct finding *pass = row->of.finding;
    row->of.row.facts[SIDE_A] = pass && pass->facts ? pass->facts->sides[SIDE_A].params : NULL;
    row->of.row.params[SIDE_A] =
        *array_push(&table->owned, params_select(row_params(members[0]), all_agree,
                                                 &(struct members){members, count}));
}

static void add_members(struct table *members, struct table *table, const struct result *result,
                        const struct workload *workload)
{
    const struct comparison *only = result->comparisons.items;
    struct pass_row row = {.of = {.result = result, .comparison = only, .workload = workload}};
    row.of.row.section = (uint16_t)(workload - only->workloads.items);
    array_each (pass, &workload->profile->passes)
        row.whole_ns += kind_role_of(pass->kind) == ROLE_CPU ? 0 : pass->exclusive_ns;

    /* Nested time counts once in a total. */
    struct spread whole = {
        workload->profile->occupancy.spans, row.whole_ns, NAN, NAN, NAN, NAN, NAN, NAN};
    *(struct pass_row *)table_add(table) =
        (struct pass_row){row.of, NULL, whole.sum, whole.sum, whole};
    table_end_with_total(table);
    array_each (pass, &workload->profile->passes) {
        row.first = pass;
        row.of.row.params[SIDE_A] = pass->params;
        row.of.finding = pass->pass == MAP_NONE ? NULL : &workload->all_passes.items[pass->pass];
        *(struct pass_row *)table_add(members) = row;
    }
}

struct table profile_rows(const struct result *result, const char *keys)
{
    bool of_frames = keys && strcmp(keys, "frame") == 0;
    struct table table = tables_begin(of_frames ? &frames_kind : &profile_kind, result, NULL);
    struct table members = {.kind = &members_kind};
    array_each (workload, &result->comparisons.items->workloads) {
        if (workload->profile && of_frames)
            add_frames(&table, workload);
        else if (workload->profile)
            add_members(&members, &table, result, workload);
    }
    if (!of_frames)
        table_group(&table, members, keys ? "workload,event" : "workload,pass,event",
                    keys ? keys : "name", add_up);
    return table;
}

static bool is_gpu_work(const void *item)
{
    const struct pass_row *row = item;
    return row->of.finding ? pass_is_gpu_work(row->of.finding)
                           : kind_role_of(row->first->kind) <= ROLE_WORK;
}

struct table profile_ranking(const struct result *result, uint64_t top)
{
    struct table table = profile_rows(result, NULL);
    bool any = false, once_a_frame = true;
    array_each (row, &table.rows)
        any |= is_gpu_work(*row);
    if (any && top)
        table_keep_rows(&table, is_gpu_work);
    array_each (item, &table.rows) {
        const struct pass_row *row = (const void *)*item;
        once_a_frame &= (double)row->spread.count == frames_of(row);
    }
    if (once_a_frame)
        strings_add(&table.implied, "mean");
    table_arrange(&table, &(struct report_options){.top = top}, FOR_PEOPLE);
    array_each (column, &table.shown) {
        if (strcmp(column->name, "per_frame") == 0)
            column->heading = words("per %s", comparison_unit(result->comparisons.items));
    }
    return table;
}

void profile_write_json(struct output *output, const struct result *result,
                        const struct table *chosen)
{
    static const char *const keys[] = {"workloads", "frames", "passes"};
    struct table lists[] = {profile_workloads(result), profile_rows(result, "frame"),
                            profile_rows(result, NULL)};
    struct json_stream stream = {.out = output->stream};
    json_stream_begin(&stream);
    json_stream_add(&stream, "alias", json_text(output->options->of_file ? NULL : result->alias_a));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_stream_rows(&stream, keys[i], chosen->kind == lists[i].kind ? chosen : &lists[i]);
        table_finish(&lists[i]);
    }
    json_stream_add(&stream, "report", document_record(result, NULL, output->options));
    json_stream_add(&stream, "notes", json_texts(&result->notes));
    json_stream_end(&stream, &result->warnings);
}
