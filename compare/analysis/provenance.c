#include "compare/analysis/provenance.h"

#include <string.h>

static struct strings copy_of(const struct strings *list)
{
    struct strings copy = {0};
    array_each (text, list)
        strings_add(&copy, *text);
    return copy;
}

void provenance_init(struct provenance *provenance, const struct loaded_run *run)
{
    const struct record *record = &run->record;
    *provenance = (struct provenance){.device = xstrdup_or_null(record->device),
                                      .driver_path = xstrdup_or_null(record->driver_path),
                                      .driver_build_id = xstrdup_or_null(record->driver_build_id),
                                      .host = xstrdup_or_null(record->host),
                                      .has_record = run->has_record,
                                      .command = copy_of(&record->command),
                                      .command_template = copy_of(&record->command_template),
                                      .wrapper = copy_of(&record->wrapper),
                                      .vars = copy_of(&record->vars),
                                      .environment = copy_of(&record->environment),
                                      .sweep = xstrdup_or_null(record->sweep)};
    if (record->driver && record->driver_info)
        provenance->driver = xasprintf("%s %s", record->driver, record->driver_info);
    else
        provenance->driver = xstrdup_or_null(record->driver ? record->driver : record->driver_info);
    const char *flags[][2] = {{"events", record->events}, {"frame-end", record->frame_end}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i][1])
            strings_addf(&provenance->flags, "--%s=%s", flags[i][0], flags[i][1]);
    }
    if (record->stop_after)
        strings_addf(&provenance->flags, "--stop-after=%llu",
                     (unsigned long long)record->stop_after);
    if (record->source && strcmp(record->source, "layer") != 0)
        strings_addf(&provenance->flags, "--source=%s", record->source);
    array_each (input, &record->inputs)
        array_add(&provenance->inputs,
                  (struct record_input){.path = xstrdup_or_null(input->path),
                                        .build_id = xstrdup_or_null(input->build_id)});
}

void provenance_finish(struct provenance *provenance)
{
    free(provenance->device);
    free(provenance->driver);
    free(provenance->driver_path);
    free(provenance->driver_build_id);
    free(provenance->host);
    strings_finish(&provenance->command);
    strings_finish(&provenance->command_template);
    strings_finish(&provenance->wrapper);
    strings_finish(&provenance->vars);
    strings_finish(&provenance->flags);
    strings_finish(&provenance->environment);
    record_inputs_finish(&provenance->inputs);
    free(provenance->sweep);
}
