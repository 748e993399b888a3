#include "compare/analysis/run_pairs.h"

#include <string.h>

static bool ran_together(const struct loaded_run *a, const struct loaded_run *b, bool by_loop)
{
    if (a->entry->loop != b->entry->loop || a->entry->operand != b->entry->operand)
        return false;
    const char *gather = a->record.gather_id, *other = b->record.gather_id;
    return by_loop || (gather && other && strcmp(gather, other) == 0);
}

static struct run_pairs in_pairs(const struct run_pairs *apart, bool by_loop)
{
    struct run_pairs paired = {.counts = {apart->counts[SIDE_A], apart->counts[SIDE_B]},
                               .paired = true};
    bool *taken = xcalloc(apart->counts[SIDE_B], sizeof(*taken));
    array_each (a, &apart->runs[SIDE_A]) {
        const struct loaded_run *partner = NULL;
        for (uint32_t i = 0; i < apart->counts[SIDE_B] && !partner; i++) {
            if (!taken[i] && ran_together(*a, apart->runs[SIDE_B].items[i], by_loop)) {
                partner = apart->runs[SIDE_B].items[i];
                taken[i] = true;
                paired.pairs++;
            }
        }
        array_add(&paired.runs[SIDE_A], *a);
        array_add(&paired.runs[SIDE_B], partner);
    }
    for (uint32_t i = 0; i < apart->counts[SIDE_B]; i++) {
        if (!taken[i]) {
            array_add(&paired.runs[SIDE_A], NULL);
            array_add(&paired.runs[SIDE_B], apart->runs[SIDE_B].items[i]);
        }
    }
    free(taken);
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
        run_pairs_finish(&paired);
    }
}

struct design run_pairs_design(const struct run_pairs *pairs, const struct criteria *criteria)
{
    struct design design = {criteria->frames_rule ? EVIDENCE_FRAMES
                                                  : evidence_from(pairs->counts, pairs->paired),
                            .alpha_share = 1, .margin = criteria->margin};
    return design;
}

const struct loaded_run *run_pairs_first(const struct run_pairs *pairs, enum side side)
{
    array_each (run, &pairs->runs[side]) {
        if (*run)
            return *run;
    }
    return NULL;
}

void run_pairs_finish(struct run_pairs *pairs)
{
    array_finish(&pairs->runs[SIDE_A]);
    array_finish(&pairs->runs[SIDE_B]);
}
