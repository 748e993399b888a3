/*
 * Every contender gets one run, in heats beside the baseline. Those near the fastest get a second.
 * Then outputs are checked from the fastest down, until one is not different. That one leads.
 */
#include "gather/experiment/tune.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/words.h"

enum {
    HEAT = 7, /* candidates that are alive at once; no more than this need no search */
    FIRST_CHECK =
        2, /* candidates whose outputs are checked first; each later check has twice that */
    FINALISTS = 2,
};
/* A contender that is slower than the leader by more than this is taken to have lost. */
#define NEAR 1.15

enum fate { FATE_OPEN, FATE_RIGHT, FATE_DIFFERENT, FATE_FAILED };

struct entrant {
    const struct contender *contender;
    double log_ratios; /* of its GPU time to the baseline's, summed over its runs */
    unsigned runs;
    enum fate fate;
};

typedef ARRAY(struct entrant *) entrant_list;

struct search {
    const struct request *request;
    const struct contender *baseline;
    char *folder;
    char *checking; /* the flags of a heat whose outputs are checked */
    ARRAY(struct entrant) entrants;
    unsigned heats;
};

static double ratio_of(const struct entrant *entrant)
{
    return entrant->runs ? exp(entrant->log_ratios / entrant->runs) : INFINITY;
}

static int compare_entrants(const void *a, const void *b)
{
    const struct entrant *x = a, *y = b;
    int order = ORDER(ratio_of(x), ratio_of(y));
    return order ? order : ORDER(x->contender, y->contender);
}

/* utc-compare's report on one candidate of a heat, or NULL. */
static json_t *fetch_report(const struct search *search, const char *results,
                            const struct entrant *entrant)
{
    struct strings words = {0};
    words_add_flag(&words, "--results", results);
    words_add_flag(&words, "--alias-a", search->baseline->name);
    words_add_flag(&words, "--alias-b", entrant->contender->name);
    words_add_flag(&words, "--format", "json");
    int report = memfd_create("report", MFD_CLOEXEC);
    bool made = launch_compare(&words, report) == 0 && lseek(report, 0, SEEK_SET) == 0;
    json_t *root = made ? json_loadfd(report, JSON_ALLOW_NUL, NULL) : NULL;
    close(report);
    return root;
}

/* Every workload counts alike. A contender that lacks a time in one of them has failed. */
static void take_report(struct entrant *entrant, json_t *root, bool checked)
{
    json_t *workloads = json_object_get(root, "workloads"), *workload;
    bool timed = json_array_size(workloads), different = false;
    double sum = 0;
    size_t index;
    json_array_foreach (workloads, index, workload) {
        double percent = 0;
        const char *verdict = "";
        timed &= !json_unpack(workload, "{s{s{sF}}}", "gpu_time", "change", "percent", &percent);
        json_unpack(workload, "{s{ss}}", "picture", "verdict", &verdict);
        different |= strcmp(verdict, "different") == 0;
        sum += log1p(percent / 100);
    }
    if (timed) {
        entrant->log_ratios += sum / (double)json_array_size(workloads);
        entrant->runs++;
    }
    entrant->fate = !timed      ? FATE_FAILED
                    : different ? FATE_DIFFERENT
                    : checked   ? FATE_RIGHT
                                : FATE_OPEN;
}

static void run_heat(struct search *search, struct entrant **entrants, size_t count, bool checked)
{
    const struct settings *settings = search->request->settings;
    contender_list contenders = {0};
    array_add(&contenders, search->baseline);
    for (size_t i = 0; i < count; i++)
        array_add(&contenders, entrants[i]->contender);
    char *results = xasprintf("%s/%u", search->folder, ++search->heats);
    if (!settings->quiet)
        diag_note("search, heat %u: %s %zu variant%s", search->heats,
                  checked ? "checking the output of" : "timing", count, text_plural(count));
    launch_trial(search->request, &contenders, results,
                 checked ? search->checking : "--loops 1 --no-inspect", false);
    for (size_t i = 0; i < count; i++) {
        json_t *report = fetch_report(search, results, entrants[i]);
        take_report(entrants[i], report, checked);
        json_decref(report);
    }
    free(results);
    array_finish(&contenders);
}

/* Runs the fastest that are still open, up to `most` of them and none beyond that ratio. Returns
 * how many ran, and leaves the entrants sorted. */
static size_t run_fastest(struct search *search, size_t most, double worst, bool checked)
{
    entrant_list chosen = {0};
    array_each (entrant, &search->entrants) {
        if (chosen.len < most && entrant->fate == FATE_OPEN && ratio_of(entrant) <= worst)
            array_add(&chosen, entrant);
    }
    size_t count = chosen.len;
    for (size_t done = 0; done < count; done += HEAT)
        run_heat(search, chosen.items + done, count - done < HEAT ? count - done : HEAT, checked);
    array_finish(&chosen);
    array_sort(&search->entrants, compare_entrants);
    return count;
}

/* The fastest that can still win, or NULL. */
static const struct entrant *find_leader(const struct search *search)
{
    array_each (entrant, &search->entrants) {
        if (entrant->fate == FATE_OPEN || entrant->fate == FATE_RIGHT)
            return entrant;
    }
    return NULL;
}

static void search_run(struct search *search)
{
    size_t all = search->entrants.len;
    bool checks = !search->request->settings->no_inspect;
    run_fastest(search, all, INFINITY, false);
    const struct entrant *leader = find_leader(search);
    if (leader && leader + 1 < search->entrants.items + all &&
        ratio_of(leader + 1) <= NEAR * ratio_of(leader))
        run_fastest(search, all / 3, NEAR * ratio_of(leader), false);
    for (size_t most = FIRST_CHECK;
         checks && (leader = find_leader(search)) && leader->fate == FATE_OPEN; most *= 2)
        run_fastest(search, most, INFINITY, true);
}

static bool is_finalist(const contender_list *finalists, const struct entrant *entrant)
{
    array_each (contender, finalists) {
        if (*contender == entrant->contender)
            return true;
    }
    return false;
}

static void print_search(const struct search *search, const contender_list *finalists)
{
    struct strings lines = {0};
    array_each (entrant, &search->entrants) {
        const char *fate = entrant->fate == FATE_FAILED      ? "its run failed"
                           : entrant->fate == FATE_DIFFERENT ? "its output is different"
                           : is_finalist(finalists, entrant) ? "goes on to fresh runs"
                                                             : "dropped";
        char *change =
            entrant->runs ? xasprintf("%+.0f%%", 100 * (ratio_of(entrant) - 1)) : xstrdup("-");
        if (!search->request->settings->quiet || entrant->fate >= FATE_DIFFERENT)
            strings_addf(&lines, "  %7s  %s: %s", change, entrant->contender->name, fate);
        free(change);
    }
    char *table = strings_join_or_null(&lines, "\n");
    if (table)
        diag_note("GPU time against %s, roughly, from the runs in %s/" EXPERIMENTS_FOLDER
                  "/search:\n%s",
                  search->baseline->name, search->request->settings->results, table);
    free(table);
}

void tune_choose_finalists(const struct request *request, const char *frames,
                           contender_list *contenders, struct strings *flags)
{
    if (contenders->len <= 1 + HEAT)
        return;
    struct search search = {request, *contenders->items, request_path(request, "search"),
                            .checking = xasprintf("--loops 1 --inspect%s%s",
                                                  frames ? "-frames " : "", frames ? frames : "")};
    for (size_t i = 1; i < contenders->len; i++)
        array_add(&search.entrants, (struct entrant){.contender = contenders->items[i]});
    trial_remove(search.folder);
    search_run(&search);

    const struct entrant *leader = find_leader(&search);
    contenders->len = 1;
    array_each (entrant, &search.entrants) {
        if (leader && contenders->len <= FINALISTS && entrant->fate <= FATE_RIGHT &&
            ratio_of(entrant) <= NEAR * ratio_of(leader))
            array_add(contenders, entrant->contender);
    }
    print_search(&search, contenders);
    if (!leader)
        diag_fatal("every variant failed or has another output than %s, so none can win; the logs "
                   "and pictures are in %s",
                   search.baseline->name, search.folder);
    words_add_flag(flags, "--confirm", leader->contender->name);
    array_finish(&search.entrants);
    free(search.checking);
    free(search.folder);
}
