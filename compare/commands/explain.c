/* utc-compare explain: all that is known of one pass. */
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/analysis/draws.h"
#include "compare/commands/commands.h"
#include "compare/report/formats/output.h"
#include "compare/report/report.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/sentences.h"

enum { MOST_LISTED = 30, SHORTEST_KEY = 4 };

typedef ARRAY(struct explained_pass) subject_list;

/* How a word can name a pass. The first way that fits any pass counts. */
enum naming { BY_WHOLE_KEY, BY_INDEX, BY_WHOLE_NAME, BY_PART_OF_NAME, BY_START_OF_KEY, NAMINGS };

static bool is_named(const struct finding *pass, const char *word, enum naming naming)
{
    const struct event *event = &pass->event;
    uint64_t index;
    if (naming == BY_INDEX)
        return text_to_u64(word + (*word == '#'), &index) &&
               index == event->sides[event_main_side(event)].index;
    bool by_key = naming == BY_WHOLE_KEY || naming == BY_START_OF_KEY;
    const char *text = by_key ? describe_key(event) : describe_pass(event);
    bool named = naming == BY_START_OF_KEY
                     ? strlen(word) >= SHORTEST_KEY && text_starts_with(text, word)
                 : naming == BY_PART_OF_NAME ? !text_to_u64(word, &index) && strcasestr(text, word)
                                             : strcmp(text, word) == 0;
    return named;
}

/* A pass with a verdict comes before one that may only be noise. */
static bool has_lost(const struct finding *pass)
{
    return (pass->verdict > VERDICT_SAME || pass->count_changed) && finding_frame_delta(pass) > 0;
}

/* A pass that only clears has no shader or count to explain its time with. */
static bool draws_nothing(const struct finding *pass)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const char *draws = params_get(pass->event.sides[side].params, "drawCount");
        if (pass->event.sides[side].present && (!draws || strcmp(draws, "0") != 0))
            return false;
    }
    return true;
}

/* Where nothing was lost, the pass that broke the picture matters most, and then one that won. */
static int urgency_of(const struct explained_pass *subject)
{
    const struct finding *pass = subject->pass;
    bool first_to_differ = pass == subject->workload->pictures.first_pass;
    if (draws_nothing(pass) && !first_to_differ)
        return -1;
    return has_lost(pass) ? 3 : first_to_differ ? 2 : pass->verdict == VERDICT_HELPED;
}

/* What it lost, or else what it won. Of one alias, that is the time that it takes. */
static double weight_of(const struct explained_pass *subject)
{
    double delta = finding_frame_delta(subject->pass);
    return !subject->comparison->alias_b || subject->pass->verdict == VERDICT_HELPED ? -delta
                                                                                     : delta;
}

static int most_lost_first(const void *left, const void *right)
{
    const struct explained_pass *a = left, *b = right;
    int order = ORDER(urgency_of(b), urgency_of(a));
    order = order ? order : ORDER(weight_of(b), weight_of(a));
    order = order ? order : ORDER(a->comparison, b->comparison);
    order = order ? order : ORDER(a->workload, b->workload);
    return order ? order : ORDER(a->pass, b->pass);
}

static subject_list list_passes(const struct result *result)
{
    subject_list all = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            array_each (pass, &workload->passes)
                array_add(&all, (struct explained_pass){result, comparison, workload, *pass});
        }
    }
    array_sort(&all, most_lost_first);
    return all;
}

/* With several candidates, one pass is in the list once for each. */
static size_t count_distinct(const subject_list *list, struct strings *lines)
{
    struct map seen = {0};
    array_each (subject, list) {
        const struct event *event = &subject->pass->event;
        if (++*map_slot(&seen, event->key) || !lines || seen.len > MOST_LISTED)
            continue;
        const char *name = describe_pass(event), *verdict = describe_pass_verdict(subject->pass);
        bool compared = subject->comparison->alias_b;
        double delta = finding_frame_delta(subject->pass);
        char *line = xasprintf(
            "  %s  %s %s #%u  %s: %s%s%s", describe_key(event), subject->workload->name,
            event->kind, event->sides[event_main_side(event)].index, name, compared ? verdict : "",
            compared ? ", " : "", compared ? describe_delta(delta) : describe_duration(-delta));
        array_add(lines, text_printable(line));
        free(line);
    }
    size_t count = seen.len;
    map_finish(&seen);
    return count;
}

static char *refuse(const char *word, const subject_list *choices, bool ambiguous)
{
    struct strings lines = {0};
    size_t count = count_distinct(choices, &lines);
    if (count > MOST_LISTED)
        strings_addf(&lines,
                     "  ... and %zu more; utc-compare --columns key,workload,name lists them all",
                     count - MOST_LISTED);
    char *list = strings_join_and_finish(&lines, "\n");
    char *text =
        ambiguous
            ? xasprintf("'%s' fits %zu passes; name one by its key:\n%s", word, count, list)
            : xasprintf("no pass fits '%s'; name one by its key, name or index:\n%s", word, list);
    free(list);
    return text;
}

/* Fills chosen with that pass in each comparison that has it. Returns NULL, or why there is none.
 */
static char *choose(subject_list *chosen, const subject_list *all, const char *word)
{
    if (!all->len)
        return xstrdup("there is no pass to explain; check the traces and --filter");
    for (enum naming naming = 0; naming < NAMINGS && !chosen->len; naming++) {
        array_each (subject, all) {
            if (word ? is_named(subject->pass, word, naming)
                     : subject->pass->event.key == all->items->pass->event.key)
                array_add(chosen, *subject);
        }
    }
    if (!chosen->len)
        return refuse(word, all, false);
    return count_distinct(chosen, NULL) > 1 ? refuse(word, chosen, true) : NULL;
}

int command_explain(const struct settings *settings)
{
    const struct format *format = output_format(&settings->report);
    if (!format->line && format->id != FORMAT_JSON)
        diag_fatal("explain writes text, markdown or json, and not %s; the page of utc-compare -o "
                   "report.html explains every pass",
                   format->name);
    struct result result;
    subject_list all = {0}, chosen = {0};
    char *error = analyse(&result, &settings->analysis);
    if (!error) {
        all = list_passes(&result);
        error = choose(&chosen, &all, settings->pass);
    }
    if (!error && chosen.len)
        draws_analyse(&result, &settings->analysis, chosen.items->workload->name);
    array_each (warning, &result.warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_error("%s", error);
    else
        report_explain(chosen.items, chosen.len, &settings->report);
    int status = error ? EXIT_BAD_INPUT : EXIT_SUCCESS;
    free(error);
    array_finish(&chosen);
    array_finish(&all);
    result_finish(&result);
    return status;
}
