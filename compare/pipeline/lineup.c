#include "compare/pipeline/lineup.h"

#include <string.h>

#include "compare/stats/panel.h"

static bool ran_together(const struct loaded_run *a, const struct loaded_run *b, bool by_loop)
{
    if (a->entry->loop != b->entry->loop)
        return false;
    const char *gather = a->record.gather_id, *other = b->record.gather_id;
    return by_loop || (gather && other && strcmp(gather, other) == 0);
}

static struct lineup in_pairs(const struct lineup *apart, bool by_loop)
{
    struct lineup paired = {.counts = {apart->counts[SIDE_A], apart->counts[SIDE_B]},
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

void lineup_init(struct lineup *lineup, const struct alias_runs *a, const struct alias_runs *b,
                 bool by_loop)
{
    const struct alias_runs *sides[SIDES] = {a, b};
    *lineup = (struct lineup){0};
    for (int side = 0; side < SIDES; side++) {
        array_each (run, sides[side]) {
            if (loaded_run_has_samples(run))
                array_add(&lineup->runs[side], run);
        }
        lineup->counts[side] = (uint32_t)lineup->runs[side].len;
    }

    struct lineup paired = in_pairs(lineup, by_loop);
    if (paired.pairs >= FEWEST_RUNS) {
        lineup_finish(lineup);
        *lineup = paired;
    } else {
        lineup_finish(&paired);
    }
}

const struct loaded_run *lineup_first(const struct lineup *lineup, enum side side)
{
    array_each (run, &lineup->runs[side]) {
        if (*run)
            return *run;
    }
    return NULL;
}

void lineup_finish(struct lineup *lineup)
{
    array_finish(&lineup->runs[SIDE_A]);
    array_finish(&lineup->runs[SIDE_B]);
}
