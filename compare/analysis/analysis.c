#include "compare/analysis/analysis.h"

#include <string.h>

#include "common/results.h"
#include "common/text.h"
#include "compare/analysis/conclude.h"
#include "compare/analysis/load.h"
#include "compare/trace/names.h"

static void choose_sides(struct result *result, const struct catalog *catalog,
                         const struct analysis_options *options)
{
    struct strings candidates = {0};
    array_each (alias, &options->aliases_b)
        strings_add_once(&candidates, *alias);
    result->alias_a =
        xstrdup(catalog_choose_sides(catalog, options->alias_a, &candidates, &result->notes));
    array_each (alias, &candidates)
        array_add(&result->comparisons, (struct comparison){.alias_b = xstrdup(*alias)});
    strings_finish(&candidates);
}

static bool has_runs(const struct catalog *catalog, const char *workload, const char *alias)
{
    size_t count;
    return catalog_find(catalog, workload, alias, &count) != NULL;
}

/* One that only other aliases ran is no part of this comparison. One that failed under all is. */
static void choose_workloads(struct strings *names, const struct catalog *catalog,
                             const struct result *result, const struct analysis_options *options)
{
    if (options->workload) {
        strings_add(names, catalog_choose_workload(catalog, options->workload));
        return;
    }
    array_each (name, &catalog->workloads) {
        bool ours = has_runs(catalog, *name, result->alias_a), anyones = false;
        array_each (comparison, &result->comparisons)
            ours |= has_runs(catalog, *name, comparison->alias_b);
        for (size_t i = 0; !ours && i < catalog->aliases.len; i++)
            anyones |= has_runs(catalog, *name, catalog->aliases.items[i]);
        if (ours || !anyones)
            strings_add(names, *name);
    }
}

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
            if (workload->findings.len)
                strings_add_once(&kinds, workload->findings.items->event.kind);
        }
    }
    char *list = strings_join(&kinds, ", or else ");
    if (kinds.len)
        strings_addf(&result->notes, "Inferred --event %s.", list);
    free(list);
    strings_finish(&kinds);
}

/* Returns whether any workload could be compared. */
static bool warn_of_failures(struct result *result)
{
    bool any_compared = false;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            any_compared |= workload->findings.len > 0;
            if (!workload->error)
                continue;
            char *warning = xasprintf("%s was not compared: %s", workload->name, workload->error);
            strings_add_once(&result->warnings, warning);
            free(warning);
        }
    }
    return any_compared;
}

static char *apply_filter(struct result *result, struct filter *filter)
{
    size_t removed = result_filter(result, filter), kept = 0;
    char *error = filter_check(filter);
    if (error)
        return error;
    filter_add_warnings(filter, &result->warnings);
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            kept += workload->findings.len;
    }
    strings_addf(kept ? &result->notes : &result->warnings, "The filter keeps %zu of %zu event%s.",
                 kept, kept + removed, text_plural(kept + removed));
    return NULL;
}

/* Why there is nothing to report, or NULL. */
static char *explain_no_result(struct result *result, const struct load *load, const char *where,
                               const struct trace_selection *selection)
{
    bool no_spans = !load->found_spans && load->events.len;
    if (!no_spans && !warn_of_failures(result))
        return xasprintf("no workload in %s could be compared", where);
    char *reason = no_spans ? trace_explain_no_spans(selection, &load->events)
                            : trace_explain_unknown_kind(selection, &load->events);
    char *error = reason ? xasprintf("%s: %s", where, reason) : NULL;
    free(reason);
    return error;
}

static char *measure(struct result *result, const struct analysis_options *options)
{
    struct catalog catalog;
    struct strings names = {0};
    struct load load;
    catalog_init(&catalog, &options->results);
    if (!options->results.len)
        strings_addf(&result->notes, "Inferred --results ./%s.", catalog.where);
    choose_sides(result, &catalog, options);
    choose_workloads(&names, &catalog, result, options);
    load_init(&load, result, &catalog, &names, options);

    array_each (warning, &load.file_warnings)
        strings_add(&result->warnings, *warning);
    char *error = explain_no_result(result, &load, catalog.where, &options->selection);
    if (!error) {
        note_events(result, &options->selection);
        notes_write(&load.notes, NOTE_INFO, names.len, &result->notes);
        notes_write(&load.notes, NOTE_WARNING, names.len, &result->warnings);
    }
    load_finish(&load);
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
    if (!error && filter)
        error = apply_filter(result, filter);
    if (!error)
        result_conclude(result);
    if (filter)
        filter_destroy(filter);
    return error;
}
