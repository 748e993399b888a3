/* Fills in a run's record. */
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include "common/vocabulary.h"
#include "gather/base/words.h"
#include "gather/host/library.h"
#include "gather/run/run.h"

static void describe_loop(struct record *record, const struct step *step)
{
    record->loop = step->loop;
    record->turns_obstacle = xstrdup_or_null(step->job->turns_obstacle);
    record->variant = xstrdup_or_null(step->variant.name);
    size_t count = step->job->series.len, *order = xcalloc(count, sizeof(*order));
    schedule_order(record->seed, step->job->workload->name, step->loop, count, order);
    for (size_t i = 0; i < count; i++)
        strings_add(&record->order, step->job->series.items[order[i]].alias->name);
    free(order);
}

static void describe_host(struct record *record)
{
    struct utsname host;
    if (uname(&host) != 0)
        return;
    record->host = xstrdup_or_null(host.nodename);
    record->kernel = xstrdup_or_null(host.release);
    record->machine = xstrdup_or_null(host.machine);
}

static void describe_exit(struct record *record, const struct run *run)
{
    int status = run_status(run), number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    record->stopped = run->ending == ENDED_AT_FRAME_LIMIT;
    record->exit_code = (uint32_t)(number ? 128 + number : WEXITSTATUS(status));
    if (number)
        record->signal = process_signal_name(number);
}

static char *device_param(const void *trace, const char *key)
{
    return scan_device_param(trace, key);
}

static void describe_trace(struct record *record, const struct scan *trace)
{
    record_take_device(record, device_param, trace);
    record->trace_spans = trace->spans;
    record->trace_frames = trace->frames;
    record->asked_present_mode = xstrdup_or_null(trace->asked_mode);
    record->present_mode = xstrdup_or_null(trace->present_mode);
    record->present_capped = trace->capped;
}

/* The run's other processes may have compiled shaders too. */
static void describe_compiling(struct record *record, const struct run *run)
{
    char *timed = scan_device_param(run->trace, UTC_DEVICE_COMPILE_TIME);
    record->compile_time_ns.known = timed && strcmp(timed, "1") == 0;
    array_each (trace, &run->spool.traces)
        record->compile_time_ns.value += trace->compile_ns;
    free(timed);
    record->shader_cache =
        xstrdup_or_null(shader_caches_state(&run->shader_caches, &run->environment, record));
}

static void describe_driver_from_log(struct record *record, const struct run *run)
{
    if (!record->device)
        record->device = xstrdup_or_null(run->log.device);
    record->driver_path = library_find(run->log.driver, &run->environment);
    if (!record->driver_path)
        record->driver_path = xstrdup_or_null(run->log.driver);
}

void run_describe(struct run *run)
{
    struct record *record = &run->record;
    plan_describe(run->context->plan, run->step.job, run->step.series, run->measuring, record);
    describe_loop(record, &run->step);
    /* The first runs may only now have shown that they take no turns. */
    record->wants_turns &= run->step.in_turns || run->seat.reached || !run->seat.path;
    describe_host(record);
    describe_exit(record, run);
    words_append(&record->layers, &run->log.layers);
    if (run->trace) {
        describe_trace(record, run->trace);
        describe_compiling(record, run);
    }
    if (!record->driver_path && !record->driver_build_id && run->log.driver)
        describe_driver_from_log(record, run);
    if (record->driver_path && !record->driver_build_id)
        record->driver_build_id = library_build_id(record->driver_path);
    run_describe_build(run);
}
