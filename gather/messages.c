#include "gather/messages.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/comparison.h"
#include "gather/plan/kept.h"
#include "gather/plan/schedule.h"

static PRINTF_LIKE(2, 3) void print_line(FILE *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *line = xvasprintf(format, args), *safe = text_printable(line);
    va_end(args);
    fprintf(out, "%s\n", safe);
    free(safe);
    free(line);
}

/* Empties the list. */
static void print_words(FILE *out, const char *before, struct strings *words)
{
    char *line = words_quote(words);
    print_line(out, "%s%s", before, line);
    free(line);
    strings_finish(words);
}

static void print_alias(const struct alias *alias, FILE *out)
{
    struct strings flags = {0};
    alias_flags(alias, &flags);
    char *title = xasprintf("alias %s%s", alias->name, flags.len ? ": " : "");
    print_words(out, title, &flags);
    free(title);
}

static void add_loop_notes(struct strings *notes, const struct measuring *measuring)
{
    if (measuring->until_decided > 0)
        strings_addf(notes, "until decided to %g%%", measuring->until_decided);
    strings_addf(notes, "%s%" PRIu64 " loop%s%s", measuring->until_decided > 0 ? "at most " : "",
                 measuring->loops, text_plural((size_t)measuring->loops),
                 measuring->turns ? " in turns" : "");
    if (measuring->budget > 0)
        strings_addf(notes, "budget %g s", measuring->budget);
    strings_addf(notes, "%" PRIu64 " warm-up%s", measuring->warmup,
                 text_plural((size_t)measuring->warmup));
}

/* Alias is NULL where all the workload's aliases run this command. */
static void print_workload(const struct job *job, const struct series *series, const char *alias,
                           FILE *out)
{
    const struct workload *workload = series->workload;
    const struct measuring *measuring =
        job->only_inspects ? &series->inspecting : &workload->measuring;
    struct strings notes = {0};
    if (alias)
        strings_addf(&notes, "alias %s", alias);
    if (!job->only_inspects)
        add_loop_notes(&notes, measuring);
    if (!job->only_inspects)
        strings_add(&notes, measuring->inspect ? "inspected" : "not inspected");
    if (kept_series(job) && (!alias || series->alias->is_kept))
        strings_addf(&notes, "with the kept build of %s", kept_series(job)->alias->name);
    if (job->inspect_frames)
        strings_addf(&notes, "pictures of frames %s", job->inspect_frames);
    if (measuring->timeout > 0)
        strings_addf(&notes, "timeout %g s", measuring->timeout);
    if (measuring->stop_after)
        strings_addf(&notes, "stop after %" PRIu64 " frames", measuring->stop_after);
    if (measuring->source != SOURCE_LAYER)
        strings_addf(&notes, "source %s", source_name(measuring->source));
    if (measuring->events)
        strings_addf(&notes, "events %s", measuring->events);
    if (measuring->frame_end)
        strings_addf(&notes, "frame end %s", measuring->frame_end);
    char *here = path_absolute(".");
    if (strcmp(here, series->working_folder) != 0)
        strings_addf(&notes, "in %s", series->working_folder);

    char *command = words_quote(&series->command), *details = strings_join(&notes, ", ");
    const char *verb = job->only_inspects  ? "inspecting"
                       : workload->earlier ? "repeating"
                                           : "workload";
    print_line(out, "%s %s%s%s%s: %s", verb, workload->name, *details ? " (" : "", details,
               *details ? ")" : "", command);
    free(details);
    free(command);
    free(here);
    strings_finish(&notes);
}

void messages_print_plan(const struct plan *plan, FILE *out)
{
    array_each (alias, &plan->aliases) {
        if (!(*alias)->is_kept)
            print_alias(*alias, out);
    }
    array_each (job, &plan->jobs) {
        const struct series *first = job->series.items;
        bool alike = true;
        array_each (series, &job->series)
            alike = alike && strings_equal(&series->command, &first->command) &&
                    strcmp(series->working_folder, first->working_folder) == 0;
        for (size_t i = 0; i < (alike ? 1 : job->series.len); i++)
            print_workload(job, &first[i], alike ? NULL : first[i].alias->name, out);
    }
}

void messages_print_steps(const struct plan *plan, FILE *out)
{
    struct schedule schedule;
    schedule_init(&schedule, plan);
    print_line(out, "%zu run%s into %s, with seed %" PRIu64 ":", schedule.total,
               text_plural(schedule.total), plan->settings->results, plan->seed);
    struct steps steps = {0};
    while (schedule_next(&schedule, &steps)) {
        array_each (step, &steps) {
            char *text = step_describe(step);
            fprintf(out, "  %s\n", text);
            free(text);
        }
    }
    array_finish(&steps);
    schedule_finish(&schedule);
}

/* The tool as this one was called, so that the line also works from a build tree. */
static void begin_command(struct strings *words, const char *tool, const struct plan *plan)
{
    const char *called = program_invocation_name, *results = plan->settings->results;
    char *folder = xstrndup(called, (size_t)(basename(called) - called));
    char *path = xasprintf("%s%s", folder, tool);
    char *found = path_find_program(path, ".", "");
    strings_add(words, found && *folder ? path : tool);
    free(found);
    words_add_flag(words, "--results", strcmp(results, RESULTS_DEFAULT) == 0 ? NULL : results);
    free(path);
    free(folder);
}

/* No record repeats these. */
static void add_inspecting_flags(struct strings *words, const struct settings *settings)
{
    if (settings->inspect)
        strings_add(words, "--inspect");
    words_add_flag(words, "--inspect-frames", settings->inspect_frames);
    if (settings->inspect_limit)
        strings_addf(words, "--inspect-limit=%" PRIu64, settings->inspect_limit);
}

void messages_print_next(const struct plan *plan, const struct strings *sides, FILE *out)
{
    struct strings names = {0}, words = {0};
    words_append(&names, sides);
    if (names.len == 1) {
        strings_add(&names, sides_other_name(names.items[0]));
        begin_command(&words, "utc-gather", plan);
        words_add_flag(&words, "--alias", names.items[1]);
        alias_flags(plan->aliases.items[0], &words);
        add_inspecting_flags(&words, plan->settings);
        fputs("Next, make your change and gather the other side:\n", out);
        print_words(out, "  ", &words);
    }
    if (names.len) {
        begin_command(&words, "utc-compare", plan);
        comparison_add_flags(&words, &names);
        fputs("Compare with:\n", out);
        print_words(out, "  ", &words);
    }
    strings_finish(&names);
}

char *messages_command(const struct plan *plan, enum follow_up follow_up)
{
    struct strings words = {0};
    begin_command(&words, "utc-gather", plan);
    struct shard shard = plan->settings->shard;
    if (shard.count)
        strings_addf(&words, "--shard=%u/%u", shard.index, shard.count);
    strings_add(&words, follow_up == FOLLOW_UP_RESUME ? "--resume" : "--again");
    for (size_t i = 0; follow_up == FOLLOW_UP_AGAIN && i < plan->sides.names.len; i++)
        words_add_flag(&words, "--alias", plan->sides.names.items[i]);
    if (follow_up == FOLLOW_UP_AGAIN)
        add_inspecting_flags(&words, plan->settings);
    char *command = words_quote(&words);
    strings_finish(&words);
    return command;
}
