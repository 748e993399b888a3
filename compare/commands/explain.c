/* utc-compare explain: all that is known of one pass. */
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/analysis/draws.h"
#include "compare/commands/commands.h"
#include "compare/report/views/explanation.h"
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
    if (naming == BY_WHOLE_KEY || naming == BY_WHOLE_NAME)
        return strcmp(naming == BY_WHOLE_KEY ? describe_key(event) : describe_pass(event), word) ==
               0;
    if (naming == BY_PART_OF_NAME)
        return !text_to_u64(word, &index) && strcasestr(describe_pass(event), word);
    return strlen(word) >= SHORTEST_KEY && text_starts_with(describe_key(event), word);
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

/* A line for each pass, which with several candidates is in the list once for each. */
static const char *describe_choices(const subject_list *list, size_t *count)
{
    struct map seen = {0};
    struct strings lines = {0};
    array_each (subject, list) {
        const struct event *event = &subject->pass->event;
        if (++*map_slot(&seen, event->key) || seen.len > MOST_LISTED)
            continue;
        double delta = finding_frame_delta(subject->pass);
        const char *outcome =
            subject->comparison->alias_b
                ? words("%s, %s", describe_pass_verdict(subject->pass), describe_delta(delta))
                : describe_duration(-delta);
        array_add(&lines, text_printable(words("  %s  %s %s #%u  %s: %s", describe_key(event),
                                               subject->workload->name, event->kind,
                                               event->sides[event_main_side(event)].index,
                                               describe_pass(event), outcome)));
    }
    *count = seen.len;
    map_finish(&seen);
    if (*count > MOST_LISTED)
        strings_addf(&lines,
                     "  ... and %zu more; utc-compare --columns key,workload,name lists them all",
                     *count - MOST_LISTED);
    return words_join(&lines, "\n");
}

/* Fills chosen with that pass in each comparison that has it. Returns NULL, or why there is none.
 */
static const char *choose(subject_list *chosen, const struct result *result, const char *word)
{
    subject_list all = list_passes(result);
    for (enum naming naming = 0; naming < NAMINGS && !chosen->len; naming++) {
        array_each (subject, &all) {
            if (word ? is_named(subject->pass, word, naming)
                     : subject->pass->event.key == all.items->pass->event.key)
                array_add(chosen, *subject);
        }
    }
    size_t count;
    const char *choices = describe_choices(chosen->len ? chosen : &all, &count);
    array_finish(&all);
    if (!count)
        return "there is no pass to explain; check the traces and --filter";
    if (!chosen->len)
        return words("no pass fits '%s'; name one by its key, name or index:\n%s", word, choices);
    return count > 1 ? words("'%s' fits %zu passes; name one by its key:\n%s", word, count, choices)
                     : NULL;
}

static void write_report(struct result *result, const subject_list *subjects,
                         const struct report_options *options)
{
    struct output output;
    output_open(&output, options);
    struct json_stream stream = {.out = output.stream};
    bool as_json = output.format->id == FORMAT_JSON;
    if (as_json)
        json_stream_begin(&stream);
    for (size_t i = 0; i < subjects->len; i++) {
        const struct explained_pass *subject = &subjects->items[i];
        struct draw_index index;
        draw_index_init(&index, result, subject->comparison);
        const struct findings *draws = draw_index_find(&index, subject->pass);
        if (as_json) {
            json_stream_begin_comparison(&stream, i);
            explanation_write_json(&stream, subject, draws, &result->warnings);
            json_stream_end_comparison(&stream, i, subjects->len);
        } else {
            explanation_write(&output, subject, draws);
        }
        draw_index_finish(&index);
    }
    if (as_json)
        json_stream_end(&stream, &result->warnings);
    else
        output_warnings(&output, &result->warnings);
    output_publish(&output);
}

int command_explain(const struct settings *settings)
{
    const struct format *format = output_format(&settings->report);
    if (!format->line && format->id != FORMAT_JSON)
        diag_fatal("explain writes text, markdown or json, and not %s; the page of utc-compare -o "
                   "report.html explains every pass",
                   format->name);
    struct result result;
    subject_list chosen = {0};
    const char *error = words_take(analyse(&result, &settings->analysis));
    error = error ? error : choose(&chosen, &result, settings->pass);
    if (!error && chosen.len)
        draws_analyse(&result, &settings->analysis, chosen.items->workload->name);
    array_each (warning, &result.warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_error("%s", error);
    else
        write_report(&result, &chosen, &settings->report);
    array_finish(&chosen);
    result_finish(&result);
    return error ? EXIT_BAD_INPUT : EXIT_SUCCESS;
}
