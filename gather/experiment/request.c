#include "gather/experiment/request.h"

#include <string.h>

#include "common/diag.h"
#include "common/experiment_vocabulary.h"
#include "common/results.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/clock.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"
#include "gather/plan/workload.h"

#define UNEDITED_ALIAS "default"
#define EDITED_ALIAS "edited"

enum { MOST_CONTENDERS = 1000 };

void request_add_flags(const struct request *request, const char *const *except,
                       struct strings *words)
{
    array_each (flag, &request->settings->arguments.flags) {
        const char *const *name = except;
        while (*name && strcmp(*name, flag->option->name) != 0)
            name++;
        if (!*name)
            strings_addf(words, "--%s%s%s", flag->option->name,
                         flag->option->type == OPTION_FLAG ? "" : "=", flag->value);
    }
}

void request_add_command(const struct request *request, struct strings *words)
{
    char **command = request->settings->arguments.rest;
    if (command)
        strings_add(words, "--");
    for (; command && *command; command++)
        strings_add(words, *command);
}

static struct contender *find_contender(const struct request *request, const char *name)
{
    array_each (contender, &request->contenders) {
        if (strcmp(contender->name, name) == 0)
            return contender;
    }
    return NULL;
}

static struct contender *add_contender(struct request *request, const char *name)
{
    struct contender *known = find_contender(request, name);
    return known ? known
                 : array_push(&request->contenders, (struct contender){.name = xstrdup(name)});
}

/* NAME-VALUE for each value, with _ between them and for what an alias's name cannot hold. */
static void add_grid_point(struct request *request, const struct strings *values)
{
    struct strings parts = {0};
    array_each (value, values) {
        char *part = xasprintf("%s%s", *value, text_ends_with(*value, "=") ? "empty" : "");
        *strchr(part, '=') = '-';
        strings_take(&parts, part);
    }
    char *name = strings_join_and_finish(&parts, "_");
    for (char *c = name; *(c += strspn(c, ALIAS_CHARACTERS));)
        *c = '_';
    char *unique = find_contender(request, name)
                       ? xasprintf("%s.%zu", name, request->contenders.len)
                       : xstrdup(name);
    words_append(&add_contender(request, unique)->values, values);
    free(unique);
    free(name);
}

static void add_grid(struct request *request, const struct sweep *sweeps, size_t count)
{
    size_t points = 1;
    for (size_t i = 0; i < count && points <= MOST_CONTENDERS; i++)
        points *= sweeps[i].values.len;
    if (points > MOST_CONTENDERS)
        diag_fatal("the sweeps make more than %d variants; give fewer values", MOST_CONTENDERS);
    for (size_t point = 0; point < points; point++) {
        struct strings values = {0};
        for (size_t i = 0, step = points; i < count; i++) {
            step /= sweeps[i].values.len;
            strings_addf(&values, "%s=%s", sweeps[i].name,
                         sweeps[i].values.items[point / step % sweeps[i].values.len]);
        }
        add_grid_point(request, &values);
        strings_finish(&values);
    }
}

/* The ALIAS of ALIAS:VALUE, for the caller to free, or NULL. */
static char *scope_of(const char *text)
{
    size_t length = strspn(text, ALIAS_CHARACTERS);
    return length && text[length] == ':' ? xstrndup(text, length) : NULL;
}

static void declare_scopes(struct request *request, const struct strings *given, bool *unscoped)
{
    array_each (text, given) {
        char *scope = scope_of(*text);
        if (scope)
            add_contender(request, scope);
        *unscoped |= !scope;
        free(scope);
    }
}

/* Returns how many contenders at the front stay unaltered unless a flag names them. */
static size_t declare_contenders(struct request *request)
{
    const struct settings *settings = request->settings;
    const struct experiment_flags *flags = &settings->experiment;
    bool alters = flags->replace.len || flags->constants.len;
    bool declared = settings_given(settings, "alias");
    if (declared && (settings->aliases.len > 1 || !alters)) {
        array_each (alias, &settings->aliases)
            add_contender(request, *alias);
        return 0;
    }
    if (alters)
        add_contender(request, UNEDITED_ALIAS);
    if (declared) {
        if (strcmp(*settings->aliases.items, UNEDITED_ALIAS) == 0)
            diag_fatal("alias " UNEDITED_ALIAS " is the unedited side; name another, or none");
        add_contender(request, *settings->aliases.items);
    } else if (settings->sweeps.len) {
        add_grid(request, settings->sweeps.items, settings->sweeps.len);
    } else {
        bool unscoped = false;
        declare_scopes(request, &flags->replace, &unscoped);
        declare_scopes(request, &flags->constants, &unscoped);
        if (unscoped && request->contenders.len == 1)
            add_contender(request, EDITED_ALIAS);
    }
    return alters;
}

static void hand_out(struct request *request, size_t first, const char *flag,
                     const struct strings *given, size_t list)
{
    array_each (text, given) {
        char *scope = scope_of(*text);
        const struct contender *only = scope ? find_contender(request, scope) : NULL;
        if (scope && !only)
            diag_fatal("--%s %s: no alias '%s' is declared; add --alias %s", flag, *text, scope,
                       scope);
        array_each (contender, &request->contenders) {
            if (only ? contender == only : contender >= request->contenders.items + first)
                strings_add((struct strings *)((char *)contender + list),
                            *text + (scope ? strlen(scope) + 1 : 0));
        }
        free(scope);
    }
}

void record_add_alias_flags(const struct record *record, const struct settings *settings,
                            struct strings *words)
{
    if (!settings->icds.len)
        words_add_flag(words, "--icd", record->icd);
    if (!settings->wrappers.len && record->wrapper.len) {
        strings_add(words, "--wrapper");
        strings_take(words, words_quote(&record->wrapper));
    }
    struct strings variables = {0};
    environment_put_all(&variables, &record->environment);
    environment_unset(&variables, UTC_ENV_EXPERIMENT);
    environment_unset(&variables, UTC_ENV_ALTERED);
    /* These two come from flags that carry over with the workload. */
    if (record->events || settings->measuring.events)
        environment_unset(&variables, UTC_ENV_EVENTS);
    if (record->frame_end || settings->measuring.frame_end)
        environment_unset(&variables, UTC_ENV_FRAME_END);
    array_each (variable, &variables)
        words_add_flag(words, "--env", *variable);
    array_each (var, &record->vars) {
        if (words_use(&record->command_template, *var))
            words_add_flag(words, "--var", *var);
    }
    strings_finish(&variables);
}

void request_list_workloads(const struct request *request, struct strings *names)
{
    const char *only = request->settings->name;
    char *escaped = only ? workload_name_of(only) : NULL;
    struct strings all = {0};
    results_list(request->settings->results, true, &all);
    array_each (name, &all) {
        if (strcmp(*name, EXPERIMENTS_FOLDER) != 0 &&
            (!only || strcmp(*name, only) == 0 || strcmp(*name, escaped) == 0))
            strings_add(names, *name);
    }
    strings_finish(&all);
    free(escaped);
}

/* The newest gather's baseline if that has runs, or else the newest alias. */
static const struct record *choose_model(const struct history *history)
{
    const struct record *newest = NULL;
    array_each (record, &history->records) {
        if (record->succeeded && history_is_later(record, newest))
            newest = record;
    }
    const struct record *baseline =
        newest && newest->baseline ? history_find(history, newest->baseline) : NULL;
    return baseline && baseline->succeeded ? baseline : newest;
}

void request_read_records(const struct request *request, bool all_aliases, record_list *records)
{
    struct strings names = {0};
    request_list_workloads(request, &names);
    array_each (name, &names) {
        struct history history;
        char *folder = path_join(request->settings->results, *name);
        history_init(&history, folder, *name);
        const struct record *model = choose_model(&history);
        array_each (record, &history.records) {
            if (all_aliases ? record->succeeded : record == model) {
                array_add(records, *record);
                *record = (struct record){0};
            }
        }
        history_finish(&history);
        free(folder);
    }
    strings_finish(&names);
}

void record_list_finish(record_list *records)
{
    array_each (record, records)
        record_finish(record);
    array_finish(records);
}

static void inherit_flags(struct request *request)
{
    record_list models = {0};
    request_read_records(request, false, &models);
    if (models.len)
        record_add_alias_flags(models.items, request->settings, &request->inherited);
    array_each (model, &models)
        words_append(&request->commands, &model->command_template);
    record_list_finish(&models);
}

void request_init(struct request *request, const struct settings *settings)
{
    const struct experiment_flags *flags = &settings->experiment;
    *request = (struct request){.settings = settings, .sweeps = settings->sweeps.len};
    request->started = clock_date(clock_seconds());
    if (!flags->replace.len && !flags->constants.len && settings->sweeps.len < 2)
        return;
    if (settings->again || settings->resume)
        diag_fatal("an experiment repeats the workloads by itself; leave out --%s",
                   settings->again ? "again" : "resume");
    if (settings->measuring.source == SOURCE_MESA && (flags->replace.len || flags->constants.len))
        diag_fatal("only utc's layer can alter shaders; leave out --source mesa");

    size_t unaltered = declare_contenders(request);
    hand_out(request, unaltered, "replace", &flags->replace, offsetof(struct contender, folders));
    hand_out(request, unaltered, "constant", &flags->constants,
             offsetof(struct contender, constants));
    if (!settings_name_workloads(settings))
        inherit_flags(request);
    request_add_command(request, &request->commands);
    if (settings->launcher)
        strings_add(&request->commands, settings->launcher);
}

void request_finish(struct request *request)
{
    array_each (contender, &request->contenders) {
        free(contender->name);
        strings_finish(&contender->values);
        strings_finish(&contender->folders);
        strings_finish(&contender->constants);
        strings_finish(&contender->described);
        free(contender->alterations);
    }
    array_finish(&request->contenders);
    strings_finish(&request->inherited);
    strings_finish(&request->commands);
    free(request->started);
}

char *request_path(const struct request *request, const char *name)
{
    char *relative = xasprintf("%s/" EXPERIMENTS_FOLDER "/%s", request->settings->results, name);
    char *path = path_absolute(relative);
    free(relative);
    return path;
}
