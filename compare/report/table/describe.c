#include "compare/report/table/describe.h"

#include <math.h>

/* Units and decimals are chosen for the value as rounded, so 999.97 µs is 1.000 ms. */
static const char *describe_time(double ns, int digits, const char *plus)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double size = fabs(ns), carry = 1 - 0.5 * pow(10, -digits);
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && size >= (unit ? 1000 * carry : 999.5); unit++)
        size /= 1000;
    int decimals = unit ? digits - 1 - (size >= 10 * carry) - (size >= 100 * carry) : 0;
    /* A fragment may take a fraction of a nanosecond. */
    if (!*plus && !unit && size < 100 && size != trunc(size))
        return words("%.3g ns", ns);
    const char *sign = fabs(ns) <= 0.5 ? "" : ns < 0 ? "-" : plus;
    return isnan(ns) ? "" : words("%s%.*f %s", sign, decimals, size, units[unit]);
}

const char *describe_duration(double ns)
{
    return describe_time(ns, 4, "");
}

const char *describe_delta(double ns)
{
    return describe_time(ns, 3, "+");
}

/* So that a small change does not read as -0.0, nor an interval as reaching zero. */
static int percent_decimals(double percent)
{
    double size = fabs(percent);
    return size == 0 ? 1 : size < 0.0095 ? 3 : size < 0.095 ? 2 : size < 999.95 ? 1 : 0;
}

const char *describe_percent(double percent)
{
    return isnan(percent) ? "" : words("%+.*f%%", percent_decimals(percent), percent);
}

/* It could be half or it could be double, so its ends would tell a reader nothing. */
bool interval_says_nothing(double low, double high)
{
    return low < 0 && high > 0 && 100 + high > 4 * (100 + low);
}

const char *describe_interval(double low, double high)
{
    if (isnan(low) || isnan(high))
        return "";
    return interval_says_nothing(low, high)
               ? "(too few runs yet)"
               : words("[%+.*f, %+.*f]", percent_decimals(low), low, percent_decimals(high), high);
}

const char *describe_change(const struct change *change)
{
    if (isnan(change->percent))
        return isnan(change->delta_ns) ? "" : "up from nothing";
    return WORDS_OF(" ", describe_percent(change->percent),
                    describe_interval(change->low_percent, change->high_percent));
}

const char *describe_outcome(const struct finding *finding)
{
    const char *percent = describe_percent(finding->change.percent);
    return finding->verdict == VERDICT_INCONCLUSIVE
               ? words("%s?", percent)
               : WORDS_OF(" ", percent, verdict_name(finding->verdict));
}

const char *describe_count(double count)
{
    return isnan(count) ? "" : words(count < 10 ? "%.2g" : "%.0f", count);
}

const char *describe_amount(double amount)
{
    bool in_full = fabs(amount) >= 1000 && fabs(amount) <= 1e15;
    return isnan(amount) ? "" : words(in_full ? "%.0f" : "%.4g", amount);
}

/* Two digits, but never 100% for less than all. */
const char *describe_share(double percent)
{
    if (percent >= 99.5 && percent < 100)
        return "over 99%";
    int decimals = percent >= 9.95 || !(percent > 0) ? 0 : 1 - (int)floor(log10(percent * 1.005));
    return isnan(percent) ? "" : words("%.*f%%", decimals, percent);
}
