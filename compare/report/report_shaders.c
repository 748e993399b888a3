/* The report of the shaders command. */
#include <math.h>

#include "compare/report/formats/output.h"
#include "compare/report/report.h"
#include "compare/report/views/fact_sentences.h"
#include "compare/report/views/inspection_notes.h"
#include "compare/report/views/json_facts.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/shader_tables.h"

enum { MOST_SHADERS = 20 };

static void write_document(struct output *output, const struct result *result,
                           const struct shader_summary *summaries, struct table *shaders)
{
    for (size_t i = 0; i < result->comparisons.len; i++) {
        char *counts = describe_shader_counts(&summaries[i]);
        if (summaries[i].one_side)
            output_line(output, BLOCK_ANSWER, "%s: %s", result->alias_a, counts);
        else
            output_line(output, BLOCK_ANSWER, "%s against %s: %s",
                        result->comparisons.items[i].alias_b, result->alias_a, counts);
        free(counts);
        if (summaries[i].one_side)
            break;
        struct table statistics;
        shader_tables_statistics(&statistics, &summaries[i], &result->criteria,
                                 output->options->all || !summaries[i].differing);
        output_section(output, &statistics);
        table_finish(&statistics);
    }
    if (shaders->rows.len)
        output_line(output, BLOCK_HEADING,
                    "Shaders, with the time per frame of the passes that use them");
    output_section(output, shaders);
    output_warnings(output, &result->warnings);
}

static json_t *shader_json(const struct shader_row *row)
{
    const struct compared_shader *shader = row->shader;
    json_t *passes = json_array();
    array_each (pass, &shader->passes)
        json_array_append_new(passes, json_pass_reference(*pass));
    json_t *object =
        json_pack("{sosososbso}", "workload", json_text(shader->workload->name), "pipeline",
                  json_text_and_free(describe_pipeline(shader->pipeline)), "shader",
                  json_text(shader->pair.name), "differs", shader->differs, "passes", passes);
    for (enum side side = SIDE_A; side < SIDES; side++)
        json_put(
            object, json_side_key(side),
            side == SIDE_B && !row->comparison->alias_b
                ? json_null()
                : json_pack("{soso}", "statistics", json_statistics(shader->pair.sides[side]),
                            "duration",
                            isnan(row->ns[side]) ? json_null() : json_duration(row->ns[side])));
    return object;
}

static void write_json(FILE *out, const struct result *result,
                       const struct shader_summary *summaries, const struct table *shaders)
{
    struct json_stream stream = {.out = out};
    json_stream_begin(&stream);
    for (size_t i = 0; i < result->comparisons.len; i++) {
        const struct comparison *comparison = &result->comparisons.items[i];
        json_stream_begin_comparison(&stream, i);
        json_stream_add(&stream, "aliases",
                        json_pack("{soso}", "a", json_text(result->alias_a), "b",
                                  json_text(comparison->alias_b)));
        json_stream_add(&stream, "summary", json_shader_summary(&summaries[i], &result->criteria));
        json_stream_open(&stream, "shaders", '[');
        array_each (item, &shaders->rows) {
            const struct shader_row *row = (const void *)*item;
            if (row->comparison == comparison)
                json_stream_add(&stream, NULL, shader_json(row));
        }
        json_stream_close(&stream, ']');
        json_stream_end_comparison(&stream, i, result->comparisons.len);
    }
    json_stream_end(&stream, &result->warnings);
}

void report_shaders(const struct result *result, const struct report_options *options)
{
    enum audience audience = format_audience(output_format_of_trace(options));
    bool in_brief = audience == FOR_PEOPLE && !options->all;
    struct shader_summary *summaries = xcalloc(result->comparisons.len, sizeof(*summaries));
    struct table shaders;
    shader_tables_begin(&shaders, !result->comparisons.items->alias_b);
    for (size_t i = 0; i < result->comparisons.len; i++) {
        shader_summary_init(&summaries[i], &result->comparisons.items[i]);
        shader_tables_add(&shaders, result, &result->comparisons.items[i], &summaries[i],
                          !in_brief || table_flags_given(options));
    }
    struct report_options arrangement = *options;
    arrangement.top = in_brief && !table_flags_given(options) ? MOST_SHADERS : options->top;
    table_arrange(&shaders, &arrangement, audience);

    struct output output;
    output_open(&output, options);
    if (output.format->id == FORMAT_JSON)
        write_json(output.stream, result, summaries, &shaders);
    else if (output_is_bare(&output))
        output_table(&output, &shaders);
    else
        write_document(&output, result, summaries, &shaders);
    output_publish(&output);
    table_finish(&shaders);
    for (size_t i = 0; i < result->comparisons.len; i++)
        shader_summary_finish(&summaries[i]);
    free(summaries);
}
