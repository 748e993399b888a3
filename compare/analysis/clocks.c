#include "compare/analysis/clocks.h"

#include <math.h>

/* A side that was throttled for less than this percentage of its time gets no caveat. */
#define NOTABLE_THROTTLING 5.0

/* Adds the caveats about one side. Returns its mean clock, or NAN. */
static double check_side(struct workload *workload, const struct run_pairs *pairs, enum side side)
{
    const char *alias = run_pairs_first(pairs, side)->entry->alias;
    struct strings reasons = {0};
    double hertz = 0, throttled = 0;
    unsigned clocked = 0, ramped = 0;
    array_each (run, &pairs->runs[side]) {
        if (!*run)
            continue;
        const struct record *record = &(*run)->record;
        hertz += (double)record->clock_hertz.value;
        clocked += record->clock_hertz.known;
        ramped += record->clock_ramped;
        throttled += record->throttled_percent / pairs->counts[side];
        array_each (reason, &record->throttle_reasons)
            strings_add_once(&reasons, *reason);
    }
    char *list = strings_join_and_finish(&reasons, ", ");
    if (throttled >= NOTABLE_THROTTLING)
        workload_add_caveat(workload, DOUBT_NOTHING,
                            "The GPU was throttled (%s) for %.0f%% of %s's time.", list, throttled,
                            alias);
    if (ramped)
        workload_add_caveat(workload, DOUBT_NOTHING,
                            "The GPU's clock was still rising in %u of %s's runs; longer runs or a "
                            "fixed clock would steady it.",
                            ramped, alias);
    free(list);
    return clocked ? hertz / clocked : NAN;
}

void clocks_add_caveats(struct workload *workload, const struct run_pairs *pairs)
{
    double a = check_side(workload, pairs, SIDE_A), b = check_side(workload, pairs, SIDE_B);
    if (100 * fabs(b / a - 1) > workload->design.margin)
        workload_add_caveat(workload, DOUBT_ALL,
                            "The GPU's clock was %.0f MHz for %s and %.0f MHz for %s, which alone "
                            "changes times; fix the clock and gather again.",
                            a / 1e6, run_pairs_first(pairs, SIDE_A)->entry->alias, b / 1e6,
                            run_pairs_first(pairs, SIDE_B)->entry->alias);
}
