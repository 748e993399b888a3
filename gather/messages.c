#include "gather/messages.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/plan/schedule.h"
#include "gather/results/store.h"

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

static void add_flag(struct strings *words, const char *flag, const char *value)
{
    if (value) {
        strings_add(words, flag);
        strings_add(words, value);
    }
}

static void print_alias(const struct alias *alias, FILE *out)
{
    struct strings flags = {0};
    add_flag(&flags, "--icd", alias->icd);
    array_each (variable, &alias->variables)
        add_flag(&flags, "--env", *variable);
    char *wrapper = words_quote(&alias->wrapper);
    add_flag(&flags, "--wrapper", *wrapper ? wrapper : NULL);
    char *title = xasprintf("alias %s%s", alias->name, flags.len ? ": " : "");
    print_words(out, title, &flags);
    free(title);
    free(wrapper);
}

static void print_workload(const struct workload *workload, FILE *out)
{
    const struct measuring *measuring = &workload->measuring;
    struct strings notes = {0};
    strings_addf(&notes, "%" PRIu64 " loop%s", measuring->loops,
                 text_plural((size_t)measuring->loops));
    strings_addf(&notes, "%" PRIu64 " warm-up%s", measuring->warmup,
                 text_plural((size_t)measuring->warmup));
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
    if (strcmp(here, workload->folder) != 0)
        strings_addf(&notes, "in %s", workload->folder);

    char *command = words_quote(&workload->command), *details = strings_join(&notes, ", ");
    print_line(out, "%s %s (%s): %s", workload->earlier ? "repeating" : "workload", workload->name,
               details, command);
    free(details);
    free(command);
    free(here);
    strings_finish(&notes);
}

void messages_print_plan(const struct plan *plan, FILE *out)
{
    array_each (alias, &plan->aliases)
        print_alias(alias, out);
    array_each (workload, &plan->workloads)
        print_workload(workload, out);
}

void messages_print_steps(const struct plan *plan, FILE *out)
{
    struct schedule schedule;
    schedule_init(&schedule, plan);
    print_line(out, "%zu run%s into %s, with seed %" PRIu64 ":", schedule.total,
               text_plural(schedule.total), plan->settings->results, plan->settings->seed);
    struct steps steps = {0};
    while (schedule_next(&schedule, &steps)) {
        array_each (step, &steps) {
            char *text = step_describe(step);
            fprintf(out, "  %s\n", text);
            free(text);
        }
    }
    array_finish(&steps);
}

/* The tool as this one was called, so that the line also works from a build tree. */
static void begin_command(struct strings *words, const char *tool, const struct plan *plan)
{
    const char *called = program_invocation_name, *results = plan->settings->results;
    char *folder = xstrndup(called, (size_t)(basename(called) - called));
    char *path = xasprintf("%s%s", folder, tool);
    strings_add(words, path_has_program(path, ".", "") && *folder ? path : tool);
    add_flag(words, "--results", strcmp(results, RESULTS_DEFAULT) == 0 ? NULL : results);
    free(path);
    free(folder);
}

/* The aliases that have traces of this gather's workloads: earlier ones, then its own. */
static void list_aliases(struct strings *names, const struct plan *plan)
{
    struct strings present = {0};
    array_each (job, &plan->jobs) {
        const struct series *series = job->series.items;
        struct store_files files = {0};
        store_list(&files, series->folder, series->workload->name, NULL);
        array_each (file, &files) {
            if (file->kind == RESULTS_TRACE)
                strings_add_once(&present, file->alias);
        }
        store_files_finish(&files);
    }
    const struct strings *own = &plan->settings->aliases;
    if (strings_has(&present, "default") && (own->len == 1 || strings_has(own, "default")))
        strings_add(names, "default");
    array_each (name, &present) {
        if (own->len == 1 && !names->len && !strings_has(own, *name))
            strings_add(names, *name);
    }
    array_each (name, own) {
        if (strings_has(&present, *name))
            strings_add_once(names, *name);
    }
    /* A baseline gathered again is compared with whatever else is there. */
    bool alone = own->len == 1 && names->len == 1;
    array_each (name, &present) {
        if (alone)
            strings_add_once(names, *name);
    }
    strings_finish(&present);
}

void messages_print_next(const struct plan *plan, FILE *out)
{
    struct strings names = {0}, words = {0};
    list_aliases(&names, plan);
    /* Where a side has failed, the list of failures says what to do next. */
    const struct strings *own = &plan->settings->aliases;
    if (own->len == 1 ? !strings_has(&names, own->items[0]) : names.len < 2)
        strings_finish(&names);
    if (names.len == 1) {
        const char *other = strcmp(names.items[0], "new") == 0 ? "newer" : "new";
        begin_command(&words, "utc-gather", plan);
        add_flag(&words, "--alias", other);
        fputs("Next, make your change and gather the other side:\n", out);
        print_words(out, "  ", &words);
        strings_add(&names, other);
    }
    if (names.len) {
        begin_command(&words, "utc-compare", plan);
        for (size_t i = 0; i < names.len; i++)
            add_flag(&words, i ? "--alias-b" : "--alias-a", names.items[i]);
        fputs("Compare with:\n", out);
        print_words(out, "  ", &words);
    }
    strings_finish(&names);
}

char *messages_resume_command(const struct plan *plan)
{
    struct strings words = {0};
    begin_command(&words, "utc-gather", plan);
    struct shard shard = plan->settings->shard;
    if (shard.count)
        strings_addf(&words, "--shard=%u/%u", shard.index, shard.count);
    strings_add(&words, "--resume");
    char *command = words_quote(&words);
    strings_finish(&words);
    return command;
}
