#include "gather/plan/alias.h"

#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"

/* Loaders before 1.3.207 know only the second. */
static const char *const driver_variables[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};

static _Noreturn void refuse_scope(const struct strings *declared, const char *flag,
                                   const char *text, const char *scope)
{
    const char *nearest = text_nearest(scope, declared);
    if (nearest)
        diag_fatal("--%s %s: no alias '%s' is declared; did you mean %s?", flag, text, scope,
                   nearest);
    diag_fatal("--%s %s: no alias '%s' is declared; add --alias %s, or use one of: %s", flag, text,
               scope, scope, strings_join(declared, ", "));
}

/* Adds the values of a flag that are meant for one alias alone or, given NULL, for all. */
static void select_values(struct strings *values, const struct strings *declared, const char *flag,
                          const struct strings *given, const char *alias)
{
    array_each (text, given) {
        size_t length = strspn(*text, ALIAS_CHARACTERS);
        if (!length || (*text)[length] != ':') {
            if (!alias)
                strings_add(values, *text);
            continue;
        }
        char *scope = xstrndup(*text, length);
        if (!strings_has(declared, scope))
            refuse_scope(declared, flag, *text, scope);
        if (alias && strcmp(scope, alias) == 0)
            strings_add(values, *text + length + 1);
        free(scope);
    }
}

static void set_icd(struct alias *alias, const struct strings *values)
{
    if (values->len > 1)
        diag_fatal("alias %s is given --icd twice; write --icd ALIAS:FILE for each alias",
                   alias->name);
    array_each (value, values) {
        struct strings given = {0}, absolute = {0};
        strings_split(&given, *value, ':');
        if (!given.len)
            diag_fatal("--icd of alias %s is empty; name a driver manifest", alias->name);
        array_each (path, &given)
            array_add(&absolute, path_absolute(*path));
        free(alias->icd);
        alias->icd = strings_join(&absolute, ":");
        strings_finish(&given);
        strings_finish(&absolute);
    }
}

static void put_pairs(struct strings *pairs, const char *flag, const struct strings *values)
{
    array_each (pair, values) {
        size_t length = strcspn(*pair, "= \t{}");
        if (!length || (*pair)[length] != '=')
            diag_fatal("--%s takes NAME=VALUE or ALIAS:NAME=VALUE, not '%s'", flag, *pair);
        environment_put(pairs, *pair);
    }
}

static void set_variables(struct alias *alias, const struct strings *values)
{
    put_pairs(&alias->variables, "env", values);
}

static void set_vars(struct alias *alias, const struct strings *values)
{
    put_pairs(&alias->vars, "var", values);
}

static void add_wrappers(struct alias *alias, const struct strings *values)
{
    array_each (wrapper, values)
        words_split_flag(&alias->wrapper, "wrapper", *wrapper);
}

static void apply_flags(struct alias *alias, const struct settings *settings,
                        const struct strings *declared, const char *scope)
{
    const struct {
        const char *name;
        const struct strings *given;
        void (*apply)(struct alias *alias, const struct strings *values);
    } flags[] = {
        {"icd", &settings->icds, set_icd},
        {"env", &settings->variables, set_variables},
        {"wrapper", &settings->wrappers, add_wrappers},
        {"var", &settings->vars, set_vars},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        struct strings values = {0};
        select_values(&values, declared, flags[i].name, flags[i].given, scope);
        flags[i].apply(alias, &values);
        strings_finish(&values);
    }
}

static void alias_restore(struct alias *alias, const struct settings *settings,
                          const struct record *earlier)
{
    alias->restored = true;
    alias->icd = xstrdup_or_null(earlier->icd);
    alias->sweep = xstrdup_or_null(earlier->sweep);
    environment_put_all(&alias->variables, &earlier->environment);
    array_each (var, &earlier->vars) {
        if (strchr(*var, '='))
            environment_put(&alias->vars, *var);
    }
    /* These two come from the measuring flags, which carry over with the workload. */
    if (earlier->events || settings->measuring.events)
        environment_unset(&alias->variables, UTC_ENV_EVENTS);
    if (earlier->frame_end || settings->measuring.frame_end)
        environment_unset(&alias->variables, UTC_ENV_FRAME_END);
}

static void alias_take_sweep(struct alias *alias, const struct settings *settings)
{
    const struct sweep *sweep = &settings->sweep;
    for (size_t i = 0; i < sweep->values.len; i++) {
        if (strcmp(settings->aliases.items[i], alias->name) != 0)
            continue;
        alias->sweep = xstrdup(sweep->name);
        environment_set(&alias->variables, sweep->name, sweep->values.items[i]);
        environment_set(&alias->vars, sweep->name, sweep->values.items[i]);
    }
}

struct alias *alias_create(const char *name, const struct settings *settings,
                           const struct strings *declared, const struct record *earlier)
{
    struct alias *alias = xcalloc(1, sizeof(*alias));
    alias->name = xstrdup(name);
    if (earlier)
        alias_restore(alias, settings, earlier);
    apply_flags(alias, settings, declared, NULL);
    alias_take_sweep(alias, settings);
    apply_flags(alias, settings, declared, name);
    if (earlier && !alias->wrapper.len)
        words_append(&alias->wrapper, &earlier->wrapper);
    return alias;
}

void alias_destroy(struct alias *alias)
{
    free(alias->name);
    free(alias->icd);
    strings_finish(&alias->variables);
    strings_finish(&alias->wrapper);
    strings_finish(&alias->vars);
    strings_finish(&alias->inherited);
    free(alias->sweep);
    free(alias);
}

bool alias_equal(const struct alias *a, const struct alias *b)
{
    return strcmp(a->name, b->name) == 0 && a->is_kept == b->is_kept &&
           strcmp(a->icd ? a->icd : "", b->icd ? b->icd : "") == 0 &&
           strings_equal(&a->variables, &b->variables) && strings_equal(&a->wrapper, &b->wrapper) &&
           strings_equal(&a->vars, &b->vars);
}

void alias_flags(const struct alias *alias, struct strings *words)
{
    words_add_flag(words, "--icd", alias->icd);
    array_each (variable, &alias->variables)
        words_add_flag(words, "--env", *variable);
    char *wrapper = words_quote(&alias->wrapper);
    words_add_flag(words, "--wrapper", *wrapper ? wrapper : NULL);
    free(wrapper);
    array_each (var, &alias->vars) {
        if (!alias->sweep || !strings_has(&alias->variables, *var))
            words_add_flag(words, "--var", *var);
    }
}

const char *alias_search_path(const struct alias *alias)
{
    if (environment_has(&alias->variables, "PATH"))
        return environment_get(&alias->variables, "PATH");
    return alias->is_kept ? environment_get(&alias->inherited, "PATH") : getenv("PATH");
}

void alias_environment(const struct alias *alias, const struct measuring *measuring,
                       struct strings *environment)
{
    if (alias->is_kept)
        environment_inherit_lasting(environment, &alias->inherited);
    else
        environment_inherit(environment, !alias->restored);
    if (measuring->events)
        environment_set(environment, UTC_ENV_EVENTS, measuring->events);
    if (measuring->frame_end)
        environment_set(environment, UTC_ENV_FRAME_END, measuring->frame_end);
    environment_put_all(environment, &alias->variables);
    for (size_t i = 0; alias->icd && i < COUNT_OF(driver_variables); i++)
        environment_set(environment, driver_variables[i], alias->icd);
}

void alias_recorded_environment(const struct alias *alias, const struct measuring *measuring,
                                struct strings *recorded)
{
    struct strings all = {0};
    alias_environment(alias, measuring, &all);
    for (size_t i = 0; alias->icd && i < COUNT_OF(driver_variables); i++)
        environment_unset(&all, driver_variables[i]);
    array_each (variable, &all) {
        if (strings_has(&alias->variables, *variable) || environment_is_graphics(*variable))
            strings_add(recorded, *variable);
    }
    strings_sort(recorded);
    strings_finish(&all);
}
