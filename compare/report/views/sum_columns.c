/* The columns of the tables whose rows add up passes: workloads, groups and candidates. */
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/analysis/pictures.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/columns.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"

TEXT_GETTER(get_error, row->workload && row->workload->error, row->workload->error)
TEXT_GETTER(get_frame_model, row->workload && !row->workload->error,
            frame_model_name(row->workload->frame_model))
TEXT_GETTER(get_matched_by, row->workload && row->workload->matched_by, row->workload->matched_by)
NUMBER_GETTER(get_workload_runs, row->workload, SIDE_OF(row->workload).runs)
NUMBER_GETTER(get_warmup, row->workload, SIDE_OF(row->workload).warmup_frames)
GETTER(get_workload_note, row->workload, cell_of_text(describe_workload_note(row->workload)))
TEXT_GETTER(get_outcome,
            row->gpu_time || (row->workload ? row->workload->error != NULL : row->rank > 0),
            row->gpu_time ? verdict_name(row->gpu_time->verdict) : "not compared")

/* A column of one of a workload's metrics has the metric as its offset. */
static const struct finding *metric_of(const struct change_row *row, const struct column *column)
{
    if (column->offset == METRIC_GPU_TIME || !row->workload)
        return column->offset == METRIC_GPU_TIME ? row->gpu_time : NULL;
    return workload_metric(row->workload, (enum metric)column->offset);
}

#define METRIC metric_of(row, column)
TEXT_GETTER(get_metric_verdict, METRIC, verdict_name(METRIC->verdict))
NUMBER_GETTER(get_metric_a, METRIC, METRIC->change.ns[SIDE_A])
NUMBER_GETTER(get_metric_b, METRIC, METRIC->change.ns[SIDE_B])
NUMBER_GETTER(get_metric_change, METRIC, METRIC->change.percent)
NUMBER_GETTER(get_metric_low, METRIC, METRIC->change.low_percent)
NUMBER_GETTER(get_metric_high, METRIC, METRIC->change.high_percent)
GETTER(get_metric_interval, METRIC,
       ((struct cell){METRIC->change.low_percent, METRIC->change.high_percent, NULL}))
TEXT_GETTER(get_metric_estimate, METRIC, describe_change(&METRIC->change).text)
TEXT_GETTER(get_metric_outcome, METRIC, describe_outcome(METRIC).text)

/* Workloads whose picture differs come first, then hurt ones, then helped ones, and then those
 * where only something else changed. */
static struct cell get_concern(const void *item, const struct column *column)
{
    (void)column;
    const struct change_row *row = item;
    if (!row->gpu_time || !row->workload)
        return cell_of_text(NULL);
    bool other = false;
    for (enum metric metric = 0; metric < METRICS; metric++)
        other |= verdict_is_change(row->workload->metrics[metric].verdict);
    array_each (pass, &row->workload->passes)
        other |= (*pass)->verdict > VERDICT_SAME;
    enum verdict verdict = row->gpu_time->verdict;
    if (row->workload->pictures.first)
        return cell_of_number(4);
    return cell_of_number(verdict == VERDICT_HURT ? 3 : verdict == VERDICT_HELPED ? 2 : other);
}

NUMBER_GETTER(get_gpu_impact, row->gpu_time, fabs(row->gpu_time->change.percent))

static struct cell get_passes_with(const void *item, const struct column *column)
{
    const struct change_row *row = item;
    size_t count = row->workload ? 0 : row->comparison->pass_verdicts[column->offset];
    for (size_t i = 0; row->workload && i < row->workload->passes.len; i++)
        count += row->workload->passes.items[i]->verdict == column->offset;
    return cell_of_number((double)count);
}

TEXT_GETTER(get_candidate_picture, row->comparison &&comparison_is_inspected(row->comparison),
            picture_verdict_name(comparison_picture_verdict(row->comparison)))
NUMBER_GETTER(get_rank, row->rank, row->rank)

static struct cell get_changed_passes(const void *item, const struct column *column)
{
    (void)column;
    const size_t *verdicts = ((const struct change_row *)item)->comparison->pass_verdicts;
    struct strings parts = {0};
    for (enum verdict verdict = VERDICT_HELPED; verdict < VERDICTS; verdict++) {
        if (verdicts[verdict])
            strings_addf(&parts, "%zu %s", verdicts[verdict], verdict_name(verdict));
    }
    return cell_of_text(strings_join_and_finish(&parts, ", "));
}

/* The alias of a sweep spells its value, unless that has characters which an alias cannot. */
static struct cell get_candidate_note(const void *item, const struct column *column)
{
    (void)column;
    const struct comparison *comparison = ((const struct change_row *)item)->comparison;
    const char *swept = swept_setting(comparison);
    if (swept && !text_ends_with(comparison->alias_b, strchr(swept, '=') + 1))
        swept = NULL;
    struct strings differences = {0}, parts = {0};
    setup_list_differences(&differences, comparison);
    array_each (phrase, &differences) {
        if (!swept || !text_starts_with(*phrase, swept))
            strings_add(&parts, *phrase);
    }
    strings_finish(&differences);
    if (comparison_picture_differs(comparison))
        strings_add(&parts, "its picture is different");
    char *reservation = describe_reservation(comparison);
    if (reservation)
        array_add(&parts, reservation);
    return cell_of_text(strings_join_and_finish(&parts, "; "));
}

/* clang-format off */
#define SUM_COLUMNS                                                                                \
    CHANGE_COLUMNS,                                                                                \
    {"events", CELL_COUNT, AT(total.events)},                                                      \
    {"helped", CELL_COUNT, AT(total.verdicts[VERDICT_HELPED])},                                    \
    {"hurt", CELL_COUNT, AT(total.verdicts[VERDICT_HURT])},                                        \
    {"same", CELL_COUNT, AT(total.verdicts[VERDICT_SAME])},                                        \
    {"inconclusive", CELL_COUNT, AT(total.verdicts[VERDICT_INCONCLUSIVE])},                        \
    {"unmatched", CELL_COUNT, AT(unmatched)}

#define METRIC_COLUMNS(name, metric, title)                                                        \
    {name "_verdict", CELL_TEXT, .offset = (metric), .get = get_metric_verdict, .heading = "verdict"}, \
    {name "_a", CELL_DURATION, .offset = (metric), .get = get_metric_a, .heading = "A"},           \
    {name "_b", CELL_DURATION, .offset = (metric), .get = get_metric_b, .heading = "B"},           \
    {name "_change", CELL_CHANGE, .offset = (metric), .get = get_metric_change, .heading = (title)}, \
    {name "_interval", CELL_INTERVAL, .offset = (metric), .get = get_metric_interval,              \
     .heading = "interval"},                                                                       \
    {name "_estimate", CELL_FIGURE, .offset = (metric), .get = get_metric_estimate,                \
     .heading = title " per frame"},                                                               \
    {name "_outcome", CELL_FIGURE, .offset = (metric), .get = get_metric_outcome, .heading = (title)}, \
    {name "_low", CELL_CHANGE, .offset = (metric), .get = get_metric_low},                         \
    {name "_high", CELL_CHANGE, .offset = (metric), .get = get_metric_high}

#define WHOLE_COLUMNS                                                                              \
    {"outcome", CELL_TITLE, .get = get_outcome, .heading = "verdict"},                             \
    METRIC_COLUMNS("gpu_time", METRIC_GPU_TIME, "GPU time"),                                       \
    {"passes_helped", CELL_COUNT, .offset = VERDICT_HELPED, .get = get_passes_with},               \
    {"passes_hurt", CELL_COUNT, .offset = VERDICT_HURT, .get = get_passes_with}
/* clang-format on */

#define METRIC_FULL(name)                                                                          \
    name "_verdict," name "_a," name "_b," name "_change," name "_low," name "_high"
#define SUM_FULL CHANGE_FULL ",events,helped,hurt,same,inconclusive,unmatched"

static const struct column workload_columns[] = {
    {"workload", CELL_TITLE, .get = change_get_workload},
    SUM_COLUMNS,
    BOTH_SIDES("runs", CELL_COUNT, get_workload_runs),
    BOTH_SIDES("warmup_frames", CELL_COUNT, get_warmup),
    {"frame_model", CELL_TEXT, .get = get_frame_model},
    {"matched_by", CELL_TEXT, .get = get_matched_by},
    WHOLE_COLUMNS,
    METRIC_COLUMNS("frame_time", METRIC_FRAME_TIME, "frame time"),
    METRIC_COLUMNS("frame_time_p99", METRIC_FRAME_TIME_P99, "p99"),
    METRIC_COLUMNS("run_time", METRIC_RUN_TIME, "run time"),
    METRIC_COLUMNS("cpu_time", METRIC_CPU_TIME, "CPU time"),
    METRIC_COLUMNS("compile_time", METRIC_COMPILE_TIME, "compile time"),
    {"picture", CELL_TEXT, .get = change_get_picture},
    {"gpu_impact", CELL_NUMBER, .get = get_gpu_impact},
    {"concern", CELL_NUMBER, .get = get_concern},
    {"note", CELL_NOTE, .get = get_workload_note},
    {"error", CELL_NOTE, .get = get_error},
    {0},
};

const struct table_kind workloads_kind = {
    .noun = "workload",
    .row_size = sizeof(struct change_row),
    .columns = workload_columns,
    .brief = "workload,outcome,gpu_time_a,gpu_time_b,gpu_time_estimate,frame_time_outcome,"
             "frame_time_p99_outcome,evidence,note",
    /* clang-format off */
    .full = "workload,alias," SUM_FULL ","
            "runs_a,runs_b,warmup_frames_a,warmup_frames_b,frame_model,matched_by,error,"
            METRIC_FULL("gpu_time") "," METRIC_FULL("frame_time") ","
            METRIC_FULL("frame_time_p99") "," METRIC_FULL("run_time") ","
            METRIC_FULL("cpu_time") "," METRIC_FULL("compile_time") ",passes_helped,passes_hurt,?picture",
    /* clang-format on */
    .rank = "-concern,-gpu_impact",
};

static const struct column group_columns[] = {
    SUM_COLUMNS, {"passes", CELL_COUNT, AT(total.events)}, {0}};

const struct table_kind groups_kind = {
    .noun = "group",
    .row_size = sizeof(struct change_row),
    .columns = group_columns,
    .brief = "alias,+,a,b,delta,change,interval,events,helped,hurt,unmatched,evidence",
    .full = "+,alias," SUM_FULL,
    .rank = "-impact",
};

const struct table_kind pass_groups_kind = {
    .noun = "group",
    .row_size = sizeof(struct change_row),
    .columns = group_columns,
    .brief = "alias,+,a,b,delta,change,interval,passes,helped,hurt,evidence",
    .full = "+,alias," CHANGE_FULL ",passes,helped,hurt,same,inconclusive",
    .rank = "-impact",
};

static const struct column candidate_columns[] = {
    {"rank", CELL_NUMBER, .get = get_rank},
    {"candidate", CELL_TITLE, .get = change_get_alias},
    SUM_COLUMNS,
    WHOLE_COLUMNS,
    {"picture", CELL_TEXT, .get = get_candidate_picture},
    {"limits", CELL_TEXT, AT(limits)},
    {"passes", CELL_TEXT, .get = get_changed_passes},
    {"note", CELL_NOTE, .get = get_candidate_note},
    {0},
};

const struct table_kind candidates_kind = {
    .noun = "candidate",
    .row_size = sizeof(struct change_row),
    .columns = candidate_columns,
    .brief = "rank,candidate,outcome,gpu_time_estimate,+,passes,limits,note",
    .full = "rank,alias," SUM_FULL
            ",limits," METRIC_FULL("gpu_time") ",passes_helped,passes_hurt,?picture",
};
