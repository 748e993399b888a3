#include "compare/analysis/loaded_run.h"

#include <stddef.h>

#include "common/text.h"

/* A program may make a device only to look at it. The one that counts ran the last span. */
static const struct params *working_device(const struct trace *trace)
{
    if (!trace->devices.len)
        return NULL;
    uint32_t context =
        trace->spans.len ? trace->frames.items[array_last(&trace->spans)->frame].context : 0;
    array_each (device, &trace->devices) {
        const char *text = params_get(*device, "ctx");
        uint64_t number = 0;
        if ((!text || text_to_u64(text, &number)) && number == context)
            return *device;
    }
    return *array_last(&trace->devices);
}

static char *device_param(const void *device, const char *key)
{
    const char *value = params_get(device, key);
    return value && *value ? xstrdup(value) : NULL;
}

void loaded_run_init(struct loaded_run *run, const struct catalog_run *entry,
                     const struct trace_selection *selection)
{
    *run = (struct loaded_run){.entry = entry};
    trace_read(&run->trace, entry->trace_path, selection);
    if (entry->record_path) {
        char *error = record_read(&run->record, entry->record_path);
        if (error)
            strings_addf(&run->trace.warnings, "%s; the run is used without its record", error);
        run->has_record = !error;
        free(error);
    }
    record_take_device(&run->record, device_param, working_device(&run->trace));
}

bool loaded_run_has_samples(const struct loaded_run *run)
{
    array_each (span, &run->trace.spans) {
        if (span->state == SPAN_TIMED)
            return !run->trace.error;
    }
    return run->trace.has_batch_rows && !run->trace.events.len && !run->trace.error;
}

void loaded_run_finish(struct loaded_run *run)
{
    trace_finish(&run->trace);
    record_finish(&run->record);
}
