#include "compare/report/views/highlights.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/report/formats/width.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/setup.h"

/* A longer alias, or more columns of workloads, would not fit a terminal beside the others. */
enum { WIDEST_ALIAS = 14, MOST_WORKLOAD_COLUMNS = 4, MOST_DRAWS = 20 };

/* Headings name the aliases, in full if they look alike when cut, and say "per run" where there are
 * no frames. */
static void arrange(struct table *table, const struct result *result,
                    const struct comparison *comparison, const struct report_options *options)
{
    const char *names[SIDES] = {result->alias_a, comparison->alias_b ? comparison->alias_b : ""};
    char *cut[SIDES];
    for (int side = 0; side < SIDES; side++) {
        cut[side] = table_own(table, text_printable(names[side]));
        width_elide(cut[side], WIDEST_ALIAS);
    }
    table_arrange(table, options ? options : &(struct report_options){0}, FOR_PEOPLE);
    array_each (column, &table->shown) {
        const char *heading = column->heading ? column->heading : "";
        int side = strcmp(heading, "B") == 0;
        if (strcmp(heading, "per frame") == 0)
            column->heading = table_own(table, xasprintf("per %s", comparison_unit(comparison)));
        else if (side || strcmp(heading, "A") == 0)
            column->heading = strcmp(cut[SIDE_A], cut[SIDE_B]) != 0 ? cut[side] : names[side];
    }
}

void highlights_workloads(struct table *table, const struct result *result,
                          const struct comparison *comparison)
{
    tables_workloads(table, result, comparison);
    arrange(table, result, comparison, NULL);
}

void highlights_metrics(struct table *table, const struct result *result,
                        const struct comparison *comparison)
{
    tables_metrics(table, result, comparison);
    arrange(table, result, comparison, NULL);
}

/* A pass that was paired by a guess has no verdict, but may be why its workload has one. */
static bool matters(const struct table_row *item)
{
    const struct change_row *row = (const void *)item;
    const struct finding *pass = row->finding;
    return pass->verdict > VERDICT_SAME || pass->count_changed ||
           (pass->event.guessed && fabs(pass->change.percent) > row->workload->design.margin &&
            verdict_is_change(row->workload->metrics[METRIC_GPU_TIME].verdict));
}

static bool is_gain(const struct table_row *row)
{
    return row->verdict != VERDICT_HURT &&
           finding_frame_delta(((const struct change_row *)row)->finding) <= 0;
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

void highlights_passes(struct table *table, const struct result *result,
                       const struct comparison *comparison, size_t leading)
{
    tables_findings(table, result, comparison, ROWS_PASSES);
    if (leading) {
        table_keep_rows(table, matters);
        strings_add(&table->implied, "verdict_pvalue");
    }
    arrange(table, result, comparison, NULL);
    lead_with_largest(table, leading);
}

/* A few frames of a replay can change without showing in the mean of their pass. */
static bool has_no_pass_like_it(const struct table_row *item)
{
    const struct change_row *row = (const void *)item;
    bool alone = verdict_is_change(row->finding->verdict);
    for (size_t i = 0; alone && i < row->workload->passes.len; i++)
        alone = row->workload->passes.items[i]->verdict != row->finding->verdict;
    return alone;
}

void highlights_frames(struct table *table, const struct result *result,
                       const struct comparison *comparison)
{
    tables_findings(table, result, comparison, ROWS_EVENTS);
    table_keep_rows(table, has_no_pass_like_it);
    strings_add(&table->implied, "verdict_pvalue");
    arrange(table, result, comparison, NULL);
}

void highlights_draws(struct table *table, const struct explained_pass *subject,
                      const struct findings *draws, bool all)
{
    tables_of_passes(table, subject->result, subject->comparison, subject->workload, draws);
    strings_split(&table->implied, "alias,workload,ctx,parent,verdict_pvalue", ',');
    bool cut = !all && draws->len > MOST_DRAWS;
    arrange(table, subject->result, subject->comparison,
            &(struct report_options){.sort = cut ? NULL : "index", .top = cut ? MOST_DRAWS : 0});
}

void highlights_candidates(struct table *ranking, struct table *by_workload,
                           const struct result *result)
{
    const struct comparison *first = result->comparisons.items;
    size_t workloads = first->workloads.len;
    tables_candidates(ranking, result);
    for (size_t i = 0; workloads > 1 && workloads <= MOST_WORKLOAD_COLUMNS && i < workloads; i++)
        array_add(&ranking->keys,
                  (struct column){table_own(ranking, xasprintf("workload_%zu", i)), CELL_FIGURE,
                                  .offset = i, .get = change_get_crossing,
                                  .heading = first->workloads.items[i].name});
    /* A sweep is read in the order of its values, which its aliases end with. */
    bool is_sweep = false;
    array_each (comparison, &result->comparisons)
        is_sweep |= swept_setting(comparison) != NULL;
    arrange(ranking, result, first,
            &(struct report_options){.sort = is_sweep ? "candidate" : NULL});
    array_each (column, &ranking->shown) {
        if (strcmp(column->name, "limits") == 0 && !gate_is_set(&result->gate))
            column->heading = table_own(ranking, gate_describe_limits(&result->gate));
    }

    *by_workload = (struct table){0};
    if (workloads <= MOST_WORKLOAD_COLUMNS)
        return;
    tables_workloads(by_workload, result, first);
    array_each (row, &by_workload->rows)
        (*row)->verdict = VERDICT_INCONCLUSIVE;
    array_add(&by_workload->shown, table_find(by_workload, "workload", "--columns"));
    array_each (row, &ranking->rows)
        array_add(&by_workload->shown,
                  (struct column){first[(*row)->section].alias_b, CELL_FIGURE,
                                  .offset = (*row)->section, .get = change_get_crossing});
}
