#include "compare/inspect/inspected_alias.h"

#include <string.h>
#include <unistd.h>

#include "common/spirv_code.h"

/* Returns NULL, or why the run cannot be used. */
static const char *add_run(struct inspected_alias *alias, const struct record *timed, uint32_t run,
                           const struct trace_selection *selection)
{
    struct inspection *inspection = &alias->inspections[alias->runs];
    struct trace *trace = &alias->traces[alias->runs];
    const char *problem =
        words_take(inspection_open(inspection, alias->folder, timed->alias, run, timed->gather_id));
    if (problem)
        return problem;
    struct trace_selection with_ids = *selection;
    with_ids.exact_params = true;
    if (trace_read(trace,
                   words_take(inspection_path(alias->folder, timed->alias, run, RESULTS_TRACE)),
                   &with_ids)) {
        alias->runs++;
        return NULL;
    }
    problem = trace->error;
    trace_finish(trace);
    inspection_finish(inspection);
    return problem;
}

static uint32_t count_instructions(const char *folder, const char *hash)
{
    struct spirv_code code = {0};
    const char *path = words_take(inspection_stored_path(folder, STORED_SHADER, hash));
    bool is_read = !words_take(spirv_code_read(&code, path));
    struct spirv module = spirv_code_view(&code);
    uint32_t count = is_read ? (uint32_t)spirv_count_instructions(&module) : 0;
    array_finish(&code);
    return count;
}

/* Where the driver has no statistics, the size of the SPIR-V is the one that there is. */
static void measure_stages(struct inspected_alias *alias)
{
    struct map counts = {0};
    array_each (pipeline, &alias->inspections[0].pipelines) {
        array_each (stage, &pipeline->stages) {
            if (!stage->spirv.hash)
                continue;
            uint32_t *count = map_slot(&counts, hash_name(0, stage->spirv.hash));
            *count =
                *count == MAP_NONE ? count_instructions(alias->folder, stage->spirv.hash) : *count;
            stage->instructions = *count;
        }
    }
    map_finish(&counts);
}

struct inspected_alias *inspected_alias_create(const char *trace_path, const struct record *record,
                                               const struct trace_selection *selection,
                                               struct strings *warnings)
{
    const char *slash = strrchr(trace_path, '/');
    if (!slash || !record->alias || strchr(record->alias, '/'))
        return NULL;
    struct inspected_alias *alias = xcalloc(1, sizeof(*alias));
    alias->folder = words("%.*s", (int)(slash - trace_path), trace_path);
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
        const char *started =
            words_take(inspection_path(alias->folder, record->alias, run, RESULTS_RECORD));
        const char *problem =
            access(started, F_OK) == 0 ? add_run(alias, record, run, selection) : NULL;
        words_add(warnings, words_around("An inspecting run is left out: ", problem, "."));
    }
    measure_stages(alias);
    if (alias->runs)
        return alias;
    inspected_alias_destroy(alias);
    return NULL;
}

const struct inspected_span *inspected_alias_span(const struct inspected_alias *alias, uint32_t run,
                                                  const struct span *span)
{
    const struct params *params = alias->traces[run].params.items[span->start_params];
    return inspection_find_span(&alias->inspections[run], params_get(params, UTC_PARAM_ID));
}

void inspected_alias_drop_spans(struct inspected_alias *alias)
{
    for (uint32_t run = 0; run < alias->runs; run++) {
        trace_finish(&alias->traces[run]);
        inspection_drop_spans(&alias->inspections[run]);
    }
}

void inspected_alias_destroy(struct inspected_alias *alias)
{
    if (!alias)
        return;
    for (uint32_t run = 0; run < alias->runs; run++) {
        trace_finish(&alias->traces[run]);
        inspection_finish(&alias->inspections[run]);
    }
    free(alias);
}
