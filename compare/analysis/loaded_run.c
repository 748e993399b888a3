#include "compare/analysis/loaded_run.h"

#include <string.h>
#include <unistd.h>

#include "common/text.h"

static char *device_param(const void *device, const char *key)
{
    const char *value = params_get(device, key);
    return value && *value ? xstrdup(value) : NULL;
}

static bool is_of_another_gather(const struct loaded_run *run, const char *folder)
{
    if (!run->record.gather_id)
        return false;
    const char *path = words("%s/%s", folder, basename(run->entry->record_path));
    struct record record;
    free(record_read(&record, path));
    bool other = record.gather_id && strcmp(record.gather_id, run->record.gather_id) != 0;
    record_finish(&record);
    return other;
}

/* Bare runs stand in for the run's own GPU time, so they must be of its gather. RenderDoc's own
 * passes cannot be taken out of them. */
static void add_variant(struct loaded_run *run, const char *folder,
                        const struct trace_selection *selection)
{
    const char *path = words("%s/%s", folder, basename(run->entry->trace_path));
    bool unfit = strcmp(basename(folder), RESULTS_BARE) == 0 &&
                 (run->trace.from_renderdoc || is_of_another_gather(run, folder));
    if (!unfit && access(path, F_OK) == 0) {
        struct trace trace;
        bool readable = trace_read(&trace, path, selection);
        words_add_all(&run->trace.warnings, &trace.warnings);
        if (readable) {
            array_add(&run->variants, (struct variant_run){basename(folder), trace});
        } else {
            strings_addf(&run->trace.warnings, "%s; that run is left out", trace.error);
            trace_finish(&trace);
        }
    }
}

static void add_variants(struct loaded_run *run, const struct trace_selection *selection)
{
    const char *path = run->entry->trace_path, *name = basename(path);
    const char *parent = words("%.*s", (int)(name - path), path);
    struct strings folders = {0};
    if (text_starts_with(name, "trace_"))
        results_list(parent, true, &folders);
    array_each (variant, &folders) {
        if (strcmp(*variant, INSPECTION_FOLDER) != 0)
            add_variant(run, words("%s%s", parent, *variant), selection);
    }
    strings_finish(&folders);
}

void loaded_run_init(struct loaded_run *run, const struct catalog_run *entry,
                     const struct trace_selection *selection)
{
    *run = (struct loaded_run){.entry = entry};
    trace_read(&run->trace, entry->trace_path, selection);
    if (entry->record_path) {
        const char *error = words_take(record_read(&run->record, entry->record_path));
        if (error)
            strings_addf(&run->trace.warnings, "%s; the run is used without its record", error);
        run->has_record = !error;
    }
    record_take_device(&run->record, device_param, run->trace.working_device);
    add_variants(run, selection);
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
    array_each (variant, &run->variants)
        trace_finish(&variant->trace);
    array_finish(&run->variants);
}

void alias_runs_init(struct alias_runs *runs, const struct catalog *catalog, const char *workload,
                     const char *alias)
{
    *runs = (struct alias_runs){.alias = alias};
    const struct catalog_run *entries = catalog_find(&catalog->runs, workload, alias, &runs->len);
    runs->items = xcalloc(runs->len, sizeof(*runs->items));
    for (size_t i = 0; i < runs->len; i++)
        runs->items[i].entry = &entries[i];
    runs->failures.items = catalog_find(&catalog->failures, workload, alias, &runs->failures.len);
}

void alias_runs_finish(struct alias_runs *runs)
{
    array_each (run, runs)
        loaded_run_finish(run);
    free(runs->items);
}
