#include "compare/report/views/setup.h"

#include <string.h>

#include "common/experiment_vocabulary.h"
#include "common/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/sentences.h"

enum { MOST_SHADERS = 3 };

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

/* Returns whether it has changed. */
static bool add_if_changed(struct strings *phrases, const char *what, const char *a, const char *b)
{
    if (differ(a, b))
        strings_add_once(phrases, words("%s %s (was %s)", what, *b ? b : "none", *a ? a : "none"));
    return differ(a, b);
}

/* ---- Variables ---- */

/* The item of a list that sets the variable that setting names, or NULL. */
static const char *find_setting(const struct strings *list, const char *setting)
{
    size_t length = strcspn(setting, "=");
    array_each (item, list) {
        if (strncmp(*item, setting, length) == 0 && (*item)[length] == '=')
            return *item;
    }
    return NULL;
}

/* These only say how the loader came to the driver. */
static bool chooses_driver(const char *setting)
{
    return text_starts_with(setting, "VK_DRIVER_FILES=") ||
           text_starts_with(setting, "VK_ICD_FILENAMES=");
}

static void compare_settings(struct strings *phrases, const struct strings *a,
                             const struct strings *b, bool driver_is_named)
{
    array_each (setting, b) {
        const char *before = find_setting(a, *setting);
        const char *value = before ? strchr(before, '=') + 1 : "unset";
        if (text_starts_with(*setting, UTC_ENV_EXPERIMENT "=") && find_setting(b, UTC_ENV_ALTERED))
            continue;
        if (!before && text_starts_with(*setting, UTC_ENV_ALTERED "="))
            strings_add_once(phrases, strchr(*setting, '=') + 1);
        else if ((!before || differ(before, *setting)) &&
                 !(driver_is_named && chooses_driver(*setting)))
            strings_add_once(phrases, words("%s (was %s)", *setting, *value ? value : "empty"));
    }
    array_each (setting, a) {
        int length = (int)strcspn(*setting, "=");
        if ((*setting)[length] && !find_setting(b, *setting) &&
            !(driver_is_named && chooses_driver(*setting)))
            strings_add_once(phrases,
                             words("%.*s unset (was %s)", length, *setting, *setting + length + 1));
    }
}

const char *swept_setting(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        const struct record *a = &workload->sides[SIDE_A].record,
                            *b = &workload->sides[SIDE_B].record;
        if (a->sweep && b->sweep && !differ(a->sweep, b->sweep))
            return find_setting(&b->vars, a->sweep);
    }
    return NULL;
}

/* ---- Commands ---- */

static const char *quote_words(const struct strings *command, size_t first, size_t end)
{
    struct strings quoted = {0};
    for (size_t i = first; i < end; i++)
        array_add(&quoted, text_shell_quote(command->items[i]));
    return quoted.len ? words_join(&quoted, " ") : "";
}

const char *describe_command(const struct strings *command)
{
    return quote_words(command, 0, command->len);
}

const struct strings *setup_command(const struct record *setup)
{
    return setup->command_template.len ? &setup->command_template : &setup->command;
}

/* Leaves out the words that both begin and end with, but for a flag whose value differs. */
static void compare_arguments(struct strings *phrases, const struct strings *a,
                              const struct strings *b)
{
    size_t start = 1, end_a = a->len, end_b = b->len;
    while (start < end_a && start < end_b && !differ(a->items[start], b->items[start]))
        start++;
    while (start < end_a && start < end_b && !differ(a->items[end_a - 1], b->items[end_b - 1]))
        end_a--, end_b--;
    if (start > 1 && start < end_a && start < end_b && *a->items[start - 1] == '-' &&
        *a->items[start] != '-')
        start--;
    add_if_changed(phrases, "arguments", quote_words(a, start, end_a),
                   quote_words(b, start, end_b));
}

static void compare_commands(struct strings *phrases, const struct record *a,
                             const struct record *b)
{
    /* With one template, the vars have said it. */
    bool by_vars =
        a->command_template.len && strings_equal(&a->command_template, &b->command_template);
    if (!by_vars && a->command.len && b->command.len) {
        add_if_changed(phrases, "program", a->command.items[0], b->command.items[0]);
        compare_arguments(phrases, &a->command, &b->command);
    }
    add_if_changed(phrases, "wrapper", describe_command(&a->wrapper),
                   describe_command(&b->wrapper));
    array_each (input, &b->inputs) {
        array_each (before, &a->inputs) {
            if (input->path && before->path && !differ(input->path, before->path) &&
                differ(input->build_id, before->build_id))
                strings_add_once(phrases, words("%s build %.8s (was %.8s)", basename(input->path),
                                                input->build_id, before->build_id));
        }
    }
}

/* ---- Drivers and devices ---- */

/* Without the versions that Mesa adds to it in brackets. NULL if it is not known. */
static const char *device_name(const struct record *record)
{
    const char *name = record->device, *bracket = name ? strstr(name, " (") : NULL;
    return bracket ? words("%.*s", (int)(bracket - name), name) : name;
}

const char *setup_driver(const struct record *setup)
{
    return WORDS_OF(" ", setup->driver, setup->driver_info);
}

static const char *short_build(const struct record *setup)
{
    return setup->driver_build_id ? words("%.8s", setup->driver_build_id) : NULL;
}

bool setup_was_rebuilt(const struct record *a, const struct record *b)
{
    return record_inputs_changed(&a->inputs, &b->inputs) ||
           (!differ(a->driver_path, b->driver_path) &&
            differ(a->driver_build_id, b->driver_build_id));
}

void setup_compare(struct strings *phrases, const struct record *a, const struct record *b)
{
    /* The first of these that differs is the most telling. */
    bool driver_is_named =
        add_if_changed(phrases, "driver", setup_driver(a), setup_driver(b)) ||
        add_if_changed(phrases, "driver build", short_build(a), short_build(b)) ||
        add_if_changed(phrases, "driver", a->driver_path, b->driver_path);
    if (a->workload && b->workload) {
        compare_settings(phrases, &a->environment, &b->environment, driver_is_named);
        compare_settings(phrases, &a->vars, &b->vars, false);
        compare_commands(phrases, a, b);
    }
    add_if_changed(phrases, "device", device_name(a), device_name(b));
    add_if_changed(phrases, "host", a->host, b->host);
}

static void list_edited_passes(struct strings *names, const struct workload *workload)
{
    array_each (pass, &workload->all_passes) {
        difference_list list = describe_find_differences(&pass->event);
        array_each (difference, &list) {
            if (params_key_is_shader(difference->key))
                strings_add_once(names, describe_numbered(&pass->event));
        }
        array_finish(&list);
    }
}

struct strings setup_list_differences(const struct comparison *comparison)
{
    struct strings phrases = {0}, edited = {0};
    array_each (workload, &comparison->workloads) {
        const struct workload_side *a = &workload->sides[SIDE_A], *b = &workload->sides[SIDE_B];
        if (!a->runs || !b->runs)
            continue;
        setup_compare(&phrases, &a->record, &b->record);
        add_if_changed(&phrases, "shader cache", a->shader_cache, b->shader_cache);
        list_edited_passes(&edited, workload);
    }
    const char *by_hash =
        words_around("the shaders of ", words_some(&edited, MOST_SHADERS, ", "), "");
    const char *inspected = describe_edited_shaders(comparison);
    words_add(&phrases, inspected ? inspected : by_hash);
    return phrases;
}

const char *describe_setup_change(const struct comparison *comparison)
{
    struct strings phrases = setup_list_differences(comparison);
    if (phrases.len)
        return words("What differs in %s: %s.", comparison->alias_b, words_join(&phrases, "; "));
    bool recorded = false;
    array_each (workload, &comparison->workloads)
        recorded |=
            workload->sides[SIDE_A].record.workload && workload->sides[SIDE_B].record.workload;
    if (!recorded)
        return NULL;
    return comparison->pass_verdicts[VERDICT_ADDED] + comparison->pass_verdicts[VERDICT_REMOVED]
               ? "What differs: which passes run."
               : "What differs: nothing that the records show.";
}

/* ---- What is shared ---- */

enum { SETUP_COMMAND = 5, SETUP_PARTS };

/* NULL if it is not known. */
static const char *describe_part(const struct workload_side *side, size_t part)
{
    const struct record *setup = &side->record;
    const char *parts[SETUP_PARTS][2] = {
        {"device ", device_name(setup)},
        {"driver ", setup_driver(setup)},
        {"build ", short_build(setup)},
        {"host ", setup->host},
        {"shader cache ", side->shader_cache},
        {"command ", setup_command(setup)->len ? describe_command(setup_command(setup)) : NULL}};
    return words_around(parts[part][0], parts[part][1], "");
}

const char *describe_shared_setup(const struct result *result, const struct comparison *only)
{
    const struct comparison *first = only ? only : result->comparisons.items;
    struct strings shared = {0};
    for (size_t w = 0; w < first->workloads.len; w++) {
        for (size_t part = 0; part < (first->workloads.len == 1 ? SETUP_PARTS : SETUP_COMMAND);
             part++) {
            const char *phrase = describe_part(&first->workloads.items[w].sides[SIDE_A], part);
            array_each (comparison, &result->comparisons) {
                const char *other =
                    describe_part(&comparison->workloads.items[w].sides[SIDE_B], part);
                if (comparison->alias_b && (!only || comparison == only) &&
                    (!other || differ(phrase, other)))
                    phrase = NULL;
            }
            if (phrase)
                strings_add_once(&shared, phrase);
        }
    }
    return words_around(
        first->alias_b ? "In common: " : "Measured with: ", words_join(&shared, ", "), ".");
}
