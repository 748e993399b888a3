#include "compare/commands/input.h"

#include <inttypes.h>
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/analysis/catalog.h"

static void add_file(struct input *input, const char *path, const char *workload, uint32_t loop)
{
    array_add(&input->files, (struct input_file){xstrdup(path), xstrdup(workload), loop});
}

static bool is_given(const struct settings *settings, const char *flag)
{
    return strings_has(&settings->arguments.given, flag);
}

static void add_operand(struct input *input, const struct settings *settings)
{
    static const char *const folder_flags[] = {"results", "alias", "trace-name", "loop"};
    const struct strings *operands = &settings->arguments.operands;
    const char *path = operands->items[0];
    if (operands->len > 1)
        diag_fatal("unexpected '%s'; name one trace at a time", operands->items[1]);
    for (size_t i = 0; i < COUNT_OF(folder_flags); i++) {
        if (is_given(settings, folder_flags[i]))
            diag_fatal("%s and --%s both choose the trace; give one of them", path,
                       folder_flags[i]);
    }
    add_file(input, path, strcmp(path, "-") == 0 ? "stdin" : path, 0);
}

static void add_runs(struct input *input, const struct settings *settings,
                     const struct catalog *catalog, const char *workload, enum input_scope scope)
{
    size_t count = 0;
    const struct catalog_run *runs = catalog_find(&catalog->runs, workload, input->alias, &count);
    for (size_t i = 0; runs && i < count; i++) {
        if (is_given(settings, "loop") && runs[i].loop != settings->loop)
            continue;
        add_file(input, runs[i].trace_path, workload, runs[i].loop);
        if (scope == INPUT_ONE_RUN)
            return;
    }
}

static void add_results(struct input *input, const struct settings *settings, const char *alias,
                        enum input_scope scope)
{
    struct catalog catalog;
    catalog_init(&catalog, &settings->analysis.results);
    input->alias = xstrdup(catalog_choose_alias(&catalog, alias, "--alias"));

    const char *only = NULL;
    if (settings->analysis.workload || scope == INPUT_ONE_RUN)
        only = catalog_choose_workload(&catalog, settings->analysis.workload);
    array_each (workload, &catalog.workloads) {
        if (!only || strcmp(*workload, only) == 0)
            add_runs(input, settings, &catalog, *workload, scope);
    }

    if (!input->files.len && is_given(settings, "loop"))
        diag_fatal("%s has no loop %" PRIu64 " of %s under alias %s; loops count from 0",
                   catalog.where, settings->loop, only ? only : "any workload", input->alias);
    if (!input->files.len)
        diag_fatal("%s has no trace of %s under alias %s; gather it, or give another --alias",
                   catalog.where, only ? only : "any workload", input->alias);
    catalog_finish(&catalog);
}

void input_init(struct input *input, const struct settings *settings, const char *alias,
                enum input_scope scope)
{
    *input = (struct input){.selection = settings->analysis.selection};
    char *error = NULL;
    if (settings->analysis.filter &&
        !(input->filter = filter_create(settings->analysis.filter, &error)))
        diag_fatal("%s", error);
    /* A filter may ask about a handle. */
    input->selection.exact_params |= input->filter != NULL;

    if (settings->arguments.operands.len)
        add_operand(input, settings);
    else
        add_results(input, settings, alias ? alias : settings->alias, scope);
}

void input_select_every_kind(struct input *input)
{
    static char *names[] = {"all"};
    static const struct strings every_kind = {names, 1, 1};
    if (!input->selection.kinds && !input->selection.start_event)
        input->selection.kinds = &every_kind;
}

static void warn(struct input *input, const char *warning)
{
    diag_warn("%s", warning);
    strings_add(&input->warnings, warning);
}

bool input_read(struct input *input, const struct input_file *file, struct trace *trace)
{
    bool readable = trace_read(trace, file->path, &input->selection);
    array_each (warning, &trace->warnings)
        warn(input, *warning);
    if (readable && trace->unmeasured) {
        char *warning =
            xasprintf("%s:%zu: %zu unmeasured span%s (%s): that work ran, but is in no figure.",
                      trace->path, trace->unmeasured_line, trace->unmeasured,
                      text_plural(trace->unmeasured), trace->unmeasured_reason);
        warn(input, warning);
        free(warning);
    }
    if (!readable && input->files.len == 1)
        diag_fatal("%s", trace->error);
    if (!readable)
        warn(input, trace->error);

    array_each (event, &trace->events)
        strings_add_once(&input->events, *event);
    input->traces_with_spans += readable && trace->spans.len;
    return readable;
}

bool input_keeps(struct input *input, const struct input_file *file, const struct trace *trace,
                 const struct span *span, const struct params *params)
{
    if (span->state != SPAN_TIMED || !input->filter)
        return span->state == SPAN_TIMED;
    struct filter_subject subject = {.workload = file->workload,
                                     .event = trace->kinds.items[span->kind].name,
                                     .index = span->index,
                                     .frame = trace->frames.items[span->frame].number,
                                     .a = params,
                                     .b = params};
    bool kept = filter_keeps(input->filter, &subject);
    input->kept_any |= kept;
    return kept;
}

static void check_filter(struct input *input)
{
    char *error = filter_check(input->filter);
    if (error)
        diag_fatal("%s", error);
    struct strings warnings = {0};
    filter_add_warnings(input->filter, &warnings);
    if (!input->kept_any)
        strings_add(&warnings, "The filter keeps no span.");
    array_each (warning, &warnings)
        warn(input, *warning);
    strings_finish(&warnings);
}

void input_check(struct input *input)
{
    char *problem = input->traces_with_spans
                        ? trace_explain_unknown_kind(&input->selection, &input->events)
                        : trace_explain_no_spans(&input->selection, &input->events);
    if (problem)
        diag_fatal("%s: %s", input->files.len == 1 ? input->files.items[0].path : input->alias,
                   problem);
    if (input->filter)
        check_filter(input);
}

void input_finish(struct input *input)
{
    array_each (file, &input->files) {
        free(file->path);
        free(file->workload);
    }
    array_finish(&input->files);
    free(input->alias);
    if (input->filter)
        filter_destroy(input->filter);
    strings_finish(&input->warnings);
    strings_finish(&input->events);
}
