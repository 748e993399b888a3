#include "compare/analysis/analysis.h"

#include <string.h>

#include "compare/analysis/conclude.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/load.h"
#include "compare/analysis/pictures.h"
#include "compare/analysis/profile.h"
#include "compare/trace/names.h"

static void note_events(struct result *result, const struct trace_selection *selection)
{
    const char *start = selection->start_event;
    if (start && !selection->end_event)
        words_add(&result->notes, words_around("Inferred --event-end ", name_end_of(start), "."));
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
    words_add(&result->notes, words_around("Inferred --event ", words_join(&kinds, ","),
                                           " for the events; the passes are of every kind."));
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
            if (workload->error)
                strings_add_once(&result->missing,
                                 words("%s was %s: %s", workload->name,
                                       comparison->alias_b ? "not compared" : "left out",
                                       workload->error));
        }
    }
    return any_compared;
}

static const char *apply_filter(struct result *result, struct filter *filter)
{
    size_t removed = result_select(result, filter), kept = 0, passes = 0;
    if (!filter)
        return NULL;
    const char *error = words_take(filter_check(filter));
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
                     "The filter keeps %zu of %s.", kept, words_count(kept + removed, "event"));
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
            if (gap->workload || gap->done > 1)
                strings_addf(&comparison->unfinished, "the gather is unfinished: %s", gap->text);
            strings_add_once(&result->missing, words("The gather is unfinished: %s.", gap->text));
        }
    }
}

/* Why there is nothing to report, or NULL. */
static const char *explain_no_result(struct result *result, const struct load *load,
                                     const char *where, const struct trace_selection *selection)
{
    bool no_spans = !load->found_spans && load->events.len;
    if (!no_spans && !warn_of_failures(result))
        return gate_is_set(&result->gate) ? NULL
                                          : words("no workload in %s could be compared", where);
    const char *reason = no_spans ? trace_explain_no_spans(selection, &load->events)
                                  : trace_explain_unknown_kind(selection, &load->events);
    return reason ? words("%s: %s", where, reason) : NULL;
}

static const char *measure(struct result *result, const struct analysis_options *options)
{
    struct catalog catalog;
    struct strings sides = {0}, names = {0};
    struct load load;
    analysis_open(&catalog, &sides, &names, options, &result->notes, &result->warnings);
    result->alias_a = words_copy(sides.items[0]);
    for (size_t i = 1; i < sides.len; i++)
        array_add(&result->comparisons, (struct comparison){.alias_b = words_copy(sides.items[i])});
    if (sides.len == 1)
        array_add(&result->comparisons, (struct comparison){0});
    strings_finish(&sides);
    load_init(&load, result, &catalog, &names, options);

    note_unfinished(result, &catalog, options->workload);
    const char *error = explain_no_result(result, &load, catalog.where, &options->selection);
    if (!error) {
        note_events(result, &options->selection);
        result_write_notes(result, NOTE_INFO, &result->notes);
        result_write_notes(result, NOTE_WARNING, &result->warnings);
        result_write_notes(result, NOTE_MISSING, &result->missing);
    }
    words_add_all(&result->warnings, &result->missing);
    strings_finish(&load.events);
    strings_finish(&names);
    catalog_finish(&catalog);
    return error;
}

const char *analyse(struct result *result, const struct analysis_options *options)
{
    *result = (struct result){
        .criteria = options->criteria, .gate = options->gate, .filter = options->filter};
    char *fault = NULL;
    struct filter *filter = options->filter ? filter_create(options->filter, &fault) : NULL;
    const char *error = fault ? words_take(fault) : measure(result, options);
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
