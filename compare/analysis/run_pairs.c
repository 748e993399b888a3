#include "compare/analysis/run_pairs.h"

#include <math.h>
#include <string.h>

static bool same_gather(const struct loaded_run *a, const struct loaded_run *b)
{
    const char *gather = a->record.gather_id, *other = b->record.gather_id;
    return gather && other && strcmp(gather, other) == 0;
}

static bool ran_together(const struct loaded_run *a, const struct loaded_run *b, bool by_loop)
{
    return a->entry->loop == b->entry->loop && a->entry->operand == b->entry->operand &&
           (by_loop || same_gather(a, b));
}

static void keep_paired_runs(struct run_pairs *pairs)
{
    for (int side = 0; side < SIDES; side++) {
        pairs->runs[side].len = 0;
        array_each (pair, &pairs->pairs)
            array_add(&pairs->runs[side], pair->runs[side]);
    }
}

void run_pairs_init(struct run_pairs *pairs, const struct alias_runs *a, const struct alias_runs *b,
                    bool by_loop)
{
    *pairs = (struct run_pairs){.aliases = {a, b}};
    for (int side = 0; side < SIDES; side++) {
        array_each (run, pairs->aliases[side]) {
            if (loaded_run_has_samples(run))
                array_add(&pairs->runs[side], run);
        }
    }
    bool *taken = xcalloc(pairs->runs[SIDE_B].len, sizeof(*taken));
    array_each (of_a, &pairs->runs[SIDE_A]) {
        for (size_t i = 0; i < pairs->runs[SIDE_B].len; i++) {
            if (!taken[i] && ran_together(*of_a, pairs->runs[SIDE_B].items[i], by_loop)) {
                taken[i] = true;
                array_add(&pairs->pairs, (struct run_pair){{*of_a, pairs->runs[SIDE_B].items[i]}});
                break;
            }
        }
    }
    free(taken);
    pairs->paired = pairs->pairs.len >= FEWEST_RUNS;
    if (pairs->paired) {
        pairs->unpaired = pairs->runs[SIDE_A].len + pairs->runs[SIDE_B].len - 2 * pairs->pairs.len;
        keep_paired_runs(pairs);
    }
}

static bool rule_is_sound(const struct record *record)
{
    /* Shares are written with 15 digits. */
    const double rounding = 1e-9;
    double sum = 0;
    array_each (look, &record->looks) {
        uint64_t before = look == record->looks.items ? FEWEST_RUNS - 1 : look[-1].loops;
        if (!(look->share > 0) || look->loops <= before)
            return false;
        sum += look->share;
    }
    return strcmp(record->stopping_rule, RECORD_RULE_LOOKS) == 0 && sum > 0 && sum < 1 + rounding &&
           record->until_decided > 0;
}

/* That of its later run. */
static const char *start_of(const struct run_pair *pair)
{
    const char *a = pair->runs[SIDE_A]->record.started, *b = pair->runs[SIDE_B]->record.started;
    return a && (!b || strcmp(a, b) > 0) ? a : b ? b : "";
}

static int by_start(const void *left, const void *right)
{
    const struct run_pair *a = left, *b = right;
    int order = strcmp(start_of(a), start_of(b));
    return order ? order : ORDER(a->runs[SIDE_A], b->runs[SIDE_A]);
}

bool run_pairs_cut_to_look(struct run_pairs *pairs, struct look *look)
{
    const struct loaded_run *a = run_pairs_first(pairs, SIDE_A),
                            *b = run_pairs_first(pairs, SIDE_B);
    if (!a || !b || !same_gather(a, b) || !a->record.stopping_rule)
        return true;
    if (!rule_is_sound(&a->record))
        return false;
    *look = (struct look){true, (uint32_t)pairs->pairs.len, .share = 1,
                          .within = a->record.until_decided, .comparisons = a->record.comparisons};
    array_each (planned, &a->record.looks) {
        if (planned->loops <= look->pairs) {
            look->loops = (uint32_t)planned->loops;
            look->share = planned->share;
        }
    }
    /* Pairs count in the order in which they were made, and not by their loops. So a failed run
     * that --resume makes up for does not change what an earlier look was of. */
    array_sort(&pairs->pairs, by_start);
    if (pairs->paired)
        keep_paired_runs(pairs);
    /* Before the first look there is no alpha to spend, so the runs are too few for a firm verdict.
     */
    size_t kept = look->loops ? look->loops : FEWEST_RUNS - 1;
    pairs->pairs.len = kept < pairs->pairs.len ? kept : pairs->pairs.len;
    for (int side = 0; side < SIDES; side++)
        pairs->runs[side].len = kept < pairs->runs[side].len ? kept : pairs->runs[side].len;
    return true;
}

struct design run_pairs_design(const struct run_pairs *pairs, const struct look *look,
                               const struct criteria *criteria)
{
    size_t gathered = 0, in_turns = 0;
    array_each (pair, &pairs->pairs) {
        const struct loaded_run *a = pair->runs[SIDE_A], *b = pair->runs[SIDE_B];
        gathered += same_gather(a, b);
        in_turns += same_gather(a, b) && a->record.turns && b->record.turns;
    }
    const uint32_t runs[SIDES] = {(uint32_t)pairs->runs[SIDE_A].len,
                                  (uint32_t)pairs->runs[SIDE_B].len};
    return (struct design){
        evidence_from(runs, pairs->paired),
        {runs[SIDE_A], runs[SIDE_B]},
        .in_turns = gathered && in_turns == gathered,
        .alpha_share = look->planned ? look->share : 1,
        .margin = look->planned && !criteria->margin_is_given
                      ? fmax(look->within, criteria->threshold)
                      : criteria->margin,
    };
}

const struct loaded_run *run_pairs_first(const struct run_pairs *pairs, enum side side)
{
    return pairs->runs[side].len ? pairs->runs[side].items[0] : NULL;
}

void run_pairs_finish(struct run_pairs *pairs)
{
    array_finish(&pairs->runs[SIDE_A]);
    array_finish(&pairs->runs[SIDE_B]);
    array_finish(&pairs->pairs);
}
