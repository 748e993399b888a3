#include "compare/analysis/load.h"

#include <stdatomic.h>

#include "compare/analysis/parallel.h"
#include "compare/analysis/workload.h"

/* One workload. Until unread reaches 0, each thread touches only the run it is reading. */
struct task {
    struct alias_runs *aliases; /* A, then each B; in a profile, B is empty and has no alias */
    atomic_size_t unread;
    struct load found;
    ARRAY(struct inspected_alias *) inspected;
};

struct job {
    size_t task;
    const struct catalog_run *entry; /* NULL for a workload with nothing to read */
    struct loaded_run *run;
};

struct loader {
    struct result *result;
    const struct analysis_options *options;
    struct task *tasks;
    size_t candidates; /* none for a profile */
    ARRAY(struct job) jobs;
};

static void note_runs(struct load *found, const struct alias_runs *runs)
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

/* An alias's runs can lie in several folders. The first that has an inspection gives it. */
static void read_inspection(struct task *task, struct alias_runs *runs,
                            const struct analysis_options *options)
{
    array_each (run, runs) {
        if (run > runs->items && run->entry->folder == run[-1].entry->folder)
            continue;
        struct inspected_alias *alias = inspected_alias_create(
            run->entry->trace_path, &run->record, &options->selection, &task->found.file_warnings);
        if (alias) {
            runs->inspected = *array_push(&task->inspected, alias);
            return;
        }
    }
}

static void complete_task(const struct loader *loader, size_t number)
{
    struct task *task = &loader->tasks[number];
    size_t candidates = loader->candidates;
    for (size_t i = 0; i <= candidates; i++)
        read_inspection(task, &task->aliases[i], loader->options);
    for (size_t b = 0; b < loader->result->comparisons.len; b++)
        workload_measure(&loader->result->comparisons.items[b].workloads.items[number],
                         task->aliases, &task->aliases[1 + b], loader->options);
    for (size_t i = 0; i <= candidates; i++) {
        note_runs(&task->found, &task->aliases[i]);
        array_each (run, &task->aliases[i])
            loaded_run_finish(run);
        free(task->aliases[i].items);
        array_each (failure, &task->aliases[i].failures)
            free(failure->cause);
        array_finish(&task->aliases[i].failures);
    }
    array_each (alias, &task->inspected)
        inspected_alias_drop_spans(*alias);
    free(task->aliases);
}

static void do_job(void *context, size_t number)
{
    const struct loader *loader = context;
    const struct job *job = &loader->jobs.items[number];
    if (job->entry)
        loaded_run_init(job->run, job->entry, &loader->options->selection);
    if (atomic_fetch_sub(&loader->tasks[job->task].unread, 1) == 1)
        complete_task(loader, job->task);
}

static void read_failures(struct alias_runs *runs, const struct catalog *catalog,
                          const char *workload)
{
    size_t count;
    const struct catalog_run *failed =
        catalog_find(&catalog->failures, workload, runs->alias, &count);
    for (size_t i = 0; failed && i < count; i++) {
        struct record record;
        free(record_read(&record, failed[i].record_path));
        array_add(&runs->failures,
                  (struct failed_run){failed[i].loop,
                                      xstrdup(record.failure ? record.failure : "see its log")});
        record_finish(&record);
    }
}

static void add_task(struct loader *loader, const struct catalog *catalog, const char *name,
                     size_t number)
{
    struct result *result = loader->result;
    struct task *task = &loader->tasks[number];
    size_t first_job = loader->jobs.len;
    task->aliases = xcalloc(1 + result->comparisons.len, sizeof(*task->aliases));
    for (size_t i = 0; i <= loader->candidates; i++) {
        struct alias_runs *runs = &task->aliases[i];
        runs->alias = i ? result->comparisons.items[i - 1].alias_b : result->alias_a;
        size_t count;
        const struct catalog_run *entries = catalog_find(&catalog->runs, name, runs->alias, &count);
        read_failures(runs, catalog, name);
        runs->items = xcalloc(count, sizeof(*runs->items));
        for (size_t run = 0; run < count; run++) {
            if (!loader->options->has_loop || entries[run].loop == loader->options->loop)
                array_add(&loader->jobs,
                          (struct job){number, &entries[run], &runs->items[runs->len++]});
        }
    }
    if (loader->jobs.len == first_job)
        array_add(&loader->jobs, (struct job){.task = number});
    atomic_init(&task->unread, loader->jobs.len - first_job);
    array_each (comparison, &result->comparisons)
        array_add(&comparison->workloads, (struct workload){.name = xstrdup(name)});
}

void load_init(struct load *load, struct result *result, const struct catalog *catalog,
               const struct strings *names, const struct analysis_options *options)
{
    struct loader loader = {result, options, xcalloc(names->len, sizeof(struct task)),
                            .candidates =
                                result->comparisons.items->alias_b ? result->comparisons.len : 0};
    for (size_t i = 0; i < names->len; i++)
        add_task(&loader, catalog, names->items[i], i);
    parallel_for(loader.jobs.len, do_job, &loader);

    *load = (struct load){0};
    for (size_t i = 0; i < names->len; i++) {
        struct load *found = &loader.tasks[i].found;
        array_each (warning, &found->file_warnings)
            strings_add(&load->file_warnings, *warning);
        array_each (event, &found->events)
            strings_add_once(&load->events, *event);
        load->found_spans |= found->found_spans;
        array_each (alias, &loader.tasks[i].inspected)
            array_add(&result->inspected, *alias);
        array_finish(&loader.tasks[i].inspected);
        load_finish(found);
    }
    array_finish(&loader.jobs);
    free(loader.tasks);
}

void load_finish(struct load *load)
{
    strings_finish(&load->file_warnings);
    strings_finish(&load->events);
}
