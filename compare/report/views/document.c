#include "compare/report/views/document.h"

#include <string.h>

#include "common/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/table/words.h"
#include "compare/report/views/advice.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/report/views/profile.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/shaders.h"

/* What is above the fold should fit a screen, and the whole a comment on GitHub, which has 65,536
 * characters. */
enum { MOST_WORKLOADS = 6, MOST_PASSES = 8, MOST_FRAMES = 3, MOST_FOLDED_ROWS = 100 };
enum { MOST_MISSING = 4, MOST_WARNINGS = 3, MOST_NAMED = 12 };

struct document {
    struct output *output;
    const struct result *result;
    const struct comparison *comparison; /* NULL for several candidates together */
    struct shader_summary shaders;
    struct table workloads, passes, frames; /* those of its comparison */
    struct strings warnings;                /* that found no room above the fold */
};

/* Takes the text, which may be NULL. */
static void say(const struct document *document, enum block block, char *text)
{
    if (text)
        output_line(document->output, block, "%s", text);
    free(text);
}

/* How many of count things stand above the fold. */
static size_t room_for(const struct document *document, size_t count, size_t most)
{
    return document->output->options->all || count <= most ? count : most;
}

/* The caption may be NULL. Nothing is written if no row is left from first on. */
static void write_rows(const struct document *document, const char *caption,
                       const struct table *table, size_t first, size_t most)
{
    if (first >= table->rows.len)
        return;
    struct table part = *table;
    part.rows.items += first;
    part.rows.len = room_for(document, table->rows.len - first, most);
    if (caption)
        output_line(document->output, BLOCK_CAPTION, "%s%s:", caption,
                    first + part.rows.len < table->rows.len ? " (--all shows more)" : "");
    output_table(document->output, &part);
}

/* A sentence about one candidate is no part of another's report. */
static bool concerns(const struct document *document, const char *sentence)
{
    array_each (other, &document->result->comparisons) {
        if (document->comparison && other != document->comparison &&
            strings_has(&other->own_notes, sentence))
            return false;
    }
    return true;
}

/* Those that tell of missing runs, or the others. */
static void write_warnings(struct document *document, bool missing, size_t most)
{
    const struct result *result = document->result;
    size_t count = 0;
    array_each (warning, &result->warnings) {
        if (strings_has(&result->missing, *warning) != missing || !concerns(document, *warning))
            continue;
        count++;
        if (room_for(document, count, most) < count)
            strings_addf(&document->warnings, "Warning: %s", *warning);
        else
            output_line(document->output, missing ? BLOCK_ITEM : BLOCK_ASIDE, "%s%s",
                        missing ? "" : "Warning: ", *warning);
    }
    if (room_for(document, count, most) < count)
        output_line(document->output, missing ? BLOCK_ITEM : BLOCK_ASIDE,
                    "... and %zu more in the details (--verbose).", count - most);
}

/* Those without a row still get their verdict. */
static void name_other_workloads(const struct document *document, size_t first)
{
    static const char *const verdicts[] = {"hurt", "helped", "same", "inconclusive",
                                           "not compared"};
    const struct table *table = &document->workloads;
    struct strings parts = {0};
    for (size_t v = 0; v < COUNT_OF(verdicts); v++) {
        struct strings names = {0};
        for (size_t i = first; i < table->rows.len; i++) {
            const char *own =
                json_string_value(row_member(table->rows.items[i], "gpu_time.verdict"));
            if (strcmp(own ? own : "not compared", verdicts[v]) == 0)
                strings_add(&names, json_string_value(row_member(table->rows.items[i], "name")));
        }
        char *list = describe_some(&names, MOST_NAMED, ", ");
        if (list)
            strings_addf(&parts, "%s: %s", verdicts[v], list);
        free(list);
    }
    say(document, BLOCK_TEXT, describe_list("Also ", &parts, "; ", "."));
}

static void write_comparison(struct document *document, bool with_passes)
{
    const struct result *result = document->result;
    const struct comparison *comparison = document->comparison;
    struct output *output = document->output;
    struct strings facts = {0};
    shader_summary_init(&document->shaders, comparison);
    say(document, BLOCK_ANSWER, describe_answer(result, comparison));
    array_each (caveat, &comparison->caveats)
        output_line(output, BLOCK_ITEM, "Caution: %s", *caveat);
    write_warnings(document, true, MOST_MISSING);
    strings_take(&facts, describe_gate(result, comparison));
    strings_take(&facts, describe_setup_change(comparison));
    if (comparison_is_inspected(comparison))
        words_add(&facts, words_around("Picture: ", describe_pictures(comparison), "."));
    if (document->shaders.differing && document->shaders.compiled)
        words_add(&facts, describe_shader_counts(&document->shaders));
    strings_take(&facts, describe_undecided(comparison));
    if (comparison->workloads.len == 1)
        list_workload_facts(&facts, comparison->workloads.items);
    else
        highlights_workloads(&document->workloads, result, comparison);
    output_lines(output, BLOCK_ITEM, &facts);
    strings_finish(&facts);
    write_rows(document, NULL, &document->workloads, 0, MOST_WORKLOADS);
    name_other_workloads(document, room_for(document, SIZE_MAX, MOST_WORKLOADS));
    if (!comparison->passes)
        return;

    if (with_passes) {
        highlights_passes(&document->passes, result, comparison,
                          output->options->all ? 0 : MOST_PASSES);
        highlights_frames(&document->frames, result, comparison);
    }
    char *counts = describe_pass_counts(comparison, result->criteria.margin);
    size_t changes = document->passes.rows.len;
    if (room_for(document, changes, MOST_PASSES) < changes)
        output_line(output, BLOCK_CAPTION,
                    "%s. The %d largest of %zu changes (--all shows more):", counts, MOST_PASSES,
                    changes);
    else
        output_line(output, BLOCK_CAPTION, "%s.", counts);
    free(counts);
    write_rows(document, NULL, &document->passes, 0, MOST_PASSES);
    write_rows(document, "Some changed in single frames only", &document->frames, 0, MOST_FRAMES);
}

static void write_candidates(struct document *document)
{
    const struct result *result = document->result;
    say(document, BLOCK_ANSWER, describe_ranking(result));
    array_each (comparison, &result->comparisons) {
        array_each (caveat, &comparison->caveats)
            output_line(document->output, BLOCK_ITEM, "Caution, with %s: %s", comparison->alias_b,
                        *caveat);
    }
    write_warnings(document, true, MOST_MISSING);
    say(document, BLOCK_ITEM, describe_gate(result, NULL));
    array_each (comparison, &result->comparisons)
        say(document, BLOCK_ITEM, describe_undecided(comparison));
    struct table ranking, by_workload;
    highlights_candidates(&ranking, &by_workload, result);
    write_rows(document, NULL, &ranking, 0, SIZE_MAX);
    write_rows(document, NULL, &by_workload, 0, SIZE_MAX);
    table_finish(&ranking);
    table_finish(&by_workload);
}

static void write_profile(struct document *document, bool with_passes)
{
    profile_write_answer(document->output, document->result);
    write_warnings(document, true, MOST_MISSING);
    if (with_passes)
        profile_write_passes(document->output, document->result);
}

static void write_details(struct document *document)
{
    const struct result *result = document->result;
    const struct comparison *comparison = document->comparison;
    struct strings notes = {0}, commands = {0};
    output_line(document->output, BLOCK_FOLD, "Details");
    output_lines(document->output, BLOCK_ITEM, &document->warnings);
    strings_take(&notes, describe_shared_setup(result, comparison));
    bool profile = result_is_profile(result);
    if (comparison && !profile) {
        strings_take(&notes, describe_sensitivity(comparison));
        list_inspection_notes(&notes, result, comparison, &document->shaders);
    }
    if (!profile)
        strings_addf(&notes,
                     "A positive change is slower, and one marked ? is inconclusive. "
                     "Intervals have %s confidence.",
                     describe_confidence(&result->criteria).text);
    if (result->filter)
        strings_addf(&notes, "Filter: %s", result->filter);
    array_each (note, &result->notes) {
        if (concerns(document, *note))
            strings_add(&notes, *note);
    }
    output_lines(document->output, BLOCK_ITEM, &notes);

    struct table metrics = {0}, statistics;
    if (profile) {
        profile_workloads(&metrics, result);
        table_arrange(&metrics, &(struct report_options){0}, FOR_PEOPLE);
    } else if (comparison) {
        highlights_metrics(&metrics, result, comparison);
    }
    shader_summary_table(&statistics, &document->shaders, &result->criteria, false);
    write_rows(document, "Other times and costs", &metrics, 0, MOST_FOLDED_ROWS);
    write_rows(document, "Shader statistics that differ", &statistics, 0, MOST_FOLDED_ROWS);
    if (!document->output->options->all) {
        write_rows(document, "More workloads", &document->workloads, MOST_WORKLOADS,
                   MOST_FOLDED_ROWS);
        write_rows(document, "More passes", &document->passes, MOST_PASSES, MOST_FOLDED_ROWS);
        write_rows(document, "More single frames", &document->frames, MOST_FRAMES,
                   MOST_FOLDED_ROWS);
    }
    advice_list_repeat(&commands, result, document->output->options);
    output_line(document->output, BLOCK_CAPTION, "To repeat it:");
    output_lines(document->output, BLOCK_VERBATIM, &commands);
    table_finish(&metrics);
    table_finish(&statistics);
    strings_finish(&notes);
    strings_finish(&commands);
}

static void document_finish(struct document *document)
{
    shader_summary_finish(&document->shaders);
    table_finish(&document->workloads);
    table_finish(&document->passes);
    table_finish(&document->frames);
    strings_finish(&document->warnings);
}

void document_write(struct output *output, const struct result *result,
                    const struct comparison *only, const struct table *chosen)
{
    const char *keys = output->options->group_by;
    only = result->comparisons.len == 1 ? result->comparisons.items : only;
    struct document document = {output, result, .comparison = only};
    if (result_is_profile(result))
        write_profile(&document, !chosen);
    else if (only)
        write_comparison(&document, !chosen);
    else
        write_candidates(&document);
    for (size_t i = 0; !only && output->options->all && i < result->comparisons.len; i++) {
        struct document one = {output, result, .comparison = &result->comparisons.items[i]};
        write_comparison(&one, !chosen);
        document_finish(&one);
    }
    if (chosen && chosen->rows.len) {
        bool of_passes = chosen->kind != &events_kind && chosen->kind != &groups_kind;
        output_line(output, BLOCK_HEADING, "%s%s%s", of_passes ? "Passes" : "Events",
                    keys ? " by " : "", keys ? keys : "");
        output_section(output, chosen);
    }
    write_warnings(&document, false, MOST_WARNINGS);
    say(&document, BLOCK_ASIDE,
        result_is_profile(result) ? profile_describe_evidence(result)
                                  : describe_evidence(result, only));
    say(&document, BLOCK_ASIDE, advice_next(only, output->options));
    write_details(&document);
    document_finish(&document);
}

json_t *document_record(const struct result *result, const struct comparison *only,
                        const struct report_options *options)
{
    struct report_options brief = *options;
    struct output output;
    brief.all = false;
    output_record(&output, &brief);
    document_write(&output, result, only, NULL);
    return output.blocks;
}
