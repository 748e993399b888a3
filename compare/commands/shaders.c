/* utc-compare shaders: the compiler's statistics over all shaders. */
#include <math.h>

#include "compare/commands/commands.h"
#include "compare/commands/sources.h"
#include "compare/report/formats/output.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/shaders.h"

enum { MOST_SHADERS = 20 };

/* A shader's statistics are its row's params. */
static const struct column columns[] = {
    {"alias", .type = CELL_TEXT},
    {"workload", .type = CELL_TEXT},
    {"pipeline", .type = CELL_TEXT},
    {"shader", .type = CELL_TEXT},
    {"differs", .type = CELL_NUMBER},
    {"passes", CELL_TITLE, .path = "used_by", .heading = "used by"},
    {"time", CELL_DURATION, .path = "a.duration", .heading = "per frame"},
    {"a", CELL_DURATION, .path = "a.duration", .heading = "A"},
    {"b", CELL_DURATION, .path = "b.duration", .heading = "B"},
    {"change", .type = CELL_CHANGE},
    {"frame_delta", CELL_DELTA, .path = "change", .heading = "per frame"},
    {"impact", .type = CELL_DURATION},
    {"note", .type = CELL_NOTE},
    {0},
};

static const struct table_kind shaders_kind = {
    .noun = "shader",
    .columns = columns,
    .brief = "alias,workload,pipeline,shader,passes,a,b,change,frame_delta,note",
    .full = "workload,alias,pipeline,shader,differs,passes,a,b,change,frame_delta,*",
    .rank = "-differs,-impact",
};

static const struct table_kind profile_kind = {
    .noun = "shader",
    .columns = columns,
    .brief = "workload,pipeline,shader,passes,time,note",
    .full = "workload,pipeline,shader,passes,time,*",
    .rank = "-time",
};

/* The pass that changed most, and how many others. */
static const char *describe_users(const struct findings *passes)
{
    const struct finding *first = passes->items[0];
    array_each (pass, passes)
        first = fabs(finding_frame_delta(*pass)) > fabs(finding_frame_delta(first)) ? *pass : first;
    const char *name = describe_pass(&first->event);
    return passes->len > 1 ? words("%s and %zu more", name, passes->len - 1) : name;
}

static json_t *side_json(const struct shader_pair *shader, enum side side, double ns)
{
    return JSON_OBJECT_OF({"statistics", json_statistics(shader, side)},
                          {"duration", isnan(ns) ? json_null() : json_duration(ns)});
}

/* Its times are what a frame spends in the passes that use it. */
static json_t *shader_json(const struct compared_shader *shader, const char *alias_b)
{
    const struct shader_pair *pair = shader->pair;
    bool used = shader->passes.len;
    double ns[SIDES] = {used ? 0 : NAN, used ? 0 : NAN};
    json_t *passes = json_array();
    array_each (pass, &shader->passes) {
        json_array_append_new(passes, json_pass_reference(*pass));
        for (enum side side = SIDE_A; side < SIDES; side++)
            ns[side] += finding_frame_ns(*pass, side);
    }
    double delta = alias_b ? ns[SIDE_B] - ns[SIDE_A] : NAN;
    return JSON_OBJECT_OF(
        {"alias", json_text(alias_b)}, {"workload", json_text(shader->workload->name)},
        {"pipeline", json_text(describe_pipeline(shader->pipeline))},
        {"shader", json_text(pair->name)}, {"differs", json_boolean(pair->differs)},
        {"passes", passes}, {"used_by", json_text(used ? describe_users(&shader->passes) : NULL)},
        {"a", side_json(pair, SIDE_A, ns[SIDE_A])},
        {"b", alias_b ? side_json(pair, SIDE_B, ns[SIDE_B]) : json_null()},
        {"change", json_amount(100 * delta / ns[SIDE_A], delta)},
        {"impact", json_duration(fabs(delta))},
        {"note", json_text(alias_b ? describe_shader_change(pair, SIZE_MAX)
                                   : describe_shader_statistics(pair))});
}

/* Those that differ, or with all every one. A row's section is its comparison. */
static struct table list_shaders(const struct result *result,
                                 const struct shader_summary *summaries, bool all)
{
    bool one_side = summaries->one_side;
    struct table table = tables_begin(one_side ? &profile_kind : &shaders_kind, result, NULL);
    table.params_by_side = !one_side;
    for (size_t i = 0; i < result->comparisons.len; i++) {
        array_each (shader, &summaries[i].shaders) {
            if (!all && !shader->pair->differs && !one_side)
                continue;
            struct table_row *row =
                table_add_json(&table, shader_json(shader, result->comparisons.items[i].alias_b));
            row->section = (uint16_t)i;
            for (enum side side = SIDE_A; side < SIDES; side++)
                row->params[side] =
                    *array_push(&table.owned, fact_params_of_shader(shader->pair, side));
        }
    }
    return table;
}

static void write_document(struct output *output, const struct result *result,
                           const struct shader_summary *summaries, struct table *shaders)
{
    for (size_t i = 0; i < result->comparisons.len; i++) {
        const char *sides =
            WORDS_OF(" against ", result->comparisons.items[i].alias_b, result->alias_a);
        output_line(output, BLOCK_ANSWER, "%s: %s", sides, describe_shader_counts(&summaries[i]));
        struct table statistics = shader_summary_table(
            &summaries[i], &result->criteria, output->options->all || !summaries[i].differing);
        if (!summaries[i].one_side)
            output_section(output, &statistics);
        table_finish(&statistics);
    }
    if (shaders->rows.len)
        output_line(output, BLOCK_HEADING,
                    "Shaders, with the time per frame of the passes that use them");
    output_section(output, shaders);
    output_warnings(output, &result->warnings);
}

static void write_json(FILE *out, const struct result *result,
                       const struct shader_summary *summaries, const struct table *shaders)
{
    struct json_stream stream = {.out = out};
    json_stream_begin(&stream);
    for (size_t i = 0; i < result->comparisons.len; i++) {
        json_stream_begin_comparison(&stream, i);
        json_stream_add(&stream, "aliases", json_aliases(result, &result->comparisons.items[i]));
        json_stream_add(&stream, "summary", json_shader_summary(&summaries[i], &result->criteria));
        json_stream_section(&stream, "shaders", shaders, i);
        json_stream_end_comparison(&stream, i, result->comparisons.len);
    }
    json_stream_end(&stream, &result->warnings);
}

static void write_report(const struct result *result, const struct report_options *options)
{
    enum audience audience = format_audience(output_format(options));
    bool in_brief = audience == FOR_PEOPLE && !options->all && !table_flags_given(options);
    struct shader_summary *summaries = xcalloc(result->comparisons.len, sizeof(*summaries));
    bool inspected = false;
    for (size_t i = 0; i < result->comparisons.len; i++) {
        shader_summary_init(&summaries[i], &result->comparisons.items[i]);
        inspected |= summaries[i].inspected;
    }
    if (!inspected)
        diag_fatal("no workload was inspected on every side, so nothing is known of its shaders; "
                   "run utc-gather --inspect");
    struct table shaders = list_shaders(result, summaries, !in_brief);
    table_arrange(&shaders, in_brief ? &(struct report_options){.top = MOST_SHADERS} : options,
                  audience);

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

int command_shaders(const struct settings *settings)
{
    const struct analysis_options *options = &settings->analysis;
    if (settings->sources) {
        sources_write(settings->sources, options->operands ? options->operands : &options->results,
                      options->workload);
        return EXIT_SUCCESS;
    }
    struct result result;
    command_check(analyse(&result, options), &result.warnings);
    write_report(&result, &settings->report);
    result_finish(&result);
    return EXIT_SUCCESS;
}
