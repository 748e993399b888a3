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
    const char *variant = step->variant.name;
    char *text = xasprintf("%s, alias %s, %s %u%s%s", workload, step->series->alias->name,
                           purposes[step->purpose].name, step->loop, variant ? ", " : "",
                           variant ? variant : "");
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
        [PURPOSE_INSPECTING] = INSPECTION_RUNS,
    };
    return loops[purpose];
}

static bool series_needs(const struct series *series, enum purpose purpose, uint32_t loop)
{
    if (purpose == PURPOSE_INSPECTING)
        return series->needs_inspection[loop];
    return purpose == PURPOSE_TIMED ? !series->finished[loop] : !series_is_complete(series);
}

static size_t count_loop_runs(const struct job *job, struct cursor at)
{
    size_t count = 0;
    array_each (series, &job->series)
        count += series_needs(series, at.purpose, at.loop);
    return count;
}

/* Moves on to a loop that has runs to make. Returns false after the job's last. */
static bool cursor_find_loop(struct cursor *at, const struct job *job)
{
    while (at->purpose < PURPOSES) {
        if (at->loop >= job_loops(job, at->purpose))
            *at = (struct cursor){.purpose = at->purpose + 1};
        else if (count_loop_runs(job, *at))
            return true;
        else
            at->loop++;
    }
    return false;
}

static struct cursor *cursor_of(const struct schedule *schedule, const struct job *job)
{
    return &schedule->cursors[job - schedule->plan->jobs.items];
}

static size_t count_runs_left(const struct schedule *schedule, const struct job *job)
{
    size_t count = 0;
    for (struct cursor at = *cursor_of(schedule, job); cursor_find_loop(&at, job); at.loop++)
        count += count_loop_runs(job, at);
    return count;
}

uint64_t schedule_loops_left(const struct schedule *schedule, const struct job *job)
{
    uint64_t count = 0;
    for (struct cursor at = *cursor_of(schedule, job); cursor_find_loop(&at, job); at.loop++)
        count += at.purpose == PURPOSE_TIMED;
    return count;
}

static void schedule_enter_job(struct schedule *schedule, size_t place)
{
    const struct plan *plan = schedule->plan;
    schedule->job = place % plan->jobs.len;
    schedule->job_end =
        schedule->number + count_runs_left(schedule, &plan->jobs.items[schedule->job]);
}

void schedule_init(struct schedule *schedule, const struct plan *plan)
{
    *schedule = (struct schedule){plan, .cursors = xcalloc(plan->jobs.len, sizeof(struct cursor))};
    array_each (job, &plan->jobs)
        schedule->total += count_runs_left(schedule, job);
    if (plan->jobs.len)
        schedule_enter_job(schedule, 0);
}

void schedule_finish(struct schedule *schedule)
{
    free(schedule->cursors);
}

struct step schedule_add_inspection(struct schedule *schedule, struct job *job,
                                    struct series *series, uint32_t run)
{
    schedule->job_end = ++schedule->total;
    return (struct step){job, series, PURPOSE_INSPECTING, run, .number = schedule->number++};
}

void schedule_defer(struct schedule *schedule)
{
    schedule_enter_job(schedule, schedule->job + 1);
}

void schedule_close(struct schedule *schedule, const struct job *job)
{
    schedule->total -= count_runs_left(schedule, job);
    if (cursor_of(schedule, job)->purpose <= PURPOSE_TIMED)
        *cursor_of(schedule, job) = (struct cursor){.purpose = PURPOSE_TIMED + 1};
    schedule->total += count_runs_left(schedule, job);
    schedule_enter_job(schedule, schedule->job);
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
    if (step->purpose == PURPOSE_INSPECTING &&
        (!step->series->has_runs || step->series->cannot_inspect))
        return false;
    return step->purpose == PURPOSE_WARM_UP ? !step->series->failures_in_a_row
                                            : !series_gave_up(step->series);
}

/* Its variants come before it in two loops out of four, so that they have no place of their own. */
static void add_with_variants(struct steps *steps, struct step step)
{
    bool ordinary_first = step.loop % 4 < 2;
    if (ordinary_first)
        array_add(steps, step);
    array_each (variant, &step.job->variants) {
        if (step.purpose == PURPOSE_TIMED && !variant->dropped)
            array_push(steps, step)->variant = *variant;
    }
    if (!ordinary_first)
        array_add(steps, step);
}

static void schedule_take_loop(struct schedule *schedule, struct job *job, struct steps *steps)
{
    struct cursor *at = cursor_of(schedule, job);
    size_t count = job->series.len, *order = xcalloc(count, sizeof(*order));
    schedule_order(schedule->plan->seed, job->workload->name, at->loop, count, order);
    bool alone = job_has_one_side_left(job), timed = at->purpose == PURPOSE_TIMED;
    for (size_t i = 0; i < count; i++) {
        struct step step = {job, &job->series.items[timed ? order[i] : i], at->purpose, at->loop,
                            .number = schedule->number};
        if (!series_needs(step.series, step.purpose, step.loop))
            continue;
        schedule->number++;
        if (!is_worth_trying(&step))
            schedule->skipped += timed;
        else if (alone)
            schedule->skipped_alone += timed;
        else
            add_with_variants(steps, step);
    }
    /* Warm-ups run alone, which shows whether a program that fails in turns works at all. */
    array_each (step, steps)
        step->in_turns = timed && job->workload->measuring.turns && steps->len > 1;
    at->loop++;
    free(order);
}

bool schedule_next(struct schedule *schedule, struct steps *steps)
{
    steps->len = 0;
    while (!steps->len && schedule->number < schedule->total) {
        struct job *job = &schedule->plan->jobs.items[schedule->job];
        if (cursor_find_loop(cursor_of(schedule, job), job))
            schedule_take_loop(schedule, job, steps);
        else
            schedule_defer(schedule);
    }
    return steps->len > 0;
}
