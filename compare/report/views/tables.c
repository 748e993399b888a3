#include "compare/report/views/tables.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/pictures.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"

#define ROW_TYPE struct change_row
#define PASS (row->finding)
TEXT_GETTER(get_alias, true, row->comparison->alias_b)
NUMBER_GETTER(get_context, PASS, PASS->event.context)
TEXT_GETTER(get_parent, PASS, describe_parent(PASS))
TEXT_GETTER(get_outcome, PASS, describe_pass_verdict(PASS))
TEXT_GETTER(get_executions, PASS, describe_executions(PASS))
TEXT_GETTER(get_note, PASS, describe_pass_note(PASS, false))
TEXT_GETTER(get_explanation, PASS, describe_pass_facts(PASS))
TEXT_GETTER(get_differences, PASS, describe_differences(&PASS->event))
TEXT_GETTER(get_picture, PASS && row->workload->facts,
            picture_verdict_name(row->workload->pictures.verdict))
NUMBER_GETTER(get_impact, true, fabs(row->delta_ns))
NUMBER_GETTER(get_changed, PASS && (finding_is_matched(PASS) || row->of_passes),
              PASS->verdict > VERDICT_SAME || PASS->count_changed)
/* A change that is sure but under the threshold has a p-value that would contradict its verdict. */
NUMBER_GETTER(get_verdict_pvalue, (PASS && verdict_is_change(PASS->verdict)),
              PASS->evidence == EVIDENCE_FRAMES ? PASS->ks.pvalue : PASS->run_pvalue)

/* clang-format off */
#define BOTH_SIDES(name, type, member) {name "_a", type, .path = "a." member}, {name "_b", type, .path = "b." member}
/* Of the row itself, or else of its total. */
#define OWN(member) member "|total." member
#define CHANGE_COLUMNS                                                                             \
    {"alias", CELL_TEXT, .get = get_alias},                                                        \
    {"a", CELL_DURATION, .path = OWN("a.duration"), .heading = "A"},                               \
    {"b", CELL_DURATION, .path = OWN("b.duration"), .heading = "B"},                               \
    {"delta", CELL_DELTA, .path = OWN("change")},                                                  \
    {"delta_low", CELL_DELTA, .path = OWN("change.interval.low")},                                 \
    {"delta_high", CELL_DELTA, .path = OWN("change.interval.high")},                               \
    {"impact", CELL_DURATION, .get = get_impact},                                                  \
    {"change", CELL_CHANGE, .path = OWN("change")},                                                \
    {"interval", CELL_INTERVAL, .path = OWN("change.interval")},                                   \
    {"low", CELL_CHANGE, .path = OWN("change.interval.low")},                                      \
    {"high", CELL_CHANGE, .path = OWN("change.interval.high")},                                    \
    {"evidence", CELL_TEXT, .path = OWN("evidence"), .if_varied = true}
/* clang-format on */
#define CHANGE_FULL "evidence,a,b,delta,change,low,high"

static const struct column finding_columns[] = {
    {"workload", .type = CELL_TEXT},
    {"frame", CELL_NUMBER, .path = "frame|first_frame"},
    {"ctx", CELL_NUMBER, .get = get_context, .mostly_zero = true},
    {"index", CELL_NUMBER, .heading = "#"},
    {"event", CELL_TEXT, .also = "kind", .if_varied = true},
    {"name", .type = CELL_TITLE},
    {"parent", CELL_TITLE, .get = get_parent, .heading = "in pass"},
    {"key", .type = CELL_TEXT},
    {"verdict", .type = CELL_TEXT},
    {"outcome", CELL_TEXT, .get = get_outcome, .heading = "verdict"},
    {"changed", CELL_NUMBER, .get = get_changed},
    {"only_in", CELL_TEXT, .path = "alias", .heading = "only in"},
    CHANGE_COLUMNS,
    {"executions", CELL_FIGURE, .get = get_executions, .heading = "×"},
    BOTH_SIDES("executions", CELL_NUMBER, "per_frame"),
    {"frame_delta", CELL_DELTA, .path = "frame_change", .heading = "per frame"},
    {"guessed", .type = CELL_NUMBER},
    {"adjusted", .type = CELL_NUMBER},
    {"ks", CELL_STATISTIC, .path = "ks.statistic", .heading = "KS"},
    {"pvalue", CELL_PVALUE, .path = "ks.pvalue", .heading = "p (KS)", .also = "p"},
    {"verdict_pvalue", CELL_PVALUE, .get = get_verdict_pvalue, .heading = "p"},
    {"run_pvalue", CELL_PVALUE, .path = "between_runs.pvalue", .heading = "p (runs)"},
    {"detectable", .type = CELL_SHARE},
    BOTH_SIDES("index", CELL_NUMBER, "index"),
    BOTH_SIDES("mean", CELL_DURATION, "mean"),
    BOTH_SIDES("median", CELL_DURATION, "median"),
    BOTH_SIDES("samples", CELL_COUNT, "samples"),
    BOTH_SIDES("runs", CELL_COUNT, "runs"),
    {"differences", CELL_NOTE, .get = get_differences},
    {"note", CELL_NOTE, .get = get_note},
    {"explanation", CELL_NOTE, .get = get_explanation},
    {"workload_picture", CELL_TEXT, .get = get_picture},
    {0},
};

#define BOTH(key) "?a." key ",?b." key ","
#define INSPECTED_FULL                                                                             \
    "?parent,?workload_picture,?picture,?differing_pixels," BOTH("vertices") BOTH("primitives")    \
        BOTH("fragment_invocations") BOTH("compute_invocations") "?explanation,"

static void complete_pass(json_t *object, const void *row)
{
    json_put_params(object, row);
    json_put_facts(object, ((const struct change_row *)row)->finding, false);
}

const struct table_kind passes_kind = {
    "pass",
    sizeof(struct change_row),
    finding_columns,
    .has_params = true,
    .brief = "alias,workload,ctx,event,index,name,parent,outcome,evidence,executions,a,b,change,"
             "interval,frame_delta,verdict_pvalue,note",
    .full = "workload,alias,key,ctx,index,event,name,verdict," CHANGE_FULL
            ",executions_a,executions_b,frame_delta,ks,pvalue,run_pvalue,adjusted,guessed,median_a,"
            "median_b,samples_a,samples_b,runs_a,runs_b,differences," INSPECTED_FULL "*",
    .rank = "-changed,-impact",
    .id = "key",
    .object = json_finding,
    .complete = complete_pass};

const struct table_kind events_kind = {
    "event",
    sizeof(struct change_row),
    finding_columns,
    .has_params = true,
    .brief = "alias,workload,frame,ctx,event,index,verdict,evidence,only_in,name,parent,"
             "a,b,delta,change,interval,verdict_pvalue,note",
    .full = "workload,alias,frame,ctx,index,event,name,verdict," CHANGE_FULL
            ",ks,pvalue,run_pvalue,adjusted,median_a,median_b,samples_a,samples_b,runs_a,runs_b,"
            "only_in,differences," INSPECTED_FULL "*",
    .rank = "-changed,-impact",
    .object = json_finding,
    .complete = json_put_params};

static const struct column group_columns[] = {
    CHANGE_COLUMNS,
    {"passes", CELL_COUNT, .path = "total.events"},
    {"events", CELL_COUNT, .path = "total.events"},
    {"helped", CELL_COUNT, .path = "total.helped"},
    {"hurt", CELL_COUNT, .path = "total.hurt"},
    {"same", CELL_COUNT, .path = "total.same"},
    {"inconclusive", CELL_COUNT, .path = "total.inconclusive"},
    {"unmatched", CELL_COUNT, .mostly_zero = true},
    {0},
};

const struct table_kind groups_kind = {
    "group",
    sizeof(struct change_row),
    group_columns,
    .brief = "alias,+,a,b,delta,change,interval,events,helped,hurt,unmatched,evidence",
    .full = "+,alias," CHANGE_FULL ",events,helped,hurt,same,inconclusive,unmatched",
    .rank = "-impact"};

static const struct table_kind pass_groups_kind = {
    "group",
    sizeof(struct change_row),
    group_columns,
    .brief = "alias,+,a,b,delta,change,interval,passes,helped,hurt,evidence",
    .full = "+,alias," CHANGE_FULL ",passes,helped,hurt,same,inconclusive",
    .rank = "-impact"};

struct table tables_begin(const struct table_kind *kind, const struct result *result,
                          const struct comparison *only)
{
    struct table table = {.kind = kind};
    if (only || result->comparisons.len == 1)
        strings_add(&table.implied, "alias");
    if (result->comparisons.items->workloads.len == 1)
        strings_add(&table.implied, "workload");
    return table;
}

void tables_add(struct table *table, const struct result *result,
                const struct comparison *comparison, const struct workload *workload,
                const struct findings *findings)
{
    bool of_passes = table->kind == &passes_kind;
    array_each (item, findings) {
        const struct finding *finding = *item;
        double delta_ns = finding_is_matched(finding) ? finding->change.delta_ns : NAN;
        struct change_row *row = table_add(table);
        *row = (struct change_row){{.verdict = finding->verdict},
                                   result,
                                   comparison,
                                   workload,
                                   finding,
                                   of_passes,
                                   of_passes ? finding_frame_delta(finding) : delta_ns};
        row->row.section = (uint16_t)(comparison - result->comparisons.items);
        for (int side = 0; side < SIDES; side++) {
            row->row.params[side] = finding->event.sides[side].params;
            row->row.facts[side] = finding->facts ? finding->facts->sides[side].params : NULL;
        }
    }
}

struct table tables_findings(const struct result *result, const struct comparison *only,
                             enum rows rows)
{
    struct table table =
        tables_begin(rows == ROWS_PASSES ? &passes_kind : &events_kind, result, only);
    array_each (comparison, &result->comparisons) {
        if (only && comparison != only)
            continue;
        array_each (workload, &comparison->workloads) {
            tables_add(&table, result, comparison, workload,
                       rows == ROWS_PASSES ? &workload->passes : &workload->events);
            if (rows != ROWS_PASSES)
                tables_add(&table, result, comparison, workload, &workload->unmatched);
        }
    }
    return table;
}

/* A pass that only clears has no shader or count to explain its time with. */
static bool draws_nothing(const struct finding *pass)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const char *draws = params_get(pass->event.sides[side].params, "drawCount");
        if (pass->event.sides[side].present && (!draws || strcmp(draws, "0") != 0))
            return false;
    }
    return true;
}

enum urgency { NOTHING_TO_EXPLAIN, UNCHANGED, GAINED, BROKE_PICTURE, LOST };

/* In a profile, which has no side B, every pass counts as a gain of its whole time. */
static enum urgency urgency_of(const struct change_row *row)
{
    const struct finding *pass = row->finding;
    bool broke_picture = pass == row->workload->pictures.first_pass;
    bool changed = row->comparison->alias_b ? pass->verdict > VERDICT_SAME || pass->count_changed
                                            : pass_is_gpu_work(pass);
    if (draws_nothing(pass) && !broke_picture)
        return NOTHING_TO_EXPLAIN;
    return changed && row->delta_ns > 0 ? LOST
           : broke_picture              ? BROKE_PICTURE
           : changed                    ? GAINED
                                        : UNCHANGED;
}

bool change_is_urgent(const struct change_row *row)
{
    return urgency_of(row) > UNCHANGED;
}

static int most_urgent_first(const void *left, const void *right)
{
    const struct change_row *a = *(const void *const *)left, *b = *(const void *const *)right;
    int order = ORDER(urgency_of(b), urgency_of(a));
    int sign = urgency_of(a) == GAINED || !a->comparison->alias_b ? -1 : 1;
    order = order ? order : sign * ORDER(b->delta_ns, a->delta_ns);
    order = order ? order : ORDER(a->comparison, b->comparison);
    order = order ? order : ORDER(a->workload, b->workload);
    return order ? order : ORDER(a->finding, b->finding);
}

struct table tables_by_urgency(const struct result *result, const struct comparison *only)
{
    struct table table = tables_findings(result, only, ROWS_PASSES);
    array_sort(&table.rows, most_urgent_first);
    return table;
}

/* The members are rows of one comparison. Events that one side lacks are left out, and counted. */
static void add_up(struct table *table, struct table_row *const *members, size_t count)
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
    json_t *object = JSON_OBJECT_OF(
        {"total", json_total(&total)}, {"unmatched", json_count(count - findings.len)},
        {"frame_change", head->of_passes ? json_duration(total.change.delta_ns) : NULL});
    *(struct change_row *)table_add(table) =
        (struct change_row){{object, .section = head->row.section},
                            head->result,
                            head->comparison,
                            .delta_ns = total.change.delta_ns};
    array_finish(&findings);
}

struct table tables_chosen(const struct result *result, enum rows rows,
                           const struct report_options *options)
{
    struct table table = tables_findings(result, NULL, rows);
    if (options->group_by) {
        struct table members = table;
        table = tables_begin(rows == ROWS_PASSES ? &pass_groups_kind : &groups_kind, result, NULL);
        table_group(&table, members, "alias", options->group_by, add_up);
    }
    for (size_t i = 0; options->total && i < result->comparisons.len; i++) {
        struct table members = tables_findings(result, &result->comparisons.items[i], rows);
        if (members.rows.len) {
            add_up(&table, members.rows.items, members.rows.len);
            table_end_with_total(&table);
        }
        table_finish(&members);
    }
    return table;
}
