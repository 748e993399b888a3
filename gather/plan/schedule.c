#include "gather/plan/schedule.h"

#include "common/text.h"
#include "gather/base/hash.h"

static const struct {
    const char *name, *file_stem;
} purposes[PURPOSES] = {
    [PURPOSE_WARM_UP] = {"warm-up", "warmup"},
    [PURPOSE_TIMED] = {"loop", "loop"},
    [PURPOSE_INSPECTING] = {"inspection", "inspection"},
};

char *step_describe(const struct step *step)
{
    char *workload = text_printable(step->job->workload->name);
    char *text = xasprintf("%s, alias %s, %s %u", workload, step->series->alias->name,
                           purposes[step->purpose].name, step->loop);
    free(workload);
    return text;
}

char *step_file_stem(const struct step *step)
{
    return xasprintf("%s%u", purposes[step->purpose].file_stem, step->loop);
}

static void shuffle(size_t *items, size_t count, uint64_t *state)
{
    for (size_t i = 0; i < count; i++) {
        *state = hash_text(*state, "next");
        size_t other = (size_t)(*state % (i + 1));
        items[i] = i;
        items[i] = items[other];
        items[other] = i;
    }
}

/* A block is a Latin square with shuffled rows, columns and symbols. Shuffling the columns varies
 * which alias follows which, so none always inherits the same neighbour's heat and caches. */
void schedule_order(uint64_t seed, const char *workload, uint32_t loop, size_t aliases,
                    size_t *order)
{
    uint64_t state = hash_text(hash_text(seed, workload) + loop / aliases, "block");
    size_t *rows = xcalloc(3 * aliases, sizeof(*rows));
    size_t *columns = rows + aliases, *symbols = columns + aliases;
    shuffle(rows, aliases, &state);
    shuffle(columns, aliases, &state);
    shuffle(symbols, aliases, &state);
    for (size_t place = 0; place < aliases; place++)
        order[place] = symbols[(rows[loop % aliases] + columns[place]) % aliases];
    free(rows);
}

static uint64_t job_loops(const struct job *job, enum purpose purpose)
{
    const struct measuring *measuring = &job->workload->measuring;
    const uint64_t loops[PURPOSES] = {
        [PURPOSE_WARM_UP] = measuring->warmup,
        [PURPOSE_TIMED] = measuring->loops,
    };
    return loops[purpose];
}

static bool series_needs(const struct series *series, enum purpose purpose, uint32_t loop)
{
    return purpose == PURPOSE_TIMED ? !series->finished[loop] : !series_is_complete(series);
}

static size_t job_count_runs(const struct job *job)
{
    size_t count = 0;
    for (enum purpose purpose = 0; purpose < PURPOSES; purpose++) {
        for (uint32_t loop = 0; loop < job_loops(job, purpose); loop++) {
            array_each (series, &job->series)
                count += series_needs(series, purpose, loop);
        }
    }
    return count;
}

void schedule_init(struct schedule *schedule, const struct plan *plan)
{
    *schedule = (struct schedule){.plan = plan, .next.job = plan->jobs.items};
    array_each (job, &plan->jobs)
        schedule->total += job_count_runs(job);
    if (plan->jobs.len)
        schedule->job_end = job_count_runs(plan->jobs.items);
}

/* Moves on to a loop that exists. Returns false after the last workload. */
static bool schedule_find_loop(struct schedule *schedule)
{
    struct step *next = &schedule->next;
    while (next->number < schedule->total && next->loop == job_loops(next->job, next->purpose)) {
        next->loop = 0;
        if (++next->purpose == PURPOSES) {
            next->purpose = 0;
            schedule->job_end += job_count_runs(++next->job);
        }
    }
    return next->number < schedule->total;
}

/* Whether all aliases but one have given up, and no earlier gather left runs to compare it with. */
static bool job_has_one_side_left(const struct job *job)
{
    size_t alive = 0, others = job->workload->history.traced.len;
    array_each (series, &job->series) {
        alive += !series_gave_up(series);
        others -= strings_has(&job->workload->history.traced, series->alias->name);
    }
    return job->series.len > 1 && alive == 1 && !others;
}

/* After a failed warm-up, the first timed run is the second try. */
static bool is_worth_trying(const struct step *step)
{
    return step->purpose == PURPOSE_WARM_UP ? !step->series->failures_in_a_row
                                            : !series_gave_up(step->series);
}

static void schedule_take_loop(struct schedule *schedule, struct steps *steps)
{
    struct step *next = &schedule->next;
    size_t count = next->job->series.len, *order = xcalloc(count, sizeof(*order));
    schedule_order(schedule->plan->seed, next->job->workload->name, next->loop, count, order);
    bool alone = job_has_one_side_left(next->job);
    for (size_t i = 0; i < count; i++) {
        struct step step = *next;
        step.series = &step.job->series.items[step.purpose == PURPOSE_TIMED ? order[i] : i];
        if (!series_needs(step.series, step.purpose, step.loop))
            continue;
        next->number++;
        if (!is_worth_trying(&step))
            schedule->skipped += step.purpose == PURPOSE_TIMED;
        else if (alone)
            schedule->skipped_alone += step.purpose == PURPOSE_TIMED;
        else
            array_add(steps, step);
    }
    next->loop++;
    free(order);
}

bool schedule_next(struct schedule *schedule, struct steps *steps)
{
    steps->len = 0;
    while (!steps->len && schedule_find_loop(schedule))
        schedule_take_loop(schedule, steps);
    return steps->len > 0;
}
