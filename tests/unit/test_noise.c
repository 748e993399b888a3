/* Verdicts on recorded noise. A trial takes 20 consecutive runs of a recording, deals them to two
 * aliases as a gather would, and scales some passes of B. Given files, it only prints their rates.
 */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "common/array.h"
#include "tests/unit/experiment.h"
#include "tests/unit/unit.h"

enum { LOOPS = 10 };

struct recording {
    ARRAY(double) ns; /* by run, frame and pass */
    uint32_t runs, frames, passes;
};

static void recording_init(struct recording *recording, const char *path)
{
    *recording = (struct recording){0};
    gzFile file = gzopen(path, "rb");
    assert_non_null(file);
    char line[4096], *at;
    assert_non_null(gzgets(file, line, sizeof(line)));
    while (gzgets(file, line, sizeof(line))) {
        recording->runs = (uint32_t)strtoul(line, &at, 10) + 1;
        recording->frames = (uint32_t)strtoul(at + 1, &at, 10) + 1;
        for (recording->passes = 0; *at == ','; recording->passes++)
            array_add(&recording->ns, strtod(at + 1, &at));
    }
    gzclose(file);
    assert_int_equal(recording->ns.len, recording->runs * recording->frames * recording->passes);
}

/* Passes are changed in steps of 10 or of 1, below a share of them all. */
struct plant {
    const char *name;
    double factor;
    uint32_t step;
    double share;
};

enum { NOTHING, FEW_UP_5, FEW_UP_10, FEW_DOWN_10, ALL_UP_25, MOST_UP_25, PLANTS };
static const struct plant plants[PLANTS] = {
    {"nothing", 1, 1, 0},       {"a few +5%", 1.05, 10, 1}, {"a few +10%", 1.1, 10, 1},
    {"a few -10%", 0.9, 10, 1}, {"all +25%", 1.25, 1, 1},   {"3 in 4 +25%", 1.25, 1, 0.75},
};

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

/* In percent: changed passes given the right verdict, and trials that flag an unchanged one. */
struct score {
    double found, false_alarms;
};

static struct score score_plant(const struct recording *recording, const struct plant *plant,
                                bool paired)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    double changed = 0, found = 0, trials = 0, alarms = 0;
    for (uint32_t first = 0; first + 2 * LOOPS <= recording->runs;
         first += plant->share > 0 ? 2 : 1) {
        struct trial trial = {recording, plant, {{0}}};
        deal(&trial, first, paired, random);
        struct experiment experiment = {{LOOPS, LOOPS},    recording->frames - 1,
                                        recording->passes, paired,
                                        recorded,          .context = &trial};
        experiment_run(&experiment);
        bool alarm = false;
        for (uint32_t pass = 0; pass < recording->passes; pass++) {
            const struct finding *finding = &experiment.findings[pass];
            double factor = factor_of(&trial, pass);
            changed += factor != 1;
            found +=
                factor != 1 && finding->verdict == (factor > 1 ? VERDICT_HURT : VERDICT_HELPED);
            alarm |= factor == 1 && is_flagged(finding);
        }
        trials++;
        alarms += alarm;
        experiment_finish(&experiment);
    }
    gsl_rng_free(random);
    return (struct score){changed > 0 ? 100 * found / changed : 0, 100 * alarms / trials};
}

struct scores {
    struct score paired[PLANTS], sequential[PLANTS];
};

static struct scores score_file(const char *path)
{
    struct recording recording;
    struct scores scores;
    recording_init(&recording, path);
    printf("# %s\n# %-12s  paired: found false  sequential: found false\n", path, "");
    for (int i = 0; i < PLANTS; i++) {
        struct score paired = scores.paired[i] = score_plant(&recording, &plants[i], true);
        struct score apart = scores.sequential[i] = score_plant(&recording, &plants[i], false);
        printf("# %-12s %14.0f %5.1f %18.0f %5.1f\n", plants[i].name, paired.found,
               paired.false_alarms, apart.found, apart.false_alarms);
    }
    array_finish(&recording.ns);
    return scores;
}

static void assert_quiet(const struct scores *scores)
{
    assert_between(scores->paired[NOTHING].false_alarms, 0, 7);
    assert_between(scores->sequential[NOTHING].false_alarms, 0, 7);
}

static void assert_finds(const struct scores *scores, double five, double ten, double ten_apart)
{
    assert_between(scores->paired[FEW_UP_5].found, five, 100);
    assert_between(scores->paired[FEW_UP_10].found, ten, 100);
    assert_between(scores->paired[FEW_DOWN_10].found, ten, 100);
    assert_between(scores->paired[ALL_UP_25].found, 90, 100);
    assert_between(scores->paired[MOST_UP_25].found, 90, 100);
    assert_between(scores->paired[MOST_UP_25].false_alarms, 0, 7);
    assert_between(scores->sequential[FEW_UP_10].found, ten_apart, 100);
}

static void an_idle_machine(void **state)
{
    (void)state;
    struct scores scores = score_file("tests/data/noise/idle.csv.gz");
    assert_quiet(&scores);
    assert_finds(&scores, 80, 95, 95);
}

static void a_machine_with_one_core_busy(void **state)
{
    (void)state;
    struct scores scores = score_file("tests/data/noise/one-core-busy.csv.gz");
    assert_quiet(&scores);
    assert_finds(&scores, 70, 80, 75);
}

/* Load came and went during these, so only interleaved runs are held to a rate. */
static void other_drivers_on_an_overloaded_machine(void **state)
{
    (void)state;
    static const char *const paths[] = {"tests/data/noise/overloaded-swiftshader.csv.gz",
                                        "tests/data/noise/overloaded-lavapipe-26.csv.gz",
                                        "tests/data/noise/overloaded-glmark2.csv.gz"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_between(score_file(paths[i]).paired[NOTHING].false_alarms, 0, 7);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        score_file(argv[i]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_machine),
        cmocka_unit_test(a_machine_with_one_core_busy),
        cmocka_unit_test(other_drivers_on_an_overloaded_machine),
    };
    return argc > 1 ? 0 : cmocka_run_group_tests(tests, NULL, NULL);
}
