#include "compare/report/views/overview.h"

#include <math.h>

#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/mesa/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/tables.h"

/* What keeps the report to a screen or two without --all. */
enum {
    MOST_WORKLOADS = 24,
    MOST_PASSES = 10,
    MOST_UNMATCHED = 6,
    MOST_NOTES = 8,
    MOST_DRIVERS = 3
};

static const struct section {
    const char *heading;
    unsigned verdicts;
    uint64_t limit; /* 0: only under --all */
} sections[] = {
    {"Hurt", WITH_VERDICT(VERDICT_HURT), MOST_PASSES},
    {"Helped", WITH_VERDICT(VERDICT_HELPED), MOST_PASSES},
    {"Added or removed", WITH_VERDICT(VERDICT_ADDED) | WITH_VERDICT(VERDICT_REMOVED),
     MOST_UNMATCHED},
    {"Inconclusive", WITH_VERDICT(VERDICT_INCONCLUSIVE), 0},
    {"Same", WITH_VERDICT(VERDICT_SAME), 0},
};

static void write_side(struct output *output, const struct comparison *comparison, enum side side,
                       const char *alias)
{
    struct strings drivers = {0};
    uint32_t fewest = UINT32_MAX, most = 0;
    array_each (workload, &comparison->workloads) {
        uint32_t runs = workload->sides[side].runs;
        fewest = runs && runs < fewest ? runs : fewest;
        most = runs > most ? runs : most;
        char *driver = describe_provenance(&workload->sides[side].provenance);
        if (*driver && !strings_has(&drivers, driver) && drivers.len <= MOST_DRIVERS)
            strings_add(&drivers, drivers.len < MOST_DRIVERS ? driver : "and others");
        free(driver);
    }

    char *runs = fewest < most ? xasprintf("%u to %u", fewest, most) : xasprintf("%u", most);
    char *where = strings_join(&drivers, "; ");
    output_line(output, BLOCK_ITEM, "%c: %s, %s run%s%s%s", side == SIDE_A ? 'A' : 'B', alias, runs,
                text_plural(most), *where ? " on " : ", driver not recorded", where);
    free(runs);
    free(where);
    strings_finish(&drivers);
}

static void write_title(struct output *output, const struct result *result)
{
    const struct comparison *first = result->comparisons.items;
    if (result->comparisons.len == 1)
        output_line(output, BLOCK_TITLE, "%s against %s", first->alias_b, result->alias_a);
    else
        output_line(output, BLOCK_TITLE, "%zu candidates against %s", result->comparisons.len,
                    result->alias_a);
    write_side(output, first, SIDE_A, result->alias_a);
    array_each (comparison, &result->comparisons)
        write_side(output, comparison, SIDE_B, comparison->alias_b);
}

/* Shows a table's leading rows in its default order, and finishes it. */
static void write_default(struct output *output, struct table *table, uint64_t limit)
{
    struct report_options options = {.top = output->options->all ? 0 : limit};
    table_arrange(table, &options, FOR_PEOPLE);
    output_section(output, table);
    table_finish(table);
}

static void write_candidates(struct output *output, const struct result *result)
{
    struct table table;
    char *limits = gate_describe_limits(&result->gate);
    output_line(output, BLOCK_HEADING, "Ranking (limits: %s)", limits);
    tables_candidates(&table, result, &result->gate);
    write_default(output, &table, 0);
    free(limits);
}

static void write_sentence(struct output *output, enum block block, char *sentence)
{
    if (sentence)
        output_line(output, block, "%s", sentence);
    free(sentence);
}

static void write_answer(struct output *output, const struct result *result,
                         const struct comparison *comparison)
{
    write_sentence(output, BLOCK_ANSWER, describe_answer(result, comparison));
    if (comparison->passes)
        write_sentence(output, BLOCK_TEXT,
                       describe_pass_counts(comparison, result->criteria.margin));
    if (finding_is_matched(&comparison->overall))
        output_line(output, BLOCK_TEXT, "%s", describe_evidence(comparison->overall.evidence));
    write_sentence(output, BLOCK_TEXT, describe_sensitivity(comparison));

    const struct gate *gate = &result->gate;
    if (gate_is_set(gate)) {
        char *limits = gate_describe_limits(gate);
        output_line(output, BLOCK_TEXT, "Gate (%s): %s.", limits,
                    gate_status_name(gate_judge(gate, comparison)));
        free(limits);
    }
}

static void add_fact(struct strings *facts, const struct workload *workload, char *fact)
{
    if (fact)
        strings_addf(facts, "%s: %s", workload->name, fact);
    free(fact);
}

static bool follows_gpu_time(const struct workload *workload, enum metric metric)
{
    double apart = workload->metrics[metric].change.percent -
                   workload->metrics[METRIC_GPU_TIME].change.percent;
    return (metric == METRIC_FRAME_TIME || metric == METRIC_FRAME_TIME_P99) &&
           fabs(apart) < workload->design.margin;
}

/* The table has GPU time. Any other metric is worth a line only when it changed in a way of its
 * own. */
static void list_facts(struct strings *facts, const struct workload *workload)
{
    add_fact(facts, workload, describe_shares(workload));
    for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
        const struct finding *finding = workload_metric(workload, metric);
        if (finding && (metric == METRIC_SELECTED || (verdict_is_change(finding->verdict) &&
                                                      !follows_gpu_time(workload, metric))))
            add_fact(facts, workload, describe_metric(workload, metric));
    }
}

static void write_workloads(struct output *output, const struct result *result,
                            const struct comparison *comparison)
{
    struct table table;
    output_line(output, BLOCK_HEADING, "Workloads");
    tables_workloads(&table, result, comparison);
    write_default(output, &table, MOST_WORKLOADS);

    struct strings facts = {0};
    array_each (workload, &comparison->workloads)
        list_facts(&facts, workload);
    output_list(output, "Where the change is", &facts, MOST_NOTES);
    strings_finish(&facts);

    struct strings errors = {0};
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            strings_addf(&errors, "%s: %s", workload->name, workload->error);
    }
    output_list(output, "Not compared", &errors, MOST_NOTES);
    strings_finish(&errors);
}

typedef bool row_test(const struct change_row *row);

static void write_section(struct output *output, struct table *table, const char *heading,
                          uint64_t limit, row_test *keeps)
{
    size_t kept = 0;
    array_each (row, &table->rows) {
        if (!keeps || keeps((const struct change_row *)*row))
            table->rows.items[kept++] = *row;
        else
            free(*row);
    }
    table->rows.len = kept;
    if (kept)
        output_line(output, BLOCK_HEADING, "%s (%zu)", heading, kept);
    write_default(output, table, limit);
}

static bool runs_more_or_less_often(const struct change_row *row)
{
    return row->finding->count_changed;
}

/* A few frames of a replay can change without showing in the mean of their pass. */
static bool has_no_pass_like_it(const struct change_row *row)
{
    array_each (pass, &row->workload->passes) {
        if ((*pass)->verdict == row->finding->verdict)
            return false;
    }
    return true;
}

static void write_sections(struct output *output, const struct result *result,
                           const struct comparison *comparison)
{
    struct table table;
    for (const struct section *section = sections; section < sections + COUNT_OF(sections);
         section++) {
        if (!section->limit && !output->options->all)
            continue;
        tables_findings(&table, result, comparison, ROWS_PASSES, section->verdicts);
        write_section(output, &table, section->heading, section->limit, NULL);
    }
    if (!output->options->all) {
        tables_findings(&table, result, comparison, ROWS_PASSES,
                        WITH_VERDICT(VERDICT_SAME) | WITH_VERDICT(VERDICT_INCONCLUSIVE));
        write_section(output, &table, "Run more or less often", MOST_UNMATCHED,
                      runs_more_or_less_often);
    }
    tables_findings(&table, result, comparison, ROWS_EVENTS,
                    WITH_VERDICT(VERDICT_HURT) | WITH_VERDICT(VERDICT_HELPED));
    write_section(output, &table, "Changed in single frames", MOST_PASSES, has_no_pass_like_it);
}

static void write_notes(struct output *output, const struct result *result)
{
    size_t adjusted = 0;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            array_each (pass, &workload->passes)
                adjusted += (*pass)->change.adjusted;
        }
    }
    struct strings notes = {0};
    if (adjusted)
        strings_addf(&notes,
                     "For %zu pass%s, noise that whole runs share was taken out of the change, "
                     "and B is A plus that change; --columns name,median_a,median_b shows the "
                     "times as measured.",
                     adjusted, adjusted == 1 ? "" : "es");
    array_each (note, &result->notes)
        strings_add(&notes, *note);
    output_list(output, "Notes", &notes, MOST_NOTES);
    strings_finish(&notes);
}

void overview_write(struct output *output, const struct result *result, const struct table *table)
{
    if (output_is_bare(output)) {
        output_table(output, table);
        return;
    }

    write_title(output, result);
    if (result->comparisons.len > 1)
        write_candidates(output, result);
    array_each (comparison, &result->comparisons) {
        write_answer(output, result, comparison);
        write_workloads(output, result, comparison);
        if (!table)
            write_sections(output, result, comparison);
    }
    if (table && table->rows.len) {
        const char *keys = output->options->group_by;
        output_line(output, BLOCK_HEADING, "%s%s%s",
                    table->kind == &passes_kind || table->kind == &pass_groups_kind ? "Passes"
                                                                                    : "Events",
                    keys ? " by " : "", keys ? keys : "");
        output_section(output, table);
    }
    write_notes(output, result);
    output_warnings(output, &result->warnings);

    struct strings lines = {0};
    array_each (comparison, &result->comparisons)
        mesa_closing_lines(&lines, result, comparison);
    array_each (line, &lines)
        output_line(output, BLOCK_VERBATIM, "%s", *line);
    strings_finish(&lines);
}
