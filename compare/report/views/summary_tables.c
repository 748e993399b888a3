/* The three tables of a summary: workloads, frames and passes. */
#include <math.h>
#include <string.h>

#include "common/order.h"
#include "compare/report/table/describe.h"
#include "compare/report/table/group.h"
#include "compare/report/views/summary.h"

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

static void begin(struct table *table, const struct table_kind *kind, const struct summary *summary)
{
    *table = (struct table){.kind = kind};
    bool one_run = true;
    array_each (profile, &summary->profiles)
        one_run &= profile->runs == 1;
    if (summary->profiles.len == 1)
        strings_add(&table->implied, "workload");
    if (one_run) {
        strings_add(&table->implied, "loop");
        strings_add(&table->implied, "runs");
    }
}

/* ---- Workloads and frames ---- */

struct time_row {
    struct table_row row;
    const struct profile *profile;
    const struct profile_frame *frame; /* NULL for a whole workload */
    struct occupancy occupancy;
    struct spread elapsed, frame_time; /* of a whole workload's frames */
    double gpu_time_ns;                /* their mean */
};

#define ROW_TYPE struct time_row
#define AT(field) .offset = offsetof(ROW_TYPE, field)
TEXT_GETTER(get_time_workload, row->profile, row->profile->workload)
NUMBER_GETTER(get_runs, row->profile, row->profile->runs)
NUMBER_GETTER(get_frames, row->profile, row->profile->frames.len)
NUMBER_GETTER(get_loop, row->frame, row->frame->loop)
NUMBER_GETTER(get_frame, row->frame, row->frame->number)
NUMBER_GETTER(get_context, row->frame, row->frame->context)
NUMBER_GETTER(get_idle, true, row->occupancy.elapsed_ns - row->occupancy.busy_ns)
NUMBER_GETTER(get_utilization, true, 100 * row->occupancy.busy_ns / row->occupancy.elapsed_ns)
NUMBER_GETTER(get_frame_time, row->frame, row->frame->frame_time_ns)
NUMBER_GETTER(get_gpu_time, row->profile->frames.len,
              row->frame ? row->frame->gpu_time_ns : row->gpu_time_ns)
NUMBER_GETTER(get_frame_busy, true, row->occupancy.busy_ns / (double)row->profile->frames.len)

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
    {"loop", CELL_NUMBER, .get = get_loop},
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

void summary_workloads(struct table *table, const struct summary *summary)
{
    begin(table, &workload_times_kind, summary);
    array_each (profile, &summary->profiles) {
        duration_list elapsed = {0}, frame_times = {0};
        double gpu_time_ns = 0;
        array_each (frame, &profile->frames) {
            array_add(&elapsed, frame->occupancy.elapsed_ns);
            if (!isnan(frame->frame_time_ns))
                array_add(&frame_times, frame->frame_time_ns);
            gpu_time_ns += frame->gpu_time_ns / (double)profile->frames.len;
        }
        *(struct time_row *)table_add(table) =
            (struct time_row){.profile = profile,
                              .occupancy = profile->occupancy,
                              .elapsed = spread_of(&elapsed),
                              .frame_time = spread_of(&frame_times),
                              .gpu_time_ns = gpu_time_ns};
        array_finish(&elapsed);
        array_finish(&frame_times);
    }
}

void summary_frames(struct table *table, const struct summary *summary)
{
    begin(table, &frames_kind, summary);
    array_each (profile, &summary->profiles) {
        array_each (frame, &profile->frames)
            *(struct time_row *)table_add(table) = (struct time_row){
                .profile = profile, .frame = frame, .occupancy = frame->occupancy};
        struct time_row *total = table_add_total(table);
        total->profile = profile;
        total->occupancy = profile->occupancy;
    }
}

/* ---- Passes ---- */

/* A group of a profile's passes, or before grouping just one. */
struct pass_row {
    struct group_row group;
    const struct profile *profile;
    const struct profile_pass *pass; /* the first of them; NULL for a total */
    size_t count;
    struct spread spread;
    double exclusive_ns;
    double whole_ns; /* the exclusive time of all the profile's passes on the GPU */
};

#undef ROW_TYPE
#define ROW_TYPE struct pass_row
TEXT_GETTER(get_workload, true, row->profile->workload)
TEXT_GETTER(get_event, row->pass, row->pass->kind)
GETTER(get_name, row->pass,
       cell_of_text(describe_work(row_params(&row->group.row), row->pass->kind)))
NUMBER_GETTER(get_per_frame, row->profile->frames.len,
              row->spread.sum / (double)row->profile->frames.len)
#define ON_GPU (!row->pass || kind_role_of(row->pass->kind) != ROLE_CPU)
NUMBER_GETTER(get_share, ON_GPU, 100 * row->spread.sum / row->whole_ns)
NUMBER_GETTER(get_exclusive_share, ON_GPU, 100 * row->exclusive_ns / row->whole_ns)

/* clang-format off */
#define IDENTITY_COLUMNS                                                                           \
    {"workload", CELL_TEXT, .get = get_workload},                                                  \
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},                                        \
    {"name", CELL_TITLE, .get = get_name},                                                         \
    PARAM_COLUMNS
/* clang-format on */

static const struct column member_columns[] = {IDENTITY_COLUMNS, {0}};

static const struct table_kind members_kind = {.row_size = sizeof(struct pass_row),
                                               .columns = member_columns};

static const struct column pass_columns[] = {
    IDENTITY_COLUMNS,
    {"count", CELL_COUNT, AT(count)},
    {"mean", CELL_DURATION, AT(spread.mean)},
    {"median", CELL_DURATION, AT(spread.median)},
    {"p95", CELL_DURATION, AT(spread.p95)},
    {"min", CELL_DURATION, AT(spread.min)},
    {"max", CELL_DURATION, AT(spread.max)},
    {"inclusive", CELL_DURATION, AT(spread.sum)},
    {"total", CELL_DURATION, AT(spread.sum)},
    {"exclusive", CELL_DURATION, AT(exclusive_ns)},
    {"per_frame", CELL_DURATION, .get = get_per_frame},
    {"share", CELL_SHARE, .get = get_share},
    {"exclusive_share", CELL_SHARE, .get = get_exclusive_share},
    {0},
};

static const struct table_kind passes_kind = {
    .noun = "row",
    .row_size = sizeof(struct pass_row),
    .columns = pass_columns,
    .brief = "workload,event,+,count,mean,median,p95,inclusive,exclusive,share",
    .full = "workload,event,+,count,mean,median,p95,min,max,inclusive,exclusive,per_frame,share,"
            "exclusive_share,*",
    .rank = "-inclusive",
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
static const struct params *common_params(struct table *table, struct table_row *const *members,
                                          size_t count)
{
    return table_own(
        table, params_select(row_params(members[0]), all_agree, &(struct members){members, count}));
}

static void add_up(struct table *table, struct group_row *group, struct table_row *const *members,
                   size_t count, const void *context)
{
    (void)context;
    struct pass_row *row = (struct pass_row *)group;
    const struct pass_row *head = (const void *)members[0];
    duration_list durations = {0};
    for (size_t i = 0; i < count; i++) {
        const struct profile_pass *pass = ((const struct pass_row *)members[i])->pass;
        array_each (ns, &pass->durations)
            array_add(&durations, *ns);
        row->exclusive_ns += pass->exclusive_ns;
    }
    group->row.params[SIDE_A] = common_params(table, members, count);
    row->profile = head->profile;
    row->pass = head->pass;
    row->whole_ns = head->whole_ns;
    row->count = durations.len;
    row->spread = spread_of(&durations);
    array_finish(&durations);
}

/* Without these, most tables of passes fit 80 columns. */
static void imply_uniform_columns(struct table *table)
{
    bool one_kind = true, nothing_nested = true;
    array_each (item, &table->rows) {
        const struct pass_row *row = (const void *)*item, *first = (const void *)*table->rows.items;
        one_kind &= strcmp(row->pass->kind, first->pass->kind) == 0;
        nothing_nested &= row->exclusive_ns == row->spread.sum;
    }
    if (one_kind)
        strings_add(&table->implied, "event");
    if (nothing_nested)
        strings_add(&table->implied, "exclusive");
}

void summary_passes(struct table *table, const struct summary *summary, const char *keys)
{
    struct table members = {.kind = &members_kind};
    begin(table, &passes_kind, summary);
    array_each (profile, &summary->profiles) {
        double whole_ns = 0;
        array_each (pass, &profile->passes)
            whole_ns += kind_role_of(pass->kind) == ROLE_CPU ? 0 : pass->exclusive_ns;
        array_each (pass, &profile->passes)
            *(struct pass_row *)table_add(&members) = (struct pass_row){
                {.row.params = {pass->params}}, profile, pass, .whole_ns = whole_ns};

        /* Nested time counts once in a total. */
        *(struct pass_row *)table_add_total(table) =
            (struct pass_row){{.row.is_total = true},
                              profile,
                              .count = profile->occupancy.spans,
                              {whole_ns, NAN, NAN, NAN, NAN, NAN, NAN},
                              whole_ns,
                              whole_ns};
    }
    group_rows(table, &members, &(struct grouping){"workload,event", keys, .add_up = add_up});
    imply_uniform_columns(table);
    table_finish(&members);
}
