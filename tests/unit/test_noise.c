/* Verdicts on recorded noise. A trial takes 20 consecutive runs of a recording, deals them to two
 * aliases as a gather would, and scales some passes of B.
 */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "tests/unit/experiment.h"
#include "tests/unit/recording.h"
#include "tests/unit/unit.h"

enum { LOOPS = 10 };

/* Passes are changed in steps of 10 or of 1, below a share of them all. */
struct plant {
    const char *name;
    double factor;
    uint32_t step;
    double share;
};

enum {
    NOTHING,
    FEW_UP_2,
    FEW_UP_5,
    FEW_UP_10,
    FEW_DOWN_10,
    ALL_UP_1,
    ALL_UP_10,
    ALL_UP_25,
    MOST_UP_25,
    PLANTS
};
static const struct plant plants[PLANTS] = {
    {"nothing", 1, 1, 0},       {"a few +2%", 1.02, 10, 1}, {"a few +5%", 1.05, 10, 1},
    {"a few +10%", 1.1, 10, 1}, {"a few -10%", 0.9, 10, 1}, {"all +1%", 1.01, 1, 1},
    {"all +10%", 1.1, 1, 1},    {"all +25%", 1.25, 1, 1},   {"3 in 4 +25%", 1.25, 1, 0.75},
};

enum gather { INTERLEAVED, SEPARATE, IN_TURNS };

struct trial {
    const struct recording *recording;
    const struct plant *plant;
    uint32_t runs[SIDES][LOOPS];
};

static double factor_of(const struct trial *trial, uint32_t pass)
{
    const struct plant *plant = trial->plant;
    bool changed =
        pass % plant->step == 3 % plant->step && pass < plant->share * trial->recording->passes;
    return changed ? plant->factor : 1;
}

/* The first frame is warm-up. */
static double recorded(void *context, enum side side, uint32_t run, uint32_t frame, uint32_t pass)
{
    const struct trial *trial = context;
    const struct recording *recording = trial->recording;
    size_t row = (size_t)trial->runs[side][run] * recording->frames + frame + 1;
    return recording->ns.items[row * recording->passes + pass] *
           (side == SIDE_B ? factor_of(trial, pass) : 1);
}

static void deal(struct trial *trial, uint32_t first, bool paired, gsl_rng *random)
{
    uint32_t flips[LOOPS];
    for (uint32_t loop = 0; loop < LOOPS; loop++)
        flips[loop] = loop % 2;
    gsl_ran_shuffle(random, flips, LOOPS, sizeof(*flips));
    for (uint32_t loop = 0; loop < LOOPS; loop++) {
        trial->runs[SIDE_A][loop] = first + (paired ? 2 * loop + flips[loop] : loop);
        trial->runs[SIDE_B][loop] = first + (paired ? 2 * loop + 1 - flips[loop] : LOOPS + loop);
    }
}

/* In percent: changed passes given the right verdict, trials whose GPU time has it, and trials that
 * flag something that did not change without saying that it may be the machine. */
struct score {
    double found, headline, false_alarms;
};

static void add_trial(struct score *sums, double *changed, struct trial *trial, enum gather gather)
{
    const struct recording *recording = trial->recording;
    enum verdict right = trial->plant->factor > 1 ? VERDICT_HURT : VERDICT_HELPED;
    struct experiment experiment = {{LOOPS, LOOPS},
                                    recording->frames - 1,
                                    recording->passes,
                                    gather != SEPARATE,
                                    recorded,
                                    trial,
                                    .in_turns = gather == IN_TURNS};
    experiment_run(&experiment);
    bool headline = trial->plant->share > 0 && experiment.gpu_time->verdict == right;
    bool alarm = is_flagged(experiment.gpu_time) && !headline;
    for (uint32_t pass = 0; pass < recording->passes; pass++) {
        bool planted = factor_of(trial, pass) != 1;
        *changed += planted;
        sums->found += planted && experiment.findings[pass].verdict == right;
        alarm |= !planted && is_flagged(&experiment.findings[pass]);
    }
    sums->headline += headline;
    sums->false_alarms += alarm && !experiment.may_be_the_machine;
    experiment_finish(&experiment);
}

/* Runs that took turns stay with their partners, so there are fewer ways to deal them. UTC_TRIALS
 * deals each stretch of the recording that many times. */
static struct score score_plant(const struct recording *recording, const struct plant *plant,
                                enum gather gather)
{
    const char *more = getenv("UTC_TRIALS");
    uint32_t deals = more ? (uint32_t)strtoul(more, NULL, 10) : plant->share > 0 ? 1 : 5;
    if (gather == IN_TURNS)
        deals *= plant->share > 0 ? 5 : more ? 10 : 4;
    deals = gather == SEPARATE ? 1 : deals;
    uint32_t step = gather == IN_TURNS || (plant->share > 0 && !more) ? 2 : 1;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    struct score sums = {0};
    double changed = 0, trials = 0;
    for (uint32_t first = 0; first + 2 * LOOPS <= recording->runs; first += step) {
        for (uint32_t i = 0; i < deals; i++) {
            struct trial trial = {recording, plant, {{0}}};
            deal(&trial, first, gather != SEPARATE, random);
            add_trial(&sums, &changed, &trial, gather);
            trials++;
        }
    }
    gsl_rng_free(random);
    return (struct score){changed > 0 ? 100 * sums.found / changed : 0,
                          100 * sums.headline / trials, 100 * sums.false_alarms / trials};
}

struct scores {
    struct score of[PLANTS];
};

/* Scores so many of the plants, or with UTC_TRIALS all of them. */
static struct scores score_some(const char *name, enum gather gather, int count)
{
    static const char *const gathers[] = {"interleaved", "separate", "in turns"};
    struct recording recording;
    struct scores scores = {0};
    char *path = xasprintf("tests/data/noise/%s.csv.gz", name);
    recording_init(&recording, path);
    printf("# %s, %s (passes found / headline found / false):", name, gathers[gather]);
    for (int i = 0; i < (getenv("UTC_TRIALS") ? PLANTS : count); i++) {
        struct score score = scores.of[i] = score_plant(&recording, &plants[i], gather);
        printf(" %s %.0f/%.0f/%.1f;", plants[i].name, score.found, score.headline,
               score.false_alarms);
    }
    putchar('\n');
    array_finish(&recording.ns);
    free(path);
    return scores;
}

static struct scores score_file(const char *name, enum gather gather)
{
    return score_some(name, gather, PLANTS);
}

static double false_alarms_in(const char *name, enum gather gather)
{
    return score_some(name, gather, 1).of[NOTHING].false_alarms;
}

#define MOST_FALSE 5

static void assert_finds(const struct scores *scores, double five, double ten)
{
    assert_between(scores->of[NOTHING].false_alarms, 0, MOST_FALSE);
    assert_between(scores->of[FEW_UP_5].found, five, 100);
    assert_between(scores->of[FEW_UP_10].found, ten, 100);
    assert_between(scores->of[FEW_DOWN_10].found, ten - 5, 100);
    assert_between(scores->of[MOST_UP_25].false_alarms, 0, MOST_FALSE);
}

static void whole_runs_that_were_interleaved(void **state)
{
    (void)state;
    struct scores idle = score_file("idle", INTERLEAVED),
                  busy = score_file("one-core-busy", INTERLEAVED);
    assert_finds(&idle, 85, 98);
    assert_finds(&busy, 55, 70);
    assert_between(fmin(idle.of[ALL_UP_25].headline, busy.of[ALL_UP_25].headline), 75, 100);
    assert_between(fmin(idle.of[MOST_UP_25].found, busy.of[MOST_UP_25].found), 85, 100);
}

static void separate_gathers(void **state)
{
    (void)state;
    struct scores idle = score_file("idle", SEPARATE), busy = score_file("one-core-busy", SEPARATE);
    assert_finds(&idle, 50, 90);
    assert_finds(&busy, 45, 55);
    assert_between(idle.of[ALL_UP_25].headline, 90, 100);
}

static void runs_that_took_turns(void **state)
{
    (void)state;
    struct scores idle = score_file("turns-idle", IN_TURNS),
                  bursts = score_file("turns-bursts", IN_TURNS);
    assert_finds(&idle, 95, 98);
    assert_finds(&bursts, 95, 98);
    assert_between(idle.of[ALL_UP_1].headline, 93, 100);
    assert_between(idle.of[FEW_UP_2].found, 80, 100);
    assert_between(bursts.of[ALL_UP_1].headline, 60, 100);
    assert_between(bursts.of[FEW_UP_2].found, 57, 100);
    assert_between(fmin(idle.of[MOST_UP_25].found, bursts.of[MOST_UP_25].found), 98, 100);
}

static void other_drivers_on_an_overloaded_machine(void **state)
{
    (void)state;
    static const char *const names[] = {"overloaded-swiftshader", "overloaded-lavapipe-26",
                                        "overloaded-glmark2"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_between(false_alarms_in(names[i], INTERLEAVED), 0, MOST_FALSE);
    assert_between(false_alarms_in("turns-overloaded", IN_TURNS), 0, MOST_FALSE);
    /* The load stepped between the gathers here, which no test can tell from a change. */
    assert_between(false_alarms_in("overloaded-glmark2", SEPARATE), 0, MOST_FALSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_runs_that_were_interleaved),
        cmocka_unit_test(separate_gathers),
        cmocka_unit_test(runs_that_took_turns),
        cmocka_unit_test(other_drivers_on_an_overloaded_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
