#include "gather/comparison.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/diag.h"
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

char *comparison_find_program(void)
{
    char *self = path_of_self(), *bin = path_parent(self);
    char *program = path_find_program("./" PROGRAM, bin, NULL);
    if (!program)
        program = path_find_program(PROGRAM, ".", getenv("PATH"));
    if (!program)
        diag_fatal(
            "--compare needs " PROGRAM ", which is neither in %s nor on the PATH; install it", bin);
    free(bin);
    free(self);
    return program;
}

/* The results may hold other workloads, which this gather left as they were. */
static bool is_one_of_several(const struct plan *plan)
{
    struct strings names = {0};
    results_list(plan->results, true, &names);
    bool several = names.len > 1;
    strings_finish(&names);
    return several && plan->jobs.len == 1;
}

bool comparison_run(const char *program, const struct plan *plan, const struct strings *sides)
{
    struct strings words = {0};
    strings_add(&words, PROGRAM);
    words_add_flag(&words, "--results", plan->settings->results);
    comparison_add_flags(&words, sides);
    if (is_one_of_several(plan))
        words_add_flag(&words, "--trace-name", plan->jobs.items->workload->name);
    array_add(&words, NULL);

    fflush(NULL);
    pid_t child;
    int status = -1;
    if ((errno = posix_spawn(&child, program, NULL, NULL, words.items, environ)))
        diag_error("cannot run %s: %m", program);
    else
        waitpid(child, &status, 0);
    strings_finish(&words);
    return status == 0;
}
