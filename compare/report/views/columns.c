/* The columns of the tables whose rows are struct change_row. */
#include <math.h>

#include "compare/report/table/describe.h"
#include "compare/report/views/tables.h"

#define ROW_TYPE struct change_row

/* These read the side that the column has as its offset. */
#define SIDE_OF(owner) ((owner)->sides[column->offset])
#define OF_SIDE(array) ((array)[column->offset])

TEXT_GETTER(get_alias, row->comparison, row->comparison->alias_b)
TEXT_GETTER(get_workload, row->workload, row->workload->name)
TEXT_GETTER(get_error, row->workload && row->workload->error, row->workload->error)
TEXT_GETTER(get_frame_model, row->workload && !row->workload->error,
            frame_model_name(row->workload->frame_model))
TEXT_GETTER(get_matched_by, row->workload && row->workload->matched_by, row->workload->matched_by)
NUMBER_GETTER(get_workload_runs, row->workload, SIDE_OF(row->workload).runs)
NUMBER_GETTER(get_warmup, row->workload, SIDE_OF(row->workload).warmup_frames)

#define EVENT (&row->finding->event)
#define MATCHED (row->finding && !row->only_in)

TEXT_GETTER(get_event, row->finding, EVENT->kind)
TEXT_GETTER(get_verdict, row->finding,
            row->only_in && !row->of_passes ? "unmatched" : verdict_name(row->finding->verdict))
TEXT_GETTER(get_evidence, row->total.events || row->gpu_time,
            evidence_name(row->gpu_time ? row->gpu_time->evidence : row->total.evidence))
GETTER(get_name, row->finding,
       cell_of_text(row->of_passes ? describe_pass(EVENT)
                                   : describe_title(row_params(&row->group.row), EVENT->kind)))
GETTER(get_key, row->finding, cell_of_text(xasprintf(PASS_KEY_FORMAT, PASS_KEY(EVENT))))
GETTER(get_differences, MATCHED, cell_of_text(describe_differences(EVENT)))
NUMBER_GETTER(get_index, row->finding, EVENT->sides[event_main_side(EVENT)].index)
NUMBER_GETTER(get_side_index, (row->finding && SIDE_OF(EVENT).present), SIDE_OF(EVENT).index)
NUMBER_GETTER(get_frame, row->finding && row->workload->frame_model != FRAMES_REPEATED,
              EVENT->frame)
NUMBER_GETTER(get_context, row->finding, EVENT->context)
NUMBER_GETTER(get_samples, row->finding, SIDE_OF(EVENT).samples.len)
NUMBER_GETTER(get_runs, MATCHED, OF_SIDE(row->finding->runs))
NUMBER_GETTER(get_mean, MATCHED, OF_SIDE(row->finding->mean_ns))
NUMBER_GETTER(get_median, MATCHED, OF_SIDE(row->finding->median_ns))
NUMBER_GETTER(get_ks, MATCHED, row->finding->ks.statistic)
NUMBER_GETTER(get_pvalue, MATCHED, row->finding->ks.pvalue)
NUMBER_GETTER(get_run_pvalue, MATCHED, row->finding->run_pvalue)
NUMBER_GETTER(get_detectable, MATCHED, row->finding->detectable_percent)
NUMBER_GETTER(get_adjusted, MATCHED, row->finding->change.adjusted)
NUMBER_GETTER(get_guessed, MATCHED, EVENT->guessed)
NUMBER_GETTER(get_count, row->finding, finding_per_frame(row->finding, (enum side)column->offset))
NUMBER_GETTER(get_frame_delta, row->finding || row->of_passes,
              row->finding ? finding_frame_delta(row->finding) : row->total.change.delta_ns)
NUMBER_GETTER(get_impact, row->total.events || row->of_passes,
              fabs(row->of_passes && row->finding ? finding_frame_delta(row->finding)
                                                  : row->total.change.delta_ns))
NUMBER_GETTER(get_changed, MATCHED || (row->finding && row->of_passes),
              row->finding->verdict > VERDICT_SAME || row->finding->count_changed)

/* "3", or "0.25 → 0.9" where it changed; nothing for a pass that runs once a frame. */
static struct cell get_counts(const void *item, const struct column *column)
{
    (void)column;
    const struct finding *pass = ((const struct change_row *)item)->finding;
    if (!pass)
        return cell_of_text(NULL);
    double usual = finding_per_frame(pass, event_main_side(&pass->event));
    if (pass->count_changed)
        return cell_of_text(xasprintf("%s → %s", describe_count(usual).text,
                                      describe_count(finding_per_frame(pass, SIDE_B)).text));
    return cell_of_text(fabs(usual - 1) < 0.005 ? NULL : xstrdup(describe_count(usual).text));
}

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
NUMBER_GETTER(get_gpu_impact, row->gpu_time,
              fabs(row->gpu_time->change.percent) +
                  (verdict_is_change(row->gpu_time->verdict) ? 1e9 : 0))

static struct cell get_passes_with(const void *item, const struct column *column)
{
    const struct change_row *row = item;
    size_t count = row->workload ? 0 : row->comparison->pass_verdicts[column->offset];
    for (size_t i = 0; row->workload && i < row->workload->passes.len; i++)
        count += row->workload->passes.items[i]->verdict == column->offset;
    return cell_of_number((double)count);
}

NUMBER_GETTER(get_rank, row->rank, row->rank)

#define AT(field) .offset = offsetof(struct change_row, field)

/* clang-format off */
#define BOTH_SIDES(name, type, getter)                                                             \
    {name "_a", type, .offset = SIDE_A, .get = (getter)},                                          \
    {name "_b", type, .offset = SIDE_B, .get = (getter)}

#define CHANGE_COLUMNS                                                                             \
    {"alias", CELL_TEXT, .get = get_alias},                                                        \
    {"evidence", CELL_TEXT, .get = get_evidence},                                                  \
    {"a", CELL_DURATION, AT(total.change.ns[SIDE_A]), .heading = "A"},                             \
    {"b", CELL_DURATION, AT(total.change.ns[SIDE_B]), .heading = "B"},                             \
    {"delta", CELL_DELTA, AT(total.change.delta_ns)},                                              \
    {"delta_low", CELL_DELTA, AT(total.change.low_ns)},                                            \
    {"delta_high", CELL_DELTA, AT(total.change.high_ns)},                                          \
    {"impact", CELL_DURATION, .get = get_impact},                                                  \
    {"change", CELL_CHANGE, AT(total.change.percent)},                                             \
    {"interval", CELL_INTERVAL, AT(total.change.low_percent)},                                     \
    {"low", CELL_CHANGE, AT(total.change.low_percent)},                                            \
    {"high", CELL_CHANGE, AT(total.change.high_percent)}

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
    {name "_low", CELL_CHANGE, .offset = (metric), .get = get_metric_low},                         \
    {name "_high", CELL_CHANGE, .offset = (metric), .get = get_metric_high}

#define WHOLE_COLUMNS                                                                              \
    METRIC_COLUMNS("gpu_time", METRIC_GPU_TIME, "GPU time"),                                       \
    {"passes_helped", CELL_COUNT, .offset = VERDICT_HELPED, .get = get_passes_with,                \
     .heading = "helped"},                                                                         \
    {"passes_hurt", CELL_COUNT, .offset = VERDICT_HURT, .get = get_passes_with, .heading = "hurt"}
/* clang-format on */

#define GPU_BRIEF "gpu_time_verdict,gpu_time_a,gpu_time_b,gpu_time_change,gpu_time_interval"
#define METRIC_FULL(name)                                                                          \
    name "_verdict," name "_a," name "_b," name "_change," name "_low," name "_high"
#define CHANGE_FULL "evidence,a,b,delta,change,low,high"
#define SUM_FULL CHANGE_FULL ",events,helped,hurt,same,inconclusive,unmatched"

static const struct column finding_columns[] = {
    {"workload", CELL_TEXT, .get = get_workload},
    {"frame", CELL_NUMBER, .get = get_frame},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .get = get_index, .heading = "#"},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"key", CELL_TEXT, .get = get_key},
    {"verdict", CELL_TEXT, .get = get_verdict},
    {"changed", CELL_NUMBER, .get = get_changed},
    {"only_in", CELL_TEXT, AT(only_in), .heading = "only in"},
    CHANGE_COLUMNS,
    {"executions", CELL_TEXT, .get = get_counts, .heading = "×"},
    BOTH_SIDES("executions", CELL_NUMBER, get_count),
    {"frame_delta", CELL_DELTA, .get = get_frame_delta, .heading = "per frame"},
    {"guessed", CELL_NUMBER, .get = get_guessed},
    {"adjusted", CELL_NUMBER, .get = get_adjusted},
    {"ks", CELL_STATISTIC, .get = get_ks, .heading = "KS"},
    {"pvalue", CELL_PVALUE, .get = get_pvalue, .heading = "p"},
    {"run_pvalue", CELL_PVALUE, .get = get_run_pvalue, .heading = "p (runs)"},
    {"detectable", CELL_SHARE, .get = get_detectable},
    BOTH_SIDES("index", CELL_NUMBER, get_side_index),
    BOTH_SIDES("mean", CELL_DURATION, get_mean),
    BOTH_SIDES("median", CELL_DURATION, get_median),
    BOTH_SIDES("samples", CELL_COUNT, get_samples),
    BOTH_SIDES("runs", CELL_COUNT, get_runs),
    {"differences", CELL_NOTE, .get = get_differences},
    PARAM_COLUMNS,
    {0},
};

const struct table_kind passes_kind = {
    .noun = "pass",
    .row_size = sizeof(struct change_row),
    .columns = finding_columns,
    .brief = "alias,workload,ctx,event,index,verdict,evidence,name,executions,a,b,change,interval,"
             "frame_delta,"
             "run_pvalue,differences",
    .full = "workload,alias,key,ctx,index,event,name,verdict," CHANGE_FULL
            ",executions_a,executions_b,frame_delta,ks,pvalue,run_pvalue,adjusted,guessed,median_a,"
            "median_b,"
            "samples_a,samples_b,runs_a,runs_b,differences,*",
    .rank = "-changed,-impact",
};

const struct table_kind events_kind = {
    .noun = "event",
    .row_size = sizeof(struct change_row),
    .columns = finding_columns,
    .brief = "alias,workload,frame,ctx,event,index,verdict,evidence,only_in,name,"
             "a,b,delta,change,interval,ks,run_pvalue,differences",
    .full = "workload,alias,frame,ctx,index,event,name,verdict," CHANGE_FULL
            ",ks,pvalue,run_pvalue,adjusted,median_a,median_b,samples_a,samples_b,runs_a,runs_b,"
            "only_in,differences,*",
    .rank = "-changed,-impact",
};

static const struct column workload_columns[] = {
    {"workload", CELL_TITLE, .get = get_workload},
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
    {"gpu_impact", CELL_NUMBER, .get = get_gpu_impact},
    {"error", CELL_NOTE, .get = get_error},
    {0},
};

const struct table_kind workloads_kind = {
    .noun = "workload",
    .row_size = sizeof(struct change_row),
    .columns = workload_columns,
    .brief = "workload," GPU_BRIEF ",frame_time_change,frame_time_p99_change,evidence",
    .full = "workload,alias," SUM_FULL
            ",runs_a,runs_b,warmup_frames_a,warmup_frames_b,frame_model,matched_by,"
            "error," METRIC_FULL("gpu_time") "," METRIC_FULL("frame_time") "," METRIC_FULL("frame_"
                                                                                           "time_"
                                                                                           "p99") "," METRIC_FULL(
                "run_time") "," METRIC_FULL("cpu_time") "," METRIC_FULL("compile_time") ",passes_"
                                                                                        "helped,"
                                                                                        "passes_"
                                                                                        "hurt",
    .rank = "-gpu_impact",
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
    {"candidate", CELL_TITLE, .get = get_alias},
    SUM_COLUMNS,
    WHOLE_COLUMNS,
    {"limits", CELL_TEXT, AT(limits)},
    {0},
};

const struct table_kind candidates_kind = {
    .noun = "candidate",
    .row_size = sizeof(struct change_row),
    .columns = candidate_columns,
    .brief = "rank,candidate," GPU_BRIEF ",passes_helped,passes_hurt,limits",
    .full = "rank,alias," SUM_FULL ",limits," METRIC_FULL("gpu_time") ",passes_helped,passes_hurt",
};
