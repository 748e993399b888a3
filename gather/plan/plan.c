#include "gather/plan/plan.h"

#include <string.h>
#include <sys/random.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"

static char *new_gather_id(void)
{
    unsigned char bytes[8];
    if (getrandom(bytes, sizeof(bytes), 0) != sizeof(bytes))
        diag_fatal("cannot make an id for this gather: getrandom: %m");
    return text_hex(bytes, sizeof(bytes));
}

void plan_init(struct plan *plan, const struct settings *settings)
{
    *plan = (struct plan){.settings = settings, .results = path_absolute(settings->results)};
    aliases_init(&plan->aliases, settings);
    workloads_init(&plan->workloads, settings);

    char *id = new_gather_id();
    array_each (workload, &plan->workloads) {
        struct job *job = array_push(&plan->jobs, (struct job){.workload = workload});
        size_t loops = (size_t)workload->measuring.loops;
        array_each (alias, &plan->aliases) {
            struct series series = {.workload = workload,
                                    .alias = alias,
                                    .folder = path_join(plan->results, workload->name),
                                    .gather_id = xstrdup(id),
                                    .finished = xcalloc(loops, sizeof(bool)),
                                    .known = loops};
            words_append(&series.aliases, &settings->aliases);
            array_add(&job->series, series);
        }
    }
    free(id);
}

bool series_is_complete(const struct series *series)
{
    return !memchr(series->finished, false, (size_t)series->workload->measuring.loops);
}

static void series_finish(struct series *series)
{
    free(series->folder);
    free(series->gather_id);
    strings_finish(&series->aliases);
    free(series->finished);
    free(series->driver_path);
    free(series->driver_build_id);
}

void plan_finish(struct plan *plan)
{
    array_each (job, &plan->jobs) {
        array_each (series, &job->series)
            series_finish(series);
        array_finish(&job->series);
    }
    array_finish(&plan->jobs);
    workloads_finish(&plan->workloads);
    aliases_finish(&plan->aliases);
    free(plan->results);
}

void series_command(const struct series *series, struct strings *command)
{
    words_append(command, &series->alias->wrapper);
    words_append(command, &series->workload->command);
}

bool series_note_driver(struct series *series, const struct record *record)
{
    if (series->driver_build_id || !record->driver_build_id)
        return false;
    series->driver_build_id = xstrdup(record->driver_build_id);
    series->driver_path = xstrdup(record->driver_path ? record->driver_path : "");
    return true;
}
