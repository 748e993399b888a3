/* The table of what is judged of whole workloads: frame time, run time and the like. */
#include "compare/report/table/describe.h"
#include "compare/report/views/tables.h"

struct metric_row {
    struct table_row row;
    const struct workload *workload;
    enum metric metric;
    const struct finding *finding;
};

static struct phrase amount(const struct metric_row *row, size_t side)
{
    double value = row->finding->change.ns[side];
    return row->metric == METRIC_PEAK_MEMORY ? describe_bytes(value) : describe_duration(value);
}

#define ROW_TYPE struct metric_row
TEXT_GETTER(get_workload, true, row->workload->name)
TEXT_GETTER(get_metric, true, metric_title(row->metric))
TEXT_GETTER(get_verdict, true, verdict_name(row->finding->verdict))
TEXT_GETTER(get_amount, true, amount(row, column->offset).text)
NUMBER_GETTER(get_change, true, row->finding->change.percent)
GETTER(get_interval, true,
       ((struct cell){row->finding->change.low_percent, row->finding->change.high_percent, NULL}))

static const struct column columns[] = {
    {"workload", CELL_TEXT, .get = get_workload},
    {"metric", CELL_TITLE, .get = get_metric, .heading = ""},
    {"verdict", CELL_TEXT, .get = get_verdict},
    {"a", CELL_FIGURE, .offset = SIDE_A, .get = get_amount, .heading = "A"},
    {"b", CELL_FIGURE, .offset = SIDE_B, .get = get_amount, .heading = "B"},
    {"change", CELL_CHANGE, .get = get_change},
    {"interval", CELL_INTERVAL, .get = get_interval},
    {0},
};

static const struct table_kind metrics_kind = {
    .noun = "row",
    .row_size = sizeof(struct metric_row),
    .columns = columns,
    .brief = "workload,metric,verdict,a,b,change,interval",
};

void tables_metrics(struct table *table, const struct comparison *comparison, bool brief)
{
    *table = (struct table){.kind = &metrics_kind};
    if (comparison->workloads.len == 1)
        strings_add(&table->implied, "workload");
    array_each (workload, &comparison->workloads) {
        for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
            const struct finding *finding = workload_metric(workload, metric);
            if (finding &&
                (!brief || metric < METRIC_RUN_TIME || verdict_is_change(finding->verdict)))
                *(struct metric_row *)table_add(table) =
                    (struct metric_row){{.verdict = finding->verdict}, workload, metric, finding};
        }
    }
}
