#include "compare/analysis/load.h"

#include <stdatomic.h>

#include "compare/analysis/parallel.h"
#include "compare/analysis/workload.h"

/* One workload. Until unread reaches 0, each thread touches only the run it is reading. */
struct task {
    ARRAY(struct alias_runs) sides; /* A, then each B; in a profile, B is empty and has no alias */
    atomic_size_t unread;
    struct load found;
    struct strings warnings;
};

struct job {
    struct task *task;
    struct loaded_run *run; /* NULL for a workload with nothing to read */
};

struct loader {
    struct result *result;
    const struct analysis_options *options;
    struct task *tasks;
    ARRAY(struct job) jobs;
};

static void note_runs(struct task *task, const struct alias_runs *runs)
{
    bool any_usable = false;
    array_each (run, runs)
        any_usable |= loaded_run_has_samples(run);
    array_each (run, runs) {
        const struct trace *trace = &run->trace;
        words_add_all(&task->warnings, &trace->warnings);
        array_each (event, &trace->events)
            strings_add_once(&task->found.events, *event);
        task->found.found_spans |= trace->spans.len > 0;
        if (any_usable && trace->error)
            strings_addf(&task->warnings, "%s; that run is left out", trace->error);
        else if (any_usable && !loaded_run_has_samples(run))
            strings_addf(&task->warnings,
                         "%s: no timed span of the chosen event; that run is left out",
                         trace->path);
    }
}

/* An alias's runs can lie in several folders. The first that has an inspection gives it. */
static void read_inspection(struct task *task, struct alias_runs *runs,
                            const struct trace_selection *selection)
{
    array_each (run, runs) {
        if (!runs->inspected && (run == runs->items || run->entry->folder != run[-1].entry->folder))
            runs->inspected = inspected_alias_create(run->entry->trace_path, &run->record,
                                                     selection, &task->warnings);
    }
}

static void do_job(void *context, size_t number)
{
    const struct loader *loader = context;
    const struct analysis_options *options = loader->options;
    struct task *task = loader->jobs.items[number].task;
    struct loaded_run *run = loader->jobs.items[number].run;
    if (run)
        loaded_run_init(run, run->entry, &options->selection);
    if (atomic_fetch_sub(&task->unread, 1) > 1)
        return;

    array_each (side, &task->sides)
        read_inspection(task, side, &options->selection);
    const struct alias_runs *a = task->sides.items, *b = a + 1;
    array_each (comparison, &loader->result->comparisons) {
        struct workload *workload = &comparison->workloads.items[task - loader->tasks];
        (options->measure ? options->measure : workload_measure)(workload, a, b++, options);
    }
    array_each (side, &task->sides) {
        note_runs(task, side);
        alias_runs_finish(side);
        if (side->inspected)
            inspected_alias_drop_spans(side->inspected);
    }
}

static void add_side(struct loader *loader, struct task *task, const struct catalog *catalog,
                     const char *workload, const char *alias)
{
    const struct analysis_options *options = loader->options;
    struct alias_runs *runs = array_push(&task->sides, (struct alias_runs){0});
    if (alias)
        alias_runs_init(runs, catalog, workload, alias);
    size_t kept = 0;
    array_each (run, runs) {
        if ((options->has_loop && run->entry->loop != options->loop) ||
            (options->first_run_only && kept))
            continue;
        runs->items[kept] = *run;
        array_add(&loader->jobs, (struct job){task, &runs->items[kept++]});
        task->unread++;
    }
    runs->len = kept;
}

void load_init(struct load *load, struct result *result, const struct catalog *catalog,
               const struct strings *names, const struct analysis_options *options)
{
    struct loader loader = {result, options, .tasks = xcalloc(names->len, sizeof(struct task))};
    for (size_t i = 0; i < names->len; i++) {
        struct task *task = &loader.tasks[i];
        add_side(&loader, task, catalog, names->items[i], result->alias_a);
        array_each (comparison, &result->comparisons) {
            add_side(&loader, task, catalog, names->items[i], comparison->alias_b);
            array_add(&comparison->workloads,
                      (struct workload){.name = words_copy(names->items[i])});
        }
        if (!task->unread) {
            array_add(&loader.jobs, (struct job){task, NULL});
            task->unread = 1;
        }
    }
    parallel_for(loader.jobs.len, do_job, &loader);

    *load = (struct load){0};
    for (struct task *task = loader.tasks; task < loader.tasks + names->len; task++) {
        words_add_all(&result->warnings, &task->warnings);
        array_each (event, &task->found.events)
            strings_add_once(&load->events, *event);
        load->found_spans |= task->found.found_spans;
        array_each (side, &task->sides) {
            if (side->inspected)
                array_add(&result->inspected, side->inspected);
        }
        array_finish(&task->sides);
        strings_finish(&task->warnings);
        strings_finish(&task->found.events);
    }
    array_finish(&loader.jobs);
    free(loader.tasks);
}
