#include "gather/run/shader_cache.h"

#include <inttypes.h>

#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/hash.h"
#include "gather/host/environment.h"

#define FOLDER_VARIABLE "MESA_SHADER_CACHE_DIR"

/* The loader's variables choose a driver, and Mesa keeps builds apart by itself. */
static uint64_t hash_settings(const struct alias *alias, const struct measuring *measuring)
{
    struct strings recorded = {0};
    uint64_t hash = 0;
    alias_recorded_environment(alias, measuring, &recorded);
    array_each (variable, &recorded) {
        if (!text_starts_with(*variable, "VK_") && !text_starts_with(*variable, "UTC_"))
            hash = hash_text(hash, *variable);
    }
    array_each (word, &alias->wrapper)
        hash = hash_text(hash, *word);
    strings_finish(&recorded);
    return hash;
}

void shader_cache_separate(struct strings *environment, const struct alias *alias,
                           const struct measuring *measuring)
{
    if (environment_get(environment, FOLDER_VARIABLE))
        return;
    const char *caches = environment_get(environment, "XDG_CACHE_HOME");
    const char *base = caches ? caches : environment_get(environment, "HOME");
    char *folder = base ? xasprintf("%s%s/utc/shaders/%016" PRIx64, base, caches ? "" : "/.cache",
                                    hash_settings(alias, measuring))
                        : NULL;
    if (folder && outfile_make_folders(folder))
        environment_set(environment, FOLDER_VARIABLE, folder);
    else
        environment_set(environment, "MESA_SHADER_CACHE_DISABLE", "true");
    free(folder);
}
