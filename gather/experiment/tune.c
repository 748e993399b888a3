/*
 * A tournament. Contenders run once each in heats, and the first of each heat go on to the next
 * round. Only times from one heat are ever compared, so a machine that drifts misleads nobody. The
 * last ones have their outputs checked. One that is different is struck from every heat, which
 * brings back those that it had beaten.
 */
#include "gather/experiment/tune.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/words.h"

enum {
    HEAT = 8,    /* contenders that are alive at once */
    GOING_ON = 2 /* from each heat, at most */
};
/* A contender that is slower than the first of its heat by more than this does not go on. */
#define NEAR 1.2

enum fate { FATE_OPEN, FATE_RIGHT, FATE_DIFFERENT, FATE_FAILED };

struct entrant {
    const struct contender *contender;
    double ns; /* its GPU time in its last heat */
    enum fate fate;
};

typedef ARRAY(struct entrant *) entrant_list;

struct heat {
    size_t count;
    struct entrant *entrants[HEAT];
    double ns[HEAT];
};

struct search {
    const struct request *request;
    const struct contender *baseline;
    char *folder;
    char *checking; /* the flags of a heat whose outputs are checked */
    ARRAY(struct entrant) entrants;
    ARRAY(struct heat) heats;
};

/* Takes the words. NULL if utc-compare gives no report. */
static json_t *fetch_report(struct strings *words, const char *results)
{
    words_add_flag(words, "--results", results);
    words_add_flag(words, "--format", "json");
    int report = memfd_create("report", MFD_CLOEXEC);
    bool made = launch_compare(words, report) == 0 && lseek(report, 0, SEEK_SET) == 0;
    json_t *root = made ? json_loadfd(report, JSON_ALLOW_NUL, NULL) : NULL;
    close(report);
    return root;
}

/* The geometric mean over the workloads, so that each counts alike. NAN if one has no time. */
static double fetch_time(const char *results, const char *alias)
{
    struct strings words = {0}, workloads = {0};
    strings_add(&words, "summary");
    words_add_flag(&words, "--alias", alias);
    json_t *report = fetch_report(&words, results);
    results_list(results, true, &workloads);
    double logs = 0, count = (double)workloads.len;
    for (size_t i = 0; i < workloads.len; i++) {
        double ns = NAN;
        json_unpack(json_array_get(json_object_get(report, "workloads"), i), "{s{sF}}", "gpu_time",
                    "nanoseconds", &ns);
        logs += log(ns);
    }
    strings_finish(&workloads);
    json_decref(report);
    return exp(logs / count);
}

static enum fate check_output(const struct search *search, const char *results, const char *alias)
{
    struct strings words = {0};
    words_add_flag(&words, "--alias-a", search->baseline->name);
    words_add_flag(&words, "--alias-b", alias);
    json_t *report = fetch_report(&words, results);
    const char *verdict = NULL;
    json_unpack(report, "{s{ss}}", "picture", "verdict", &verdict);
    enum fate fate = !verdict                            ? FATE_FAILED
                     : strcmp(verdict, "different") == 0 ? FATE_DIFFERENT
                                                         : FATE_RIGHT;
    json_decref(report);
    return fate;
}

/* Lavapipe compiles a shader when it first runs, and so within GPU time. A run with frames leaves
 * that behind in its warm-up. One without them has to be made again, with the cache that it filled.
 */
static bool timed_the_compiler(const char *results, const contender_list *contenders)
{
    struct strings workloads = {0};
    bool found = false;
    results_list(results, true, &workloads);
    array_each (workload, &workloads) {
        array_each (contender, contenders) {
            struct record record;
            char *path = results_path(results, *workload, (*contender)->name, 0, RESULTS_RECORD);
            free(record_read(&record, path));
            found |= record.trace_frames <= 1 && record.device &&
                     strstr(record.device, "llvmpipe") && record.shader_cache &&
                     strcmp(record.shader_cache, "cold") == 0;
            record_finish(&record);
            free(path);
        }
    }
    strings_finish(&workloads);
    return found;
}

static void run_heat(struct search *search, struct heat heat, bool checked)
{
    contender_list contenders = {0};
    if (checked)
        array_add(&contenders, search->baseline);
    for (size_t i = 0; i < heat.count; i++)
        array_add(&contenders, heat.entrants[i]->contender);
    char *results = xasprintf("%s/%zu", search->folder, search->heats.len + 1);
    if (!search->request->settings->quiet)
        diag_note("heat %zu: %s %zu variant%s", search->heats.len + 1,
                  checked ? "checking the output of" : "timing", heat.count,
                  text_plural(heat.count));
    const char *measuring = checked ? search->checking : "--loops 1 --no-inspect";
    launch_trial(search->request, &contenders, results, measuring, false);
    if (!checked && timed_the_compiler(results, &contenders)) {
        trial_remove(results);
        launch_trial(search->request, &contenders, results, measuring, false);
    }
    for (size_t i = 0; i < heat.count; i++) {
        struct entrant *entrant = heat.entrants[i];
        entrant->ns = heat.ns[i] = fetch_time(results, entrant->contender->name);
        if (isnan(entrant->ns))
            entrant->fate = FATE_FAILED;
        else if (checked)
            entrant->fate = check_output(search, results, entrant->contender->name);
    }
    array_add(&search->heats, heat);
    free(results);
    array_finish(&contenders);
}

static bool is_beaten(const struct heat *heat, size_t place)
{
    size_t ahead = 0;
    for (size_t i = 0; i < heat->count; i++) {
        if (heat->entrants[i]->fate > FATE_RIGHT)
            continue;
        if (NEAR * heat->ns[i] < heat->ns[place])
            return true;
        ahead += heat->ns[i] < heat->ns[place] || (heat->ns[i] == heat->ns[place] && i < place);
    }
    return ahead >= GOING_ON;
}

static bool can_win(const struct search *search, const struct entrant *entrant)
{
    bool can = entrant->fate <= FATE_RIGHT;
    array_each (heat, &search->heats) {
        for (size_t i = 0; can && i < heat->count; i++)
            can = heat->entrants[i] != entrant || !is_beaten(heat, i);
    }
    return can;
}

/* Neighbours in the grid are alike, so they are dealt to different heats. */
static void run_round(struct search *search, const entrant_list *field, bool checked)
{
    size_t heats = (field->len + HEAT - 1) / HEAT;
    for (size_t first = 0; first < heats; first++) {
        struct heat heat = {0};
        for (size_t i = first; i < field->len; i += heats)
            heat.entrants[heat.count++] = field->items[i];
        run_heat(search, heat, checked);
    }
}

/* Leaves the field as those that can still win. Returns whether it ran a round. */
static bool search_step(struct search *search, entrant_list *field)
{
    bool unchecked = false;
    field->len = 0;
    array_each (entrant, &search->entrants) {
        if (can_win(search, entrant)) {
            array_add(field, entrant);
            unchecked |= entrant->fate == FATE_OPEN && !search->request->settings->no_inspect;
        }
    }
    if (field->len <= GOING_ON && !unchecked)
        return false;
    run_round(search, field, field->len <= GOING_ON);
    return true;
}

static int compare_times(const void *a, const void *b)
{
    const struct entrant *x = *(struct entrant *const *)a, *y = *(struct entrant *const *)b;
    int order = ORDER(isnan(x->ns) ? INFINITY : x->ns, isnan(y->ns) ? INFINITY : y->ns);
    return order ? order : ORDER(x, y);
}

static void print_search(const struct search *search)
{
    const struct settings *settings = search->request->settings;
    struct strings lines = {0};
    entrant_list all = {0};
    array_each (entrant, &search->entrants)
        array_add(&all, entrant);
    array_sort(&all, compare_times);
    array_each (listed, &all) {
        const struct entrant *entrant = *listed;
        const char *fate = entrant->fate == FATE_DIFFERENT ? "its output is different"
                           : can_win(search, entrant)      ? "goes on to fresh runs"
                                                           : "dropped";
        if (entrant->fate == FATE_FAILED)
            strings_addf(&lines, "  %12s  %s: a run failed", "", entrant->contender->name);
        else if (!settings->quiet || entrant->fate == FATE_DIFFERENT)
            strings_addf(&lines, "  %9.4g ms  %s: %s", entrant->ns / 1e6, entrant->contender->name,
                         fate);
    }
    char *table = strings_join_or_null(&lines, "\n");
    if (table)
        diag_note("GPU time in each variant's last heat, from one run in %s/" EXPERIMENTS_FOLDER
                  "/search:\n%s",
                  settings->results, table);
    free(table);
    array_finish(&all);
}

void tune_choose_finalists(const struct request *request, const char *frames,
                           contender_list *contenders, struct strings *flags)
{
    if (contenders->len <= HEAT)
        return;
    struct search search = {request, *contenders->items, request_path(request, "search"),
                            .checking = xasprintf("--loops 1 --inspect%s%s",
                                                  frames ? "-frames " : "", frames ? frames : "")};
    for (size_t i = 1; i < contenders->len; i++)
        array_add(&search.entrants, (struct entrant){.contender = contenders->items[i]});
    trial_remove(search.folder);
    entrant_list field = {0};
    while (search_step(&search, &field))
        continue;
    print_search(&search);
    if (!field.len)
        diag_fatal("every variant failed or has another output than %s, so none can win; the logs "
                   "and outputs are in %s",
                   search.baseline->name, search.folder);

    array_sort(&field, compare_times);
    contenders->len = 1;
    array_each (entrant, &field)
        array_add(contenders, (*entrant)->contender);
    words_add_flag(flags, "--confirm", contenders->items[1]->name);
    array_finish(&field);
    array_finish(&search.heats);
    array_finish(&search.entrants);
    free(search.checking);
    free(search.folder);
}
