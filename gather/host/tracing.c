#include "gather/host/tracing.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"

#define MANIFEST "vulkan/implicit_layer.d/VkLayer_utc_trace.json"

/* Where the loader looks for manifests, in its order. */
static const struct search {
    const char *variable, *fallback; /* a fallback that is not absolute lies below HOME */
    bool list;
} searches[] = {
    {"XDG_CONFIG_HOME", ".config", false},
    {"XDG_CONFIG_DIRS", "/etc/xdg", true},
    {NULL, "/etc", false},
    {"XDG_DATA_HOME", ".local/share", false},
    {"XDG_DATA_DIRS", "/usr/local/share:/usr/share", true},
};

char *tracing_find_layer(void)
{
    char *self = path_of_self(), *bin = path_parent(self), *prefix = path_parent(bin);
    char *share = path_join(prefix, "share"), *manifest = path_join(share, MANIFEST);
    if (access(manifest, R_OK) != 0)
        diag_fatal("cannot find the layer: %s: %m\nrun utc-gather from where make or make install "
                   "put it, or through a symbolic link to that",
                   manifest);
    if (strchr(share, ':'))
        diag_fatal("the Vulkan loader cannot search %s, which has a colon; move utc elsewhere",
                   share);
    free(manifest);
    free(prefix);
    free(bin);
    free(self);
    return share;
}

static char *search_folders(const struct search *search, const struct strings *environment)
{
    const char *value = search->variable ? environment_get(environment, search->variable) : NULL;
    const char *home = environment_get(environment, "HOME");
    if (value || *search->fallback == '/')
        return xstrdup(value ? value : search->fallback);
    return path_join(home ? home : "/", search->fallback);
}

/* Adds the real paths of the copies of our manifest that one search finds. */
static void search_manifests(struct strings *found, const struct search *search,
                             const struct strings *environment)
{
    char *list = search_folders(search, environment);
    struct strings folders = {0};
    strings_split(&folders, list, ':');
    array_each (folder, &folders) {
        char *path = path_join(*folder, MANIFEST), *real = realpath(path, NULL);
        if (real)
            array_add(found, real);
        free(path);
    }
    strings_finish(&folders);
    free(list);
}

static void search_extend(struct strings *environment, const struct search *search,
                          const char *folder, bool in_front)
{
    char *rest = search_folders(search, environment);
    /* The loader drops a folder that it has seen, so the one at the end is spelt FOLDER/. instead.
     */
    char *all = in_front ? xasprintf("%s:%s", folder, rest) : xasprintf("%s:%s/.", rest, folder);
    environment_set(environment, search->variable, all);
    free(all);
    free(rest);
}

/* Of several copies, loader 1.4 takes the first and 1.3.239 the last, so ours must be both. Where
 * it is already, nothing changes: moving /usr/share would also reorder the user's drivers. */
static void offer_layer(struct strings *environment, const char *share)
{
    const struct search *before_all = &searches[1], *last = &searches[COUNT_OF(searches) - 1];
    struct strings copies = {0};
    for (const struct search *search = searches; search <= last; search++) {
        if (search->list && !copies.len)
            before_all = search;
        search_manifests(&copies, search, environment);
    }
    char *manifest = path_join(share, MANIFEST);
    if (!copies.len || strcmp(copies.items[0], manifest) != 0)
        search_extend(environment, before_all, share, true);
    if (copies.len && strcmp(*array_last(&copies), manifest) != 0)
        search_extend(environment, last, share, false);
    free(manifest);
    strings_finish(&copies);
}

static void append(struct strings *environment, const char *name, char separator, const char *item)
{
    const char *old = environment_get(environment, name);
    char *value = old ? xasprintf("%s%c%s", old, separator, item) : xstrdup(item);
    environment_set(environment, name, value);
    free(value);
}

void tracing_enable_layer(struct strings *environment, const char *share, const char *pattern)
{
    offer_layer(environment, share);
    /* On loaders that know this variable it replaces the search above. */
    if (environment_get(environment, "VK_IMPLICIT_LAYER_PATH")) {
        char *manifest = path_join(share, MANIFEST);
        append(environment, "VK_IMPLICIT_LAYER_PATH", ':', manifest);
        free(manifest);
    }
    /* This puts the layer above the user's, so that none of them has its work timed. Loaders before
     * 1.3.234 know only VK_INSTANCE_LAYERS, and there it must hold this one name. */
    append(environment, "VK_LOADER_LAYERS_ENABLE", ',', UTC_LAYER_NAME);
    if (!environment_get(environment, "VK_INSTANCE_LAYERS"))
        environment_set(environment, "VK_INSTANCE_LAYERS", UTC_LAYER_NAME);
    environment_set(environment, UTC_ENV_TRACEFILE, pattern);
    /* Two writers can have one process id: after exec, or in different pid namespaces. */
    environment_set(environment, UTC_ENV_NO_REPLACE, "1");
}

void tracing_enable_mesa(struct strings *environment, const char *pattern)
{
    /* Options such as "indirects" stay, but a second format would write into the same file. */
    const char *old = environment_get(environment, "MESA_GPU_TRACES");
    struct strings options = {0};
    strings_split(&options, old ? old : "", ',');
    environment_set(environment, "MESA_GPU_TRACES", "print_csv");
    array_each (option, &options) {
        if (!text_starts_with(*option, "print"))
            append(environment, "MESA_GPU_TRACES", ',', *option);
    }
    strings_finish(&options);

    environment_set(environment, "MESA_GPU_TRACEFILE", pattern);
    environment_set(environment, "MESA_VK_ABORT_ON_DEVICE_LOSS", "1");
    /* u_trace does not say which driver wrote it. The loader does, in the log. */
    append(environment, "VK_LOADER_DEBUG", ',', "driver");
}

uint64_t tracing_frames_to_keep(struct strings *environment, uint64_t stop_after)
{
    const char *window = environment_get(environment, UTC_ENV_FRAMES);
    const char *colon = window ? strchr(window, ':') : NULL;
    uint64_t first = window ? strtoull(window, NULL, 10) : 0, last;
    if (!stop_after || !colon || !text_to_u64(colon + 1, &last) || last < first ||
        last - first > stop_after)
        return stop_after;

    char *open = xasprintf("%" PRIu64 ":", first);
    environment_set(environment, UTC_ENV_FRAMES, open);
    free(open);
    return last - first < stop_after ? last - first + 1 : stop_after;
}
