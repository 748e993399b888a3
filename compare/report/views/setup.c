#include "compare/report/views/setup.h"

#include <string.h>

#include "common/text.h"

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
        if ((!before || differ(before, *setting)) && !(driver_is_named && chooses_driver(*setting)))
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
    char *of_a = quote_words(&a->wrapper, 0, a->wrapper.len),
         *of_b = quote_words(&b->wrapper, 0, b->wrapper.len);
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

void setup_list_differences(struct strings *phrases, const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        const struct workload_side *a = &workload->sides[SIDE_A], *b = &workload->sides[SIDE_B];
        if (!is_compared(workload))
            continue;
        setup_compare(phrases, &a->provenance, &b->provenance);
        add_if_changed(phrases, "shader cache", a->shader_cache, b->shader_cache);
    }
}

bool setup_is_recorded(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (workload->sides[SIDE_A].provenance.has_record &&
            workload->sides[SIDE_B].provenance.has_record)
            return true;
    }
    return false;
}

/* ---- What is shared ---- */

static char *describe_runs(const struct comparison *comparison, enum side side)
{
    uint32_t fewest = UINT32_MAX, most = 0;
    array_each (workload, &comparison->workloads) {
        uint32_t runs = workload->sides[side].runs;
        fewest = runs && runs < fewest ? runs : fewest;
        most = runs > most ? runs : most;
    }
    return fewest < most ? xasprintf("%u to %u runs", fewest, most)
                         : xasprintf("%u run%s", most, text_plural(most));
}

static void add_evidence(struct strings *sentences, const struct result *result,
                         const struct comparison *comparison)
{
    char *of_a = describe_runs(comparison, SIDE_A), *of_b = describe_runs(comparison, SIDE_B);
    char *runs = differ(of_a, of_b) ? xasprintf("%s of %s and %s of %s", of_a, result->alias_a,
                                                of_b, comparison->alias_b)
                                    : xasprintf("%s a side", of_a);
    strings_addf(sentences, "Evidence: %s, from %s%s.", evidence_name(comparison->overall.evidence),
                 runs, comparison->in_turns ? " that took turns" : "");
    free(runs);
    free(of_a);
    free(of_b);
}

static void add_if_shared(struct strings *phrases, const char *what, const char *a, const char *b)
{
    if (a && b && !differ(a, b))
        add_once(phrases, "%s %s", what, a);
}

static void list_shared(struct strings *phrases, const struct workload_side sides[SIDES],
                        bool with_command)
{
    const struct provenance *a = &sides[SIDE_A].provenance, *b = &sides[SIDE_B].provenance;
    char *of_a = device_name(a), *of_b = device_name(b);
    add_if_shared(phrases, "device", of_a, of_b);
    free(of_a);
    free(of_b);
    add_if_shared(phrases, "driver", a->driver, b->driver);
    if (a->driver_build_id && b->driver_build_id && !differ(a->driver_build_id, b->driver_build_id))
        add_once(phrases, "build %.8s", a->driver_build_id);
    add_if_shared(phrases, "host", a->host, b->host);
    add_if_shared(phrases, "shader cache", sides[SIDE_A].shader_cache, sides[SIDE_B].shader_cache);

    const struct strings *words_a = a->command_template.len ? &a->command_template : &a->command,
                         *words_b = b->command_template.len ? &b->command_template : &b->command;
    if (with_command && words_a->len && strings_equal(words_a, words_b)) {
        char *command = quote_words(words_a, 0, words_a->len);
        add_once(phrases, "command %s", command);
        free(command);
    }
}

static void list_shared_by(struct strings *phrases, const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (is_compared(workload))
            list_shared(phrases, workload->sides, comparison->workloads.len == 1);
    }
}

static void keep_shared_by(struct strings *phrases, const struct comparison *comparison)
{
    struct strings own = {0}, both = {0};
    list_shared_by(&own, comparison);
    array_each (phrase, phrases) {
        if (!own.len || strings_has(&own, *phrase))
            strings_add(&both, *phrase);
    }
    strings_finish(&own);
    strings_finish(phrases);
    *phrases = both;
}

void setup_list_shared(struct strings *sentences, const struct result *result,
                       const struct comparison *only)
{
    const struct comparison *weakest = NULL;
    array_each (comparison, &result->comparisons) {
        if ((!only || comparison == only) && finding_is_matched(&comparison->overall) &&
            (!weakest || comparison->overall.evidence > weakest->overall.evidence))
            weakest = comparison;
    }
    if (!weakest)
        return;
    add_evidence(sentences, result, weakest);
    struct strings phrases = {0};
    list_shared_by(&phrases, weakest);
    for (size_t i = 0; !only && i < result->comparisons.len; i++)
        keep_shared_by(&phrases, &result->comparisons.items[i]);
    char *list = strings_join_and_finish(&phrases, ", ");
    if (*list)
        strings_addf(sentences, "In common: %s.", list);
    free(list);
}
