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
    if (a->entry->loop != b->entry->loop || a->entry->operand != b->entry->operand)
        return false;
    return by_loop || same_gather(a, b);
}

static struct run_pairs in_pairs(const struct run_pairs *apart, bool by_loop)
{
    struct run_pairs paired = {.paired = true};
    bool *taken = xcalloc(apart->counts[SIDE_B], sizeof(*taken));
    array_each (a, &apart->runs[SIDE_A]) {
        for (uint32_t i = 0; i < apart->counts[SIDE_B]; i++) {
            if (taken[i] || !ran_together(*a, apart->runs[SIDE_B].items[i], by_loop))
                continue;
            taken[i] = true;
            array_add(&paired.runs[SIDE_A], *a);
            array_add(&paired.runs[SIDE_B], apart->runs[SIDE_B].items[i]);
            break;
        }
    }
    free(taken);
    paired.counts[SIDE_A] = paired.counts[SIDE_B] = paired.pairs =
        (uint32_t)paired.runs[SIDE_A].len;
    paired.unpaired = apart->counts[SIDE_A] + apart->counts[SIDE_B] - 2 * paired.pairs;
    return paired;
}

void run_pairs_init(struct run_pairs *pairs, const struct alias_runs *a, const struct alias_runs *b,
                    bool by_loop)
{
    const struct alias_runs *sides[SIDES] = {a, b};
    *pairs = (struct run_pairs){0};
    for (int side = 0; side < SIDES; side++) {
        array_each (run, sides[side]) {
            if (loaded_run_has_samples(run))
                array_add(&pairs->runs[side], run);
        }
        pairs->counts[side] = (uint32_t)pairs->runs[side].len;
    }

    struct run_pairs paired = in_pairs(pairs, by_loop);
    if (paired.pairs >= FEWEST_RUNS) {
        run_pairs_finish(pairs);
        *pairs = paired;
    } else {
        pairs->pairs = paired.pairs;
        run_pairs_finish(&paired);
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

struct pair {
    size_t place;
    const char *started; /* of its later run */
};

static int by_start(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    int order = strcmp(a->started, b->started);
    return order ? order : ORDER(a->place, b->place);
}

/* Pairs count in the order in which they were made, and not by their loops. So a failed run that
 * --resume makes up for does not change what an earlier look was of. */
static void keep_first_pairs(struct run_pairs *pairs, uint32_t count)
{
    ARRAY(struct pair) made = {0};
    for (size_t i = 0; i < pairs->runs[SIDE_A].len; i++) {
        const struct loaded_run *a = pairs->runs[SIDE_A].items[i],
                                *b = pairs->runs[SIDE_B].items[i];
        const char *of_a = a->record.started ? a->record.started : "";
        const char *of_b = b->record.started ? b->record.started : "";
        array_add(&made, (struct pair){i, strcmp(of_a, of_b) > 0 ? of_a : of_b});
    }
    array_sort(&made, by_start);
    struct run_pairs kept = {.counts = {count, count}, true, count, pairs->unpaired, pairs->look};
    for (size_t i = 0; i < count && i < made.len; i++) {
        for (int side = 0; side < SIDES; side++)
            array_add(&kept.runs[side], pairs->runs[side].items[made.items[i].place]);
    }
    array_finish(&made);
    run_pairs_finish(pairs);
    *pairs = kept;
}

/* Too few for a firm verdict, which before the first look has no alpha to spend. */
static void keep_fewest_runs(struct run_pairs *pairs)
{
    for (int side = 0; side < SIDES; side++) {
        if (pairs->counts[side] >= FEWEST_RUNS)
            pairs->runs[side].len = pairs->counts[side] = FEWEST_RUNS - 1;
    }
}

void run_pairs_cut_to_look(struct run_pairs *pairs, struct notes *notes)
{
    const struct loaded_run *a = run_pairs_first(pairs, SIDE_A),
                            *b = run_pairs_first(pairs, SIDE_B);
    if (!a || !b || !same_gather(a, b) || !a->record.stopping_rule)
        return;
    const struct record *record = &a->record;
    if (!rule_is_sound(record)) {
        notes_add(notes, NOTE_WARNING,
                  "The gather could stop early, by a rule that is damaged or of a newer utc, so "
                  "its verdicts are false more often than --alpha says.");
        return;
    }
    pairs->look = (struct look){true, pairs->pairs, .share = 1, .within = record->until_decided,
                                .comparisons = record->comparisons};
    array_each (look, &record->looks) {
        if (look->loops <= pairs->pairs) {
            pairs->look.loops = (uint32_t)look->loops;
            pairs->look.share = look->share;
        }
    }
    notes_add(notes, NOTE_INFO,
              "The gather could stop at any of its planned looks, so alpha is divided among them "
              "and intervals are wider.");
    if (pairs->look.loops)
        notes_count(notes, NOTE_INFO, "Left out", pairs->pairs - pairs->look.loops, "loop",
                    " since the last planned look; they count once --resume reaches the next.");
    if (pairs->paired)
        keep_first_pairs(pairs, pairs->look.loops ? pairs->look.loops : FEWEST_RUNS - 1);
    else
        keep_fewest_runs(pairs);
}

static bool took_turns(const struct run_pairs *pairs)
{
    size_t count = 0;
    array_each (a, &pairs->runs[SIDE_A]) {
        array_each (b, &pairs->runs[SIDE_B]) {
            if (!ran_together(*a, *b, false))
                continue;
            if (!(*a)->record.turns || !(*b)->record.turns)
                return false;
            count++;
        }
    }
    return count > 0;
}

struct design run_pairs_design(const struct run_pairs *pairs, const struct criteria *criteria)
{
    const struct look *look = &pairs->look;
    return (struct design){
        evidence_from(pairs->counts, pairs->paired),
        {pairs->counts[SIDE_A], pairs->counts[SIDE_B]},
        .in_turns = took_turns(pairs),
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
}
