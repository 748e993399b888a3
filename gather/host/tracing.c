#include "gather/host/tracing.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"

/* The path is written by hand because it may hold any bytes, and jansson writes only UTF-8. */
static char *make_manifest(json_t *root, const char *folder)
{
    json_t *layer = json_object_get(root, "layer");
    const char *name = json_string_value(json_object_get(layer, "library_path"));
    const char *version = json_string_value(json_object_get(root, "file_format_version"));
    if (!name || !version)
        return NULL;
    char *library = strchr(name, '/') ? path_join(folder, name) : xstrdup(name), *text;
    json_object_del(layer, "library_path");
    json_object_del(layer, "enable_environment");

    size_t length;
    FILE *out = xmemstream(&text, &length);
    fprintf(out, "{\"file_format_version\": \"%s\", \"layer\": {\"library_path\": \"", version);
    for (const char *c = library; *c; c++)
        fprintf(out, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
    fputs("\", ", out);
    json_dumpf(layer, out, JSON_EMBED);
    fputs("}}\n", out);
    fclose(out);
    free(library);
    return text;
}

void tracing_layer_init(struct tracing_layer *layer)
{
    char *self = path_of_self(), *bin = path_parent(self);
    layer->prefix = path_parent(bin);
    char *path = path_join(layer->prefix, "share/" TRACING_MANIFEST), *folder = path_parent(path);
    if (access(path, R_OK) != 0)
        diag_fatal("cannot find the layer: %s: %m\nrun utc-gather from where make or make install "
                   "put it, or through a symbolic link to that",
                   path);
    json_t *root = json_load_file(path, 0, NULL);
    layer->manifest = make_manifest(root, folder);
    if (!layer->manifest)
        diag_fatal("the layer's manifest %s is damaged; build or install utc again", path);
    json_decref(root);
    free(folder);
    free(path);
    free(bin);
    free(self);
}

void tracing_layer_finish(struct tracing_layer *layer)
{
    free(layer->prefix);
    free(layer->manifest);
}

/* Sets the variable to the two lists joined, of which one may be NULL. */
static void set_joined(struct strings *environment, const char *name, const char *first,
                       char separator, const char *second)
{
    char *value = first && second ? xasprintf("%s%c%s", first, separator, second)
                                  : xstrdup(first ? first : second);
    environment_set(environment, name, value);
    free(value);
}

static void append(struct strings *environment, const char *name, char separator, const char *item)
{
    set_joined(environment, name, environment_get(environment, name), separator, item);
}

static void remove_our_name(struct strings *environment, const char *name, char separator)
{
    const char *old = environment_get(environment, name);
    struct strings items = {0};
    strings_split(&items, old ? old : "", separator);
    if (strings_has(&items, UTC_LAYER_NAME)) {
        environment_unset(environment, name);
        array_each (item, &items) {
            if (strcmp(*item, UTC_LAYER_NAME) != 0)
                append(environment, name, separator, *item);
        }
    }
    strings_finish(&items);
}

/* Our layer must stand above the user's, or their work would be timed as the workload's. Implicit
 * layers load in the order that they are found, so ours is offered ahead of the rest, in a folder
 * of its own so that no driver or other layer moves with it. It is not asked for by name:
 * loader 1.4 would then put it below all other implicit layers, and loader 1.3.239 would take the
 * last copy that is installed. */
static void offer_layer(struct strings *environment, const char *folder)
{
    const char *configs = environment_get(environment, "XDG_CONFIG_DIRS");
    set_joined(environment, "XDG_CONFIG_DIRS", folder, ':', configs ? configs : "/etc/xdg");
    /* Newer loaders search these two before XDG_CONFIG_HOME. The first replaces all other places.
     */
    const char *paths = environment_get(environment, "VK_IMPLICIT_LAYER_PATH")
                            ? "VK_IMPLICIT_LAYER_PATH"
                            : "VK_ADD_IMPLICIT_LAYER_PATH";
    char *manifest = path_join(folder, TRACING_MANIFEST);
    set_joined(environment, paths, manifest, ':', environment_get(environment, paths));
    free(manifest);
    remove_our_name(environment, "VK_INSTANCE_LAYERS", ':');
    remove_our_name(environment, "VK_LOADER_LAYERS_ENABLE", ',');

    /* Only its name gets a layer past a filter such as ~all~. Ours must then be the last copy too,
     * spelt differently since the loader drops a folder that it has seen. */
    if (environment_get(environment, "VK_LOADER_LAYERS_DISABLE")) {
        append(environment, "VK_LOADER_LAYERS_ENABLE", ',', UTC_LAYER_NAME);
        const char *data = environment_get(environment, "XDG_DATA_DIRS");
        char *again = xasprintf("%s/.", folder);
        set_joined(environment, "XDG_DATA_DIRS", data ? data : "/usr/local/share:/usr/share", ':',
                   again);
        free(again);
    }
}

void tracing_enable_layer(struct strings *environment, const char *folder, const char *pattern)
{
    offer_layer(environment, folder);
    environment_set(environment, UTC_ENV_TRACEFILE, pattern);
    /* Two writers can have one process id: after exec, or in different pid namespaces. */
    environment_set(environment, UTC_ENV_NO_REPLACE, "1");
    /* The loader then says in the log which layers it loaded. */
    append(environment, "VK_LOADER_DEBUG", ',', "layer");
}

void tracing_enable_mesa(struct strings *environment, const char *pattern, bool text)
{
    /* Options such as "indirects" stay, but another format would take the place of ours. */
    const char *old = environment_get(environment, "MESA_GPU_TRACES");
    struct strings options = {0};
    strings_split(&options, old ? old : "", ',');
    environment_set(environment, "MESA_GPU_TRACES", text ? "print_csv,print" : "print_csv");
    array_each (option, &options) {
        if (!text_starts_with(*option, "print"))
            append(environment, "MESA_GPU_TRACES", ',', *option);
    }
    strings_finish(&options);

    environment_set(environment, "MESA_GPU_TRACEFILE", pattern);
    /* Mesa 22 has these two instead, and writes the text form. */
    environment_set(environment, "GPU_TRACEFILE", pattern);
    environment_unset(environment, "GPU_TRACE_FORMAT");
    environment_set(environment, "MESA_VK_ABORT_ON_DEVICE_LOSS", "1");
    /* u_trace does not say which driver wrote it. The loader does, in the log. */
    append(environment, "VK_LOADER_DEBUG", ',', "driver");
}

void tracing_share_folder(struct strings *environment, const char *folder, bool writable)
{
    /* The container has a /usr of its own, and brings in the host's layers and drivers from there.
     */
    bool is_system = strcmp(folder, "/usr") == 0 || strcmp(folder, "/") == 0 ||
                     text_starts_with(folder, "/usr/");
    const char *name =
        writable ? "PRESSURE_VESSEL_FILESYSTEMS_RW" : "PRESSURE_VESSEL_FILESYSTEMS_RO";
    const char *old = environment_get(environment, name);
    struct strings shared = {0};
    strings_split(&shared, old ? old : "", ':');
    if (!is_system && !strchr(folder, ':') && !strings_has(&shared, folder))
        append(environment, name, ':', folder);
    strings_finish(&shared);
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
