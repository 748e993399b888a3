/* The tables of a report that has no table flags: what matters most, arranged for people. */
#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/analysis/pictures.h"
#include "compare/report/formats/width.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/tables.h"

/* A longer alias, or more columns of workloads, would not fit a terminal beside the others. */
enum { WIDEST_ALIAS = 14, MOST_WORKLOAD_COLUMNS = 4, MOST_DRAWS = 20 };

/* Headings name the aliases, in full if they look alike when cut, and say "per run" where there are
 * no frames. */
static struct table arranged(struct table table, const struct result *result,
                             const struct comparison *comparison,
                             const struct report_options *options)
{
    const char *names[SIDES] = {result->alias_a, comparison->alias_b ? comparison->alias_b : ""};
    const char *cut[SIDES] = {width_elide(words_printable(names[SIDE_A]), WIDEST_ALIAS),
                              width_elide(words_printable(names[SIDE_B]), WIDEST_ALIAS)};
    table_arrange(&table, options, FOR_PEOPLE);
    array_each (column, &table.shown) {
        const char *heading = column->heading ? column->heading : "";
        int side = strcmp(heading, "B") == 0;
        if (strcmp(heading, "per frame") == 0)
            column->heading = words("per %s", comparison_unit(comparison));
        else if (side || strcmp(heading, "A") == 0)
            column->heading = strcmp(cut[SIDE_A], cut[SIDE_B]) != 0 ? cut[side] : names[side];
    }
    return table;
}

/* ---- Passes ---- */

/* A pass that was paired by a guess has no verdict, but may be why its workload has one. */
static bool matters(const void *item)
{
    const struct change_row *row = item;
    const struct finding *pass = row->finding;
    return pass->verdict > VERDICT_SAME || pass->count_changed ||
           (pass->event.guessed && fabs(pass->change.percent) > row->workload->design.margin &&
            verdict_is_change(row->workload->metrics[METRIC_GPU_TIME].verdict));
}

static bool is_gain(const struct table_row *row)
{
    return row->verdict != VERDICT_HURT && ((const struct change_row *)row)->delta_ns <= 0;
}

/* Losses come first, but leave up to half of the places to the gains. */
static void lead_with_largest(struct table *table, size_t places)
{
    size_t gains = 0, front = 0;
    array_each (row, &table->rows)
        gains += is_gain(*row);
    for (int gain = 0; gain < 2; gain++) {
        size_t end = gain ? places : places - (gains < places / 2 ? gains : places / 2);
        for (size_t i = front; i < table->rows.len && front < end; i++) {
            struct table_row **rows = table->rows.items, *row = rows[i];
            if (is_gain(row) != gain)
                continue;
            memmove(&rows[front + 1], &rows[front], (i - front) * sizeof(*rows));
            rows[front++] = row;
        }
    }
}

struct table highlights_passes(const struct result *result, const struct comparison *comparison,
                               size_t leading)
{
    struct table table = tables_findings(result, comparison, ROWS_PASSES);
    if (leading) {
        table_keep_rows(&table, matters);
        strings_add(&table.implied, "verdict_pvalue");
    }
    table = arranged(table, result, comparison, NULL);
    lead_with_largest(&table, leading);
    return table;
}

/* A few frames of a replay can change without showing in the mean of their pass. */
static bool has_no_pass_like_it(const void *item)
{
    const struct change_row *row = item;
    bool alone = verdict_is_change(row->finding->verdict);
    for (size_t i = 0; alone && i < row->workload->passes.len; i++)
        alone = row->workload->passes.items[i]->verdict != row->finding->verdict;
    return alone;
}

struct table highlights_frames(const struct result *result, const struct comparison *comparison)
{
    struct table table = tables_findings(result, comparison, ROWS_EVENTS);
    table_keep_rows(&table, has_no_pass_like_it);
    strings_add(&table.implied, "verdict_pvalue");
    return arranged(table, result, comparison, NULL);
}

struct table highlights_draws(const struct change_row *pass, bool all)
{
    struct table table = {.kind = &passes_kind};
    tables_add(&table, pass->result, pass->comparison, pass->workload, &pass->finding->draws);
    if (!table.rows.len)
        return table;
    strings_split(&table.implied, "alias,workload,ctx,parent,verdict_pvalue", ',');
    bool cut = !all && table.rows.len > MOST_DRAWS;
    return arranged(
        table, pass->result, pass->comparison,
        &(struct report_options){.sort = cut ? NULL : "index", .top = cut ? MOST_DRAWS : 0});
}

/* ---- Workloads and candidates ---- */

static const struct column whole_columns[] = {
    {"rank", .type = CELL_NUMBER},
    {"candidate", .type = CELL_TITLE},
    {"workload", .type = CELL_TITLE},
    {"metric", CELL_TITLE, .heading = ""},
    {"verdict", CELL_TEXT, .path = "outcome"},
    {"outcome", CELL_TITLE, .heading = "verdict"},
    {"a", CELL_FIGURE, .path = "a_text", .heading = "A"},
    {"b", CELL_FIGURE, .path = "b_text", .heading = "B"},
    {"change", CELL_CHANGE, .path = "judged.change"},
    {"gpu_time_a", CELL_DURATION, .path = "judged.a.duration", .heading = "A"},
    {"gpu_time_b", CELL_DURATION, .path = "judged.b.duration", .heading = "B"},
    {"gpu_time_change", CELL_CHANGE, .path = "judged.change", .heading = "GPU time"},
    {"interval", CELL_INTERVAL, .path = "judged.change.interval"},
    {"frame_time_outcome", CELL_FIGURE, .heading = "frame time"},
    {"p99_outcome", CELL_FIGURE, .heading = "p99"},
    {"evidence", CELL_TEXT, .path = "judged.evidence", .if_varied = true},
    {"passes", .type = CELL_TEXT},
    {"picture", .type = CELL_TEXT},
    {"limits", .type = CELL_TEXT},
    {"note", .type = CELL_NOTE},
    {"concern", .type = CELL_NUMBER},
    {"impact", .type = CELL_NUMBER},
    {0},
};

static const struct table_kind workloads_kind = {
    "workload", .columns = whole_columns,
    .brief = "workload,outcome,gpu_time_a,gpu_time_b,gpu_time_change,interval,frame_time_outcome,"
             "p99_outcome,evidence,note",
    .rank = "-concern,-impact", .id = "workload"};
static const struct table_kind metrics_kind = {
    "row", .columns = whole_columns, .brief = "workload,metric,verdict,a,b,change,interval"};
static const struct table_kind candidates_kind = {
    "candidate", .columns = whole_columns,
    .brief = "rank,candidate,outcome,gpu_time_change,interval,+,passes,picture,limits,note",
    .id = "candidate"};

/* Takes the object, which has the row's other cells. */
static struct table_row *add_judged(struct table *table, const struct finding *finding,
                                    json_t *object)
{
    const char *outcome =
        finding_is_matched(finding) ? verdict_name(finding->verdict) : "not compared";
    JSON_ADD(object, {"judged", json_metric(finding)}, {"outcome", json_text(outcome)});
    struct table_row *row = table_add_json(table, object);
    row->verdict = finding->verdict;
    return row;
}

static json_t *outcome_of(const struct workload *workload, enum metric metric)
{
    const struct finding *finding = workload_metric(workload, metric);
    return json_text(finding ? describe_outcome(finding) : NULL);
}

/* Workloads whose picture differs come first, then hurt ones, then helped ones, then those where
 * only something else changed, and last those that were not compared. */
static int concern_of(const struct workload *workload)
{
    bool other = false;
    for (enum metric metric = 0; metric < METRICS; metric++)
        other |= verdict_is_change(workload->metrics[metric].verdict);
    array_each (pass, &workload->passes)
        other |= (*pass)->verdict > VERDICT_SAME;
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    return !gpu_time                             ? -1
           : workload->pictures.first            ? 4
           : gpu_time->verdict == VERDICT_HURT   ? 3
           : gpu_time->verdict == VERDICT_HELPED ? 2
                                                 : other;
}

struct table highlights_workloads(const struct result *result, const struct comparison *comparison)
{
    struct table table = {.kind = &workloads_kind};
    array_each (workload, &comparison->workloads) {
        const struct finding *gpu_time = &workload->metrics[METRIC_GPU_TIME];
        if (!result->filter || workload->passes.len || workload->events.len || workload->error)
            add_judged(
                &table, gpu_time,
                JSON_OBJECT_OF({"workload", json_text(workload->name)},
                               {"frame_time_outcome", outcome_of(workload, METRIC_FRAME_TIME)},
                               {"p99_outcome", outcome_of(workload, METRIC_FRAME_TIME_P99)},
                               {"note", json_text(describe_workload_note(workload))},
                               {"concern", json_integer(concern_of(workload))},
                               {"impact", json_number(fabs(gpu_time->change.percent))}));
    }
    return arranged(table, result, comparison, NULL);
}

struct table highlights_metrics(const struct result *result, const struct comparison *comparison)
{
    struct table table = tables_begin(&metrics_kind, result, comparison);
    array_each (workload, &comparison->workloads) {
        for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
            const struct finding *finding = workload_metric(workload, metric);
            if (finding)
                add_judged(
                    &table, finding,
                    JSON_OBJECT_OF(
                        {"workload", json_text(workload->name)},
                        {"metric", json_text(metric_title(metric))},
                        {"a_text", json_text(describe_metric(metric, finding->change.ns[SIDE_A]))},
                        {"b_text",
                         json_text(describe_metric(metric, finding->change.ns[SIDE_B]))}));
        }
    }
    return arranged(table, result, comparison, NULL);
}

/* Gives the last row the GPU time of one workload under one candidate, as key column number. */
static void add_crossing(struct table *table, size_t number, const char *heading,
                         const struct workload *workload)
{
    const char *name = words("crossing_%zu", number);
    if (number == table->keys.len)
        array_add(&table->keys, (struct column){name, CELL_FIGURE, .heading = heading});
    json_put((*array_last(&table->rows))->object, name,
             workload->error ? json_text("not compared") : outcome_of(workload, METRIC_GPU_TIME));
}

struct table highlights_candidates(const struct result *result)
{
    struct table table = {.kind = &candidates_kind};
    bool is_sweep = false;
    array_each (comparison, &result->comparisons) {
        const char *picture = comparison_is_inspected(comparison)
                                  ? picture_verdict_name(comparison_picture_verdict(comparison))
                                  : "not checked";
        json_t *object = JSON_OBJECT_OF(
            {"rank", json_integer((json_int_t)gate_rank(result, comparison))},
            {"candidate", json_text(comparison->alias_b)},
            {"passes", json_text(describe_changed_passes(comparison))},
            {"picture", json_text(picture)}, {"limits", json_text(gate_mark(&comparison->gate))},
            {"note", json_text(describe_candidate(comparison))});
        add_judged(&table, &comparison->overall, object)->section =
            (uint16_t)(comparison - result->comparisons.items);
        size_t count = comparison->workloads.len;
        for (size_t w = 0; count > 1 && count <= MOST_WORKLOAD_COLUMNS && w < count; w++)
            add_crossing(&table, w, comparison->workloads.items[w].name,
                         &comparison->workloads.items[w]);
        is_sweep |= swept_setting(comparison) != NULL;
    }
    /* A sweep is read in the order of its values, which its aliases end with. */
    table_arrange(&table, &(struct report_options){.sort = is_sweep ? "candidate" : "rank"},
                  FOR_PEOPLE);
    array_each (column, &table.shown) {
        if (strcmp(column->name, "limits") == 0 && !gate_is_set(&result->gate))
            column->heading = result->comparisons.items->gate.limits;
    }
    return table;
}

struct table highlights_crossings(const struct result *result, const struct table *candidates)
{
    static const struct table_kind kind = {"workload", .columns = whole_columns,
                                           .brief = "workload,+", .id = "workload"};
    const struct comparison *first = result->comparisons.items;
    struct table table = {.kind = &kind};
    for (size_t w = 0; first->workloads.len > MOST_WORKLOAD_COLUMNS && w < first->workloads.len;
         w++) {
        table_add_json(&table,
                       JSON_OBJECT_OF({"workload", json_text(first->workloads.items[w].name)}));
        for (size_t i = 0; i < candidates->rows.len; i++) {
            const struct comparison *comparison = &first[candidates->rows.items[i]->section];
            add_crossing(&table, i, comparison->alias_b, &comparison->workloads.items[w]);
        }
    }
    table_arrange(&table, NULL, FOR_PEOPLE);
    return table;
}
