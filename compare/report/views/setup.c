#include "compare/report/views/setup.h"

#include <string.h>

#include "common/experiment_vocabulary.h"
#include "common/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/fact_sentences.h"

enum { MOST_SHADERS = 3 };

static bool is_compared(const struct workload *workload)
{
    return workload->sides[SIDE_A].runs && workload->sides[SIDE_B].runs;
}

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static PRINTF_LIKE(2, 3) void add_once(struct strings *list, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xvasprintf(format, args);
    va_end(args);
    strings_add_once(list, text);
    free(text);
}

static void add_if_changed(struct strings *phrases, const char *what, const char *a, const char *b)
{
    if (differ(a, b))
        add_once(phrases, "%s %s (was %s)", what, *b ? b : "none", *a ? a : "none");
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
            add_once(phrases, "%s", strchr(*setting, '=') + 1);
        else if ((!before || differ(before, *setting)) &&
                 !(driver_is_named && chooses_driver(*setting)))
            add_once(phrases, "%s (was %s)", *setting, *value ? value : "empty");
    }
    array_each (setting, a) {
        int length = (int)strcspn(*setting, "=");
        if ((*setting)[length] && !find_setting(b, *setting) &&
            !(driver_is_named && chooses_driver(*setting)))
            add_once(phrases, "%.*s unset (was %s)", length, *setting, *setting + length + 1);
    }
}

const char *swept_setting(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        const struct provenance *a = &workload->sides[SIDE_A].provenance,
                                *b = &workload->sides[SIDE_B].provenance;
        if (a->sweep && b->sweep && !differ(a->sweep, b->sweep))
            return find_setting(&b->vars, a->sweep);
    }
    return NULL;
}

/* ---- Commands ---- */

static char *quote_words(const struct strings *words, size_t first, size_t end)
{
    struct strings quoted = {0};
    for (size_t i = first; i < end; i++)
        array_add(&quoted, text_shell_quote(words->items[i]));
    return strings_join_and_finish(&quoted, " ");
}

char *describe_words(const struct strings *words)
{
    return quote_words(words, 0, words->len);
}

const struct strings *setup_command(const struct provenance *setup)
{
    return setup->command_template.len ? &setup->command_template : &setup->command;
}

/* Leaves out the words that both begin and end with, but for a flag whose value differs. */
static void compare_words(struct strings *phrases, const char *what, const struct strings *a,
                          const struct strings *b, size_t first)
{
    size_t start = first, end_a = a->len, end_b = b->len;
    while (start < end_a && start < end_b && !differ(a->items[start], b->items[start]))
        start++;
    while (start < end_a && start < end_b && !differ(a->items[end_a - 1], b->items[end_b - 1]))
        end_a--, end_b--;
    if (start > first && start < end_a && start < end_b && *a->items[start - 1] == '-' &&
        *a->items[start] != '-')
        start--;
    char *of_a = quote_words(a, start, end_a), *of_b = quote_words(b, start, end_b);
    add_if_changed(phrases, what, of_a, of_b);
    free(of_a);
    free(of_b);
}

static void compare_commands(struct strings *phrases, const struct provenance *a,
                             const struct provenance *b)
{
    /* With one template, the vars have said it. */
    bool by_vars =
        a->command_template.len && strings_equal(&a->command_template, &b->command_template);
    if (!by_vars && a->command.len && b->command.len) {
        add_if_changed(phrases, "program", a->command.items[0], b->command.items[0]);
        compare_words(phrases, "arguments", &a->command, &b->command, 1);
    }
    char *of_a = describe_words(&a->wrapper), *of_b = describe_words(&b->wrapper);
    add_if_changed(phrases, "wrapper", of_a, of_b);
    free(of_a);
    free(of_b);
    array_each (input, &b->inputs) {
        array_each (before, &a->inputs) {
            if (input->path && before->path && !differ(input->path, before->path) &&
                differ(input->build_id, before->build_id))
                add_once(phrases, "%s build %.8s (was %.8s)", basename(input->path),
                         input->build_id, before->build_id);
        }
    }
}

/* ---- Drivers and devices ---- */

/* Names the most telling thing that differs. Returns whether anything does. */
static bool compare_drivers(struct strings *phrases, const struct provenance *a,
                            const struct provenance *b)
{
    if (differ(a->driver, b->driver))
        add_if_changed(phrases, "driver", a->driver, b->driver);
    else if (differ(a->driver_build_id, b->driver_build_id))
        add_once(phrases, "driver build %.8s (was %.8s)", b->driver_build_id, a->driver_build_id);
    else if (differ(a->driver_path, b->driver_path))
        add_if_changed(phrases, "driver", a->driver_path, b->driver_path);
    else
        return false;
    return true;
}

/* Without the versions that Mesa adds to it in brackets. NULL if it is not known. */
static char *device_name(const struct provenance *provenance)
{
    const char *name = provenance->device, *bracket = name ? strstr(name, " (") : NULL;
    return bracket ? xstrndup(name, (size_t)(bracket - name)) : xstrdup_or_null(name);
}

bool setup_was_rebuilt(const struct provenance *a, const struct provenance *b)
{
    return record_inputs_changed(&a->inputs, &b->inputs) ||
           (!differ(a->driver_path, b->driver_path) &&
            differ(a->driver_build_id, b->driver_build_id));
}

void setup_compare(struct strings *phrases, const struct provenance *a, const struct provenance *b)
{
    bool driver_is_named = compare_drivers(phrases, a, b);
    if (a->has_record && b->has_record) {
        compare_settings(phrases, &a->environment, &b->environment, driver_is_named);
        compare_settings(phrases, &a->vars, &b->vars, false);
        compare_commands(phrases, a, b);
    }
    char *of_a = device_name(a), *of_b = device_name(b);
    add_if_changed(phrases, "device", of_a, of_b);
    free(of_a);
    free(of_b);
    add_if_changed(phrases, "host", a->host, b->host);
}

static void list_edited_passes(struct strings *names, const struct workload *workload)
{
    array_each (pass, &workload->all_passes) {
        difference_list list = describe_find_differences(&pass->event);
        bool edited = false;
        array_each (difference, &list)
            edited |= params_key_is_shader(difference->key);
        char *name = edited ? describe_numbered(&pass->event) : NULL;
        if (name)
            strings_add_once(names, name);
        free(name);
        array_finish(&list);
    }
}

void setup_list_differences(struct strings *phrases, const struct comparison *comparison)
{
    struct strings edited = {0};
    array_each (workload, &comparison->workloads) {
        const struct workload_side *a = &workload->sides[SIDE_A], *b = &workload->sides[SIDE_B];
        if (!is_compared(workload))
            continue;
        setup_compare(phrases, &a->provenance, &b->provenance);
        add_if_changed(phrases, "shader cache", a->shader_cache, b->shader_cache);
        list_edited_passes(&edited, workload);
    }
    char *list = describe_some(&edited, MOST_SHADERS, ", ");
    char *inspected = xstrdup_or_null(describe_edited_shaders(comparison));
    if (list && !inspected)
        strings_addf(phrases, "the shaders of %s", list);
    strings_take(phrases, inspected);
    free(list);
}

char *describe_setup_change(const struct comparison *comparison)
{
    struct strings phrases = {0};
    bool recorded = false;
    array_each (workload, &comparison->workloads)
        recorded |= workload->sides[SIDE_A].provenance.has_record &&
                    workload->sides[SIDE_B].provenance.has_record;
    setup_list_differences(&phrases, comparison);
    if (recorded && !phrases.len)
        return xstrdup(comparison->pass_verdicts[VERDICT_ADDED] +
                               comparison->pass_verdicts[VERDICT_REMOVED]
                           ? "What differs: which passes run."
                           : "What differs: nothing that the records show.");
    char *before = xasprintf("What differs in %s: ", comparison->alias_b);
    char *text = describe_list(before, &phrases, "; ", ".");
    free(before);
    return text;
}

/* ---- What is shared ---- */

static void list_setup(struct strings *phrases, const struct workload_side *side, bool with_command)
{
    const struct provenance *setup = &side->provenance;
    char *device = device_name(setup), *command = describe_words(setup_command(setup));
    const char *parts[][2] = {{"device %s", device},
                              {"driver %s", setup->driver},
                              {"build %.8s", setup->driver_build_id},
                              {"host %s", setup->host},
                              {"shader cache %s", side->shader_cache},
                              {"command %s", with_command && *command ? command : NULL}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i][1])
            strings_addf(phrases, parts[i][0], parts[i][1]);
    }
    free(device);
    free(command);
}

char *describe_shared_setup(const struct result *result, const struct comparison *only)
{
    const struct comparison *first = only ? only : result->comparisons.items;
    struct strings shared = {0};
    for (size_t w = 0; w < first->workloads.len; w++) {
        struct strings own = {0};
        list_setup(&own, &first->workloads.items[w].sides[SIDE_A], first->workloads.len == 1);
        array_each (phrase, &own) {
            bool everywhere = true;
            array_each (comparison, &result->comparisons) {
                struct strings other = {0};
                list_setup(&other, &comparison->workloads.items[w].sides[SIDE_B], true);
                everywhere &= (only && comparison != only) || !comparison->alias_b ||
                              strings_has(&other, *phrase);
                strings_finish(&other);
            }
            if (everywhere)
                strings_add_once(&shared, *phrase);
        }
        strings_finish(&own);
    }
    return describe_list(first->alias_b ? "In common: " : "Measured with: ", &shared, ", ", ".");
}
