/* The three tables of a profile: workloads, frames and passes. */
#include <math.h>
#include <string.h>

#include "common/order.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/profile.h"
#include "compare/report/views/sentences.h"

/* Smaller passes get no line on what they are bound by. */
#define LARGE_SHARE 0.05

typedef ARRAY(double) duration_list;

struct spread {
    double sum, mean, median, p95, p99, min, max;
};

/* Sorts the durations. */
static struct spread spread_of(duration_list *durations)
{
    const double *ns = durations->items;
    size_t count = durations->len;
    struct spread spread = {.median = median_in_place(durations->items, count)};
    for (size_t i = 0; i < count; i++)
        spread.sum += ns[i];
    spread.mean = spread.sum / (double)count;
    spread.min = sorted_quantile(ns, count, 0);
    spread.p95 = sorted_quantile(ns, count, 0.95);
    spread.p99 = sorted_quantile(ns, count, 0.99);
    spread.max = sorted_quantile(ns, count, 1);
    return spread;
}

static void begin(struct table *table, const struct table_kind *kind, const struct result *result)
{
    *table = (struct table){.kind = kind};
    if (result->comparisons.items->workloads.len == 1)
        strings_add(&table->implied, "workload");
}

/* ---- Workloads and frames ---- */

struct time_row {
    struct table_row row;
    const struct workload *workload;
    const struct profile_frame *frame; /* NULL for a whole workload */
    struct occupancy occupancy;
    struct spread elapsed, frame_time; /* of a whole workload's frames */
    double gpu_time_ns;                /* their mean */
};

#define ROW_TYPE struct time_row
#define AT(field) .offset = offsetof(ROW_TYPE, field)
#define PROFILE (row->workload->profile)
TEXT_GETTER(get_time_workload, true, row->workload->name)
NUMBER_GETTER(get_runs, true, PROFILE->runs)
NUMBER_GETTER(get_frames, true, PROFILE->frames.len)
NUMBER_GETTER(get_loop, row->frame, row->frame->loop)
NUMBER_GETTER(get_frame, row->frame, row->frame->number)
NUMBER_GETTER(get_context, row->frame, row->frame->context)
NUMBER_GETTER(get_idle, true, row->occupancy.elapsed_ns - row->occupancy.busy_ns)
NUMBER_GETTER(get_utilization, true, 100 * row->occupancy.busy_ns / row->occupancy.elapsed_ns)
NUMBER_GETTER(get_frame_time, row->frame, row->frame->frame_time_ns)
NUMBER_GETTER(get_gpu_time, PROFILE->frames.len,
              row->frame ? row->frame->gpu_time_ns : row->gpu_time_ns)
NUMBER_GETTER(get_frame_busy, true, row->occupancy.busy_ns / (double)PROFILE->frames.len)

static struct cell get_facts(const void *item, const struct column *column)
{
    (void)column;
    struct strings sentences = {0};
    profile_list_facts(&sentences, ((const struct time_row *)item)->workload);
    return cell_of_text(strings_join_or_null(&sentences, " "));
}

/* clang-format off */
#define OCCUPANCY_COLUMNS                                                                          \
    {"workload", CELL_TITLE, .get = get_time_workload},                                            \
    {"spans", CELL_COUNT, AT(occupancy.spans)},                                                    \
    {"elapsed", CELL_DURATION, AT(occupancy.elapsed_ns)},                                          \
    {"busy", CELL_DURATION, AT(occupancy.busy_ns)},                                                \
    {"idle", CELL_DURATION, .get = get_idle},                                                      \
    {"utilization", CELL_SHARE, .get = get_utilization, .heading = "busy%"}
/* clang-format on */
#define OCCUPANCY "spans,elapsed,busy,idle,utilization"

static const struct column workload_columns[] = {
    OCCUPANCY_COLUMNS,
    {"runs", CELL_COUNT, .get = get_runs},
    {"frames", CELL_COUNT, .get = get_frames},
    {"frame_mean", CELL_DURATION, AT(elapsed.mean), .heading = "mean frame"},
    {"frame_median", CELL_DURATION, AT(elapsed.median)},
    {"frame_p95", CELL_DURATION, AT(elapsed.p95), .heading = "p95 frame"},
    {"frame_busy", CELL_DURATION, .get = get_frame_busy},
    {"gpu_time", CELL_DURATION, .get = get_gpu_time, .heading = "GPU time"},
    {"frame_time", CELL_DURATION, AT(frame_time.mean), .heading = "frame time"},
    {"frame_time_p99", CELL_DURATION, AT(frame_time.p99), .heading = "p99"},
    {"frame_time_max", CELL_DURATION, AT(frame_time.max), .heading = "longest"},
    {"note", CELL_NOTE, .get = get_facts},
    {0},
};

static const struct table_kind workload_times_kind = {
    .noun = "workload",
    .row_size = sizeof(struct time_row),
    .columns = workload_columns,
    .brief = "workload,runs,frames," OCCUPANCY ",gpu_time,frame_time,frame_time_p99,frame_time_max",
    .full = "workload,runs,frames," OCCUPANCY ",frame_mean,frame_median,frame_p95,frame_busy,gpu_"
            "time,frame_time,frame_time_p99,frame_time_max",
};

static const struct column frame_columns[] = {
    {"loop", CELL_NUMBER, .get = get_loop, .if_varied = true},
    {"frame", CELL_NUMBER, .get = get_frame},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    OCCUPANCY_COLUMNS,
    {"gpu_time", CELL_DURATION, .get = get_gpu_time, .heading = "GPU time"},
    {"frame_time", CELL_DURATION, .get = get_frame_time, .heading = "frame time"},
    {0},
};

static const struct table_kind frames_kind = {
    .noun = "frame",
    .row_size = sizeof(struct time_row),
    .columns = frame_columns,
    .brief = "workload,loop,frame,ctx," OCCUPANCY ",frame_time",
    .full = "workload,loop,frame,ctx," OCCUPANCY ",gpu_time,frame_time",
};

void profile_workloads(struct table *table, const struct result *result)
{
    begin(table, &workload_times_kind, result);
    array_each (workload, &result->comparisons.items->workloads) {
        const struct profile *profile = workload->profile;
        if (!profile)
            continue;
        duration_list elapsed = {0}, frame_times = {0};
        array_each (frame, &profile->frames) {
            array_add(&elapsed, frame->occupancy.elapsed_ns);
            if (!isnan(frame->frame_time_ns))
                array_add(&frame_times, frame->frame_time_ns);
        }
        *(struct time_row *)table_add(table) =
            (struct time_row){.workload = workload,
                              .occupancy = profile->occupancy,
                              .elapsed = spread_of(&elapsed),
                              .frame_time = spread_of(&frame_times),
                              .gpu_time_ns = samples_mean(
                                  &workload->metrics[METRIC_GPU_TIME].event.sides[SIDE_A].samples)};
        array_finish(&elapsed);
        array_finish(&frame_times);
    }
}

static void add_frames(struct table *table, const struct workload *workload)
{
    array_each (frame, &workload->profile->frames)
        *(struct time_row *)table_add(table) =
            (struct time_row){.workload = workload, .frame = frame, .occupancy = frame->occupancy};
    *(struct time_row *)table_add_total(table) =
        (struct time_row){.row.is_total = true,
                          .workload = workload,
                          .occupancy = workload->profile->occupancy,
                          .gpu_time_ns = NAN};
}

/* ---- Passes ---- */

/* A group of a profile's passes, or before grouping just one. */
struct pass_row {
    struct change_row of;             /* it has a finding if they are all executions of that */
    const struct profile_pass *first; /* NULL for a total */
    size_t count;
    struct spread spread;
    double exclusive_ns;
    double whole_ns; /* the exclusive time of all the profile's passes on the GPU */
};

/* Its fragments, or else its compute invocations; NAN if they were not counted. */
static double invocations_of(const struct finding *pass)
{
    const double *counts = pass && pass->facts ? pass->facts->sides[SIDE_A].work.counts : NULL;
    double count = counts ? fmax(counts[COUNTER_FRAGMENTS], counts[COUNTER_COMPUTE]) : NAN;
    return count > 0 ? count : NAN;
}

#undef ROW_TYPE
#define ROW_TYPE struct pass_row
#define PASS (row->of.finding)
#define FRAMES ((double)row->of.workload->profile->frames.len)
#define ON_GPU (!row->first || kind_role_of(row->first->kind) != ROLE_CPU)
TEXT_GETTER(get_workload, true, row->of.workload->name)
TEXT_GETTER(get_event, row->first, row->first->kind)
GETTER(get_name, row->first,
       cell_of_text(describe_span(PASS ? &PASS->event : NULL, row_params(item), row->first->kind)))
NUMBER_GETTER(get_place, PASS, row->first->pass)
NUMBER_GETTER(get_index, PASS, PASS->event.sides[SIDE_A].index)
GETTER(get_key, PASS, cell_of_text(xasprintf(PASS_KEY_FORMAT, PASS_KEY(&PASS->event))))
NUMBER_GETTER(get_executions, true, (double)row->count / FRAMES)
TEXT_GETTER(get_times, fabs((double)row->count / FRAMES - 1) > 0.005,
            describe_count((double)row->count / FRAMES).text)
NUMBER_GETTER(get_per_frame, true, row->spread.sum / FRAMES)
NUMBER_GETTER(get_share, ON_GPU, 100 * row->spread.sum / row->whole_ns)
NUMBER_GETTER(get_exclusive_share, ON_GPU, 100 * row->exclusive_ns / row->whole_ns)
NUMBER_GETTER(get_invocations, true, round(invocations_of(PASS)))
NUMBER_GETTER(get_per_invocation, true, row->spread.mean / invocations_of(PASS))
#define BOUND bounds_find(&row->of.workload->profile->bounds, PASS ? row->first->pass : MAP_NONE)
TEXT_GETTER(get_bound_by, BOUND && BOUND->by, BOUND->by)
TEXT_GETTER(get_bound_reason, BOUND && BOUND->reason, BOUND->reason)
GETTER(get_bound, BOUND && row->spread.sum >= LARGE_SHARE * row->whole_ns,
       cell_of_text(bound_describe(BOUND)))
GETTER(get_shaders, PASS, cell_of_text(describe_pass_shaders(PASS)))

/* What its object has besides its columns. */
static json_t *time_split_json(const void *item)
{
    const struct pass_row *row = item;
    json_t *split = BOUND ? json_object() : json_null();
    for (enum cost cost = 0; BOUND && cost < COSTS; cost++) {
        const struct cost_share *share = &BOUND->shares[cost];
        json_put(split, cost_name(cost),
                 json_pack("{sososo}", "percent", json_number(share->percent), "low",
                           json_number(share->low), "high", json_number(share->high)));
    }
    return json_pack("{so}", "time_split", split);
}

/* clang-format off */
#define IDENTITY_COLUMNS                                                                           \
    {"workload", CELL_TEXT, .get = get_workload},                                                  \
    {"event", CELL_TEXT, .get = get_event, .also = "kind", .if_varied = true},                     \
    {"name", CELL_TITLE, .get = get_name},                                                         \
    PARAM_COLUMNS
/* clang-format on */

static const struct column member_columns[] = {
    IDENTITY_COLUMNS, {"pass", CELL_NUMBER, .get = get_place}, {0}};

static const struct table_kind members_kind = {.row_size = sizeof(struct pass_row),
                                               .columns = member_columns};

static const struct column pass_columns[] = {
    IDENTITY_COLUMNS,
    {"index", CELL_NUMBER, .get = get_index, .heading = "#"},
    {"pass_key", CELL_TEXT, .get = get_key},
    {"count", CELL_COUNT, AT(count)},
    {"executions", CELL_NUMBER, .get = get_executions},
    {"times", CELL_FIGURE, .get = get_times, .heading = "×"},
    {"mean", CELL_DURATION, AT(spread.mean)},
    {"median", CELL_DURATION, AT(spread.median)},
    {"p95", CELL_DURATION, AT(spread.p95)},
    {"min", CELL_DURATION, AT(spread.min)},
    {"max", CELL_DURATION, AT(spread.max)},
    {"inclusive", CELL_DURATION, AT(spread.sum)},
    {"total", CELL_DURATION, AT(spread.sum)},
    {"exclusive", CELL_DURATION, AT(exclusive_ns)},
    {"per_frame", CELL_DURATION, .get = get_per_frame, .heading = "per frame"},
    {"share", CELL_SHARE, .get = get_share},
    {"exclusive_share", CELL_SHARE, .get = get_exclusive_share},
    {"invocations", CELL_NUMBER, .get = get_invocations},
    {"per_invocation", CELL_DURATION, .get = get_per_invocation, .heading = "per invocation"},
    {"pipelines", CELL_TEXT, .get = get_shaders, .heading = "shaders"},
    {"bound_by", CELL_TEXT, .get = get_bound_by},
    {"bound_reason", CELL_TEXT, .get = get_bound_reason},
    {"note", CELL_NOTE, .get = get_bound},
    {0},
};

static const struct table_kind profile_kind = {
    .noun = "pass",
    .row_size = sizeof(struct pass_row),
    .columns = pass_columns,
    .brief = "workload,event,index,+,share,per_frame,times,mean,p95,invocations,per_invocation,"
             "pipelines,note",
    .full = "workload,event,+,count,mean,median,p95,min,max,inclusive,exclusive,per_frame,share,"
            "exclusive_share,?index,?pass_key,?invocations,?per_invocation,?bound_by,*",
    .rank = "workload,-inclusive",
    .id = "pass_key",
};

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
static void add_up(struct table *table, struct group_row *group, struct table_row *const *members,
                   size_t count)
{
    struct pass_row *row = (struct pass_row *)group;
    const char **keys = group->keys;
    *row = *(const struct pass_row *)members[0];
    group->keys = keys;
    duration_list durations = {0};
    for (size_t i = 0; i < count; i++) {
        const struct pass_row *member = (const void *)members[i];
        array_each (ns, &member->first->durations)
            array_add(&durations, *ns);
        row->exclusive_ns += member->first->exclusive_ns;
        PASS = member->of.finding == PASS ? PASS : NULL;
    }
    group->row.params[SIDE_A] = table_own(
        table, params_select(row_params(members[0]), all_agree, &(struct members){members, count}));
    group->row.facts[SIDE_A] = PASS && PASS->facts ? PASS->facts->sides[SIDE_A].params : NULL;
    row->count = durations.len;
    row->spread = spread_of(&durations);
    array_finish(&durations);
}

static void add_members(struct table *members, struct table *table, const struct result *result,
                        const struct workload *workload)
{
    struct pass_row row = {
        .of = {.result = result, .comparison = result->comparisons.items, .workload = workload}};
    row.of.group.row.json = time_split_json;
    row.of.group.row.section = (uint16_t)(workload - row.of.comparison->workloads.items);
    array_each (pass, &workload->profile->passes)
        row.whole_ns += kind_role_of(pass->kind) == ROLE_CPU ? 0 : pass->exclusive_ns;

    /* Nested time counts once in a total. */
    struct pass_row *total = table_add_total(table);
    *total = (struct pass_row){row.of,
                               .count = workload->profile->occupancy.spans,
                               {row.whole_ns, NAN, NAN, NAN, NAN, NAN, NAN},
                               row.whole_ns,
                               row.whole_ns};
    total->of.group.row.is_total = true;
    array_each (pass, &workload->profile->passes) {
        row.first = pass;
        row.of.group.row.params[SIDE_A] = pass->params;
        row.of.finding = pass->pass == MAP_NONE ? NULL : &workload->all_passes.items[pass->pass];
        *(struct pass_row *)table_add(members) = row;
    }
}

void profile_rows(struct table *table, const struct result *result, const char *keys)
{
    struct table members = {.kind = &members_kind};
    bool of_frames = keys && strcmp(keys, "frame") == 0;
    begin(table, of_frames ? &frames_kind : &profile_kind, result);
    array_each (workload, &result->comparisons.items->workloads) {
        if (workload->profile && of_frames)
            add_frames(table, workload);
        else if (workload->profile)
            add_members(&members, table, result, workload);
    }
    if (!of_frames)
        group_rows(table, &members,
                   &(struct grouping){keys ? "workload,event" : "workload,pass,event",
                                      keys ? keys : "name", add_up});
    table_finish(&members);
}

static bool is_gpu_work(const struct table_row *item)
{
    const struct pass_row *row = (const void *)item;
    return PASS ? pass_is_gpu_work(PASS) : kind_role_of(row->first->kind) <= ROLE_WORK;
}

void profile_ranking(struct table *table, const struct result *result, uint64_t top)
{
    profile_rows(table, result, NULL);
    bool any = false, once_a_frame = true;
    array_each (row, &table->rows)
        any |= is_gpu_work(*row);
    if (any && top)
        table_keep_rows(table, is_gpu_work);
    array_each (item, &table->rows) {
        const struct pass_row *row = (const void *)*item;
        once_a_frame &= (double)row->count == FRAMES;
    }
    if (once_a_frame)
        strings_add(&table->implied, "mean");
    table_arrange(table, &(struct report_options){.top = top}, FOR_PEOPLE);
    array_each (column, &table->shown) {
        if (column->get == get_per_frame &&
            strcmp(comparison_unit(result->comparisons.items), "run") == 0)
            column->heading = "per run";
    }
}
