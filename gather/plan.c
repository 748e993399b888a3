#include "gather/plan.h"

#include <string.h>
#include <sys/random.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/path.h"
#include "gather/schedule.h"
#include "gather/words.h"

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
        size_t loops = (size_t)workload->measuring.loops;
        array_each (alias, &plan->aliases) {
            struct series series = {.workload = workload,
                                    .alias = alias,
                                    .folder = path_join(plan->results, workload->name),
                                    .gather_id = xstrdup(id),
                                    .finished = xcalloc(loops, sizeof(bool)),
                                    .known = loops};
            words_append(&series.aliases, &settings->aliases);
            array_add(&plan->series, series);
        }
    }
    free(id);
}

static size_t *order_of(const struct plan *plan, const struct workload *workload, uint32_t loop)
{
    size_t *order = xcalloc(plan->aliases.len, sizeof(*order));
    schedule_order(plan->settings->seed, workload->name, loop, plan->aliases.len, order);
    return order;
}

void plan_order(const struct plan *plan, const struct workload *workload, uint32_t loop,
                struct strings *names)
{
    size_t *order = order_of(plan, workload, loop);
    for (size_t i = 0; i < plan->aliases.len; i++)
        strings_add(names, plan->aliases.items[order[i]].name);
    free(order);
}

bool series_is_complete(const struct series *series)
{
    return !memchr(series->finished, false, (size_t)series->workload->measuring.loops);
}

static void schedule_workload(struct plan *plan, struct series *first)
{
    const struct measuring *measuring = &first->workload->measuring;
    for (uint32_t round = 0; round < measuring->warmup; round++) {
        for (size_t i = 0; i < plan->aliases.len; i++) {
            if (!series_is_complete(&first[i]))
                array_add(&plan->steps, (struct step){&first[i], round, true});
        }
    }
    for (uint32_t loop = 0; loop < measuring->loops; loop++) {
        size_t *order = order_of(plan, first->workload, loop);
        for (size_t i = 0; i < plan->aliases.len; i++) {
            if (!first[order[i]].finished[loop])
                array_add(&plan->steps, (struct step){&first[order[i]], loop, false});
        }
        free(order);
    }
}

void plan_schedule(struct plan *plan)
{
    for (size_t i = 0; i < plan->series.len; i += plan->aliases.len)
        schedule_workload(plan, &plan->series.items[i]);
}

void plan_finish(struct plan *plan)
{
    array_each (series, &plan->series) {
        free(series->folder);
        free(series->gather_id);
        strings_finish(&series->aliases);
        free(series->finished);
        free(series->driver_path);
        free(series->driver_build_id);
    }
    array_finish(&plan->series);
    array_finish(&plan->steps);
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
