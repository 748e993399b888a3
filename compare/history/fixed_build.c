#include "compare/history/fixed_build.h"

#include <string.h>

/* What the records say of one alias over the folders. */
struct builds {
    struct map by_workload; /* the first that each had */
    bool known, varies;
};

static uint32_t build_of(const struct record *record)
{
    uint64_t hash = hash_name(0, record->driver_build_id);
    array_each (input, &record->inputs)
        hash = hash_name(hash, input->build_id);
    array_each (variable, &record->environment)
        hash = hash_name(hash, *variable);
    array_each (variable, &record->vars)
        hash = hash_name(hash, *variable);
    return (uint32_t)hash >> 1;
}

static void add_builds(struct builds *builds, const struct catalog *folder, const char *alias)
{
    array_each (workload, &folder->workloads) {
        size_t count;
        const struct catalog_run *run = catalog_find(&folder->runs, *workload, alias, &count);
        if (!run || !run->record_path)
            continue;
        struct record record;
        if (!words_take(record_read(&record, run->record_path))) {
            uint32_t *first = map_slot(&builds->by_workload, hash_name(0, *workload));
            *first = *first == MAP_NONE ? build_of(&record) : *first;
            builds->known = true;
            builds->varies |= *first != build_of(&record);
        }
        record_finish(&record);
    }
}

/* Where no record tells, the baseline is taken for fixed if the user follows another alias. */
static void choose(struct history *history, const struct catalog *first,
                   const struct builds *builds, const char *named)
{
    const char *baseline = catalog_find_baseline(first, &first->aliases);
    const char *steady = NULL, *varying = NULL;
    size_t varying_count = 0;
    for (size_t i = 0; i < first->aliases.len; i++) {
        const char *alias = first->aliases.items[i];
        bool is_baseline = baseline && strcmp(alias, baseline) == 0;
        if (builds[i].varies) {
            varying = alias;
            varying_count++;
        } else if (!(named && strcmp(alias, named) == 0) &&
                   (is_baseline || (builds[i].known && !steady))) {
            steady = alias;
        }
    }
    const char *followed = named ? named : varying_count == 1 ? varying : NULL;
    history->fixed_alias = followed ? words_copy(steady) : NULL;
    history->alias = steady ? words_copy(followed) : NULL;
}

void fixed_build_find(struct history *history, const struct strings *folders, const char *named)
{
    struct catalog first = {0};
    for (size_t i = 0; i < folders->len && !first.aliases.len; i++) {
        catalog_finish(&first);
        catalog_list(&first, &(struct strings){&folders->items[i], 1, 1});
    }
    struct builds *builds = xcalloc(first.aliases.len, sizeof(*builds));
    for (size_t i = 0; i < folders->len && first.aliases.len > 1; i++) {
        struct catalog folder;
        catalog_list(&folder, &(struct strings){&folders->items[i], 1, 1});
        array_each (alias, &first.aliases)
            add_builds(&builds[alias - first.aliases.items], &folder, *alias);
        catalog_finish(&folder);
    }
    if (first.aliases.len > 1)
        choose(history, &first, builds, named);
    for (size_t i = 0; i < first.aliases.len; i++)
        map_finish(&builds[i].by_workload);
    free(builds);
    catalog_finish(&first);
}
