#include "gather/comparison.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/results/store.h"

#define PROGRAM "utc-compare"

static void list_traced(struct strings *aliases, const struct plan *plan)
{
    array_each (job, &plan->jobs) {
        struct store_files files = {0};
        store_list(&files, job->series.items->folder, job->workload->name, NULL);
        array_each (file, &files) {
            if (file->kind == RESULTS_TRACE)
                strings_add_once(aliases, file->alias);
        }
        store_files_finish(&files);
    }
}

void comparison_list_sides(struct strings *sides, const struct plan *plan)
{
    const struct strings *own = &plan->sides.names;
    struct strings traced = {0};
    list_traced(&traced, plan);
    if (strings_has(&traced, plan->sides.baseline))
        strings_add(sides, plan->sides.baseline);
    array_each (name, own) {
        if (strings_has(&traced, *name))
            strings_add_once(sides, *name);
    }
    if (own->len == 1 ? !strings_has(&traced, own->items[0]) : sides->len < 2)
        strings_finish(sides);
    /* A baseline that was gathered again is compared with whatever else is there. */
    if (sides->len == 1) {
        array_each (name, &traced)
            strings_add_once(sides, *name);
    }
    strings_finish(&traced);
}

void comparison_add_flags(struct strings *words, const struct strings *sides)
{
    for (size_t i = 0; i < sides->len; i++)
        words_add_flag(words, i ? "--alias-b" : "--alias-a", sides->items[i]);
}

char *comparison_find_program(const char *flag)
{
    char *self = path_of_self(), *bin = path_parent(self);
    char *program = path_find_program("./" PROGRAM, bin, NULL);
    if (!program)
        program = path_find_program(PROGRAM, ".", getenv("PATH"));
    if (!program)
        diag_fatal("%s needs " PROGRAM ", which is neither in %s nor on the PATH; install it", flag,
                   bin);
    free(bin);
    free(self);
    return program;
}

/* The results may hold other workloads, which this gather left as they were. */
static bool is_one_of_several(const struct plan *plan)
{
    struct strings names = {0};
    results_list(plan->results, true, &names);
    size_t count = 0;
    array_each (name, &names)
        count += **name != '.';
    strings_finish(&names);
    return count > 1 && plan->jobs.len == 1;
}

/* Finishes the words, which are the program's arguments. Returns its exit status. */
static int spawn(const char *program, struct strings *words,
                 const posix_spawn_file_actions_t *actions)
{
    array_add(words, NULL);
    fflush(NULL);
    pid_t child;
    int status = -1;
    if ((errno = posix_spawn(&child, program, actions, NULL, words->items, environ)))
        diag_error("cannot run %s: %m", program);
    else
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    strings_finish(words);
    return WIFEXITED(status) && WEXITSTATUS(status) < EXIT_BAD_INPUT ? WEXITSTATUS(status)
                                                                     : EXIT_BAD_INPUT;
}

static void begin_words(struct strings *words, const struct gate_flags *gate)
{
    strings_add(words, PROGRAM);
    array_each (list, &gate->fail_on)
        words_add_flag(words, "--fail-on", *list);
    words_add_flag(words, "--max-regression", gate->max_regression);
    words_add_flag(words, "--require-sensitivity", gate->sensitivity);
}

/* utc-compare reads its flags in order, so it comes to --version only if the rest are sound. */
void comparison_check_gate(const char *program, const struct settings *settings)
{
    struct strings words = {0};
    begin_words(&words, &settings->gate);
    strings_add(&words, "--version");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (spawn(program, &words, &actions) != 0)
        exit(EXIT_BAD_INPUT);
    posix_spawn_file_actions_destroy(&actions);
}

/* Compares the sides, in one workload or in all if that is NULL. With actions, the report is JSON.
 * Returns the exit status. */
static int run_compare(const char *program, const struct plan *plan, const struct strings *sides,
                       const char *workload, const posix_spawn_file_actions_t *actions)
{
    struct strings words = {0};
    begin_words(&words, &plan->settings->gate);
    words_add_flag(&words, "--results", plan->settings->results);
    comparison_add_flags(&words, sides);
    words_add_flag(&words, "--trace-name", workload);
    words_add_flag(&words, "--format", actions ? "json" : NULL);
    return spawn(program, &words, actions);
}

int comparison_run(const char *program, const struct plan *plan, const struct strings *sides)
{
    const char *only = is_one_of_several(plan) ? plan->jobs.items->workload->name : NULL;
    return run_compare(program, plan, sides, only, NULL);
}

/* Its last line, which is where an error stands. */
static char *read_last_words(int file)
{
    char text[1024] = "";
    off_t size = lseek(file, 0, SEEK_END), most = sizeof(text) - 1;
    ssize_t length = pread(file, text, (size_t)most, size > most ? size - most : 0);
    if (length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    const char *newline = strrchr(text, '\n');
    return xasprintf(PROGRAM " gave no answer: %s", newline ? newline + 1 : text);
}

/* Returns NULL, and then sets error. */
static json_t *fetch_report(const char *program, const struct plan *plan,
                            const struct strings *sides, const char *workload, char **error)
{
    int report = memfd_create("report", MFD_CLOEXEC), said = memfd_create("said", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, report, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, said, STDERR_FILENO);
    json_t *root = NULL;
    FILE *stream = fdopen(report, "r");
    if (stream) {
        /* A gate that does not pass has a report too. */
        run_compare(program, plan, sides, workload, &actions);
        rewind(stream);
        root = json_loadf(stream, JSON_ALLOW_NUL, NULL);
    }
    if (!root)
        *error = read_last_words(said);
    posix_spawn_file_actions_destroy(&actions);
    if (stream)
        fclose(stream);
    close(said);
    return root;
}

/* Takes what one candidate's comparison says. Returns false if it follows no stopping rule. */
static bool take_decision(struct standing *standing, json_t *comparison, struct strings *estimates,
                          struct strings *open)
{
    const char *alias, *verdict;
    json_t *gpu_time, *passes;
    json_int_t loops, pairs;
    int decided, gpu_time_open;
    if (json_unpack(comparison, "{s{ss}s[{sos{sbs{sI}s{sI}s{sbso}}}]}", "aliases", "b", &alias,
                    "workloads", "gpu_time", &gpu_time, "decision", "decided", &decided, "loops",
                    "count", &loops, "pairs", "count", &pairs, "open", "gpu_time", &gpu_time_open,
                    "passes", &passes))
        return false;
    array_add(&standing->pairs, (uint64_t)pairs);
    standing->loops = (uint64_t)loops > standing->loops ? (uint64_t)loops : standing->loops;
    standing->decided &= decided;
    const char *gate =
        json_string_value(json_object_get(json_object_get(comparison, "gate"), "status"));
    standing->breaks_gate |= loops && decided && gate && strcmp(gate, "failed") == 0;

    double percent, low, high;
    if (loops &&
        !json_unpack(gpu_time, "{sss{sFs{s{sF}s{sF}}}}", "verdict", &verdict, "change", "percent",
                     &percent, "interval", "low", "percent", &low, "high", "percent", &high))
        strings_addf(estimates, "%s %+.1f%% [%+.1f, %+.1f] %s", alias, percent, low, high, verdict);
    else if (loops)
        strings_addf(estimates, "%s has no GPU time", alias);
    if (gpu_time_open)
        strings_add_once(open, "GPU time");
    for (size_t i = 0; i < json_array_size(passes); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(passes, i), "name"));
        strings_add_once(open, name ? name : "a pass");
    }
    return true;
}

/* Finishes the list. */
static char *describe_open(struct strings *open)
{
    enum { MOST_NAMED = 4 };
    struct strings named = {0};
    for (size_t i = 0; i < open->len && i < MOST_NAMED; i++)
        array_add(&named, text_printable(open->items[i]));
    if (open->len > MOST_NAMED)
        strings_addf(&named, "and %zu more", open->len - MOST_NAMED);
    strings_finish(open);
    return named.len ? strings_join_and_finish(&named, ", ") : xstrdup("an alias has too few runs");
}

static char *take_report(struct standing *standing, json_t *root)
{
    struct strings estimates = {0}, open = {0};
    json_t *others = json_object_get(root, "other_comparisons");
    bool ruled = take_decision(standing, root, &estimates, &open);
    for (size_t i = 0; i < json_array_size(others); i++)
        ruled &= take_decision(standing, json_array_get(others, i), &estimates, &open);
    standing->estimate = estimates.len ? strings_join_and_finish(&estimates, ", ") : NULL;
    standing->open = describe_open(&open);
    return ruled ? NULL : xstrdup("its aliases were not gathered together under one stopping rule");
}

/* The baseline's, or the first if the baseline is of an earlier gather. */
static const struct series *find_baseline(const struct plan *plan, const struct job *job)
{
    array_each (series, &job->series) {
        if (strcmp(series->alias->name, plan->sides.baseline) == 0)
            return series;
    }
    return job->series.items;
}

char *comparison_ask(struct standing *standing, const char *program, const struct plan *plan,
                     const struct job *job)
{
    const struct series *baseline = find_baseline(plan, job);
    struct strings sides = {0};
    strings_add(&sides, baseline->alias->name);
    array_each (series, &job->series) {
        if (series == baseline || series_gave_up(series) || series_gave_up(baseline))
            continue;
        if (series->has_runs && baseline->has_runs)
            strings_add(&sides, series->alias->name);
        else
            array_add(&standing->pairs, 0);
    }
    char *error = NULL;
    json_t *root =
        sides.len > 1 ? fetch_report(program, plan, &sides, job->workload->name, &error) : NULL;
    standing->decided = root && !standing->pairs.len;
    if (root)
        error = take_report(standing, root);
    if (error)
        standing_finish(standing);
    json_decref(root);
    strings_finish(&sides);
    return error;
}

void standing_finish(struct standing *standing)
{
    array_finish(&standing->pairs);
    free(standing->estimate);
    free(standing->open);
    *standing = (struct standing){0};
}
