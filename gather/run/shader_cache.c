#include "gather/run/shader_cache.h"

#include <glob.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "common/map.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"
#include "gather/host/tracing.h"

/* A cache file no longer than this holds a header and no shader. */
enum { HEADER_BYTES = 64 };

static const struct kind {
    const char *folder_variable;
    const char *switch_variable, *off;
    /* Below the folder: files that grow, and folders that gain a file, with each new shader. */
    const char *entries;
} kinds[SHADER_CACHE_KINDS] = {
    [SHADER_CACHE_MESA] = {"MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_DISABLE", "true",
                           "mesa_shader_cache{/??,_db/*/mesa_cache.db,_sf/*/*/foz_cache.foz}"},
    [SHADER_CACHE_NVIDIA] = {"__GL_SHADER_DISK_CACHE_PATH", "__GL_SHADER_DISK_CACHE", "0",
                             "{,.nv/}GLCache/*/*/*.bin"},
};

/* Of the loader's variables only those that choose a driver count. With its own folder, a driver's
 * entries are never taken as a sign that another's cache is warm. */
static uint64_t hash_settings(const struct alias *alias, const struct measuring *measuring)
{
    struct strings recorded = {0};
    uint64_t hash = alias->icd ? hash_text(0, alias->icd) : 0;
    alias_recorded_environment(alias, measuring, &recorded);
    array_each (variable, &recorded) {
        if (text_starts_with(*variable, "VK_DRIVER_") || text_starts_with(*variable, "VK_ICD_") ||
            (!text_starts_with(*variable, "VK_") && !text_starts_with(*variable, "UTC_")))
            hash = hash_text(hash, *variable);
    }
    array_each (word, &alias->wrapper)
        hash = hash_text(hash, *word);
    strings_finish(&recorded);
    return hash;
}

static void give_folder(const struct kind *kind, struct strings *environment, uint64_t settings)
{
    const char *caches = environment_get(environment, "XDG_CACHE_HOME");
    const char *base = caches ? caches : environment_get(environment, "HOME");
    char *given =
        base ? xasprintf("%s%s/utc/shaders/%016" PRIx64, base, caches ? "" : "/.cache", settings)
             : NULL;
    char *folder = given ? path_absolute(given) : NULL;
    if (folder && outfile_make_folders(folder)) {
        environment_set(environment, kind->folder_variable, folder);
        tracing_share_folder(environment, folder, true);
    } else {
        environment_set(environment, kind->switch_variable, kind->off);
    }
    free(folder);
    free(given);
}

/* A number that changes when the cache gains a shader, and is 0 while it has none. */
static uint64_t fingerprint(const struct kind *kind, const struct strings *environment,
                            const char *working_folder)
{
    const char *given = environment_get(environment, kind->folder_variable);
    if (!given)
        return 0;
    char *folder = path_join(working_folder, given), *pattern;
    size_t length;
    FILE *out = xmemstream(&pattern, &length);
    for (const char *c = folder; *c; c++)
        fprintf(out, "%s%c", strchr("*?[]{},\\", *c) ? "\\" : "", *c);
    fprintf(out, "/%s", kind->entries);
    fclose(out);

    uint64_t hash = 0;
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat info;
        if (stat(found.gl_pathv[i], &info) != 0)
            continue;
        /* Reading from a cache file rewrites its header, so only its size tells. */
        if (S_ISDIR(info.st_mode))
            hash = hash_bytes(hash, &info.st_mtim, sizeof(info.st_mtim));
        else if (info.st_size > HEADER_BYTES)
            hash = hash_number(hash, (uint64_t)info.st_size);
    }
    globfree(&found);
    free(pattern);
    free(folder);
    return hash;
}

void shader_caches_init(struct shader_caches *caches, struct strings *environment,
                        const char *folder, const struct alias *alias,
                        const struct measuring *measuring)
{
    uint64_t settings = hash_settings(alias, measuring);
    for (size_t i = 0; i < SHADER_CACHE_KINDS; i++) {
        if (!environment_get(environment, kinds[i].folder_variable))
            give_folder(&kinds[i], environment, settings);
        caches->before[i] = fingerprint(&kinds[i], environment, folder);
    }
}

void shader_caches_turn_off(struct strings *environment)
{
    for (size_t i = 0; i < SHADER_CACHE_KINDS; i++)
        environment_set(environment, kinds[i].switch_variable, kinds[i].off);
}

static const struct kind *kind_of(const struct record *record)
{
    if (strcmp(record->source, source_name(SOURCE_MESA)) == 0 ||
        (record->driver_info && strstr(record->driver_info, "Mesa")))
        return &kinds[SHADER_CACHE_MESA];
    return record->driver && strcmp(record->driver, "NVIDIA") == 0 ? &kinds[SHADER_CACHE_NVIDIA]
                                                                   : NULL;
}

/* As Mesa reads a switch. */
static bool is_true(const char *value)
{
    static const char *const spellings[] = {"1", "y", "yes", "t", "true"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(value, spellings[i]) == 0)
            return true;
    }
    return false;
}

const char *shader_caches_state(const struct shader_caches *caches,
                                const struct strings *environment, const struct record *record)
{
    const struct kind *kind = kind_of(record);
    if (!kind)
        return NULL;
    uint64_t after = fingerprint(kind, environment, record->folder);
    if (after != caches->before[kind - kinds])
        return "cold";
    const char *setting = environment_get(environment, kind->switch_variable);
    if (setting && is_true(setting) == is_true(kind->off))
        return "off";
    return after ? "warm" : NULL;
}
