#include "compare/report/views/tables.h"

#include <math.h>
#include <string.h>

#include "common/order.h"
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
    return fill(row, result, comparison, &comparison->total);
}

/* A column that is the same for every row is not worth the width: the report says it once. */
static void imply_uniform_columns(struct table *table, const struct result *result,
                                  const struct comparison *only)
{
    const struct finding *first = NULL;
    bool one_workload = true, one_kind = true, one_evidence = true;
    array_each (comparison, &result->comparisons) {
        one_workload &= comparison->workloads.len == 1;
        array_each (workload, &comparison->workloads) {
            array_each (finding, &workload->findings) {
                first = first ? first : finding;
                one_kind &= strcmp(finding->event.kind, first->event.kind) == 0;
                one_evidence &= finding->evidence == first->evidence;
            }
        }
    }
    if (only || result->comparisons.len == 1)
        strings_add(&table->implied, "alias");
    if (one_workload && table->kind == &events_kind)
        strings_add(&table->implied, "workload");
    if (one_kind)
        strings_add(&table->implied, "event");
    if (one_evidence)
        strings_add(&table->implied, "evidence");
}

static void begin(struct table *table, const struct table_kind *kind, const struct result *result,
                  const struct comparison *only)
{
    *table = (struct table){.kind = kind};
    imply_uniform_columns(table, result, only);
    array_each (comparison, &result->comparisons) {
        if (!only || comparison == only)
            fill_whole(table_add_total(table), result, comparison);
    }
}

static struct change_row *attach_event(struct change_row *row, const struct workload *workload,
                                       const struct event *event)
{
    row->workload = workload;
    row->event = event;
    for (int side = 0; side < SIDES; side++)
        row->group.row.params[side] = event->sides[side].params;
    return row;
}

static double median_of(const struct samples *samples)
{
    if (!samples->len)
        return NAN;
    double *copy = xmemdup(samples->ns, samples->len * sizeof(*copy));
    double median = median_in_place(copy, samples->len);
    free(copy);
    return median;
}

static void add_events(struct table *table, const struct result *result,
                       const struct comparison *comparison, const struct workload *workload,
                       unsigned which)
{
    array_each (finding, &workload->findings) {
        if (!(which & EVENTS_WITH(finding->verdict)))
            continue;
        struct total total = {finding->change, finding->evidence, .events = 1};
        struct change_row *row = fill(table_add(table), result, comparison, &total);
        attach_event(row, workload, &finding->event)->finding = finding;
        row->group.row.verdict = finding->verdict;
    }
    if (!(which & EVENTS_UNMATCHED))
        return;
    array_each (event, &workload->unmatched) {
        enum side side = event_main_side(event);
        struct change_row *row = fill(table_add(table), result, comparison, NULL);
        attach_event(row, workload, event)->only_in =
            side == SIDE_A ? result->alias_a : comparison->alias_b;
        row->total.change.ns[side] = median_of(&event->sides[side].samples);
    }
}

void tables_events(struct table *table, const struct result *result, const struct comparison *only,
                   unsigned which)
{
    begin(table, &events_kind, result, only);
    if (which != EVENTS_ALL)
        strings_add(&table->implied, "verdict");
    array_each (comparison, &result->comparisons) {
        if (only && comparison != only)
            continue;
        array_each (workload, &comparison->workloads)
            add_events(table, result, comparison, workload, which);
    }
}

void tables_workloads(struct table *table, const struct result *result,
                      const struct comparison *only)
{
    begin(table, &workloads_kind, result, only);
    array_each (comparison, &result->comparisons) {
        if (only && comparison != only)
            continue;
        array_each (workload, &comparison->workloads) {
            bool empty = !workload->findings.len && !workload->unmatched.len && !workload->error;
            if (only && result->filter && empty)
                continue;
            struct change_row *row = fill(table_add(table), result, comparison, &workload->total);
            row->workload = workload;
            row->unmatched = workload->unmatched.len;
        }
    }
}

void tables_candidates(struct table *table, const struct result *result, const struct gate *gate)
{
    static const char *const marks[] = {
        [GATE_PASSED] = "met", [GATE_INCOMPLETE] = "incomplete", [GATE_FAILED] = "not met"};
    *table = (struct table){.kind = &candidates_kind};
    array_each (comparison, &result->comparisons) {
        struct change_row *row = fill_whole(table_add(table), result, comparison);
        row->rank = gate_rank(result, comparison);
        row->limits = marks[gate_judge(gate, comparison)];
    }
    table_sort(table, "rank", "--sort");
}

/* ---- Groups ---- */

static void add_up(struct table *table, struct group_row *group, struct table_row *const *members,
                   size_t count, const void *context)
{
    (void)table;
    const struct result *result = context;
    ARRAY(const struct finding *) findings = {0};
    for (size_t i = 0; i < count; i++) {
        const struct change_row *member = (const void *)members[i];
        if (member->finding)
            array_add(&findings, member->finding);
    }

    struct total total = {0};
    if (findings.len)
        total = total_of(findings.items, findings.len, &result->criteria);
    const struct change_row *head = (const void *)members[0];
    fill((struct change_row *)group, result, head->comparison, &total)->unmatched =
        count - findings.len;
    array_finish(&findings);
}

void tables_groups(struct table *table, const struct result *result, const char *keys)
{
    struct table events;
    tables_events(&events, result, NULL, EVENTS_ALL);
    begin(table, &groups_kind, result, NULL);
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
    struct provenance provenance;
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
