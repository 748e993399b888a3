#include "compare/report/views/overview.h"

#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/mesa/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/tables.h"

/* What keeps the report to a screen or two without --all. */
enum {
    MOST_WORKLOADS = 24,
    MOST_EVENTS = 10,
    MOST_UNMATCHED = 6,
    MOST_NOTES = 8,
    MOST_DRIVERS = 3
};

static const struct section {
    const char *heading;
    unsigned which;
    uint64_t limit; /* 0: only under --all */
} sections[] = {
    {"Helped", EVENTS_WITH(VERDICT_HELPED), MOST_EVENTS},
    {"Hurt", EVENTS_WITH(VERDICT_HURT), MOST_EVENTS},
    {"Inconclusive", EVENTS_WITH(VERDICT_INCONCLUSIVE), 0},
    {"Same", EVENTS_WITH(VERDICT_SAME), 0},
    {"Unmatched", EVENTS_UNMATCHED, MOST_UNMATCHED},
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
    const struct total *total = &comparison->total;
    write_sentence(output, BLOCK_ANSWER, describe_total(result, comparison));
    if (total->events) {
        output_line(output, BLOCK_TEXT,
                    "%zu event%s: %zu helped, %zu hurt, %zu same (within ±%g%%), %zu inconclusive.",
                    total->events, text_plural(total->events), total->verdicts[VERDICT_HELPED],
                    total->verdicts[VERDICT_HURT], total->verdicts[VERDICT_SAME],
                    result->criteria.margin, total->verdicts[VERDICT_INCONCLUSIVE]);
        output_line(output, BLOCK_TEXT, "%s", describe_evidence(total->evidence));
        write_sentence(output, BLOCK_TEXT, describe_sensitivity(&comparison->sensitivity));
    }

    const struct gate *gate = &result->gate;
    if (gate_is_set(gate)) {
        char *limits = gate_describe_limits(gate);
        output_line(output, BLOCK_TEXT, "Gate (%s): %s.", limits,
                    gate_status_name(gate_judge(gate, comparison)));
        free(limits);
    }
}

static void write_workloads(struct output *output, const struct result *result,
                            const struct comparison *comparison)
{
    struct table table;
    output_line(output, BLOCK_HEADING, "Workloads");
    tables_workloads(&table, result, comparison);
    write_default(output, &table, MOST_WORKLOADS);

    struct strings errors = {0};
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            strings_addf(&errors, "%s: %s", workload->name, workload->error);
    }
    output_list(output, "Not compared", &errors, MOST_NOTES);
    strings_finish(&errors);
}

static void write_sections(struct output *output, const struct result *result,
                           const struct comparison *comparison)
{
    for (const struct section *section = sections; section < sections + COUNT_OF(sections);
         section++) {
        if (!section->limit && !output->options->all)
            continue;
        struct table table;
        tables_events(&table, result, comparison, section->which);
        if (table.rows.len)
            output_line(output, BLOCK_HEADING, "%s (%zu)", section->heading, table.rows.len);
        write_default(output, &table, section->limit);
    }
}

static void write_notes(struct output *output, const struct result *result)
{
    size_t adjusted = 0;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            array_each (finding, &workload->findings)
                adjusted += finding->change.adjusted;
        }
    }
    struct strings notes = {0};
    if (adjusted)
        strings_addf(&notes,
                     "For %zu event%s, noise that whole runs share was taken out of the change, "
                     "and B is A plus that change; --columns name,median_a,median_b shows the "
                     "times as measured.",
                     adjusted, text_plural(adjusted));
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
        output_line(output, BLOCK_HEADING, "Events%s%s", keys ? " by " : "", keys ? keys : "");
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
