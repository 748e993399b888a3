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

static void add_diff(json_t *array, size_t pipeline, const char *shader,
                     const struct file_diff *diff, struct strings *warnings)
{
    if (diff && diff->problem)
        strings_add_once(warnings, diff->problem);
    else if (diff)
        json_array_append_new(array, json_pack("{sIsossso}", "pipeline", (json_int_t)pipeline,
                                               "shader", json_text(shader), "of",
                                               diff->form ? diff->form : "disassembly", "lines",
                                               json_texts(&diff->lines)));
}

static json_t *diffs_json(const struct pass_facts *facts, struct strings *warnings)
{
    struct diff_cache diffs = {0};
    json_t *array = json_array();
    for (size_t i = 0; facts && i < facts->pipelines.len; i++) {
        shader_pairs shaders = pipeline_pair_shaders(&facts->pipelines.items[i]);
        stage_pairs stages = pipeline_pair_stages(&facts->pipelines.items[i]);
        array_each (shader, &shaders)
            add_diff(array, i, shader->name, shader_diff(&diffs, shader, facts->workload),
                     warnings);
        array_each (stage, &stages)
            add_diff(array, i, stage->name, stage_diff(&diffs, stage, facts->workload), warnings);
        array_finish(&shaders);
        array_finish(&stages);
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
            struct diff_cache diffs = {0};
            explanation_write(&output, &subjects[i], draws, &diffs);
            diff_cache_finish(&diffs);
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
