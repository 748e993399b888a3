#include "compare/pipeline/survey.h"

#include <stdatomic.h>

#include "compare/pipeline/parallel.h"
#include "compare/pipeline/workload.h"

/* One workload. Until unread reaches 0, each thread touches only the run it is reading. */
struct task {
    struct alias_runs *aliases; /* A, then each B */
    atomic_size_t unread;
    struct survey found;
};

struct job {
    size_t task;
    const struct catalog_run *entry; /* NULL for a workload with nothing to read */
    struct loaded_run *run;
};

struct plan {
    struct result *result;
    const struct settings *settings;
    struct task *tasks;
    ARRAY(struct job) jobs;
};

static void note_runs(struct survey *found, const struct alias_runs *runs)
{
    bool any_usable = false;
    array_each (run, runs)
        any_usable |= loaded_run_has_samples(run);
    array_each (run, runs) {
        const struct trace *trace = &run->trace;
        array_each (warning, &trace->warnings)
            strings_add(&found->file_warnings, *warning);
        array_each (event, &trace->events)
            strings_add_once(&found->events, *event);
        found->found_spans |= trace->spans.len > 0;
        if (any_usable && trace->error)
            strings_addf(&found->file_warnings, "%s; that run is left out", trace->error);
        else if (any_usable && !loaded_run_has_samples(run))
            strings_addf(&found->file_warnings,
                         "%s: no timed span of the chosen event; that run is left out",
                         trace->path);
    }
}

static void complete_task(const struct plan *plan, size_t number)
{
    struct task *task = &plan->tasks[number];
    size_t candidates = plan->result->comparisons.len;
    for (size_t b = 0; b < candidates; b++)
        workload_measure(&plan->result->comparisons.items[b].workloads.items[number], task->aliases,
                         &task->aliases[1 + b], plan->settings, &task->found.remarks);
    for (size_t i = 0; i <= candidates; i++) {
        note_runs(&task->found, &task->aliases[i]);
        array_each (run, &task->aliases[i])
            loaded_run_finish(run);
        free(task->aliases[i].items);
    }
    free(task->aliases);
}

static void do_job(void *context, size_t number)
{
    const struct plan *plan = context;
    const struct job *job = &plan->jobs.items[number];
    if (job->entry)
        loaded_run_init(job->run, job->entry, &plan->settings->selection);
    if (atomic_fetch_sub(&plan->tasks[job->task].unread, 1) == 1)
        complete_task(plan, job->task);
}

static void plan_task(struct plan *plan, const struct catalog *catalog, const char *name,
                      size_t number)
{
    struct result *result = plan->result;
    struct task *task = &plan->tasks[number];
    size_t first_job = plan->jobs.len;
    task->aliases = xcalloc(1 + result->comparisons.len, sizeof(*task->aliases));
    for (size_t i = 0; i <= result->comparisons.len; i++) {
        struct alias_runs *runs = &task->aliases[i];
        runs->alias = i ? result->comparisons.items[i - 1].alias_b : result->alias_a;
        const struct catalog_run *entries = catalog_find(catalog, name, runs->alias, &runs->len);
        /* That script reads loop 0 alone when it merges frames. */
        if (plan->settings->criteria.mesa && plan->settings->loops_merged == LOOPS_MERGED)
            runs->len = runs->len > 0;
        runs->items = xcalloc(runs->len, sizeof(*runs->items));
        for (size_t run = 0; run < runs->len; run++)
            array_add(&plan->jobs, (struct job){number, &entries[run], &runs->items[run]});
    }
    if (plan->jobs.len == first_job)
        array_add(&plan->jobs, (struct job){.task = number});
    atomic_init(&task->unread, plan->jobs.len - first_job);
    array_each (comparison, &result->comparisons)
        array_add(&comparison->workloads, (struct workload){.name = xstrdup(name)});
}

void survey_init(struct survey *survey, struct result *result, const struct catalog *catalog,
                 const struct strings *names, const struct settings *settings)
{
    struct plan plan = {result, settings, xcalloc(names->len, sizeof(struct task)), {0}};
    for (size_t i = 0; i < names->len; i++)
        plan_task(&plan, catalog, names->items[i], i);
    parallel_for(plan.jobs.len, do_job, &plan);

    *survey = (struct survey){0};
    for (size_t i = 0; i < names->len; i++) {
        struct survey *found = &plan.tasks[i].found;
        remarks_merge(&survey->remarks, &found->remarks, names->items[i]);
        array_each (warning, &found->file_warnings)
            strings_add(&survey->file_warnings, *warning);
        array_each (event, &found->events)
            strings_add_once(&survey->events, *event);
        survey->found_spans |= found->found_spans;
        survey_finish(found);
    }
    array_finish(&plan.jobs);
    free(plan.tasks);
}

void survey_finish(struct survey *survey)
{
    remarks_finish(&survey->remarks);
    strings_finish(&survey->file_warnings);
    strings_finish(&survey->events);
}
