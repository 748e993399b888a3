#include "gather/plan/workload.h"

#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"

#define DEFAULT_LIST "traces.txt"

char *workload_name_of(const char *path)
{
    char *name = xcalloc(strlen(path) + 1, 3), *out = name;
    for (; *path; path++) {
        if (*path == '/' || *path == '%')
            out += sprintf(out, "%%%02X", *path);
        else
            *out++ = *path;
    }
    return name;
}

struct workload *workloads_add(struct workloads *workloads, const struct settings *settings,
                               const char *name)
{
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        diag_fatal("'%s' cannot be a workload's name; choose another with --name", name);
    uint32_t *slot = map_slot(&workloads->names, hash_text(0, name));
    if (*slot != MAP_NONE)
        return NULL;
    *slot = 0;
    struct workload *workload =
        array_push(workloads, (struct workload){.name = xstrdup(name),
                                                .folder = path_absolute("."),
                                                .measuring = settings->measuring});
    char *folder = path_join(settings->results, name);
    history_init(&workload->history, folder, name);
    free(folder);
    return workload;
}

bool workloads_has(const struct workloads *workloads, const char *name)
{
    return map_get(&workloads->names, hash_text(0, name)) != MAP_NONE;
}

void workload_finish(struct workload *workload)
{
    free(workload->name);
    strings_finish(&workload->command);
    free(workload->capture);
    free(workload->folder);
    history_finish(&workload->history);
    history_finish(&workload->moved_aside);
}

void workloads_finish(struct workloads *workloads)
{
    array_each (workload, workloads)
        workload_finish(workload);
    array_finish(workloads);
    map_finish(&workloads->names);
}

static void drop_braces(char *name)
{
    for (char *brace; (brace = strpbrk(name, "{}"));)
        memmove(brace, brace + 1, strlen(brace));
}

static void add_command(struct workloads *workloads, const struct settings *settings)
{
    char **command = settings->arguments.rest;
    const char *given = settings->name;
    if (given && (*given == '/' || text_starts_with(given, "../") || strstr(given, "/../")))
        diag_fatal("--name %s points out of the results folder; give a plain name", given);

    char *name = workload_name_of(given ? given : basename(command[0]));
    if (!given && (settings->vars.len || settings->sweep.name || settings->again))
        drop_braces(name);
    struct workload *workload = workloads_add(workloads, settings, name);
    free(name);
    for (; *command; command++)
        strings_add(&workload->command, *command);
}

static void add_earlier_or_default(struct workloads *workloads, const struct settings *settings)
{
    workloads_add_earlier(workloads, settings);
    if (workloads->len)
        return;
    if (settings_only_inspect(settings))
        diag_fatal(
            "%s holds no record of a gather to --inspect; name its folder with --results, or "
            "give a command after --",
            settings->results);
    if (settings->again)
        diag_fatal("%s holds no record of a gather to do --again; name its folder with --results",
                   settings->results);
    if (access(DEFAULT_LIST, F_OK) != 0)
        diag_fatal("nothing to run: %s holds no record of an earlier gather, and there is no "
                   "./" DEFAULT_LIST "\ngive a command after --, or captures with --traces-dir",
                   settings->results);
    workloads_add_list(workloads, settings, DEFAULT_LIST);
}

/* Dealt out in turn, except that a repeated workload stays with the shard that ran it: a shard's
 * own results hold only its share, which must not be split again. */
static bool is_in_shard(const struct workload *workload, size_t position, struct shard shard)
{
    struct shard before;
    if (workload->earlier && workload->earlier->shard &&
        shard_parse(&before, workload->earlier->shard) && before.count == shard.count)
        return before.index == shard.index;
    return position % shard.count + 1 == shard.index;
}

static void keep_shard(struct workloads *workloads, struct shard shard)
{
    size_t kept = 0;
    for (size_t i = 0; i < workloads->len; i++) {
        if (is_in_shard(&workloads->items[i], i, shard))
            workloads->items[kept++] = workloads->items[i];
        else
            workload_finish(&workloads->items[i]);
    }
    workloads->len = kept;
}

void workloads_init(struct workloads *workloads, const struct settings *settings)
{
    *workloads = (struct workloads){0};
    if (settings->arguments.rest)
        add_command(workloads, settings);
    else if (settings->traces_list)
        workloads_add_list(workloads, settings, settings->traces_list);
    else if (settings->traces_dir)
        workloads_add_folder(workloads, settings);
    else
        add_earlier_or_default(workloads, settings);
    array_each (workload, workloads) {
        if (settings->again && !workload->earlier)
            repeat_measuring(workload, settings);
    }
    workloads->in_all_shards = workloads->len;
    if (settings->shard.count)
        keep_shard(workloads, settings->shard);
}
