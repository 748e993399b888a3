/* Finds unfinished gathers. docs/results.md gives the rules. */
#include <inttypes.h>
#include <string.h>

#include "common/record.h"
#include "common/results.h"
#include "common/text.h"

/* What one workload's folder holds of one alias. */
struct tally {
    char *alias;
    ARRAY(uint32_t) loops; /* the loop of each trace and of each record */
    bool has_record, pending;
    uint32_t last_loop; /* the highest that has a record */
    struct record last, plan;
};

struct tallies {
    struct tally *items;
    size_t len, capacity;
};

/* The shards, out of count, in which an alias has runs. */
struct shards {
    char *alias;
    uint64_t count, with_workloads;
    ARRAY(uint64_t) present;
};

struct search {
    struct results_gaps *gaps;
    ARRAY(struct shards) shards;
    /* The first release wrote no pending files. Its gathers are judged by the folders that they
     * left without runs, which count only for an alias that it gathered. */
    struct results_gaps leftovers;
    struct strings first_release_aliases;
};

static void add_gap(struct results_gaps *gaps, const char *workload, const char *alias,
                    uint64_t done, uint64_t planned)
{
    char *text = !alias  ? xasprintf("%s never ran", workload)
                 : !done ? xasprintf("%s, alias %s, never ran", workload, alias)
                         : xasprintf("%s, alias %s, has %" PRIu64 " of %" PRIu64 " loops", workload,
                                     alias, done, planned);
    array_add(gaps,
              (struct results_gap){xstrdup(workload), xstrdup_or_null(alias), done, planned, text});
}

static struct tally *tallies_find(const struct tallies *tallies, const char *alias)
{
    array_each (tally, tallies) {
        if (strcmp(tally->alias, alias) == 0)
            return tally;
    }
    return NULL;
}

static struct tally *tallies_get(struct tallies *tallies, const char *alias)
{
    struct tally *tally = tallies_find(tallies, alias);
    return tally ? tally : array_push(tallies, (struct tally){.alias = xstrdup(alias)});
}

static void tallies_add_file(struct tallies *tallies, const char *folder, const char *workload,
                             const char *name)
{
    char *alias = NULL;
    uint32_t loop;
    if (text_ends_with(name, RESULTS_PENDING)) {
        alias = xstrndup(name, strlen(name) - strlen(RESULTS_PENDING));
        struct tally *tally = tallies_get(tallies, alias);
        char *path = xasprintf("%s/%s", folder, name);
        tally->pending = true;
        free(record_read(&tally->plan, path));
        free(path);
    } else if (results_parse_name(name, workload, RESULTS_TRACE, &alias, &loop)) {
        struct tally *tally = tallies_get(tallies, alias);
        array_add(&tally->loops, loop);
    } else if (results_parse_name(name, workload, RESULTS_RECORD, &alias, &loop)) {
        struct tally *tally = tallies_get(tallies, alias);
        array_add(&tally->loops, loop);
        tally->has_record = true;
        tally->last_loop = loop > tally->last_loop ? loop : tally->last_loop;
    }
    free(alias);
}

static bool same_gather(const struct record *a, const struct record *b)
{
    return a->gather_id && b->gather_id && strcmp(a->gather_id, b->gather_id) == 0;
}

static int compare_loops(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static uint64_t tally_count(struct tally *tally, uint64_t planned)
{
    array_sort(&tally->loops, compare_loops);
    uint64_t count = 0;
    array_each (loop, &tally->loops)
        count += *loop < planned && (loop == tally->loops.items || *loop != loop[-1]);
    return count;
}

/* Gather gives up on an alias after failures, and since the first release also on the one that is
 * then left alone. Under a stopping rule, the planned loops are only the most. */
static bool gave_up(const struct tallies *tallies, const struct tally *own,
                    const struct record *gather)
{
    if (gather->stopping_rule)
        return true;
    array_each (tally, tallies) {
        if ((tally == own || gather->workloads) && same_gather(&tally->last, gather) &&
            !tally->last.succeeded)
            return true;
    }
    return false;
}

/* The record that says how many loops the alias was to have, or NULL. */
static const struct record *find_plan(const struct tallies *tallies, const struct tally *own)
{
    if (own->pending || own->loops.len)
        return own->pending ? &own->plan : &own->last;
    array_each (other, tallies) {
        if (strings_has(&other->last.aliases, own->alias))
            return &other->last;
    }
    return NULL;
}

static void search_tally(struct search *search, const char *workload, const struct tallies *tallies,
                         struct tally *tally)
{
    const struct record *plan = find_plan(tallies, tally);
    if (!plan)
        return;
    /* Beside the pending file of a new gather, the runs of an old one have yet to be moved aside.
     */
    bool outdated = tally->pending && !same_gather(plan, &tally->last);
    uint64_t done = outdated ? 0 : tally_count(tally, plan->loops);
    if (outdated || (done < plan->loops && (tally->pending || !gave_up(tallies, tally, plan))))
        add_gap(search->gaps, workload, tally->alias, done, plan->loops);
}

static void search_note_shard(struct search *search, const char *alias, const struct record *record)
{
    char *slash = NULL;
    uint64_t index = record->shard ? strtoull(record->shard, &slash, 10) : 0, count;
    if (!index || *slash != '/' || !text_to_u64(slash + 1, &count) || index > count)
        return;
    struct shards *shards = NULL;
    array_each (known, &search->shards) {
        if (known->count == count && strcmp(known->alias, alias) == 0)
            shards = known;
    }
    if (!shards)
        shards = array_push(&search->shards, (struct shards){xstrdup(alias), .count = count});

    /* Workloads are dealt out in turn. So every shard has one if any has two, and otherwise those
     * before this one do. */
    bool seen = false;
    array_each (present, &shards->present)
        seen |= *present == index;
    if (!seen)
        array_add(&shards->present, index);
    uint64_t dealt = seen ? count : record->workloads > index ? record->workloads : index;
    if (dealt > shards->with_workloads)
        shards->with_workloads = dealt < count ? dealt : count;
}

/* Logs and hidden files are all that a run leaves if it never ends. */
static void search_leftovers(struct search *search, const char *folder, const char *workload,
                             const struct strings *files, const struct tallies *tallies)
{
    bool unused = true;
    array_each (name, files)
        unused = unused && (**name == '.' || text_ends_with(*name, ".log"));
    char *earlier = xasprintf("%s/" RESULTS_EARLIER, folder);
    struct strings names = {0}, moved = {0};
    results_list(earlier, true, &names);
    array_each (name, &names) {
        char *dot = strrchr(*name, '.');
        if (dot)
            *dot = '\0';
        if (!tallies_find(tallies, *name))
            strings_add_once(&moved, *name);
    }
    array_each (alias, &moved)
        add_gap(&search->leftovers, workload, *alias, 0, 0);
    if (unused && !moved.len)
        add_gap(&search->leftovers, workload, NULL, 0, 0);
    strings_finish(&moved);
    strings_finish(&names);
    free(earlier);
}

static void search_workload(struct search *search, const char *results, const char *workload)
{
    char *folder = xasprintf("%s/%s", results, workload);
    struct strings files = {0}, declared = {0};
    struct tallies tallies = {0};
    results_list(folder, false, &files);
    array_each (name, &files)
        tallies_add_file(&tallies, folder, workload, *name);
    array_each (tally, &tallies) {
        char *path =
            results_path(results, workload, tally->alias, tally->last_loop, RESULTS_RECORD);
        if (tally->has_record)
            free(record_read(&tally->last, path));
        free(path);
        /* Copying a finished gather over an unfinished one leaves the older pending file. */
        if (tally->last.started && tally->plan.started &&
            !same_gather(&tally->last, &tally->plan) &&
            strcmp(tally->last.started, tally->plan.started) > 0)
            tally->pending = false;
        array_each (alias, &tally->last.aliases)
            strings_add_once(&declared, *alias);
        if (tally->last.gather_id && !tally->last.workloads)
            strings_add_once(&search->first_release_aliases, tally->alias);
        search_note_shard(search, tally->alias, tally->pending ? &tally->plan : &tally->last);
    }
    array_each (alias, &declared)
        tallies_get(&tallies, *alias);
    array_each (tally, &tallies)
        search_tally(search, workload, &tallies, tally);
    search_leftovers(search, folder, workload, &files, &tallies);

    array_each (tally, &tallies) {
        free(tally->alias);
        array_finish(&tally->loops);
        record_finish(&tally->last);
        record_finish(&tally->plan);
    }
    array_finish(&tallies);
    strings_finish(&declared);
    strings_finish(&files);
    free(folder);
}

static void gap_finish(struct results_gap *gap)
{
    free(gap->workload);
    free(gap->alias);
    free(gap->text);
}

void results_find_gaps(struct results_gaps *gaps, const struct strings *folders)
{
    *gaps = (struct results_gaps){0};
    struct search search = {.gaps = gaps};
    array_each (results, folders) {
        struct strings workloads = {0};
        results_list(*results, true, &workloads);
        array_each (workload, &workloads)
            search_workload(&search, *results, *workload);
        strings_finish(&workloads);
    }

    const struct strings *old = &search.first_release_aliases;
    array_each (gap, &search.leftovers) {
        if (gap->alias ? strings_has(old, gap->alias) : old->len && *gap->workload != '.')
            array_add(gaps, *gap);
        else
            gap_finish(gap);
    }
    array_each (shards, &search.shards) {
        uint64_t done = shards->present.len, planned = shards->with_workloads;
        if (done < planned)
            array_add(gaps, (struct results_gap){NULL, xstrdup(shards->alias), done, planned,
                                                 xasprintf("alias %s has %" PRIu64 " of %" PRIu64
                                                           " shards",
                                                           shards->alias, done, planned)});
        free(shards->alias);
        array_finish(&shards->present);
    }
    array_finish(&search.shards);
    array_finish(&search.leftovers);
    strings_finish(&search.first_release_aliases);
}

void results_gaps_finish(struct results_gaps *gaps)
{
    array_each (gap, gaps)
        gap_finish(gap);
    array_finish(gaps);
}
