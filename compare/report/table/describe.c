#include "compare/report/table/describe.h"

#include <math.h>
#include <stdarg.h>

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
    /* A fragment may take a fraction of a nanosecond. */
    if (!*plus && !unit && size < 100 && size != trunc(size))
        return phrase_unless_nan(ns, "%.3g ns", ns);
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

/* A small change would otherwise read as -0.0, and an interval as reaching zero when it does not.
 */
static int percent_decimals(double percent)
{
    double size = fabs(percent);
    return size == 0 ? 1 : size < 0.0095 ? 3 : size < 0.095 ? 2 : size < 999.95 ? 1 : 0;
}

struct phrase describe_percent(double percent)
{
    return phrase_unless_nan(percent, "%+.*f%%", percent_decimals(percent), percent);
}

/* It could be half or it could be double, so its ends would tell a reader nothing. */
bool interval_says_nothing(double low, double high)
{
    return low < 0 && high > 0 && 100 + high > 4 * (100 + low);
}

struct phrase describe_interval(double low, double high)
{
    if (interval_says_nothing(low, high))
        return (struct phrase){"(too few runs yet)"};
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

struct phrase describe_change(const struct change *change)
{
    if (isnan(change->percent))
        return phrase_unless_nan(change->delta_ns, "up from nothing");
    struct phrase interval = describe_interval(change->low_percent, change->high_percent);
    return phrase_unless_nan(0, "%s%s%s", describe_percent(change->percent).text,
                             *interval.text ? " " : "", interval.text);
}

struct phrase describe_outcome(const struct finding *finding)
{
    struct phrase percent = describe_percent(finding->change.percent);
    if (finding->verdict == VERDICT_INCONCLUSIVE)
        return phrase_unless_nan(0, "%s?", percent.text);
    return phrase_unless_nan(0, "%s%s%s", percent.text, *percent.text ? " " : "",
                             verdict_name(finding->verdict));
}

struct phrase describe_count(double count)
{
    return phrase_unless_nan(count, count < 10 ? "%.2g" : "%.0f", count);
}

struct phrase describe_amount(double amount)
{
    return phrase_unless_nan(amount, fabs(amount) < 1000 || fabs(amount) > 1e15 ? "%.4g" : "%.0f",
                             amount);
}

/* Two digits, but never 100% for less than all. */
struct phrase describe_share(double percent)
{
    if (percent >= 99.5 && percent < 100)
        return (struct phrase){"over 99%"};
    int decimals = percent >= 9.95 || !(percent > 0) ? 0 : 1 - (int)floor(log10(percent * 1.005));
    return phrase_unless_nan(percent, "%.*f%%", decimals, percent);
}

struct phrase describe_energy(double nanojoules)
{
    return phrase_unless_nan(nanojoules, nanojoules < 1e9 ? "%.4g mJ" : "%.0f mJ",
                             nanojoules / 1e6);
}

char *describe_list(const char *before, struct strings *list, const char *separator,
                    const char *after)
{
    char *joined = strings_join_or_null(list, separator);
    char *text = joined ? xasprintf("%s%s%s", before, joined, after) : NULL;
    free(joined);
    return text;
}

char *describe_some(struct strings *list, size_t most, const char *separator)
{
    size_t count = list->len;
    while (list->len > most)
        free(list->items[--list->len]);
    return describe_list("", list, separator,
                         count > most ? phrase_unless_nan(0, " and %zu more", count - most).text
                                      : "");
}

struct phrase describe_bytes(double bytes)
{
    double mebibytes = bytes / (1 << 20);
    return phrase_unless_nan(bytes, "%.*f MiB", mebibytes < 99.95, mebibytes);
}
