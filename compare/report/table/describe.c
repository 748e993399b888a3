#include "compare/report/table/describe.h"

#include <math.h>
#include <string.h>

#include "common/text.h"

static PRINTF_LIKE(2, 3) struct phrase phrase_unless_nan(double number, const char *format, ...)
{
    struct phrase phrase = {""};
    va_list args;
    va_start(args, format);
    if (!isnan(number))
        vsnprintf(phrase.text, sizeof(phrase.text), format, args);
    va_end(args);
    return phrase;
}

/* Units and decimals are chosen for the value as rounded, so 999.97 µs is 1.000 ms. */
static struct phrase time_phrase(double ns, int digits, const char *plus)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double size = fabs(ns), carry = 1 - 0.5 * pow(10, -digits);
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && size >= (unit ? 1000 * carry : 999.5); unit++)
        size /= 1000;
    int decimals = unit ? digits - 1 - (size >= 10 * carry) - (size >= 100 * carry) : 0;
    const char *sign = fabs(ns) <= 0.5 ? "" : ns < 0 ? "-" : plus;
    return phrase_unless_nan(ns, "%s%.*f %s", sign, decimals, size, units[unit]);
}

struct phrase describe_duration(double ns)
{
    return time_phrase(ns, 4, "");
}

struct phrase describe_delta(double ns)
{
    return time_phrase(ns, 3, "+");
}

/* A change too small for one decimal would otherwise read as -0.0. */
static int percent_decimals(double percent)
{
    return percent != 0 && fabs(percent) < 0.095 ? 2 : fabs(percent) < 999.95 ? 1 : 0;
}

struct phrase describe_percent(double percent)
{
    return phrase_unless_nan(percent, "%+.*f%%", percent_decimals(percent), percent);
}

struct phrase describe_interval(double low, double high)
{
    return phrase_unless_nan(isnan(low) ? low : high, "[%+.*f, %+.*f]", percent_decimals(low), low,
                             percent_decimals(high), high);
}

struct phrase describe_pvalue(double pvalue)
{
    if (pvalue < 1e-99)
        return (struct phrase){"<1e-99"};
    return phrase_unless_nan(pvalue, pvalue < 0.001 ? "%.0e" : "%.3f", pvalue);
}

struct phrase describe_confidence(const struct criteria *criteria)
{
    return phrase_unless_nan(criteria->alpha, "%.6g%%", 100 * (1 - criteria->alpha));
}

static char *join_and_finish(struct strings *parts, const char *separator)
{
    char *text = strings_join(parts, separator);
    strings_finish(parts);
    return text;
}

/* Keys that are written together as 8x8x1, as each driver names them. */
static const struct {
    const char *keys[3], *unit;
} extents[] = {
    {{"width", "height"}, ""},
    {{"num_groups_x", "num_groups_y", "num_groups_z"}, " groups"},
    {{"group_x", "group_y", "group_z"}, " groups"},
};

/* unit follows the value; one is the whole text for a value of 1 or true, where that differs. */
static const struct {
    const char *key, *unit, *one;
} traits[] = {
    {"op", "", NULL},
    {"format", "", NULL},
    {"indirect", NULL, "indirect"},
    {"attachment_count", " att", NULL},
    {"att_count", " att", NULL},
    {"maxSamples", "x MSAA", ""},
    {"msaa", "x MSAA", ""},
    {"drawCount", " draws", "1 draw"},
};

static void add_extent(struct strings *parts, const struct params *params, size_t which)
{
    struct strings sizes = {0};
    for (size_t i = 0; i < COUNT_OF(extents[which].keys) && extents[which].keys[i]; i++) {
        const char *size = params_get(params, extents[which].keys[i]);
        if (size)
            strings_add(&sizes, size);
    }
    char *text = join_and_finish(&sizes, "x");
    if (*text)
        strings_addf(parts, "%s%s", text, extents[which].unit);
    free(text);
}

char *describe_shape(const struct params *params)
{
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(extents); i++)
        add_extent(&parts, params, i);
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const char *value = params_get(params, traits[i].key);
        if (!value || !*value)
            continue;
        if (traits[i].one && (strcmp(value, "1") == 0 || strcmp(value, "true") == 0)) {
            if (*traits[i].one)
                strings_add(&parts, traits[i].one);
        } else if (traits[i].unit) {
            strings_addf(&parts, "%s%s", value, traits[i].unit);
        }
    }
    return join_and_finish(&parts, ", ");
}

/* The layer writes one hash for all stages; Mesa's drivers write one for each (vs_hash, ...). */
char *describe_shaders(const struct params *params)
{
    struct strings hashes = {0};
    params_each (param, params) {
        if (*param.value && (strcmp(param.key, "shaders") == 0 ||
                             strcmp(param.key, "shader") == 0 || strcasestr(param.key, "hash")))
            strings_add(&hashes, param.value);
    }
    return join_and_finish(&hashes, "+");
}

char *describe_title(const struct params *params, const char *kind)
{
    /* A label's own span has its text, and the path of those around it. */
    const char *label = params_label(params), *outer = params_get(params, "label");
    if (label && outer && *outer && outer != label)
        return xasprintf("%s/%s", outer, label);
    char *title = label ? xstrdup(label) : describe_shape(params);
    if (*title)
        return title;
    free(title);
    return xstrdup(kind);
}

enum side event_main_side(const struct event *event)
{
    return event->sides[SIDE_A].present ? SIDE_A : SIDE_B;
}

difference_list describe_find_differences(const struct params *a, const struct params *b)
{
    difference_list list = {0};
    size_t size = params_size(a);
    if (size == params_size(b) && (!size || memcmp(a, b, size) == 0))
        return list;

    params_each (param, a) {
        const char *other = params_get(b, param.key);
        if ((!other || strcmp(other, param.value) != 0) && !params_key_is_volatile(param.key))
            array_add(&list, (struct difference){param.key, param.value, other});
    }
    params_each (param, b) {
        if (!params_get(a, param.key) && !params_key_is_volatile(param.key))
            array_add(&list, (struct difference){param.key, NULL, param.value});
    }
    return list;
}

static const char *visible(const char *value)
{
    return !value ? "(absent)" : *value ? value : "(empty)";
}

char *describe_differences(const struct params *a, const struct params *b)
{
    struct strings parts = {0};
    difference_list list = describe_find_differences(a, b);
    array_each (item, &list)
        strings_addf(&parts, "%s: %s → %s", item->key, visible(item->a), visible(item->b));
    array_finish(&list);
    return join_and_finish(&parts, ", ");
}

char *describe_provenance(const struct provenance *provenance)
{
    struct strings parts = {0};
    if (provenance->device)
        strings_add(&parts, provenance->device);
    if (provenance->driver || provenance->driver_path)
        strings_add(&parts, provenance->driver ? provenance->driver : provenance->driver_path);
    if (provenance->driver_build_id)
        strings_addf(&parts, "build %.8s", provenance->driver_build_id);
    return join_and_finish(&parts, ", ");
}

/* A direction is claimed only where the whole interval lies on one side of zero. */
static const char *direction(const struct total *total)
{
    const struct change *change = &total->change;
    bool firm = total->evidence != EVIDENCE_FRAMES;
    if (change->low_percent > 0)
        return firm ? "is slower than" : "looks slower than";
    if (change->high_percent < 0)
        return firm ? "is faster than" : "looks faster than";
    return isnan(change->low_percent) ? "against" : "is not clearly different from";
}

char *describe_total(const struct result *result, const struct comparison *comparison)
{
    const struct change *change = &comparison->total.change;
    if (!comparison->total.events)
        return xasprintf("No event of %s could be compared with %s.", comparison->alias_b,
                         result->alias_a);

    struct phrase interval = describe_interval(change->low_percent, change->high_percent);
    char *range = *interval.text
                      ? xasprintf("%s interval %s", describe_confidence(&result->criteria).text,
                                  interval.text)
                      : xstrdup("no interval");
    char *text = xasprintf(
        "In total, %s %s %s: %s (%s), %s → %s.", comparison->alias_b, direction(&comparison->total),
        result->alias_a, describe_percent(change->percent).text, range,
        describe_duration(change->ns[SIDE_A]).text, describe_duration(change->ns[SIDE_B]).text);
    free(range);
    return text;
}

const char *describe_evidence(enum evidence evidence)
{
    static const char *const sentences[] = {
        [EVIDENCE_PAIRED] = "Evidence: paired, from interleaved runs.",
        [EVIDENCE_SEQUENTIAL] =
            "Evidence: sequential, from separate gathers; drift can look like a change.",
        [EVIDENCE_FRAMES] = "Evidence: frames, not runs, so the verdicts are provisional.",
    };
    return sentences[evidence];
}

char *describe_margin(const struct criteria *criteria)
{
    return xasprintf("\"Same\" means shown to be within ±%g%%; \"inconclusive\" means that the "
                     "data cannot tell.",
                     criteria->margin);
}

char *describe_sensitivity(const struct sensitivity *sensitivity)
{
    if (!isfinite(sensitivity->detectable_percent))
        return NULL;
    char *smaller =
        sensitivity->loops_needed
            ? xasprintf("; one of %.3g%% would need about %u loop%s", sensitivity->smaller_percent,
                        sensitivity->loops_needed, text_plural(sensitivity->loops_needed))
            : xstrdup("");
    char *text = xasprintf("The smallest change detectable in a typical event is about %.*f%%%s.",
                           percent_decimals(sensitivity->detectable_percent),
                           sensitivity->detectable_percent, smaller);
    free(smaller);
    return text;
}
