#include "gather/experiment/alterations.h"

#include <inttypes.h>
#include <jansson.h>

#include "common/diag.h"
#include "common/experiment_vocabulary.h"
#include "common/map.h"
#include "common/outfile.h"
#include "common/results.h"
#include "common/text.h"

/* An object that has the hash of each source's text under its path. */
#define SOURCES_FILE "sources.json"

struct replacement *alterations_find(const struct alterations *alterations, const char *hash)
{
    array_each (replacement, &alterations->replacements) {
        if (strcmp(replacement->hash, hash) == 0)
            return replacement;
    }
    return NULL;
}

void alterations_replace(struct alterations *alterations, const char *hash, struct spirv_code *code)
{
    struct replacement *replacement = alterations_find(alterations, hash);
    if (!replacement)
        replacement =
            array_push(&alterations->replacements, (struct replacement){.hash = xstrdup(hash)});
    array_finish(&replacement->code);
    replacement->code = *code;
    *code = (struct spirv_code){0};
}

static uint64_t hash_contents(const struct alterations *alterations)
{
    uint64_t hash = 0;
    array_each (replacement, &alterations->replacements) {
        hash = hash_bytes(hash, replacement->hash, UTC_HASH_DIGITS);
        hash = hash_bytes(hash, replacement->code.items, replacement->code.len * sizeof(uint32_t));
    }
    array_each (vertices, &alterations->vertices)
        hash = hash_bytes(hash, vertices->hash, UTC_HASH_DIGITS);
    array_each (shaders, &alterations->no_draws)
        hash = hash_bytes(hash, *shaders, strlen(*shaders));
    return hash;
}

/* NULL if the file cannot be read. */
static json_t *hash_of_file(const char *path)
{
    size_t length;
    char *text = file_read_whole(path, &length);
    json_t *hash = text ? json_sprintf("%016" PRIx64, hash_bytes(0, text, length)) : NULL;
    free(text);
    return hash;
}

static bool write_sources(const struct alterations *alterations, const char *folder)
{
    json_t *sources = json_object();
    array_each (source, &alterations->sources)
        json_object_set_new(sources, *source, hash_of_file(*source));
    char *path = xasprintf("%s/" SOURCES_FILE, folder);
    bool written = json_dump_file(sources, path, JSON_INDENT(2)) == 0;
    free(path);
    json_decref(sources);
    return written;
}

static bool write_module(const char *folder, const char *hash, const char *suffix,
                         struct spirv module)
{
    char *path = xasprintf("%s/%s%s", folder, hash, suffix);
    bool written = spirv_code_write(&module, path);
    free(path);
    return written;
}

char *alterations_write(const struct alterations *alterations, const struct request *request,
                        const char *alias)
{
    if (!alterations->replacements.len && !alterations->vertices.len && !alterations->no_draws.len)
        return NULL;
    char *name = xasprintf("%s-%016" PRIx64, alias, hash_contents(alterations));
    char *folder = request_path(request, name);
    bool written = outfile_make_folders(folder) && write_sources(alterations, folder);
    array_each (replacement, &alterations->replacements)
        written = written && write_module(folder, replacement->hash, UTC_REPLACEMENT_SUFFIX,
                                          spirv_code_view(&replacement->code));
    array_each (vertices, &alterations->vertices)
        written = written && write_module(folder, vertices->hash, UTC_VERTICES_SUFFIX,
                                          spirv_code_view(&vertices->code));
    array_each (shaders, &alterations->no_draws)
        written = written && write_module(folder, *shaders, UTC_NO_DRAWS_SUFFIX,
                                          (struct spirv){(uint32_t[1]){0}, 0});
    if (!written)
        diag_fatal("cannot write to %s: %m; free some space or use other --results", folder);
    free(name);
    return folder;
}

void alterations_finish(struct alterations *alterations)
{
    array_each (replacement, &alterations->replacements) {
        free(replacement->hash);
        array_finish(&replacement->code);
    }
    array_each (vertices, &alterations->vertices) {
        free(vertices->hash);
        array_finish(&vertices->code);
    }
    array_finish(&alterations->vertices);
    array_finish(&alterations->replacements);
    strings_finish(&alterations->no_draws);
    strings_finish(&alterations->sources);
}

bool alterations_list_replaced(const char *folder, struct strings *hashes)
{
    struct strings files = {0};
    if (!results_list(folder, false, &files))
        return false;
    array_each (file, &files) {
        if (text_ends_with(*file, UTC_REPLACEMENT_SUFFIX))
            strings_take(hashes, xstrndup(*file, UTC_HASH_DIGITS));
    }
    strings_finish(&files);
    return true;
}

char *alterations_find_stale_source(const char *folder)
{
    char *path = xasprintf("%s/" SOURCES_FILE, folder), *stale = NULL;
    json_t *sources = json_load_file(path, 0, NULL), *then;
    const char *source;
    json_object_foreach (sources, source, then) {
        json_t *now = hash_of_file(source);
        if (!stale && now && !json_equal(now, then))
            stale = xstrdup(source);
        json_decref(now);
    }
    json_decref(sources);
    free(path);
    return stale;
}
