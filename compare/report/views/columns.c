/* The columns of a comparison's tables. A figure is a path into the JSON; only words, and what is
 * read of every row to rank them or to choose columns, are worked out here. */
#include <math.h>

#include "compare/analysis/pictures.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/fact_sentences.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/tables.h"

#define ROW_TYPE struct change_row
#define PASS (row->finding)
#define MATCHED (PASS && finding_is_matched(PASS))

TEXT_GETTER(get_alias, true, row->comparison->alias_b)
TEXT_GETTER(get_event, PASS, PASS->event.kind)
TEXT_GETTER(get_evidence, PASS || row->total,
            evidence_name(PASS ? PASS->evidence : row->total->evidence))
NUMBER_GETTER(get_context, PASS, PASS->event.context)
GETTER(get_parent, PASS, cell_of_text(describe_parent(PASS)))
GETTER(get_outcome, PASS, cell_of_text(describe_pass_verdict(PASS)))
GETTER(get_executions, PASS, cell_of_text(describe_executions(PASS)))
GETTER(get_note, PASS, cell_of_text(describe_pass_note(PASS, false)))
GETTER(get_explanation, PASS, cell_of_text(xstrdup_or_null(describe_pass_facts(PASS))))
GETTER(get_differences, MATCHED, cell_of_text(describe_differences(&PASS->event)))
NUMBER_GETTER(get_changed, MATCHED || (PASS && row->of_passes),
              PASS->verdict > VERDICT_SAME || PASS->count_changed)
NUMBER_GETTER(get_impact, MATCHED || row->of_passes || row->total,
              fabs(row->total       ? row->total->change.delta_ns
                   : row->of_passes ? finding_frame_delta(PASS)
                                    : PASS->change.delta_ns))
/* A change that is sure but under the threshold has a p-value that would contradict its verdict. */
NUMBER_GETTER(get_verdict_pvalue, PASS &&verdict_is_change(PASS->verdict),
              PASS->evidence == EVIDENCE_FRAMES ? PASS->ks.pvalue : PASS->run_pvalue)
TEXT_GETTER(get_picture, row->workload && row->workload->facts,
            picture_verdict_name(row->workload->pictures.verdict))

/* clang-format off */
#define BOTH_SIDES(name, type, member)                                                             \
    {name "_a", type, .path = "a." member}, {name "_b", type, .path = "b." member}

/* Of the row itself, or else of its total. */
#define OWN(member) .path = member "|total." member
#define CHANGE_COLUMNS                                                                             \
    {"alias", CELL_TEXT, .get = get_alias},                                                        \
    {"a", CELL_DURATION, OWN("a.duration"), .heading = "A"},                                       \
    {"b", CELL_DURATION, OWN("b.duration"), .heading = "B"},                                       \
    {"delta", CELL_DELTA, OWN("change")},                                                          \
    {"delta_low", CELL_DELTA, OWN("change.interval.low")},                                         \
    {"delta_high", CELL_DELTA, OWN("change.interval.high")},                                       \
    {"impact", CELL_DURATION, .get = get_impact},                                                  \
    {"change", CELL_CHANGE, OWN("change")},                                                        \
    {"interval", CELL_INTERVAL, OWN("change.interval")},                                           \
    {"low", CELL_CHANGE, OWN("change.interval.low")},                                              \
    {"high", CELL_CHANGE, OWN("change.interval.high")}
#define CHANGE_FULL "evidence,a,b,delta,change,low,high"
/* clang-format on */

/* ---- Passes and events ---- */

static const struct column finding_columns[] = {
    {"workload", CELL_TEXT, .path = "workload"},
    {"frame", CELL_NUMBER, .path = "frame|first_frame"},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .path = "index", .heading = "#"},
    {"event", CELL_TEXT, .get = get_event, .also = "kind", .if_varied = true},
    {"name", CELL_TITLE, .path = "name"},
    {"parent", CELL_TITLE, .get = get_parent, .heading = "in pass"},
    {"key", CELL_TEXT, .path = "key"},
    {"verdict", CELL_TEXT, .path = "verdict"},
    {"outcome", CELL_TEXT, .get = get_outcome, .heading = "verdict"},
    {"changed", CELL_NUMBER, .get = get_changed},
    {"only_in", CELL_TEXT, .path = "alias", .heading = "only in"},
    CHANGE_COLUMNS,
    {"evidence", CELL_TEXT, .get = get_evidence, .if_varied = true},
    {"executions", CELL_FIGURE, .get = get_executions, .heading = "×"},
    BOTH_SIDES("executions", CELL_NUMBER, "per_frame"),
    {"frame_delta", CELL_DELTA, .path = "frame_change", .heading = "per frame"},
    {"guessed", CELL_NUMBER, .path = "guessed"},
    {"adjusted", CELL_NUMBER, .path = "adjusted"},
    {"ks", CELL_STATISTIC, .path = "ks.statistic", .heading = "KS"},
    {"pvalue", CELL_PVALUE, .path = "ks.pvalue", .heading = "p (KS)", .also = "p"},
    {"verdict_pvalue", CELL_PVALUE, .get = get_verdict_pvalue, .heading = "p"},
    {"run_pvalue", CELL_PVALUE, .path = "between_runs.pvalue", .heading = "p (runs)"},
    {"detectable", CELL_SHARE, .path = "detectable"},
    BOTH_SIDES("index", CELL_NUMBER, "index"),
    BOTH_SIDES("mean", CELL_DURATION, "mean"),
    BOTH_SIDES("median", CELL_DURATION, "median"),
    BOTH_SIDES("samples", CELL_COUNT, "samples"),
    BOTH_SIDES("runs", CELL_COUNT, "runs"),
    {"differences", CELL_NOTE, .get = get_differences},
    {"note", CELL_NOTE, .get = get_note},
    {"explanation", CELL_NOTE, .get = get_explanation},
    {"workload_picture", CELL_TEXT, .get = get_picture},
    PARAM_COLUMNS,
    {0},
};

#define BOTH(key) "?a." key ",?b." key ","
#define INSPECTED_FULL                                                                             \
    "?parent,?workload_picture,?picture,?differing_pixels," BOTH("vertices") BOTH("primitives")    \
        BOTH("fragment_invocations") BOTH("compute_invocations") "?explanation,"

const struct table_kind passes_kind = {
    .noun = "pass",
    .row_size = sizeof(struct change_row),
    .columns = finding_columns,
    .brief = "alias,workload,ctx,event,index,name,parent,outcome,evidence,executions,a,b,change,"
             "interval,frame_delta,verdict_pvalue,note",
    .full = "workload,alias,key,ctx,index,event,name,verdict," CHANGE_FULL
            ",executions_a,executions_b,frame_delta,ks,pvalue,run_pvalue,adjusted,guessed,median_a,"
            "median_b,samples_a,samples_b,runs_a,runs_b,differences," INSPECTED_FULL "*",
    .rank = "-changed,-impact",
    .id = "key",
};

const struct table_kind events_kind = {
    .noun = "event",
    .row_size = sizeof(struct change_row),
    .columns = finding_columns,
    .brief = "alias,workload,frame,ctx,event,index,verdict,evidence,only_in,name,parent,"
             "a,b,delta,change,interval,verdict_pvalue,note",
    .full = "workload,alias,frame,ctx,index,event,name,verdict," CHANGE_FULL
            ",ks,pvalue,run_pvalue,adjusted,median_a,median_b,samples_a,samples_b,runs_a,runs_b,"
            "only_in,differences," INSPECTED_FULL "*",
    .rank = "-changed,-impact",
};

/* ---- Groups ---- */

/* clang-format off */
#define SUM_COLUMNS                                                                                \
    CHANGE_COLUMNS,                                                                                \
    {"evidence", CELL_TEXT, .if_varied = true,                                                     \
     .path = "gpu_time.evidence|overall.evidence|total.evidence"},                                 \
    {"events", CELL_COUNT, .path = "total.events"},                                                \
    {"helped", CELL_COUNT, .path = "total.helped"},                                                \
    {"hurt", CELL_COUNT, .path = "total.hurt"},                                                    \
    {"same", CELL_COUNT, .path = "total.same"},                                                    \
    {"inconclusive", CELL_COUNT, .path = "total.inconclusive"},                                    \
    {"unmatched", CELL_COUNT, .path = "unmatched", .mostly_zero = true}
#define SUM_FULL CHANGE_FULL ",events,helped,hurt,same,inconclusive,unmatched"
/* clang-format on */

static const struct column group_columns[] = {
    SUM_COLUMNS, {"passes", CELL_COUNT, .path = "total.events"}, {0}};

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

/* ---- Workloads and candidates ---- */

static struct cell outcome_of(const struct workload *workload, size_t metric)
{
    const struct finding *finding = workload_metric(workload, (enum metric)metric);
    return cell_of_text(finding ? xstrdup(describe_outcome(finding).text) : NULL);
}

struct cell change_get_crossing(const void *item, const struct column *column)
{
    const struct change_row *row = item;
    const struct workload *first = row->comparison->workloads.items;
    const struct workload *workload =
        row->workload ? &row->comparison[column->offset].workloads.items[row->workload - first]
                      : &first[column->offset];
    return workload->error ? cell_of_text(xstrdup("not compared"))
                           : outcome_of(workload, METRIC_GPU_TIME);
}

/* Workloads whose picture differs come first, then hurt ones, then helped ones, and then those
 * where only something else changed. */
static int concern_of(const struct workload *workload)
{
    bool other = false;
    for (enum metric metric = 0; metric < METRICS; metric++)
        other |= verdict_is_change(workload->metrics[metric].verdict);
    array_each (pass, &workload->passes)
        other |= (*pass)->verdict > VERDICT_SAME;
    enum verdict verdict = workload->metrics[METRIC_GPU_TIME].verdict;
    return workload->pictures.first    ? 4
           : verdict == VERDICT_HURT   ? 3
           : verdict == VERDICT_HELPED ? 2
                                       : other;
}

#define GPU_TIME                                                                                   \
    (row->workload ? &row->workload->metrics[METRIC_GPU_TIME] : &row->comparison->overall)
TEXT_GETTER(get_verdict, true,
            finding_is_matched(GPU_TIME) ? verdict_name(GPU_TIME->verdict) : "not compared")
NUMBER_GETTER(get_concern, finding_is_matched(GPU_TIME), concern_of(row->workload))
NUMBER_GETTER(get_gpu_impact, finding_is_matched(GPU_TIME), fabs(GPU_TIME->change.percent))
GETTER(get_metric_outcome, true, outcome_of(row->workload, column->offset))
GETTER(get_workload_note, true, cell_of_text(describe_workload_note(row->workload)))
GETTER(get_candidate_note, true, cell_of_text(describe_candidate(row->comparison)))
GETTER(get_changed_passes, true, cell_of_text(describe_changed_passes(row->comparison)))
TEXT_GETTER(get_candidate_picture, comparison_is_inspected(row->comparison) || column->offset,
            comparison_is_inspected(row->comparison)
                ? picture_verdict_name(comparison_picture_verdict(row->comparison))
                : "not checked")

/* clang-format off */
#define METRIC_COLUMNS(name, member)                                                               \
    {name "_verdict", CELL_TEXT, .path = member ".verdict"},                                       \
    {name "_a", CELL_DURATION, .path = member ".a.duration", .heading = "A"},                      \
    {name "_b", CELL_DURATION, .path = member ".b.duration", .heading = "B"},                      \
    {name "_change", CELL_CHANGE, .path = member ".change", .heading = "GPU time"},                \
    {name "_low", CELL_CHANGE, .path = member ".change.interval.low"},                             \
    {name "_high", CELL_CHANGE, .path = member ".change.interval.high"}
#define METRIC_FULL(name)                                                                          \
    name "_verdict," name "_a," name "_b," name "_change," name "_low," name "_high,"

#define WHOLE_COLUMNS(gpu_time)                                                                    \
    SUM_COLUMNS,                                                                                   \
    METRIC_COLUMNS("gpu_time", gpu_time),                                                          \
    {"gpu_time_interval", CELL_INTERVAL, .path = gpu_time ".change.interval", .heading = "interval"}, \
    {"outcome", CELL_TITLE, .get = get_verdict, .heading = "verdict"},                             \
    {"passes_helped", CELL_COUNT, .path = "pass_verdicts.helped"},                                 \
    {"passes_hurt", CELL_COUNT, .path = "pass_verdicts.hurt"}

static const struct column workload_columns[] = {
    {"workload", CELL_TITLE, .path = "name"},
    WHOLE_COLUMNS("gpu_time"),
    BOTH_SIDES("runs", CELL_COUNT, "runs"),
    BOTH_SIDES("warmup_frames", CELL_COUNT, "warmup_frames"),
    {"frame_model", CELL_TEXT, .path = "frame_model"},
    {"matched_by", CELL_TEXT, .path = "matched_by"},
    METRIC_COLUMNS("frame_time", "frame_time"),
    METRIC_COLUMNS("frame_time_p99", "frame_time_p99"),
    METRIC_COLUMNS("run_time", "cpu.run_time"),
    METRIC_COLUMNS("cpu_time", "cpu.cpu_time"),
    METRIC_COLUMNS("compile_time", "cpu.compile_time"),
    {"frame_time_outcome", CELL_FIGURE, .offset = METRIC_FRAME_TIME, .get = get_metric_outcome, .heading = "frame time"},
    {"p99_outcome", CELL_FIGURE, .offset = METRIC_FRAME_TIME_P99, .get = get_metric_outcome, .heading = "p99"},
    {"picture", CELL_TEXT, .get = get_picture},
    {"gpu_impact", CELL_NUMBER, .get = get_gpu_impact},
    {"concern", CELL_NUMBER, .get = get_concern},
    {"note", CELL_NOTE, .get = get_workload_note},
    {"error", CELL_NOTE, .path = "error"},
    {0},
};

const struct table_kind workloads_kind = {
    .noun = "workload",
    .row_size = sizeof(struct change_row),
    .columns = workload_columns,
    .brief = "workload,outcome,gpu_time_a,gpu_time_b,gpu_time_change,gpu_time_interval,"
             "frame_time_outcome,p99_outcome,evidence,note",
    .full = "workload,alias," SUM_FULL ","
            "runs_a,runs_b,warmup_frames_a,warmup_frames_b,frame_model,matched_by,error,"
            METRIC_FULL("gpu_time") METRIC_FULL("frame_time") METRIC_FULL("frame_time_p99")
            METRIC_FULL("run_time") METRIC_FULL("cpu_time") METRIC_FULL("compile_time")
            "passes_helped,passes_hurt,?picture",
    .rank = "-concern,-gpu_impact",
    .id = "workload",
};
/* clang-format on */

static const struct column candidate_columns[] = {
    {"rank", CELL_NUMBER, .path = "rank"},
    {"candidate", CELL_TITLE, .path = "alias"},
    WHOLE_COLUMNS("overall"),
    {"picture", CELL_TEXT, .get = get_candidate_picture},
    {"picture_or_none", CELL_TEXT, .offset = true, .get = get_candidate_picture,
     .heading = "picture"},
    {"limits", CELL_TEXT, .path = "limits"},
    {"passes", CELL_TEXT, .get = get_changed_passes},
    {"note", CELL_NOTE, .get = get_candidate_note},
    {0},
};

const struct table_kind candidates_kind = {
    .noun = "candidate",
    .row_size = sizeof(struct change_row),
    .columns = candidate_columns,
    .brief = "rank,candidate,outcome,gpu_time_change,gpu_time_interval,+,passes,picture_or_none,"
             "limits,note",
    .full = "rank,alias," SUM_FULL
            ",limits," METRIC_FULL("gpu_time") "passes_helped,passes_hurt,?picture",
    .id = "alias",
};

/* ---- Metrics and devices ---- */

TEXT_GETTER(get_amount, true,
            describe_metric((enum metric)(PASS - row->workload->metrics),
                            PASS->change.ns[column->offset])
                .text)

static const struct column metric_columns[] = {
    {"workload", CELL_TEXT, .path = "workload"},
    {"metric", CELL_TITLE, .path = "title", .heading = ""},
    {"verdict", CELL_TEXT, .path = "verdict"},
    {"a", CELL_FIGURE, .offset = SIDE_A, .get = get_amount, .heading = "A"},
    {"b", CELL_FIGURE, .offset = SIDE_B, .get = get_amount, .heading = "B"},
    {"change", CELL_CHANGE, .path = "change"},
    {"interval", CELL_INTERVAL, .path = "change.interval"},
    {0},
};

const struct table_kind metrics_kind = {
    .noun = "row",
    .row_size = sizeof(struct change_row),
    .columns = metric_columns,
    .brief = "workload,metric,verdict,a,b,change,interval",
};

static const struct column device_columns[] = {
    {"alias", CELL_TEXT, .path = "alias"},
    {"workload", CELL_TEXT, .path = "workload"},
    {"device", CELL_TEXT, .path = "device"},
    {"driver", CELL_TEXT, .path = "driver"},
    {"driver_path", CELL_TEXT, .path = "driver_path"},
    {"driver_build_id", CELL_TEXT, .path = "driver_build_id"},
    {"host", CELL_TEXT, .path = "host"},
    {0},
};

const struct table_kind devices_kind = {
    .noun = "device",
    .row_size = sizeof(struct change_row),
    .columns = device_columns,
    .full = "alias,workload,device,driver,driver_path,driver_build_id,host",
};
