#include "compare/report/views/overview.h"

#include <string.h>

#include "common/text.h"
#include "compare/mesa/text.h"
#include "compare/report/views/digest.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/shader_tables.h"

/* Markdown has this many lines above its fold, blank ones included, and the terminal the same rows.
 */
enum { MOST_LINES = 25, PARAGRAPH_LINES = 2, TABLE_LINES = 3 };
/* However little room is left, so many rows are shown. */
enum { FEWEST_WORKLOADS = 3, FEWEST_PASSES = 5, MOST_FRAMES = 3 };
enum { MOST_MISSING = 4, MOST_WARNINGS = 3, MOST_NAMED = 12 };
/* This keeps the whole within the 65,536 characters of a comment on GitHub. */
enum { MOST_FOLDED_ROWS = 100 };

/* A table, and how many of its rows stand above the fold. */
struct section {
    struct table table;
    size_t above;
};

struct overview {
    struct output *output;
    const struct result *result;
    const struct comparison *comparison; /* NULL for the table of several */
    struct digest digest;
    size_t missing_above;
    struct section workloads, passes, frames; /* of several: their ranking, and their workloads */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t within(size_t count, long room, size_t fewest)
{
    return smaller(count, room > (long)fewest ? (size_t)room : fewest);
}

static void share_out_lines(struct overview *overview)
{
    struct section *workloads = &overview->workloads, *passes = &overview->passes,
                   *frames = &overview->frames;
    size_t items = overview->digest.facts.len + overview->missing_above;
    size_t workload_rows = workloads->table.rows.len, pass_rows = passes->table.rows.len;
    frames->above = smaller(frames->table.rows.len, MOST_FRAMES);
    long room =
        MOST_LINES - (long)(PARAGRAPH_LINES + PARAGRAPH_LINES + items + (items > 0) +
                            (workload_rows ? TABLE_LINES : 0) + (pass_rows ? TABLE_LINES : 0) +
                            (frames->above ? PARAGRAPH_LINES + TABLE_LINES + frames->above : 0));
    long for_workloads = room - (long)smaller(pass_rows, FEWEST_PASSES);
    workloads->above = workload_rows;
    if ((long)workload_rows > for_workloads && workloads->table.kind == &workloads_kind) {
        workloads->above = within(workload_rows, for_workloads - PARAGRAPH_LINES, FEWEST_WORKLOADS);
        room -= PARAGRAPH_LINES;
    }
    passes->above = within(pass_rows, room - (long)workloads->above, FEWEST_PASSES);
    highlights_balance(&passes->table, passes->above);
}

static void overview_init(struct overview *overview, struct output *output,
                          const struct result *result, const struct comparison *comparison,
                          bool with_passes)
{
    bool all = output->options->all;
    *overview = (struct overview){
        output, result, comparison,
        .missing_above = smaller(result->missing.len,
                                 output->format->is_kept && !all ? MOST_MISSING : SIZE_MAX)};
    digest_init(&overview->digest, result, comparison);
    if (!comparison)
        highlights_candidates(&overview->workloads.table, &overview->passes.table, result);
    else if (all && comparison->workloads.len == 1)
        highlights_metrics(&overview->workloads.table, result, comparison);
    else
        highlights_workloads(&overview->workloads.table, result, comparison);
    if (comparison && with_passes) {
        highlights_passes(&overview->passes.table, result, comparison, all);
        highlights_frames(&overview->frames.table, result, comparison);
    }
    overview->workloads.above = overview->workloads.table.rows.len;
    overview->passes.above = overview->passes.table.rows.len;
    overview->frames.above = overview->frames.table.rows.len;
    if (comparison && !all)
        share_out_lines(overview);
}

static void overview_finish(struct overview *overview)
{
    digest_finish(&overview->digest);
    table_finish(&overview->workloads.table);
    table_finish(&overview->passes.table);
    table_finish(&overview->frames.table);
}

static void write_rows(struct output *output, const struct table *table, size_t first, size_t count)
{
    if (!count)
        return;
    struct table part = *table;
    part.rows.items += first;
    part.rows.len = count;
    output_table(output, &part);
}

/* ---- Above the fold ---- */

static char *name_workloads_with(const struct section *workloads, const char *verdict)
{
    struct table table = workloads->table;
    struct column outcome = table_find(&table, "outcome", "--columns");
    struct strings names = {0};
    size_t count = 0;
    for (size_t i = workloads->above; i < table.rows.len; i++) {
        char *own = cell_format(&outcome, table.rows.items[i], FOR_PEOPLE);
        if (strcmp(own, verdict) == 0 && count++ < MOST_NAMED)
            strings_add(&names, ((const struct change_row *)table.rows.items[i])->workload->name);
        free(own);
    }
    if (count > MOST_NAMED)
        strings_addf(&names, "and %zu more", count - MOST_NAMED);
    return strings_join_and_finish(&names, ", ");
}

/* Those without a row still get their verdict. */
static void write_other_workloads(const struct overview *overview)
{
    static const char *const verdicts[] = {"hurt", "helped", "same", "inconclusive",
                                           "not compared"};
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        char *names = name_workloads_with(&overview->workloads, verdicts[i]);
        if (*names)
            strings_addf(&parts, "%s: %s", verdicts[i], names);
        free(names);
    }
    char *list = strings_join_and_finish(&parts, "; ");
    if (*list)
        output_line(overview->output, BLOCK_TEXT, "Also %s.", list);
    free(list);
}

static void write_caption(struct output *output, const char *caption, const struct section *section)
{
    size_t rows = section->table.rows.len;
    if (section->above == rows)
        output_line(output, BLOCK_CAPTION, "%s.", caption);
    else
        output_line(output, BLOCK_CAPTION, "%s. The %zu largest of %zu changes (%s):", caption,
                    section->above, rows,
                    output->format->is_kept ? "more in the details" : "--all shows them all");
}

static void write_main(const struct overview *overview)
{
    struct output *output = overview->output;
    const struct comparison *comparison = overview->comparison;
    output_line(output, BLOCK_ANSWER, "%s", overview->digest.answer);
    array_each (fact, &overview->digest.facts)
        output_line(output, BLOCK_ITEM, "%s", *fact);
    for (size_t i = 0; i < overview->missing_above; i++)
        output_line(output, BLOCK_ITEM, "%s", overview->result->missing.items[i]);

    write_rows(output, &overview->workloads.table, 0, overview->workloads.above);
    if (overview->workloads.above < overview->workloads.table.rows.len)
        write_other_workloads(overview);
    if (comparison && comparison->workloads.len > 1 && output->options->all) {
        struct table metrics;
        highlights_metrics(&metrics, overview->result, comparison);
        write_rows(output, &metrics, 0, metrics.rows.len);
        table_finish(&metrics);
    }
    if (comparison && comparison->passes) {
        char *counts = describe_pass_counts(comparison, overview->result->criteria.margin);
        write_caption(output, counts, &overview->passes);
        free(counts);
    }
    write_rows(output, &overview->passes.table, 0, overview->passes.above);
    if (overview->frames.above)
        write_caption(output, "Some changed in single frames only", &overview->frames);
    write_rows(output, &overview->frames.table, 0, overview->frames.above);
}

static void write_chosen_table(struct output *output, const struct table *table)
{
    const char *keys = output->options->group_by;
    output_line(output, BLOCK_HEADING, "%s%s%s",
                table->kind == &passes_kind || table->kind == &pass_groups_kind ? "Passes"
                                                                                : "Events",
                keys ? " by " : "", keys ? keys : "");
    output_section(output, table);
}

/* ---- Below it ---- */

static void write_folded_rows(struct output *output, const char *caption,
                              const struct section *section)
{
    size_t rest = section->table.rows.len - section->above, shown = smaller(rest, MOST_FOLDED_ROWS);
    if (rest)
        output_line(output, BLOCK_CAPTION, "%s%s:", caption,
                    shown < rest ? " (--all shows yet more)" : "");
    write_rows(output, &section->table, section->above, shown);
}

static void write_items(struct output *output, const char *before, const struct strings *list,
                        size_t first)
{
    for (size_t i = first; i < list->len; i++)
        output_line(output, BLOCK_ITEM, "%s%s", before, list->items[i]);
}

static void write_statistics(const struct overview *overview)
{
    struct table table;
    shader_tables_statistics(&table, &overview->digest.shaders, &overview->result->criteria, false);
    if (table.rows.len)
        output_line(overview->output, BLOCK_CAPTION, "Shader statistics that differ:");
    write_rows(overview->output, &table, 0, table.rows.len);
    table_finish(&table);
}

static void write_fold(const struct overview *overview)
{
    struct output *output = overview->output;
    const struct digest *digest = &overview->digest;
    size_t warnings =
        digest->warnings.len + overview->result->missing.len - overview->missing_above;
    if (warnings)
        output_line(output, BLOCK_FOLD, "Details, and %zu warning%s", warnings,
                    text_plural(warnings));
    else
        output_line(output, BLOCK_FOLD, "Details");
    write_items(output, "Warning: ", &overview->result->missing, overview->missing_above);
    write_items(output, "Warning: ", &digest->warnings, 0);
    write_items(output, "", &digest->setup, 0);
    write_items(output, "", &digest->notes, 0);
    write_statistics(overview);
    write_folded_rows(output, "More workloads", &overview->workloads);
    write_folded_rows(output, "More passes", &overview->passes);
    write_folded_rows(output, "More single frames", &overview->frames);
    if (output->options->repeat.len)
        output_line(output, BLOCK_CAPTION, "To repeat it:");
    array_each (command, &output->options->repeat)
        output_line(output, BLOCK_VERBATIM, "%s", *command);
    output_line(output, BLOCK_CAPTION, "In the form of Mesa's script:");
}

static void write_paragraph(struct output *output, const struct strings *sentences)
{
    char *text = strings_join(sentences, " ");
    if (*text)
        output_line(output, BLOCK_ASIDE, "%s", text);
    free(text);
}

static void write_small_print(const struct overview *overview)
{
    struct output *output = overview->output;
    const struct strings *warnings = &overview->digest.warnings;
    if (output->options->all)
        write_statistics(overview);
    size_t shown =
        output->options->all || warnings->len <= MOST_WARNINGS + 1 ? warnings->len : MOST_WARNINGS;
    for (size_t i = 0; i < shown; i++)
        output_line(output, i ? BLOCK_TEXT : BLOCK_CAPTION, "Warning: %s", warnings->items[i]);
    if (shown < warnings->len)
        output_line(output, BLOCK_TEXT, "... and %zu more warnings (--all shows them)",
                    warnings->len - shown);
    write_paragraph(output, &overview->digest.setup);
    write_paragraph(output, &overview->digest.notes);
}

static void write_closing_lines(struct output *output, const struct result *result)
{
    struct strings lines = {0};
    array_each (comparison, &result->comparisons)
        mesa_closing_lines(&lines, result, comparison);
    array_each (line, &lines)
        output_line(output, BLOCK_VERBATIM, "%s", *line);
    strings_finish(&lines);
}

void overview_write(struct output *output, const struct result *result, const struct table *table)
{
    if (output_is_bare(output)) {
        output_table(output, table);
        return;
    }

    struct overview overview;
    bool several = result->comparisons.len > 1;
    overview_init(&overview, output, result, several ? NULL : result->comparisons.items, !table);
    write_main(&overview);
    for (size_t i = 0; several && output->options->all && i < result->comparisons.len; i++) {
        struct overview one;
        overview_init(&one, output, result, &result->comparisons.items[i], !table);
        one.missing_above = 0;
        write_main(&one);
        overview_finish(&one);
    }
    if (table && table->rows.len)
        write_chosen_table(output, table);
    if (output->format->is_kept)
        write_fold(&overview);
    else
        write_small_print(&overview);
    write_closing_lines(output, result);
    overview_finish(&overview);
}
