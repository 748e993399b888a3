/* utc-compare explain: all that is known of one pass. */
#include <string.h>

#include "common/text.h"
#include "compare/analysis/draws.h"
#include "compare/commands/commands.h"
#include "compare/report/views/explanation.h"
#include "compare/report/views/sentences.h"

enum { MOST_LISTED = 30, SHORTEST_KEY = 4 };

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

/* Exits with the reason, and a line for each pass. With several candidates, a pass has a row for
 * each. */
static _Noreturn void refuse(const char *reason, const struct table *passes)
{
    struct key_list seen = {0};
    struct strings lines = {0};
    array_each (item, &passes->rows) {
        const struct change_row *row = (const void *)*item;
        const struct event *event = &row->finding->event;
        if (!key_list_add(&seen, describe_key(event)) || seen.keys.len > MOST_LISTED)
            continue;
        const char *outcome = row->comparison->alias_b
                                  ? words("%s, %s", describe_pass_verdict(row->finding),
                                          describe_delta(row->delta_ns))
                                  : describe_duration(-row->delta_ns);
        strings_add(&lines, words_printable(words("  %s  %s %s #%u  %s: %s", describe_key(event),
                                                  row->workload->name, event->kind,
                                                  event->sides[event_main_side(event)].index,
                                                  describe_pass(event), outcome)));
    }
    if (seen.keys.len > MOST_LISTED)
        strings_addf(&lines,
                     "  ... and %zu more; utc-compare --columns key,workload,name lists them all",
                     seen.keys.len - MOST_LISTED);
    key_list_finish(&seen);
    diag_fatal("%s:\n%s", reason, words_join(&lines, "\n"));
}

static const struct finding *pass_of(const struct table_row *row)
{
    return ((const struct change_row *)row)->finding;
}

/* That pass in each comparison that has it, as a table that borrows its rows. */
static struct table choose(const struct table *all, const char *word)
{
    struct table chosen = {0};
    struct key_list keys = {0};
    if (!all->rows.len)
        diag_fatal("there is no pass to explain; check the traces and --filter");
    word = word ? word : describe_key(&pass_of(*all->rows.items)->event);
    for (enum naming naming = 0; naming < NAMINGS && !chosen.rows.len; naming++) {
        array_each (row, &all->rows) {
            if (is_named(pass_of(*row), word, naming)) {
                array_add(&chosen.rows, *row);
                key_list_add(&keys, describe_key(&pass_of(*row)->event));
            }
        }
    }
    size_t count = keys.keys.len;
    key_list_finish(&keys);
    if (!count)
        refuse(words("no pass fits '%s'; name one by its key, name or index", word), all);
    if (count > 1)
        refuse(words("'%s' fits %zu passes; name one by its key", word, count), &chosen);
    return chosen;
}

static void write_report(struct result *result, const struct table *chosen,
                         const struct report_options *options)
{
    struct output output;
    output_open(&output, options);
    if (output.format->id == FORMAT_JSON) {
        struct json_stream stream = {.out = output.stream};
        json_stream_begin(&stream);
        for (size_t i = 0; i < chosen->rows.len; i++) {
            json_stream_begin_comparison(&stream, i);
            json_stream_members(
                &stream, explanation_json((const void *)chosen->rows.items[i], &result->warnings));
            json_stream_end_comparison(&stream, i, chosen->rows.len);
        }
        json_stream_end(&stream, &result->warnings);
    } else {
        array_each (row, &chosen->rows)
            explanation_write(&output, (const void *)*row);
        output_warnings(&output, &result->warnings);
    }
    output_publish(&output);
}

int command_explain(const struct settings *settings)
{
    struct result result;
    command_check(analyse(&result, &settings->analysis), &result.warnings);
    struct table all = tables_by_urgency(&result, NULL), chosen = choose(&all, settings->pass);
    size_t known = result.warnings.len;
    draws_analyse(&result, &settings->analysis, pass_of(*chosen.rows.items)->event.workload);
    for (size_t i = known; i < result.warnings.len; i++)
        diag_warn("%s", result.warnings.items[i]);
    write_report(&result, &chosen, &settings->report);
    array_finish(&chosen.rows);
    table_finish(&all);
    result_finish(&result);
    return EXIT_SUCCESS;
}
