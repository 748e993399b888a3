/* Fills in a run's record. */
#include <sys/utsname.h>
#include <sys/wait.h>

#include "common/version.h"
#include "common/vocabulary.h"
#include "gather/library.h"
#include "gather/run.h"
#include "gather/words.h"

static char *copy(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

static void describe_place_in_gather(struct record *record, const struct plan *plan,
                                     const struct step *step)
{
    const struct settings *settings = plan->settings;
    record->loop = step->loop;
    record->gather_id = copy(step->series->gather_id);
    words_append(&record->aliases, &step->series->aliases);
    plan_order(plan, step->series->workload, step->loop, &record->order);
    record->seed = settings->seed;
    if (settings->shard.count)
        record->shard = xasprintf("%u/%u", settings->shard.index, settings->shard.count);
    record->version = copy(UTC_VERSION);
}

static void describe_series(struct record *record, const struct series *series)
{
    const struct workload *workload = series->workload;
    record->workload = copy(workload->name);
    words_append(&record->command, &workload->command);
    record->capture = copy(workload->capture);
    record->folder = copy(workload->folder);

    const struct measuring *measuring = &workload->measuring;
    record->source = copy(source_name(measuring->source));
    record->loops = measuring->loops;
    record->warmup = measuring->warmup;
    record->timeout = measuring->timeout;
    record->stop_after = measuring->stop_after;
    record->events = copy(measuring->events);
    record->frame_end = copy(measuring->frame_end);

    record->alias = copy(series->alias->name);
    record->icd = copy(series->alias->icd);
    words_append(&record->wrapper, &series->alias->wrapper);
    alias_recorded_environment(series->alias, measuring, &record->environment);
}

static void describe_host(struct record *record)
{
    struct utsname host;
    if (uname(&host) != 0)
        return;
    record->host = copy(host.nodename);
    record->kernel = copy(host.release);
    record->machine = copy(host.machine);
}

static void describe_exit(struct record *record, const struct run *run)
{
    int number = process_signal(&run->process);
    record->stopped = run->ending == ENDED_AT_FRAME_LIMIT;
    record->exit_code = (uint32_t)(number ? 128 + number : WEXITSTATUS(run->process.status));
    if (number)
        record->signal = process_signal_name(number);
}

static void describe_trace(struct record *record, const struct scan *trace)
{
    const struct {
        char **field;
        const char *key;
    } params[] = {
        {&record->device, UTC_DEVICE_NAME},
        {&record->vendor_id, UTC_DEVICE_VENDOR_ID},
        {&record->device_id, UTC_DEVICE_DEVICE_ID},
        {&record->driver, UTC_DEVICE_DRIVER},
        {&record->driver_info, UTC_DEVICE_DRIVER_INFO},
        {&record->driver_path, UTC_DEVICE_DRIVER_PATH},
        {&record->driver_build_id, UTC_DEVICE_DRIVER_BUILD_ID},
        {&record->application, UTC_DEVICE_APPLICATION},
        {&record->engine, UTC_DEVICE_ENGINE},
        {&record->layer_events, UTC_DEVICE_EVENTS},
        {&record->layer_frame_end, UTC_DEVICE_FRAME_END},
        {&record->layer_frames, UTC_DEVICE_FRAMES},
        {&record->layer_serialize, UTC_DEVICE_SERIALIZE},
    };
    for (size_t i = 0; i < COUNT_OF(params); i++)
        *params[i].field = scan_device_param(trace, params[i].key);
    record->trace_spans = trace->spans;
    record->trace_frames = trace->frames;
}

static void describe_driver_from_log(struct record *record, const struct run *run)
{
    if (!record->device)
        record->device = copy(run->log.device);
    record->driver_path = library_find(run->log.driver, &run->environment);
    if (!record->driver_path)
        record->driver_path = copy(run->log.driver);
}

void run_describe(struct run *run)
{
    struct record *record = &run->record;
    describe_place_in_gather(record, run->bench->plan, run->step);
    describe_series(record, run->step->series);
    describe_host(record);
    describe_exit(record, run);
    if (run->trace)
        describe_trace(record, run->trace);
    if (!record->driver_path && !record->driver_build_id && run->log.driver)
        describe_driver_from_log(record, run);
    if (record->driver_path && !record->driver_build_id)
        record->driver_build_id = library_build_id(record->driver_path);
}
