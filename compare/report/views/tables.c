#include "compare/report/views/tables.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/table/describe.h"

static const struct change no_change = {{NAN, NAN}, NAN, NAN, NAN, NAN, NAN, NAN, false};

static struct change_row *fill(struct change_row *row, const struct result *result,
                               const struct comparison *comparison, const struct total *total)
{
    row->group.row.section = (uint16_t)(comparison - result->comparisons.items);
    row->comparison = comparison;
    row->total = total && total->events ? *total : (struct total){.change = no_change};
    return row;
}

static struct change_row *fill_whole(struct change_row *row, const struct result *result,
                                     const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads)
        row->unmatched += workload->unmatched.len;
    row->gpu_time = finding_is_matched(&comparison->overall) ? &comparison->overall : NULL;
    return fill(row, result, comparison, &comparison->total);
}

static void fill_all_passes(struct change_row *row, const struct result *result,
                            const struct comparison *comparison)
{
    struct findings passes = {0};
    array_each (workload, &comparison->workloads) {
        array_each (pass, &workload->passes)
            array_add(&passes, *pass);
    }
    struct total total = total_of(&passes, SUM_PER_FRAME, &result->criteria);
    fill(row, result, comparison, &total)->of_passes = true;
    array_finish(&passes);
}

/* A column that is the same for every row is not worth the width: the report says it once. */
static void imply_uniform_columns(struct table *table, const struct result *result,
                                  const struct comparison *only, enum rows rows)
{
    const struct finding *first = NULL;
    bool one_workload = true, one_kind = true, one_evidence = true;
    array_each (comparison, &result->comparisons) {
        one_workload &= comparison->workloads.len == 1;
        array_each (workload, &comparison->workloads) {
            array_each (finding, rows == ROWS_PASSES ? &workload->passes : &workload->events) {
                first = first ? first : *finding;
                one_kind &= strcmp((*finding)->event.kind, first->event.kind) == 0;
                one_evidence &= (*finding)->evidence == first->evidence;
            }
        }
    }
    if (only || result->comparisons.len == 1)
        strings_add(&table->implied, "alias");
    if (one_workload && (table->kind == &events_kind || table->kind == &passes_kind))
        strings_add(&table->implied, "workload");
    if (one_kind)
        strings_add(&table->implied, "event");
    if (one_evidence)
        strings_add(&table->implied, "evidence");
}

static void begin(struct table *table, const struct table_kind *kind, const struct result *result,
                  const struct comparison *only, enum rows rows, enum with_total with_total)
{
    *table = (struct table){.kind = kind};
    imply_uniform_columns(table, result, only, rows);
    array_each (comparison, &result->comparisons) {
        if (!with_total || (only && comparison != only))
            continue;
        if (rows == ROWS_PASSES)
            fill_all_passes(table_add_total(table), result, comparison);
        else
            fill_whole(table_add_total(table), result, comparison);
    }
}

static void add_findings(struct table *table, const struct result *result,
                         const struct comparison *comparison, const struct workload *workload,
                         const struct findings *findings)
{
    array_each (item, findings) {
        const struct finding *finding = *item;
        struct total total = {finding->change, finding->evidence,
                              .events = finding_is_matched(finding)};
        struct change_row *row = fill(table_add(table), result, comparison, &total);
        row->workload = workload;
        row->finding = finding;
        row->of_passes = table->kind == &passes_kind;
        row->group.row.verdict = finding->verdict;
        for (int side = 0; side < SIDES; side++) {
            row->group.row.params[side] = finding->event.sides[side].params;
            row->group.row.facts[side] = finding->facts ? finding->facts->sides[side].params : NULL;
        }
        if (finding_is_matched(finding))
            continue;
        enum side side = event_main_side(&finding->event);
        row->only_in = side == SIDE_A ? result->alias_a : comparison->alias_b;
        row->total.change.ns[side] =
            row->of_passes ? finding->mean_ns[side] : finding->median_ns[side];
    }
}

void tables_findings(struct table *table, const struct result *result,
                     const struct comparison *only, enum rows rows, enum with_total with_total)
{
    begin(table, rows == ROWS_PASSES ? &passes_kind : &events_kind, result, only, rows, with_total);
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

void tables_workloads(struct table *table, const struct result *result,
                      const struct comparison *only)
{
    begin(table, &workloads_kind, result, only, ROWS_EVENTS, WITH_TOTAL);
    array_each (comparison, &result->comparisons) {
        if (only && comparison != only)
            continue;
        array_each (workload, &comparison->workloads) {
            bool empty = !workload->passes.len && !workload->events.len && !workload->error;
            if (only && result->filter && empty)
                continue;
            struct change_row *row = fill(table_add(table), result, comparison, &workload->total);
            row->workload = workload;
            row->unmatched = workload->unmatched.len;
            row->gpu_time = workload_metric(workload, METRIC_GPU_TIME);
            row->group.row.verdict = row->gpu_time ? row->gpu_time->verdict : VERDICT_INCONCLUSIVE;
        }
    }
}

void tables_candidates(struct table *table, const struct result *result, const struct gate *gate)
{
    *table = (struct table){.kind = &candidates_kind};
    array_each (comparison, &result->comparisons) {
        struct change_row *row = fill_whole(table_add(table), result, comparison);
        row->group.row.verdict = comparison->overall.verdict;
        row->rank = gate_rank(result, comparison);
        row->limits = gate_mark(gate, comparison);
    }
    table_sort(table, "rank", "--sort");
}

/* ---- Groups ---- */

static void add_up(struct table *table, struct group_row *group, struct table_row *const *members,
                   size_t count, const void *context)
{
    const struct result *result = context;
    bool of_passes = table->kind == &pass_groups_kind;
    struct findings findings = {0};
    for (size_t i = 0; i < count; i++) {
        const struct change_row *member = (const void *)members[i];
        if (of_passes || !member->only_in)
            array_add(&findings, member->finding);
    }

    struct total total =
        total_of(&findings, of_passes ? SUM_PER_FRAME : SUM_EACH_ONCE, &result->criteria);
    const struct change_row *head = (const void *)members[0];
    struct change_row *row = fill((struct change_row *)group, result, head->comparison, &total);
    row->unmatched = count - findings.len;
    row->of_passes = of_passes;
    array_finish(&findings);
}

void tables_groups(struct table *table, const struct result *result, enum rows rows,
                   const char *keys)
{
    struct table events;
    tables_findings(&events, result, NULL, rows, WITHOUT_TOTAL);
    begin(table, rows == ROWS_PASSES ? &pass_groups_kind : &groups_kind, result, NULL, rows,
          WITH_TOTAL);
    group_rows(table, &events, &(struct grouping){"alias", keys, add_up, result});

    bool all_matched = true;
    array_each (total, &table->totals)
        all_matched &= !((const struct change_row *)*total)->unmatched;
    if (all_matched)
        strings_add(&table->implied, "unmatched");
    table_finish(&events);
}

/* ---- Devices ---- */

struct device_row {
    struct table_row row;
    const char *alias, *workload;
    struct provenance provenance; /* borrows its strings */
};

#define AT(field) .offset = offsetof(struct device_row, field)

static const struct column device_columns[] = {
    {"alias", CELL_TEXT, AT(alias)},
    {"workload", CELL_TEXT, AT(workload)},
    {"device", CELL_TEXT, AT(provenance.device)},
    {"driver", CELL_TEXT, AT(provenance.driver)},
    {"driver_path", CELL_TEXT, AT(provenance.driver_path)},
    {"driver_build_id", CELL_TEXT, AT(provenance.driver_build_id)},
    {"host", CELL_TEXT, AT(provenance.host)},
    {0},
};

static const struct table_kind devices_kind = {
    .noun = "device",
    .row_size = sizeof(struct device_row),
    .columns = device_columns,
    .full = "alias,workload,device,driver,driver_path,driver_build_id,host",
};

static void add_devices(struct table *table, const struct comparison *comparison, enum side side,
                        const char *alias)
{
    array_each (workload, &comparison->workloads) {
        if (workload->sides[side].runs)
            *(struct device_row *)table_add(table) =
                (struct device_row){.alias = alias,
                                    .workload = workload->name,
                                    .provenance = workload->sides[side].provenance};
    }
}

void tables_devices(struct table *table, const struct result *result)
{
    *table = (struct table){.kind = &devices_kind};
    add_devices(table, result->comparisons.items, SIDE_A, result->alias_a);
    array_each (comparison, &result->comparisons)
        add_devices(table, comparison, SIDE_B, comparison->alias_b);
}
