/* The columns of the tables of passes and of events. */
#include <math.h>

#include "compare/report/table/describe.h"
#include "compare/report/views/columns.h"
#include "compare/report/views/fact_sentences.h"
#include "compare/report/views/sentences.h"

SHARED_GETTER(change_get_alias, row->comparison, cell_of_text(xstrdup(row->comparison->alias_b)))
SHARED_GETTER(change_get_workload, row->workload, cell_of_text(xstrdup(row->workload->name)))
SHARED_GETTER(change_get_evidence, row->total.events || row->gpu_time,
              cell_of_text(xstrdup(evidence_name(row->gpu_time ? row->gpu_time->evidence
                                                               : row->total.evidence))))
SHARED_GETTER(change_get_impact, row->total.events || row->of_passes,
              cell_of_number(fabs(row->of_passes && row->finding ? finding_frame_delta(row->finding)
                                                                 : row->total.change.delta_ns)))

SHARED_GETTER(change_get_picture, row->workload && row->workload->facts,
              cell_of_text(xstrdup(picture_verdict_name(row->workload->pictures.verdict))))

#define EVENT (&row->finding->event)
#define MATCHED (row->finding && !row->only_in)

TEXT_GETTER(get_event, row->finding, EVENT->kind)
TEXT_GETTER(get_verdict, row->finding,
            row->only_in && !row->of_passes ? "unmatched" : verdict_name(row->finding->verdict))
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
NUMBER_GETTER(get_mean, MATCHED || (row->finding && row->of_passes), OF_SIDE(row->finding->mean_ns))
NUMBER_GETTER(get_median, MATCHED || (row->finding && row->of_passes),
              OF_SIDE(row->finding->median_ns))
NUMBER_GETTER(get_ks, MATCHED, row->finding->ks.statistic)
NUMBER_GETTER(get_pvalue, MATCHED, row->finding->ks.pvalue)
NUMBER_GETTER(get_run_pvalue, MATCHED, row->finding->run_pvalue)
NUMBER_GETTER(get_detectable, MATCHED, row->finding->detectable_percent)
NUMBER_GETTER(get_adjusted, MATCHED, row->finding->change.adjusted)
NUMBER_GETTER(get_guessed, MATCHED, EVENT->guessed)
NUMBER_GETTER(get_count, row->finding, finding_per_frame(row->finding, (enum side)column->offset))
NUMBER_GETTER(get_frame_delta, row->finding || row->of_passes,
              row->finding ? finding_frame_delta(row->finding) : row->total.change.delta_ns)
NUMBER_GETTER(get_changed, MATCHED || (row->finding && row->of_passes),
              row->finding->verdict > VERDICT_SAME || row->finding->count_changed)
GETTER(get_outcome, row->finding, cell_of_text(describe_pass_verdict(row->finding)))
GETTER(get_note, row->finding, cell_of_text(describe_pass_note(row->finding, false)))
GETTER(get_explanation, row->finding, cell_of_text(describe_pass_facts(row->finding)))
GETTER(get_parent, row->finding, cell_of_text(describe_parent(row->finding)))

/* The p-value of the test that gave the verdict. A change that is sure but under the threshold, or
 * that passes one test and fails another, has a small one that would contradict its verdict. */
static struct cell get_deciding_pvalue(const void *item, const struct column *column)
{
    (void)column;
    const struct finding *finding = ((const struct change_row *)item)->finding;
    if (!finding || !verdict_is_change(finding->verdict))
        return cell_of_text(NULL);
    return cell_of_number(finding->evidence == EVIDENCE_FRAMES ? finding->ks.pvalue
                                                               : finding->run_pvalue);
}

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

static const struct column finding_columns[] = {
    {"workload", CELL_TEXT, .get = change_get_workload},
    {"frame", CELL_NUMBER, .get = get_frame},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .get = get_index, .heading = "#"},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"parent", CELL_TITLE, .get = get_parent, .heading = "in pass"},
    {"key", CELL_TEXT, .get = get_key},
    {"verdict", CELL_TEXT, .get = get_verdict},
    {"outcome", CELL_TEXT, .get = get_outcome, .heading = "verdict"},
    {"changed", CELL_NUMBER, .get = get_changed},
    {"only_in", CELL_TEXT, AT(only_in), .heading = "only in"},
    CHANGE_COLUMNS,
    {"executions", CELL_TEXT, .get = get_counts, .heading = "×"},
    BOTH_SIDES("executions", CELL_NUMBER, get_count),
    {"frame_delta", CELL_DELTA, .get = get_frame_delta, .heading = "per frame"},
    {"guessed", CELL_NUMBER, .get = get_guessed},
    {"adjusted", CELL_NUMBER, .get = get_adjusted},
    {"ks", CELL_STATISTIC, .get = get_ks, .heading = "KS"},
    {"pvalue", CELL_PVALUE, .get = get_pvalue, .heading = "p (KS)", .also = "p"},
    {"verdict_pvalue", CELL_PVALUE, .get = get_deciding_pvalue, .heading = "p"},
    {"run_pvalue", CELL_PVALUE, .get = get_run_pvalue, .heading = "p (runs)"},
    {"detectable", CELL_SHARE, .get = get_detectable},
    BOTH_SIDES("index", CELL_NUMBER, get_side_index),
    BOTH_SIDES("mean", CELL_DURATION, get_mean),
    BOTH_SIDES("median", CELL_DURATION, get_median),
    BOTH_SIDES("samples", CELL_COUNT, get_samples),
    BOTH_SIDES("runs", CELL_COUNT, get_runs),
    {"differences", CELL_NOTE, .get = get_differences},
    {"note", CELL_NOTE, .get = get_note},
    {"explanation", CELL_NOTE, .get = get_explanation},
    {"workload_picture", CELL_TEXT, .get = change_get_picture},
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
             "interval,"
             "frame_delta,verdict_pvalue,note",
    .full = "workload,alias,key,ctx,index,event,name,verdict," CHANGE_FULL
            ",executions_a,executions_b,frame_delta,ks,pvalue,run_pvalue,adjusted,guessed,median_a,"
            "median_b,samples_a,samples_b,runs_a,runs_b,differences," INSPECTED_FULL "*",
    .rank = "-changed,-impact",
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
