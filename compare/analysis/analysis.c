#include "compare/analysis/analysis.h"

#include <string.h>

#include "common/text.h"
#include "compare/analysis/conclude.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/load.h"
#include "compare/analysis/pictures.h"
#include "compare/analysis/profile.h"
#include "compare/trace/names.h"

static void note_events(struct result *result, const struct trace_selection *selection)
{
    const char *start = selection->start_event;
    if (start && !selection->end_event) {
        char *end = name_end_of(start);
        if (end)
            strings_addf(&result->notes, "Inferred --event-end %s.", end);
        free(end);
    }
    if (start || selection->kinds)
        return;
    struct strings kinds = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            array_each (pass, &workload->all_passes) {
                if (pass->event.of_event_kind)
                    strings_add_once(&kinds, pass->event.kind);
            }
        }
    }
    char *list = strings_join(&kinds, ",");
    if (kinds.len)
        strings_addf(&result->notes,
                     "Inferred --event %s for the events; the passes are of every kind.", list);
    free(list);
    strings_finish(&kinds);
}

/* Returns whether any workload could be compared. */
static bool warn_of_failures(struct result *result)
{
    bool any_compared = false;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            any_compared |= !workload->error &&
                            (workload->all_passes.len || workload->replay_events.len ||
                             workload->metrics[METRIC_GPU_TIME].event.sides[SIDE_A].present);
            if (!workload->error)
                continue;
            char *warning =
                xasprintf("%s was %s: %s", workload->name,
                          comparison->alias_b ? "not compared" : "left out", workload->error);
            strings_add_once(&result->missing, warning);
            free(warning);
        }
    }
    return any_compared;
}

static char *apply_filter(struct result *result, struct filter *filter)
{
    size_t removed = result_select(result, filter), kept = 0, passes = 0;
    if (!filter)
        return NULL;
    char *error = filter_check(filter);
    if (error)
        return error;
    filter_add_warnings(filter, &result->warnings);
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            kept += workload->events.len;
            passes += workload->profile ? workload->profile->passes.len : workload->passes.len;
        }
    }
    if (!result->comparisons.items->alias_b && !passes)
        strings_add(&result->warnings, "The filter keeps no span.");
    else
        strings_addf(kept || passes ? &result->notes : &result->warnings,
                     "The filter keeps %zu of %zu event%s.", kept, kept + removed,
                     text_plural(kept + removed));
    return NULL;
}

static bool concerns(const struct results_gap *gap, const struct result *result,
                     const struct comparison *comparison, const char *only)
{
    if (only && (!gap->workload || strcmp(gap->workload, only) != 0))
        return false;
    return !gap->alias || strcmp(gap->alias, result->alias_a) == 0 ||
           (comparison->alias_b && strcmp(gap->alias, comparison->alias_b) == 0);
}

/* One shard by itself is a whole job of a device farm. Some shards of several are not. */
static void note_unfinished(struct result *result, const struct catalog *catalog, const char *only)
{
    array_each (comparison, &result->comparisons) {
        array_each (gap, &catalog->gaps) {
            if (!concerns(gap, result, comparison, only))
                continue;
            char *text = xasprintf("the gather is unfinished: %s", gap->text);
            if (gap->workload || gap->done > 1)
                strings_add(&comparison->unfinished, text);
            char *warning = xasprintf("T%s.", text + 1);
            strings_add_once(&result->missing, warning);
            free(warning);
            free(text);
        }
    }
}

/* Why there is nothing to report, or NULL. */
static char *explain_no_result(struct result *result, const struct load *load, const char *where,
                               const struct trace_selection *selection)
{
    bool no_spans = !load->found_spans && load->events.len;
    if (!no_spans && !warn_of_failures(result))
        return gate_is_set(&result->gate) ? NULL
                                          : xasprintf("no workload in %s could be compared", where);
    char *reason = no_spans ? trace_explain_no_spans(selection, &load->events)
                            : trace_explain_unknown_kind(selection, &load->events);
    char *error = reason ? xasprintf("%s: %s", where, reason) : NULL;
    free(reason);
    return error;
}

static char *measure(struct result *result, const struct analysis_options *options)
{
    struct catalog catalog;
    struct strings sides = {0}, names = {0};
    struct load load;
    analysis_open(&catalog, &sides, &names, options, &result->notes, &result->warnings);
    result->alias_a = xstrdup(sides.items[0]);
    for (size_t i = 1; i < sides.len; i++)
        array_add(&result->comparisons, (struct comparison){.alias_b = xstrdup(sides.items[i])});
    if (sides.len == 1)
        array_add(&result->comparisons, (struct comparison){0});
    strings_finish(&sides);
    load_init(&load, result, &catalog, &names, options);

    note_unfinished(result, &catalog, options->workload);
    char *error = explain_no_result(result, &load, catalog.where, &options->selection);
    if (!error) {
        note_events(result, &options->selection);
        result_write_notes(result, NOTE_INFO, &result->notes);
        result_write_notes(result, NOTE_WARNING, &result->warnings);
        result_write_notes(result, NOTE_MISSING, &result->missing);
    }
    array_each (sentence, &result->missing)
        strings_add(&result->warnings, *sentence);
    strings_finish(&load.events);
    strings_finish(&names);
    catalog_finish(&catalog);
    return error;
}

char *analyse(struct result *result, const struct analysis_options *options)
{
    *result = (struct result){
        .criteria = options->criteria, .gate = options->gate, .filter = options->filter};
    char *error = NULL;
    struct filter *filter = options->filter ? filter_create(options->filter, &error) : NULL;
    if (!error)
        error = measure(result, options);
    if (!error && !options->skips_pictures)
        pictures_judge(result);
    if (!error)
        error = apply_filter(result, filter);
    /* Only the table of workload_measure has the frames over which chosen passes are summed. */
    bool narrowed = filter || options->selection.kinds || options->selection.start_event;
    if (!error && result->comparisons.items->alias_b)
        result_conclude(result, narrowed && !options->measure);
    filter_destroy(filter);
    return error;
}
