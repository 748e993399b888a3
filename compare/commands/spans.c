/* utc-compare details and timeline: the spans of single runs, from files or from a results folder.
 */
#include <inttypes.h>
#include <string.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "compare/analysis/catalog.h"
#include "compare/commands/commands.h"
#include "compare/filter/filter.h"
#include "compare/report/views/shown_run.h"

struct reader {
    const struct analysis_options *options;
    struct filter *filter; /* NULL if there is none */
    ARRAY(struct shown_run) runs;
    struct strings warnings;
    struct strings events; /* the name of every start row so far */
    bool has_spans, kept_any;
};

static void keep_spans(struct reader *reader, struct shown_run *run)
{
    const struct trace *trace = &run->trace;
    struct match_run only = {.trace = trace};
    matching_init(&run->matching,
                  &(struct match_input){
                      run->workload, {&only, 1, 1}, {.keep_warmup = true}, .places_spans = true});
    array_each (span, &trace->spans) {
        uint32_t variant = variants_find(&run->variants, trace, span);
        uint32_t pass = run->matching.timed[SIDE_A]->spans[span - trace->spans.items].pass;
        const struct params *params = run->variants.params.items[variant];
        struct filter_subject subject = {run->workload, trace->kinds.items[span->kind].name,
                                         span->index,   trace->frames.items[span->frame].number,
                                         params,        params};
        if (span->state == SPAN_TIMED &&
            (!reader->filter || filter_keeps(reader->filter, &subject)))
            array_add(
                &run->spans,
                (struct shown_span){span, params,
                                    pass == MAP_NONE ? NULL : &run->matching.passes.items[pass]});
    }
    reader->kept_any |= run->spans.len > 0;
}

/* A trace that cannot be read is a warning. */
static void read_run(struct reader *reader, const char *path, const char *workload,
                     const char *title)
{
    struct shown_run *run =
        array_push(&reader->runs, (struct shown_run){title, .workload = words_copy(workload)});
    const struct trace *trace = &run->trace;
    run->has_window = reader->options->selection.frames.set;
    bool readable = trace_read(&run->trace, path, &reader->options->selection);
    words_add_all(&reader->warnings, &trace->warnings);
    array_each (event, &trace->events)
        strings_add_once(&reader->events, *event);
    if (!readable) {
        strings_add(&reader->warnings, trace->error);
        return;
    }
    if (trace->unmeasured)
        strings_addf(&reader->warnings,
                     "%s:%zu: %zu unmeasured span%s (%s): that work ran, but is in no figure.",
                     trace->path, trace->unmeasured_line, trace->unmeasured,
                     text_plural(trace->unmeasured), trace->unmeasured_reason);
    reader->has_spans |= trace->spans.len > 0;
    keep_spans(reader, run);
}

static const char *side_mark(size_t side, size_t sides)
{
    return sides == 1 ? "" : side ? "B: " : "A: ";
}

/* One run of each workload, with its sides next to each other. */
static void read_results(struct reader *reader, bool one_workload)
{
    const struct analysis_options *options = reader->options;
    struct catalog catalog;
    struct strings sides = {0}, workloads = {0}, notes = {0};
    analysis_open(&catalog, &sides, &workloads, options, &notes, &reader->warnings);
    if (one_workload && workloads.len != 1)
        catalog_choose_workload(&catalog, NULL);
    array_each (workload, &workloads) {
        for (size_t side = 0; side < sides.len; side++) {
            size_t count = 0, i = 0;
            const struct catalog_run *runs =
                catalog_find(&catalog.runs, *workload, sides.items[side], &count);
            while (i < count && options->has_loop && runs[i].loop != options->loop)
                i++;
            if (runs && i < count)
                read_run(reader, runs[i].trace_path, *workload,
                         words("%s%s, %s, loop %" PRIu32, side_mark(side, sides.len),
                               sides.items[side], *workload, runs[i].loop));
        }
    }
    if (!reader->runs.len)
        diag_fatal("%s has no loop %" PRIu32 " of %s under alias %s; loops count from 0",
                   catalog.where, options->loop,
                   workloads.len == 1 ? *workloads.items : "any workload", *sides.items);
    strings_finish(&sides);
    strings_finish(&workloads);
    strings_finish(&notes);
    catalog_finish(&catalog);
}

/* Exits if the only trace is unreadable, the event never occurred, or the filter is wrong. */
static void reader_init(struct reader *reader, const struct settings *settings)
{
    const struct analysis_options *options = &settings->analysis;
    const struct strings *paths = &settings->arguments.operands;
    char *error = NULL;
    *reader = (struct reader){.options = options};
    if (options->filter && !(reader->filter = filter_create(options->filter, &error)))
        diag_fatal("%s", error);
    for (size_t i = 0; i < paths->len; i++) {
        const char *name = strcmp(paths->items[i], "-") == 0 ? "stdin" : paths->items[i];
        read_run(reader, paths->items[i], name, words("%s%s", side_mark(i, paths->len), name));
    }
    if (!paths->len)
        read_results(reader, settings->arguments.command == COMMAND_DETAILS);
    const struct shown_run *first = reader->runs.items;
    if (reader->runs.len == 1 && first->trace.error)
        diag_fatal("%s", first->trace.error);
    if (reader->filter)
        filter_add_warnings(reader->filter, &reader->warnings);
    if (reader->filter && !reader->kept_any)
        strings_add(&reader->warnings, "The filter keeps no span.");
    const char *lack = reader->has_spans
                           ? trace_explain_unknown_kind(&options->selection, &reader->events)
                           : trace_explain_no_spans(&options->selection, &reader->events);
    command_check(lack ? words("%s: %s", first->trace.path, lack) : NULL, &reader->warnings);
    if (reader->filter && (error = filter_check(reader->filter)))
        diag_fatal("%s", error);
}

static void reader_finish(struct reader *reader)
{
    array_each (run, &reader->runs) {
        trace_finish(&run->trace);
        array_finish(&run->spans);
        variants_finish(&run->variants);
        matching_finish(&run->matching);
    }
    array_finish(&reader->runs);
    filter_destroy(reader->filter);
    strings_finish(&reader->warnings);
    strings_finish(&reader->events);
}

int command_details(const struct settings *settings)
{
    if (settings->report.group_by)
        return command_compare(settings);
    struct reader reader;
    reader_init(&reader, settings);
    details_report(reader.runs.items, &reader.warnings, &settings->report);
    reader_finish(&reader);
    return EXIT_SUCCESS;
}

int command_timeline(const struct settings *settings)
{
    struct reader reader;
    struct outfile file;
    reader_init(&reader, settings);
    timeline_write(outfile_open_or_exit(&file, settings->report.output), reader.runs.items,
                   reader.runs.len, &reader.warnings);
    outfile_publish_or_exit(&file);
    reader_finish(&reader);
    return EXIT_SUCCESS;
}
