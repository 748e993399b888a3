#include "gather/plan/alias.h"

#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/* Loaders before 1.3.207 know only the second. */
static const char *const driver_variables[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};

static void check_name(const struct aliases *earlier, const char *name)
{
    if (name[strspn(name, NAME_CHARACTERS)] || !name[strspn(name, ".")])
        diag_fatal("'%s' cannot be an alias name; use letters, digits and ._-", name);
    array_each (alias, earlier) {
        if (strcmp(alias->name, name) == 0)
            diag_fatal("--alias %s is given twice; give each alias its own name", name);
    }
}

static _Noreturn void refuse_scope(const struct settings *settings, const char *flag,
                                   const char *text, const char *scope)
{
    const char *nearest = text_nearest(scope, &settings->aliases);
    if (nearest)
        diag_fatal("--%s %s: no alias '%s' is declared; did you mean %s?", flag, text, scope,
                   nearest);
    diag_fatal("--%s %s: no alias '%s' is declared; add --alias %s, or use one of: %s", flag, text,
               scope, scope, strings_join(&settings->aliases, ", "));
}

/* Adds the values of a flag that are meant for one alias alone or, given NULL, for all. */
static void select_values(struct strings *values, const struct settings *settings, const char *flag,
                          const struct strings *given, const char *alias)
{
    array_each (text, given) {
        size_t length = strspn(*text, NAME_CHARACTERS);
        if (!length || (*text)[length] != ':') {
            if (!alias)
                strings_add(values, *text);
            continue;
        }
        char *scope = xstrndup(*text, length);
        if (!strings_has(&settings->aliases, scope))
            refuse_scope(settings, flag, *text, scope);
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

static void set_variables(struct alias *alias, const struct strings *values)
{
    array_each (variable, values) {
        size_t length = strcspn(*variable, "= \t");
        if (!length || (*variable)[length] != '=')
            diag_fatal("--env takes NAME=VALUE or ALIAS:NAME=VALUE, not '%s'", *variable);
        environment_put(&alias->variables, *variable);
    }
}

static void add_wrappers(struct alias *alias, const struct strings *values)
{
    array_each (wrapper, values)
        words_split_flag(&alias->wrapper, "wrapper", *wrapper);
}

static void apply_flags(struct alias *alias, const struct settings *settings, const char *scope)
{
    const struct {
        const char *name;
        const struct strings *given;
        void (*apply)(struct alias *alias, const struct strings *values);
    } flags[] = {
        {"icd", &settings->icds, set_icd},
        {"env", &settings->variables, set_variables},
        {"wrapper", &settings->wrappers, add_wrappers},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        struct strings values = {0};
        select_values(&values, settings, flags[i].name, flags[i].given, scope);
        flags[i].apply(alias, &values);
        strings_finish(&values);
    }
}

void aliases_init(struct aliases *aliases, const struct settings *settings)
{
    *aliases = (struct aliases){0};
    if (!settings->aliases.len)
        diag_fatal("name what to measure, as in: utc-gather --alias default -- vkcube --c 100\n"
                   "'utc-gather --help' shows the other forms");
    array_each (name, &settings->aliases) {
        check_name(aliases, *name);
        struct alias *alias = array_push(aliases, (struct alias){.name = *name});
        apply_flags(alias, settings, NULL);
        apply_flags(alias, settings, *name);
    }
}

void aliases_finish(struct aliases *aliases)
{
    array_each (alias, aliases) {
        free(alias->icd);
        strings_finish(&alias->variables);
        strings_finish(&alias->wrapper);
    }
    array_finish(aliases);
}

void alias_environment(const struct alias *alias, const struct measuring *measuring,
                       struct strings *environment)
{
    environment_inherit(environment);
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
