#include "compare/report/views/tables.h"

#include "compare/report/views/json.h"

static struct change_row *fill(struct change_row *row, const struct result *result,
                               const struct comparison *comparison, json_t *(*json)(const void *))
{
    row->group.row.json = json;
    row->group.row.section = (uint16_t)(comparison - result->comparisons.items);
    row->result = result;
    row->comparison = comparison;
    return row;
}

/* The report says once what would be the same in every row. */
static void begin(struct table *table, const struct table_kind *kind, const struct result *result,
                  const struct comparison *only)
{
    *table = (struct table){.kind = kind};
    if (only || result->comparisons.len == 1)
        strings_add(&table->implied, "alias");
    if (result->comparisons.items && result->comparisons.items->workloads.len == 1)
        strings_add(&table->implied, "workload");
}

static void add_findings(struct table *table, const struct result *result,
                         const struct comparison *comparison, const struct workload *workload,
                         const struct findings *findings)
{
    array_each (item, findings) {
        const struct finding *finding = *item;
        struct change_row *row = fill(table_add(table), result, comparison, json_finding_row);
        row->workload = workload;
        row->finding = finding;
        row->of_passes = table->kind == &passes_kind;
        row->group.row.verdict = finding->verdict;
        for (int side = 0; side < SIDES; side++) {
            row->group.row.params[side] = finding->event.sides[side].params;
            row->group.row.facts[side] = finding->facts ? finding->facts->sides[side].params : NULL;
        }
    }
}

void tables_findings(struct table *table, const struct result *result,
                     const struct comparison *only, enum rows rows)
{
    begin(table, rows == ROWS_PASSES ? &passes_kind : &events_kind, result, only);
    array_each (comparison, &result->comparisons) {
        if (only && comparison != only)
            continue;
        array_each (workload, &comparison->workloads) {
            add_findings(table, result, comparison, workload,
                         rows == ROWS_PASSES ? &workload->passes : &workload->events);
            if (rows != ROWS_PASSES)
                add_findings(table, result, comparison, workload, &workload->unmatched);
        }
    }
}

void tables_of_passes(struct table *table, const struct result *result,
                      const struct comparison *comparison, const struct workload *workload,
                      const struct findings *passes)
{
    *table = (struct table){.kind = &passes_kind};
    add_findings(table, result, comparison, workload, passes);
}

/* The members are rows of one comparison. */
static void add_up(struct table *table, struct group_row *group, struct table_row *const *members,
                   size_t count)
{
    const struct change_row *head = (const void *)members[0];
    struct findings findings = {0};
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = ((const struct change_row *)members[i])->finding;
        if (head->of_passes || finding_is_matched(finding))
            array_add(&findings, finding);
    }
    struct total total = total_of(&findings, head->of_passes ? SUM_PER_FRAME : SUM_EACH_ONCE,
                                  &head->result->criteria);
    struct change_row *row =
        fill((struct change_row *)group, head->result, head->comparison, json_sum_row);
    row->total = table_own(table, xmemdup(&total, sizeof(total)));
    row->unmatched = count - findings.len;
    row->of_passes = head->of_passes;
    array_finish(&findings);
}

void tables_groups(struct table *table, const struct result *result, enum rows rows,
                   const char *keys)
{
    struct table members;
    tables_findings(&members, result, NULL, rows);
    begin(table, rows == ROWS_PASSES ? &pass_groups_kind : &groups_kind, result, NULL);
    group_rows(table, &members, &(struct grouping){"alias", keys, add_up});
    table_finish(&members);
}

void tables_add_totals(struct table *table, const struct result *result, enum rows rows)
{
    array_each (comparison, &result->comparisons) {
        struct table members;
        tables_findings(&members, result, comparison, rows);
        if (members.rows.len)
            add_up(table, table_add_total(table), members.rows.items, members.rows.len);
        table_finish(&members);
    }
}

void tables_workloads(struct table *table, const struct result *result,
                      const struct comparison *only)
{
    begin(table, &workloads_kind, result, only);
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            bool empty = !workload->passes.len && !workload->events.len && !workload->error;
            if (only && (comparison != only || (result->filter && empty)))
                continue;
            struct change_row *row = fill(table_add(table), result, comparison, json_workload_row);
            row->workload = workload;
            row->group.row.verdict = workload->metrics[METRIC_GPU_TIME].verdict;
        }
    }
}

void tables_metrics(struct table *table, const struct result *result,
                    const struct comparison *comparison)
{
    begin(table, &metrics_kind, result, comparison);
    array_each (workload, &comparison->workloads) {
        for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
            if (!workload_metric(workload, metric))
                continue;
            struct change_row *row = fill(table_add(table), result, comparison, json_metric_row);
            row->workload = workload;
            row->finding = &workload->metrics[metric];
            row->group.row.verdict = row->finding->verdict;
        }
    }
}

void tables_candidates(struct table *table, const struct result *result)
{
    *table = (struct table){.kind = &candidates_kind};
    array_each (comparison, &result->comparisons)
        fill(table_add(table), result, comparison, json_candidate_row)->group.row.verdict =
            comparison->overall.verdict;
    table_sort(table, "rank", "--sort");
}

static json_t *device_row(const void *item)
{
    const struct change_row *row = item;
    enum side side = row->group.row.section;
    json_t *object = json_workload_side(&row->workload->sides[side]);
    json_put(object, "workload", json_text(row->workload->name));
    json_put(object, "alias",
             json_text(side == SIDE_A ? row->result->alias_a : row->comparison->alias_b));
    return object;
}

/* A's, and then each B's. The section of a row is its side. */
void tables_devices(struct table *table, const struct result *result)
{
    *table = (struct table){.kind = &devices_kind};
    for (size_t i = 0; i <= result->comparisons.len; i++) {
        const struct comparison *comparison = &result->comparisons.items[i ? i - 1 : 0];
        enum side side = i ? SIDE_B : SIDE_A;
        array_each (workload, &comparison->workloads) {
            if (workload->sides[side].runs)
                *(struct change_row *)table_add(table) =
                    (struct change_row){{.row = {.json = device_row, .section = (uint16_t)side}},
                                        result,
                                        comparison,
                                        .workload = workload};
        }
    }
}
