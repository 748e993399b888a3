#include "compare/experiment/sources.h"

#include <inttypes.h>

#include "common/diag.h"
#include "common/experiment_shaders.h"
#include "common/outfile.h"
#include "common/spirv_text.h"
#include "common/text.h"
#include "compare/analysis/parallel.h"

struct source {
    const struct used_shader *shader;
    char *file;    /* its name in the folder; NULL if it has no text */
    char *text;    /* NULL if the file is there already */
    char *problem; /* why it has no text */
    const char *form;
    size_t instructions;
};

typedef ARRAY(struct source) source_list;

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

static void write_text(const char *folder, const struct source *source)
{
    struct outfile file;
    char *path = xasprintf("%s/%s", folder, source->file);
    fputs(source->text, outfile_open_or_exit(&file, path));
    outfile_publish_or_exit(&file);
    free(path);
}

/* The one that ran the most instructions comes first, as the likeliest to be worth an edit. */
static int compare_weights(const void *a, const void *b)
{
    const struct source *x = a, *y = b;
    int order = ORDER((double)y->instructions * (double)y->shader->invocations,
                      (double)x->instructions * (double)x->shader->invocations);
    return order ? order : strcmp(x->shader->name, y->shader->name);
}

/* The first as the profile shows it, and how many more there are. */
static char *describe_users(const struct strings *pipelines)
{
    char *first = text_printable(pipelines->len ? *pipelines->items : "-");
    char *text = pipelines->len > 1 ? xasprintf("%.8s +%zu", first, pipelines->len - 1)
                                    : xasprintf("%.8s", first);
    free(first);
    return text;
}

static void print_list(const source_list *sources, const char *folder)
{
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, NULL);
    char *quoted = text_shell_quote(folder), *shown = text_printable(quoted);
    fprintf(out, "%12s  %14s  %-12s  %-14s  %s\n", "instructions", "invocations", "in shaders",
            "text", "file");
    array_each (source, sources) {
        if (!source->file)
            continue;
        char *name = text_printable(source->file);
        char *count = source->shader->invocations
                          ? xasprintf("%" PRIu64, source->shader->invocations)
                          : xstrdup("-");
        char *users = describe_users(&source->shader->pipelines);
        fprintf(out, "%12zu  %14s  %-12s  %-14s  %s\n", source->instructions, count, users,
                source->form, name);
        free(users);
        free(count);
        free(name);
    }
    fprintf(out, "\nEdit a file in %s, then: utc-gather --replace %s\n", shown, shown);
    outfile_publish_or_exit(&file);
    free(shown);
    free(quoted);
}

static void write_all(source_list *sources, const char *folder)
{
    char *unedited = xasprintf("%s/" SOURCES_UNEDITED, folder);
    if (!*folder || !outfile_make_folders(unedited))
        diag_fatal("cannot make the folder '%s': %m; give --sources another", folder);
    parallel_for(sources->len, source_prepare, sources->items);
    array_sort(sources, compare_weights);
    size_t files = 0;
    array_each (source, sources) {
        if (source->problem)
            diag_warn("%s has no text: %s", source->shader->name, source->problem);
        if (source->text) {
            write_text(unedited, source);
            write_text(folder, source);
        }
        files += source->file != NULL;
    }
    if (!files)
        diag_fatal("no shader could be written to %s", folder);
    free(unedited);
}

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

    struct strings present = {0};
    source_list sources = {0};
    results_list(folder, false, &present);
    array_each (shader, &shaders)
        array_add(&sources, (struct source){shader, find_present(&present, shader->hash),
                                            .form = "left as it is"});
    write_all(&sources, folder);
    print_list(&sources, folder);

    array_each (source, &sources) {
        free(source->file);
        free(source->text);
        free(source->problem);
    }
    array_finish(&sources);
    strings_finish(&present);
    used_shaders_finish(&shaders);
}
