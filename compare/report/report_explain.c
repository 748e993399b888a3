/* The report of the explain command. */
#include <string.h>

#include "common/text.h"
#include "compare/analysis/draws.h"
#include "compare/report/formats/output.h"
#include "compare/report/report.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/json_facts.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"

/* ---- For people ---- */

struct cells_row {
    struct table_row row;
    struct section_row cells;
};

#define ROW_TYPE struct cells_row
TEXT_GETTER(get_label, true, row->cells.label)
TEXT_GETTER(get_side, row->cells.sides[column->offset], row->cells.sides[column->offset])
TEXT_GETTER(get_change, row->cells.change, row->cells.change)

static void write_rows(struct output *output, const struct explained_pass *subject,
                       const struct explanation_section *section)
{
    static const struct table_kind kind = {.noun = "row", .row_size = sizeof(struct cells_row)};
    struct table table = {.kind = &kind};
    bool any_change = false;
    array_each (row, &section->rows) {
        ((struct cells_row *)table_add(&table))->cells = *row;
        any_change |= row->change != NULL;
    }
    array_add(&table.shown, (struct column){"", CELL_TEXT, .get = get_label});
    /* Params are the application's text, and all else is our own figures. */
    for (enum side side = SIDE_A; side < SIDES; side++)
        array_add(&table.shown, (struct column){explained_alias(subject, side),
                                                section->is_text ? CELL_TEXT : CELL_FIGURE,
                                                .offset = side, .get = get_side});
    if (any_change)
        array_add(&table.shown, (struct column){"change", CELL_FIGURE, .get = get_change});
    output_section(output, &table);
    table_finish(&table);
}

static void write_section(struct output *output, const struct explained_pass *subject,
                          const struct explanation_section *section)
{
    output_line(output, BLOCK_HEADING, "%s", section->title);
    write_rows(output, subject, section);
    array_each (sentence, &section->sentences)
        output_line(output, BLOCK_TEXT, "%s", *sentence);
    array_each (file, &section->files)
        output_line(output, BLOCK_CODE, "%s", *file);
    array_each (line, &section->diff)
        output_line(output, BLOCK_CODE, "%s", *line);
}

static void write_heading(struct output *output, const struct explained_pass *subject)
{
    const struct finding *pass = subject->pass;
    const struct event *event = &pass->event;
    char *name = describe_pass(event), *verdict = describe_pass_verdict(pass);
    char *parent = describe_parent(pass), *note = describe_pass_note(pass, true);
    output_line(output, BLOCK_ANSWER, "%s in %s: %s%s%s, %s per %s.", name,
                subject->comparison->alias_b, verdict, finding_is_matched(pass) ? ", " : "",
                finding_is_matched(pass) ? describe_change(&pass->change).text : "",
                describe_delta(finding_frame_delta(pass)).text,
                subject->workload->frameless ? "run" : "frame");
    if (note)
        output_line(output, BLOCK_ITEM, "%s", note);
    output_line(output, BLOCK_ITEM, "%s #%u of %s%s%s; key " PASS_KEY_FORMAT "; evidence: %s",
                event->kind, event->sides[event_main_side(event)].index, subject->workload->name,
                parent ? ", in pass " : "", parent ? parent : "", PASS_KEY(event),
                evidence_name(pass->evidence));
    free(note);
    free(parent);
    free(verdict);
    free(name);
}

static void write_document(struct output *output, const struct explained_pass *subject,
                           const struct findings *draws)
{
    bool all = output->options->all;
    struct explanation explanation = {0};
    explanation_add_times(&explanation, subject);
    explanation_add_params(&explanation, subject);
    explanation_add_work(&explanation, subject);
    explanation_add_pictures(&explanation, subject, all);
    struct diff_cache diffs = {0};
    explanation_add_pipelines(&explanation, subject, &diffs, all);
    diff_cache_finish(&diffs);
    write_heading(output, subject);
    array_each (section, &explanation)
        write_section(output, subject, section);
    explanation_finish(&explanation);
    if (draws) {
        struct table table;
        highlights_draws(&table, subject, draws, all);
        output_line(output, BLOCK_HEADING, "Draws");
        output_section(output, &table);
        table_finish(&table);
    }
}

/* ---- JSON ---- */

static json_t *passes_json(const struct explained_pass *subject, const struct findings *passes,
                           bool with_files)
{
    struct table table;
    json_t *array = json_array();
    tables_of_passes(&table, subject->result, subject->comparison, subject->workload, passes);
    array_each (item, &table.rows) {
        const struct change_row *row = (const void *)*item;
        json_t *object = json_finding(row);
        json_put_facts(object, row->finding, with_files);
        json_array_append_new(array, object);
    }
    table_finish(&table);
    return array;
}

static json_t *diffs_json(const struct pass_facts *facts, struct strings *warnings)
{
    struct diff_cache diffs = {0};
    json_t *array = json_array();
    for (size_t i = 0; facts && i < facts->pipelines.len; i++) {
        shader_pairs shaders = pipeline_pair_shaders(&facts->pipelines.items[i]);
        array_each (shader, &shaders) {
            const struct file_diff *diff = shader_diff(&diffs, shader, facts->workload);
            if (diff && diff->problem)
                strings_add_once(warnings, diff->problem);
            else if (diff)
                json_array_append_new(array, json_pack("{sIsoso}", "pipeline", (json_int_t)i,
                                                       "shader", json_text(shader->name), "lines",
                                                       json_texts(&diff->lines)));
        }
        array_finish(&shaders);
    }
    diff_cache_finish(&diffs);
    return array;
}

static void write_json(struct json_stream *stream, const struct explained_pass *subject,
                       const struct findings *draws, struct strings *warnings)
{
    const struct finding *pass = subject->pass;
    const struct pass_facts *facts = pass->facts;
    json_t *alone = passes_json(subject, &(struct findings){&pass, 1, 1}, true);
    json_stream_add(stream, "aliases",
                    json_pack("{soso}", "a", json_text(explained_alias(subject, SIDE_A)), "b",
                              json_text(explained_alias(subject, SIDE_B))));
    json_stream_add(stream, "pass", json_incref(json_array_get(alone, 0)));
    json_stream_add(stream, "pictures",
                    facts ? json_shots(&facts->shots, facts->workload) : json_null());
    json_stream_add(stream, "presented",
                    facts ? json_shots(&facts->workload->presented, facts->workload) : json_null());
    json_stream_add(stream, "diffs", diffs_json(facts, warnings));
    json_stream_add(stream, "draws", draws ? passes_json(subject, draws, false) : json_null());
    json_decref(alone);
}

void report_explain(const struct explained_pass *subjects, size_t count,
                    const struct report_options *options)
{
    struct strings warnings = {0};
    array_each (warning, &subjects->result->warnings)
        strings_add(&warnings, *warning);
    struct output output;
    output_open(&output, options);
    struct json_stream stream = {.out = output.stream};
    bool as_json = output.format->id == FORMAT_JSON;
    if (as_json)
        json_stream_begin(&stream);
    for (size_t i = 0; i < count; i++) {
        struct draw_index index;
        draw_index_init(&index, subjects[i].result, subjects[i].comparison);
        const struct findings *draws = draw_index_find(&index, subjects[i].pass);
        if (as_json) {
            json_stream_begin_comparison(&stream, i);
            write_json(&stream, &subjects[i], draws, &warnings);
            json_stream_end_comparison(&stream, i, count);
        } else {
            write_document(&output, &subjects[i], draws);
        }
        draw_index_finish(&index);
    }
    if (as_json)
        json_stream_end(&stream, &warnings);
    else
        output_warnings(&output, &warnings);
    output_publish(&output);
    strings_finish(&warnings);
}
