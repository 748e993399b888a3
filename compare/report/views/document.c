#include "compare/report/views/document.h"

#include <string.h>

#include "compare/report/views/picture_sentences.h"
#include "compare/report/views/profile.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/shaders.h"
#include "compare/report/views/tables.h"

/* What is above the fold should fit a screen, and the whole a comment on GitHub, which has 65,536
 * characters. */
enum { MOST_WORKLOADS = 6, MOST_PASSES = 8, MOST_FRAMES = 3, MOST_FOLDED_ROWS = 100 };
enum { MOST_MISSING = 4, MOST_WARNINGS = 3, MOST_NAMED = 12 };
enum { MOST_PROFILED = 12, MOST_PROFILED_OF_SEVERAL = 5 };

/* The rows of a table that found no room above the fold. */
struct remainder {
    const char *caption;
    struct table table;
    size_t first;
};

struct document {
    struct output *output;
    const struct result *result;
    const struct comparison *comparison; /* NULL for several candidates together */
    bool with_passes;                    /* no table flag has asked for a table in their place */
    struct shader_summary shaders;
    struct strings warnings; /* that found no room above the fold */
    ARRAY(struct remainder) remainders;
};

/* How many of count things stand above the fold. */
static size_t room_for(const struct document *document, size_t count, size_t most)
{
    return document->output->options->all || count <= most ? count : most;
}

/* The caption may be NULL. Nothing is written if no row is left from first on. */
static void write_rows(const struct document *document, const char *caption, struct table table,
                       size_t first, size_t most)
{
    if (first >= table.rows.len)
        return;
    size_t left = table.rows.len - first;
    table.rows.items += first;
    table.rows.len = room_for(document, left, most);
    output_text(document->output, BLOCK_CAPTION,
                words_around("", caption, table.rows.len < left ? " (--all shows more):" : ":"));
    output_table(document->output, &table);
}

/* Takes the table. Rows after the most go into the details, under the caption more. */
static void write_table(struct document *document, const char *caption, struct table table,
                        size_t most, const char *more)
{
    write_rows(document, caption, table, 0, most);
    array_add(&document->remainders,
              (struct remainder){more, table,
                                 more ? room_for(document, table.rows.len, most) : SIZE_MAX});
}

static void write_items(const struct document *document, struct strings items)
{
    output_lines(document->output, BLOCK_ITEM, &items);
    strings_finish(&items);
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
static void write_warnings(struct document *document, bool missing)
{
    const struct result *result = document->result;
    enum block block = missing ? BLOCK_ITEM : BLOCK_ASIDE;
    size_t count = 0, most = room_for(document, SIZE_MAX, missing ? MOST_MISSING : MOST_WARNINGS);
    array_each (warning, &result->warnings) {
        if (strings_has(&result->missing, *warning) != missing || !concerns(document, *warning))
            continue;
        if (++count > most)
            strings_addf(&document->warnings, "Warning: %s", *warning);
        else
            output_line(document->output, block, "%s%s", missing ? "" : "Warning: ", *warning);
    }
    if (count > most)
        output_line(document->output, block, "... and %zu more in the details (--verbose).",
                    count - most);
}

/* Those without a row still get their verdict. */
static const char *name_other_workloads(const struct table *table, size_t first)
{
    static const char *const verdicts[] = {"hurt", "helped", "same", "inconclusive",
                                           "not compared"};
    const char *text = NULL;
    for (size_t v = 0; v < COUNT_OF(verdicts); v++) {
        struct strings names = {0};
        for (size_t i = first; i < table->rows.len; i++) {
            const json_t *row = table->rows.items[i]->object;
            if (strcmp(json_string_value(json_object_get(row, "outcome")), verdicts[v]) == 0)
                strings_add(&names, json_string_value(json_object_get(row, "workload")));
        }
        if (names.len)
            text = WORDS_OF("; ", text,
                            words("%s: %s", verdicts[v], words_some(&names, MOST_NAMED, ", ")));
    }
    return words_around("Also ", text, ".");
}

static void write_passes(struct document *document)
{
    const struct result *result = document->result;
    const struct comparison *comparison = document->comparison;
    struct table passes = {0};
    if (document->with_passes)
        passes =
            highlights_passes(result, comparison, document->output->options->all ? 0 : MOST_PASSES);
    bool is_cut = room_for(document, passes.rows.len, MOST_PASSES) < passes.rows.len;
    output_line(document->output, BLOCK_CAPTION,
                is_cut ? "%s. The %d largest of %zu changes (--all shows more):" : "%s.",
                describe_pass_counts(comparison, result->criteria.margin), MOST_PASSES,
                passes.rows.len);
    write_table(document, NULL, passes, MOST_PASSES, "More passes");
    if (document->with_passes)
        write_table(document, "Some changed in single frames only",
                    highlights_frames(result, comparison), MOST_FRAMES, "More single frames");
}

static void write_comparison(struct document *document)
{
    const struct result *result = document->result;
    const struct comparison *comparison = document->comparison;
    struct output *output = document->output;
    struct strings facts = {0};
    shader_summary_init(&document->shaders, comparison);
    output_text(output, BLOCK_ANSWER, describe_answer(result, comparison));
    array_each (caveat, &comparison->caveats)
        output_line(output, BLOCK_ITEM, "Caution: %s", *caveat);
    write_warnings(document, true);
    words_add(&facts, describe_gate(result, comparison));
    words_add(&facts, describe_setup_change(comparison));
    if (comparison_is_inspected(comparison))
        words_add(&facts, words_around("Picture: ", describe_pictures(comparison), "."));
    if (document->shaders.differing && document->shaders.compiled)
        words_add(&facts, describe_shader_counts(&document->shaders));
    words_add(&facts, describe_undecided(comparison));
    if (comparison->workloads.len == 1)
        list_workload_facts(&facts, comparison->workloads.items);
    write_items(document, facts);
    if (comparison->workloads.len > 1) {
        struct table table = highlights_workloads(result, comparison);
        write_table(document, NULL, table, MOST_WORKLOADS, "More workloads");
        output_text(output, BLOCK_TEXT,
                    name_other_workloads(&table, array_last(&document->remainders)->first));
    }
    if (comparison->passes)
        write_passes(document);
}

static void write_candidates(struct document *document)
{
    const struct result *result = document->result;
    struct output *output = document->output;
    output_text(output, BLOCK_ANSWER, describe_ranking(result));
    array_each (comparison, &result->comparisons) {
        array_each (caveat, &comparison->caveats)
            output_line(output, BLOCK_ITEM, "Caution, with %s: %s", comparison->alias_b, *caveat);
    }
    write_warnings(document, true);
    output_text(output, BLOCK_ITEM, describe_gate(result, NULL));
    array_each (comparison, &result->comparisons)
        output_text(output, BLOCK_ITEM, describe_undecided(comparison));
    struct table ranking = highlights_candidates(result);
    write_table(document, NULL, ranking, SIZE_MAX, NULL);
    write_table(document, NULL, highlights_crossings(result, &ranking), SIZE_MAX, NULL);
}

static void write_profile(struct document *document)
{
    const struct result *result = document->result;
    struct output *output = document->output;
    size_t workloads = document->comparison->workloads.len;
    const struct workload *workload = document->comparison->workloads.items;
    size_t most = workloads > 1 ? MOST_PROFILED_OF_SEVERAL : MOST_PROFILED;
    struct table passes = profile_ranking(result, most);
    if (workloads == 1 && workload->profile) {
        output_text(output, BLOCK_ANSWER,
                    describe_profile(result, &passes, output->options->of_file));
        array_each (caveat, &workload->caveats)
            output_line(output, BLOCK_ITEM, "Caution: %s", *caveat);
        output_text(output, BLOCK_ITEM, describe_frame_use(workload));
        output_text(output, BLOCK_ITEM, describe_hitches(workload));
    } else {
        struct table table = profile_workloads(result);
        struct report_options brief = {.columns =
                                           "workload,gpu_time,frame_time,frame_time_p99,note"};
        table_arrange(&table, &brief, FOR_PEOPLE);
        output_line(output, BLOCK_ANSWER, "GPU time of %zu workloads under %s.", workloads,
                    result->alias_a);
        write_table(document, NULL, table, SIZE_MAX, NULL);
    }
    write_warnings(document, true);
    if (output->options->all) {
        table_finish(&passes);
        passes = profile_ranking(result, 0);
    }
    if (document->with_passes) {
        output_line(output, BLOCK_CAPTION, "%s, the largest first.",
                    words_count(passes.rows.len + passes.omitted, "pass"));
        output_section(output, &passes);
    }
    table_finish(&passes);
}

static void write_details(struct document *document)
{
    const struct result *result = document->result;
    const struct comparison *comparison = document->comparison;
    struct strings notes = {0};
    struct table metrics = {0};
    output_text(document->output, BLOCK_FOLD, "Details");
    output_lines(document->output, BLOCK_ITEM, &document->warnings);
    words_add(&notes, describe_shared_setup(result, comparison));
    if (result_is_profile(result)) {
        metrics = profile_workloads(result);
        table_arrange(&metrics, NULL, FOR_PEOPLE);
    } else if (comparison) {
        metrics = highlights_metrics(result, comparison);
        words_add(&notes, describe_sensitivity(comparison));
        list_inspection_notes(&notes, result, comparison, &document->shaders);
    }
    if (!result_is_profile(result))
        strings_addf(&notes,
                     "A positive change is slower, and one marked ? is inconclusive. "
                     "Intervals have %.6g%% confidence.",
                     100 * (1 - result->criteria.alpha));
    words_add(&notes, words_around("Filter: ", result->filter, ""));
    array_each (note, &result->notes)
        words_add(&notes, concerns(document, *note) ? *note : NULL);
    write_items(document, notes);

    struct table statistics = shader_summary_table(&document->shaders, &result->criteria, false);
    write_table(document, "Other times and costs", metrics, MOST_FOLDED_ROWS, NULL);
    write_table(document, "Shader statistics that differ", statistics, MOST_FOLDED_ROWS, NULL);
    array_each (rest, &document->remainders)
        write_rows(document, rest->caption, rest->table, rest->first, MOST_FOLDED_ROWS);
    advice_write_repeat(document->output, result);
}

static void document_finish(struct document *document)
{
    shader_summary_finish(&document->shaders);
    array_each (rest, &document->remainders)
        table_finish(&rest->table);
    array_finish(&document->remainders);
    strings_finish(&document->warnings);
}

void document_write(struct output *output, const struct result *result,
                    const struct comparison *only, const struct table *chosen)
{
    only = result->comparisons.len == 1 ? result->comparisons.items : only;
    struct document document = {output, result, only, .with_passes = !chosen};
    if (result_is_profile(result))
        write_profile(&document);
    else if (only)
        write_comparison(&document);
    else
        write_candidates(&document);
    for (size_t i = 0; !only && output->options->all && i < result->comparisons.len; i++) {
        struct document one = {output, result, &result->comparisons.items[i],
                               .with_passes = !chosen};
        write_comparison(&one);
        document_finish(&one);
    }
    if (chosen && chosen->rows.len) {
        bool of_events = chosen->kind == &events_kind || chosen->kind == &groups_kind;
        output_text(output, BLOCK_HEADING,
                    WORDS_OF(" by ", of_events ? "Events" : "Passes", output->options->group_by));
        output_section(output, chosen);
    }
    write_warnings(&document, false);
    output_text(output, BLOCK_ASIDE,
                result_is_profile(result) ? describe_measured(result)
                                          : describe_evidence(result, only));
    output_text(output, BLOCK_ASIDE, advice_next(result, only, output->options));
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
