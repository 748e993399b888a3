/* utc-compare compare: A against each B. */
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/commands.h"
#include "compare/pipeline/conclude.h"
#include "compare/pipeline/survey.h"
#include "compare/trace/names.h"

static void choose_sides(struct result *result, const struct catalog *catalog,
                         const struct settings *settings)
{
    struct strings candidates = {0};
    array_each (alias, &settings->aliases_b)
        strings_add_once(&candidates, *alias);
    result->alias_a =
        xstrdup(catalog_choose_sides(catalog, settings->alias_a, &candidates, &result->notes));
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
                             const struct result *result, const struct settings *settings)
{
    if (settings->trace_name) {
        strings_add(names, catalog_choose_workload(catalog, settings->trace_name));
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

static void apply_filter(struct result *result, struct filter *filter)
{
    size_t removed = result_filter(result, filter), kept = 0;
    char *error = filter_check(filter);
    if (error)
        diag_fatal("%s", error);
    filter_add_warnings(filter, &result->warnings);
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            kept += workload->findings.len;
    }
    strings_addf(kept ? &result->notes : &result->warnings, "The filter keeps %zu of %zu event%s.",
                 kept, kept + removed, text_plural(kept + removed));
}

static void print_warnings(const struct result *result)
{
    array_each (warning, &result->warnings)
        diag_warn("%s", *warning);
}

static void measure(struct result *result, const struct settings *settings)
{
    struct catalog catalog;
    struct strings names = {0};
    struct survey survey;
    catalog_init(&catalog, &settings->results);
    if (!strings_has(&settings->arguments.given, "results"))
        strings_addf(&result->notes, "Inferred --results ./%s.", catalog.where);
    choose_sides(result, &catalog, settings);
    choose_workloads(&names, &catalog, result, settings);
    survey_init(&survey, result, &catalog, &names, settings);

    array_each (warning, &survey.file_warnings)
        strings_add(&result->warnings, *warning);
    if (!survey.found_spans && survey.events.len) {
        print_warnings(result);
        diag_fatal("%s: %s", catalog.where,
                   trace_explain_no_spans(&settings->selection, &survey.events));
    }
    if (!warn_of_failures(result)) {
        print_warnings(result);
        diag_fatal("no workload in %s could be compared", catalog.where);
    }
    char *unknown = trace_explain_unknown_kind(&settings->selection, &survey.events);
    if (unknown)
        diag_fatal("%s: %s", catalog.where, unknown);
    note_events(result, &settings->selection);
    remarks_say(&survey.remarks, TONE_NOTE, names.len, &result->notes);
    remarks_say(&survey.remarks, TONE_WARNING, names.len, &result->warnings);

    survey_finish(&survey);
    strings_finish(&names);
    catalog_finish(&catalog);
}

int command_compare(const struct settings *settings)
{
    struct result result = {.criteria = settings->criteria, .filter = settings->filter};
    char *error = NULL;
    struct filter *filter = settings->filter ? filter_create(settings->filter, &error) : NULL;
    if (error)
        diag_fatal("%s", error);

    measure(&result, settings);
    if (filter) {
        apply_filter(&result, filter);
        filter_destroy(filter);
    }
    result_conclude(&result);
    print_warnings(&result);
    int status = report_result(&result, &settings->report);
    result_finish(&result);
    return status;
}
