#include "compare/commands/sources.h"

#include "common/diag.h"
#include "common/experiment_shaders.h"
#include "common/spirv_text.h"
#include "compare/analysis/parallel.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/formats/output.h"

struct source {
    const struct used_shader *shader;
    char *file;    /* its name in the folder; NULL if it has no text */
    char *text;    /* NULL if the file is there already */
    char *problem; /* why it has no text */
    const char *form;
    size_t instructions;
};

static void source_prepare(void *sources, size_t index)
{
    static const char *const forms[] = {[ORIGIN_EMBEDDED] = "its own source",
                                        [ORIGIN_DECOMPILED] = "decompiled",
                                        [ORIGIN_ASSEMBLY] = "assembly"};
    struct source *source = (struct source *)sources + index;
    struct spirv_code code = {0}, compiled = {0};
    struct spirv_text text = {0};
    source->problem = spirv_code_read(&code, source->shader->path);
    struct spirv module = spirv_code_view(&code);
    source->instructions = spirv_count_instructions(&module);
    if (!source->problem && !source->file)
        source->problem = spirv_text_init_editable(&text, &module, ORIGIN_EMBEDDED, &compiled);
    if (text.text) {
        source->text = text.text;
        source->form = forms[text.origin];
        source->file = xasprintf(
            "%s.%s%s", source->shader->name,
            text.language == LANGUAGE_ASSEMBLY ? "spvasm" : spirv_stage_extension(&module),
            text.language == LANGUAGE_HLSL ? ".hlsl" : "");
    }
    array_finish(&compiled);
    array_finish(&code);
}

/* The user may have renamed a file, so it is known by its hash. */
static char *find_present(const struct strings *files, const char *hash)
{
    array_each (file, files) {
        char *own = source_file_hash(*file);
        bool same = own && strcmp(own, hash) == 0 && source_file_language(*file, NULL);
        free(own);
        if (same)
            return xstrdup(*file);
    }
    return NULL;
}

static void write_text(const char *path, const char *text)
{
    struct outfile file;
    fputs(text, outfile_open_or_exit(&file, path));
    outfile_publish_or_exit(&file);
}

static json_t *source_json(const struct source *source)
{
    const struct used_shader *shader = source->shader;
    const struct strings *pipelines = &shader->pipelines;
    /* The first as the profile shows it, and how many more there are. */
    const char *users = pipelines->len ? words("%.8s", *pipelines->items) : NULL;
    return JSON_OBJECT_OF(
        {"instructions", json_count(source->instructions)},
        {"invocations", shader->invocations ? json_count(shader->invocations) : NULL},
        {"pipelines",
         json_text(pipelines->len > 1 ? words("%s +%zu", users, pipelines->len - 1) : users)},
        {"text", json_text(source->form)}, {"file", json_text(source->file)},
        {"weight", json_number((double)source->instructions * (double)shader->invocations)});
}

/* The one that ran the most instructions comes first, as the likeliest to be worth an edit. */
static const struct column columns[] = {
    {"instructions", .type = CELL_COUNT},
    {"invocations", .type = CELL_COUNT},
    {"pipelines", CELL_TEXT, .heading = "in shaders"},
    {"text", .type = CELL_TEXT},
    {"file", .type = CELL_TEXT},
    {"weight", .type = CELL_NUMBER},
    {0},
};
static const struct table_kind sources_kind = {
    "shader", .columns = columns, .brief = "instructions,invocations,pipelines,text,file",
    .rank = "-weight,file"};

void sources_write(const char *folder, const struct strings *results, const char *workload)
{
    struct used_shaders shaders = {0};
    array_each (one, results)
        used_shaders_add(&shaders, *one, workload);
    if (!results->len)
        used_shaders_add(&shaders, RESULTS_DEFAULT, workload);
    if (!shaders.len)
        diag_fatal(
            "%s has no shaders%s%s; gather without --no-inspect, or run utc-gather --inspect",
            results->len ? *results->items : RESULTS_DEFAULT, workload ? " of " : "",
            workload ? workload : "");
    const char *unedited = words("%s/" SOURCES_UNEDITED, folder);
    if (!*folder || !outfile_make_folders(unedited))
        diag_fatal("cannot make the folder '%s': %m; give --sources another", folder);

    struct strings present = {0};
    ARRAY(struct source) sources = {0};
    results_list(folder, false, &present);
    array_each (shader, &shaders)
        array_add(&sources, (struct source){shader, find_present(&present, shader->hash),
                                            .form = "left as it is"});
    parallel_for(sources.len, source_prepare, sources.items);
    struct table table = {.kind = &sources_kind};
    array_each (source, &sources) {
        if (source->problem)
            diag_warn("%s has no text: %s", source->shader->name, source->problem);
        if (source->text) {
            write_text(words("%s/%s", unedited, source->file), source->text);
            write_text(words("%s/%s", folder, source->file), source->text);
        }
        if (source->file)
            table_add_json(&table, source_json(source));
        free(source->file);
        free(source->text);
        free(source->problem);
    }
    if (!table.rows.len)
        diag_fatal("no shader could be written to %s", folder);

    struct output output;
    const struct report_options plain = {0};
    table_arrange(&table, NULL, FOR_PEOPLE);
    output_open(&output, &plain);
    output_table(&output, &table);
    output_line(&output, BLOCK_VERBATIM, "Edit a file in %s, then: utc-gather --replace %s",
                words_quoted(folder), words_quoted(folder));
    output_publish(&output);
    table_finish(&table);
    array_finish(&sources);
    strings_finish(&present);
    used_shaders_finish(&shaders);
}
