/* utc-compare summary: where the time of a trace, or of an alias, goes. */
#include <string.h>

#include "compare/commands/commands.h"
#include "compare/commands/input.h"
#include "compare/report/views/summary.h"

struct reading {
    struct input *input;
    const struct input_file *file;
    struct trace trace;
};

static bool keeps(void *context, const struct span *span, const struct params *params)
{
    struct reading *reading = context;
    return input_keeps(reading->input, reading->file, &reading->trace, span, params);
}

/* One trace at a time, so that memory grows only with the durations. */
static void add_file(struct summary *summary, struct input *input, const struct input_file *file)
{
    struct reading reading = {.input = input, .file = file};
    if (input_read(input, file, &reading.trace)) {
        if (!summary->profiles.len ||
            strcmp(array_last(&summary->profiles)->workload, file->workload) != 0)
            array_add(&summary->profiles, (struct profile){.workload = file->workload});
        profile_add_run(array_last(&summary->profiles), &reading.trace, file->loop,
                        (struct span_test){keeps, &reading});
    }
    trace_finish(&reading.trace);
}

/* Spans that differ only in a handle share their params, unless the reader is told otherwise. */
static bool names_volatile_key(const char *list)
{
    struct strings names = {0};
    strings_split(&names, list ? list : "", ',');
    bool found = false;
    array_each (name, &names) {
        const char *dot = strrchr(*name, '.'), *key = dot ? dot + 1 : *name + strspn(*name, " ");
        found |= params_key_is_volatile(key) && strcmp(*name, "frame") != 0;
    }
    strings_finish(&names);
    return found;
}

/* Also serves details --group-by, which keeps that command's choice of trace and events. */
int command_summary(const struct settings *settings)
{
    bool whole = settings->arguments.command == COMMAND_SUMMARY;
    struct input input;
    input_init(&input, settings, NULL, whole ? INPUT_EVERY_RUN : INPUT_ONE_RUN);
    if (whole)
        input_select_every_kind(&input);
    input.selection.exact_params |= names_volatile_key(settings->report.group_by);

    struct summary summary = {.alias = input.alias, .warnings = &input.warnings};
    array_each (file, &input.files)
        add_file(&summary, &input, file);
    input_check(&input);
    summary_report(&summary, &settings->report);

    array_each (profile, &summary.profiles)
        profile_finish(profile);
    array_finish(&summary.profiles);
    input_finish(&input);
    return EXIT_SUCCESS;
}
