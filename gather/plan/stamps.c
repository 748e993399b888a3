#include "gather/plan/stamps.h"

#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "common/row.h"
#include "common/vocabulary.h"
#include "gather/plan/variant.h"

/*
 * Timestamps are harmless if they change GPU time by less than the first share, which is the margin
 * of "same". A noisy check cannot see so little, and may allow two standard errors, up to the
 * second.
 */
#define HARMLESS 0.02
#define MOST_ALLOWED 0.05

struct frame_cost {
    uint64_t frame;
    double ns;
};

struct frame_costs {
    struct frame_cost *items;
    size_t len, capacity;
};

/* Of the frames that a run and its bare twin share: how much longer each is with all timestamps. */
struct excess {
    double frames, sum, squares, bare_sum;
};

/* A missing trace has none. */
static void read_costs(struct frame_costs *costs, const struct series *series, const char *variant,
                       uint32_t loop)
{
    char *path = series_run_path(series, variant, loop, RESULTS_TRACE), line[4096];
    gzFile file = gzopen(path, "rbe");
    while (file && gzgets(file, line, sizeof line)) {
        struct row row;
        uint64_t ns;
        if (!row_parse(&row, line, strlen(line)) || !row_is(&row, UTC_ROW_BATCH) ||
            !row_number(&row, UTC_BATCH_DURATION, &ns))
            continue;
        if (!costs->len || array_last(costs)->frame < row.frame)
            array_add(costs, (struct frame_cost){.frame = row.frame});
        array_last(costs)->ns += (double)ns;
    }
    gzclose(file);
    free(path);
}

/* The first tenth of a run is left out, since drivers compile there. */
static void add_loop(struct excess *excess, const struct series *series, uint32_t loop)
{
    struct frame_costs bare = {0}, stamped = {0};
    read_costs(&bare, series, RESULTS_BARE, loop);
    if (bare.len)
        read_costs(&stamped, series, NULL, loop);
    size_t shared = bare.len < stamped.len ? bare.len : stamped.len;
    for (size_t i = shared > 2 ? shared / 10 + 1 : 0; i < shared; i++) {
        double more = stamped.items[i].ns - bare.items[i].ns;
        excess->frames++;
        excess->sum += more;
        excess->squares += more * more;
        excess->bare_sum += bare.items[i].ns;
    }
    array_finish(&bare);
    array_finish(&stamped);
}

/* Two standard errors of the excess, as a share of the bare time. */
static double noise_of(const struct excess *excess)
{
    double variance = excess->squares - excess->sum * excess->sum / excess->frames;
    return 2 * sqrt(fmax(variance, 0)) / excess->bare_sum;
}

static uint32_t count_bare_loops(const struct job *job, uint32_t last)
{
    uint32_t count = 0;
    for (uint32_t loop = 0; loop <= last; loop++) {
        char *path = series_run_path(job->series.items, RESULTS_BARE, loop, RESULTS_TRACE);
        count += !access(path, F_OK);
        free(path);
    }
    return count;
}

void stamps_begin(struct job *job)
{
    job_add_variant(job, RESULTS_BARE, UTC_ENV_EVENTS "=" UTC_EVENTS_BATCH);
}

/* The check is made after 1, 2, 4 and so on loops, so that all its reading takes little time. */
void stamps_after_loop(struct job *job, uint32_t loop)
{
    /* One loop of these is enough, and its runs are kept. */
    array_each (variant, &job->variants)
        variant->dropped |= strcmp(variant->name, UTC_VARIANT_GROUPS) == 0;
    uint32_t loops = job_has_variant(job, RESULTS_BARE) ? count_bare_loops(job, loop) : 0;
    if (!loops || loops & (loops - 1))
        return;

    bool harmless = true, much = false;
    array_each (series, &job->series) {
        struct excess excess = {0};
        for (uint32_t earlier = 0; earlier <= loop; earlier++)
            add_loop(&excess, series, earlier);
        /* Without a batch that can be timed, bare runs have nothing to add. */
        if (excess.bare_sum > 0) {
            double share = excess.sum / excess.bare_sum, noise = noise_of(&excess);
            harmless &= fabs(share) <= fmin(HARMLESS + noise, MOST_ALLOWED);
            much |= share - noise > UTC_MUCH_DISTURBED;
        }
    }
    if (harmless)
        job_drop_variant(job, RESULTS_BARE);
    else if (much)
        job_add_variant(job, UTC_VARIANT_GROUPS, UTC_ENV_GROUPS "=1");
}
