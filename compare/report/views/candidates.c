/* Several candidates, or the values of a sweep, against each workload. */
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/setup.h"

/* More columns of workloads would not fit a terminal beside the others. */
enum { MOST_WORKLOAD_COLUMNS = 4 };

static struct cell outcome_of(const struct workload *workload)
{
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    return cell_of_text(xstrdup(gpu_time          ? describe_outcome(gpu_time).text
                                : workload->error ? "not compared"
                                                  : ""));
}

/* The offset of the column is the number of a workload. */
static struct cell get_workload(const void *item, const struct column *column)
{
    const struct change_row *row = item;
    return outcome_of(&row->comparison->workloads.items[column->offset]);
}

/* The row is a workload of the first comparison, and the offset is the number of another. */
static struct cell get_candidate(const void *item, const struct column *column)
{
    const struct change_row *row = item;
    ptrdiff_t workload = row->workload - row->comparison->workloads.items;
    return outcome_of(&row->comparison[column->offset].workloads.items[workload]);
}

static void build_by_workload(struct table *table, const struct table *ranking,
                              const struct result *result)
{
    tables_workloads(table, result, result->comparisons.items);
    array_add(&table->shown, table_find(table, "workload", "--columns"));
    array_each (item, &ranking->rows) {
        const struct comparison *comparison = ((const struct change_row *)*item)->comparison;
        array_add(&table->shown,
                  (struct column){comparison->alias_b, CELL_FIGURE, .get = get_candidate,
                                  .offset = (size_t)(comparison - result->comparisons.items)});
    }
    array_each (row, &table->rows)
        (*row)->verdict = VERDICT_INCONCLUSIVE;
}

void highlights_candidates(struct table *ranking, struct table *by_workload,
                           const struct result *result)
{
    const struct comparison *first = result->comparisons.items;
    size_t workloads = first->workloads.len;
    tables_candidates(ranking, result, &result->gate);
    for (size_t i = 0; workloads > 1 && workloads <= MOST_WORKLOAD_COLUMNS && i < workloads; i++)
        array_add(&ranking->keys, (struct column){table_own(ranking, xasprintf("workload_%zu", i)),
                                                  CELL_FIGURE, .offset = i, .get = get_workload,
                                                  .heading = first->workloads.items[i].name});
    /* A sweep is read in the order of its values, which its aliases end with. */
    bool is_sweep = false;
    array_each (comparison, &result->comparisons)
        is_sweep |= swept_setting(comparison) != NULL;
    table_arrange(ranking, &(struct report_options){.sort = is_sweep ? "candidate" : NULL},
                  FOR_PEOPLE);
    array_each (column, &ranking->shown) {
        if (strcmp(column->name, "limits") == 0 && !gate_is_set(&result->gate))
            column->heading = table_own(ranking, gate_describe_limits(&result->gate));
        if (strcmp(column->name, "gpu_time_estimate") == 0)
            column->heading =
                table_own(ranking, xasprintf("GPU time per %s", comparison_unit(first)));
    }

    *by_workload = (struct table){0};
    if (workloads > MOST_WORKLOAD_COLUMNS)
        build_by_workload(by_workload, ranking, result);
}
