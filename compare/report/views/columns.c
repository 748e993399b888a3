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

TEXT_GETTER(get_event, row->event, row->event->kind)
TEXT_GETTER(get_verdict, row->event,
            row->finding ? verdict_name(row->finding->verdict) : "unmatched")
TEXT_GETTER(get_evidence, row->total.events, evidence_name(row->total.evidence))
GETTER(get_name, row->event,
       cell_of_text(describe_title(row_params(&row->group.row), row->event->kind)))
GETTER(get_differences, row->finding,
       cell_of_text(describe_differences(row->group.row.params[SIDE_A],
                                         row->group.row.params[SIDE_B])))
NUMBER_GETTER(get_index, row->event, row->event->sides[event_main_side(row->event)].index)
NUMBER_GETTER(get_side_index, (row->event && SIDE_OF(row->event).present),
              SIDE_OF(row->event).index)
NUMBER_GETTER(get_frame, row->event && row->workload->frame_model != FRAMES_REPEATED,
              row->event->frame)
NUMBER_GETTER(get_context, row->event, row->event->context)
NUMBER_GETTER(get_samples, row->event, SIDE_OF(row->event).samples.len)
NUMBER_GETTER(get_runs, row->finding, OF_SIDE(row->finding->runs))
NUMBER_GETTER(get_mean, row->finding, OF_SIDE(row->finding->mean_ns))
NUMBER_GETTER(get_median, row->finding, OF_SIDE(row->finding->median_ns))
NUMBER_GETTER(get_ks, row->finding, row->finding->ks_statistic)
NUMBER_GETTER(get_pvalue, row->finding, row->finding->ks_pvalue)
NUMBER_GETTER(get_run_pvalue, row->finding, row->finding->run_pvalue)
NUMBER_GETTER(get_detectable, row->finding, row->finding->detectable_percent)
NUMBER_GETTER(get_adjusted, row->finding, row->finding->change.adjusted)
NUMBER_GETTER(get_impact, row->total.events, fabs(row->total.change.delta_ns))
NUMBER_GETTER(get_changed, row->finding,
              row->finding->verdict == VERDICT_HELPED || row->finding->verdict == VERDICT_HURT)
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
/* clang-format on */

#define CHANGE_BRIEF "a,b,change,interval"
#define CHANGE_FULL "evidence,a,b,delta,change,low,high"
#define SUM_FULL CHANGE_FULL ",events,helped,hurt,same,inconclusive,unmatched"

static const struct column event_columns[] = {
    {"workload", CELL_TEXT, .get = get_workload},
    {"frame", CELL_NUMBER, .get = get_frame},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .get = get_index, .heading = "#"},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"verdict", CELL_TEXT, .get = get_verdict},
    {"changed", CELL_NUMBER, .get = get_changed},
    {"only_in", CELL_TEXT, AT(only_in), .heading = "only in"},
    CHANGE_COLUMNS,
    {"adjusted", CELL_NUMBER, .get = get_adjusted},
    {"ks", CELL_STATISTIC, .get = get_ks, .heading = "KS"},
    {"pvalue", CELL_PVALUE, .get = get_pvalue, .heading = "p"},
    {"run_pvalue", CELL_PVALUE, .get = get_run_pvalue},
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

const struct table_kind events_kind = {
    .noun = "event",
    .row_size = sizeof(struct change_row),
    .columns = event_columns,
    .brief = "alias,workload,frame,ctx,event,index,verdict,evidence,only_in,name,"
             "a,b,delta,change,interval,ks,pvalue,differences",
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
    {"error", CELL_NOTE, .get = get_error},
    {0},
};

const struct table_kind workloads_kind = {
    .noun = "workload",
    .row_size = sizeof(struct change_row),
    .columns = workload_columns,
    .brief = "workload," CHANGE_BRIEF ",events,helped,hurt,evidence",
    .full = "workload,alias," SUM_FULL
            ",runs_a,runs_b,warmup_frames_a,warmup_frames_b,frame_model,matched_by,error",
    .rank = "-impact",
};

static const struct column group_columns[] = {SUM_COLUMNS, {0}};

const struct table_kind groups_kind = {
    .noun = "group",
    .row_size = sizeof(struct change_row),
    .columns = group_columns,
    .brief = "alias,+,a,b,delta,change,interval,events,helped,hurt,unmatched,evidence",
    .full = "+,alias," SUM_FULL,
    .rank = "-impact",
};

static const struct column candidate_columns[] = {
    {"rank", CELL_NUMBER, .get = get_rank},
    {"candidate", CELL_TITLE, .get = get_alias},
    SUM_COLUMNS,
    {"limits", CELL_TEXT, AT(limits)},
    {0},
};

const struct table_kind candidates_kind = {
    .noun = "candidate",
    .row_size = sizeof(struct change_row),
    .columns = candidate_columns,
    .brief = "rank,candidate," CHANGE_BRIEF ",helped,hurt,limits",
    .full = "rank,alias," SUM_FULL ",limits",
};
