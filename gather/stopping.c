#include "gather/stopping.h"

#include <inttypes.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/clock.h"
#include "gather/host/interrupt.h"
#include "gather/messages.h"
#include "gather/plan/looks.h"
#include "gather/plan/method.h"

static struct course *course_of(const struct stopping *stopping, const struct job *job)
{
    return &stopping->courses[job - stopping->plan->jobs.items];
}

static bool goes_on(const struct stopping *stopping, const struct job *job)
{
    return job->workload->measuring.until_decided > 0 && course_of(stopping, job)->state == GOES_ON;
}

static void print_standing(struct stopping *stopping, const struct job *job)
{
    const struct standing *standing = &course_of(stopping, job)->standing;
    if (!standing->estimate)
        return;
    char *state = standing->decided ? xstrdup("decided") : xasprintf("open: %s", standing->open);
    progress_clear(stopping->progress);
    if (!stopping->plan->settings->quiet)
        diag_note("%s after %" PRIu64 " loops: %s; %s", job->workload->name, standing->loops,
                  standing->estimate, state);
    free(state);
}

/* A run that failed leaves its loop without a pair, so a look can take more loops than planned. */
static void plan_next_look(struct stopping *stopping, const struct job *job)
{
    struct course *course = course_of(stopping, job);
    course->loops_to_look = UINT64_MAX;
    array_each (pairs, &course->standing.pairs) {
        uint64_t look = looks_next(*pairs);
        if (look && look - *pairs < course->loops_to_look)
            course->loops_to_look = look - *pairs;
    }
    if (course->standing.decided)
        course->state = DECIDED;
    else if (course->loops_to_look > schedule_loops_left(stopping->schedule, job))
        course->state = OUT_OF_LOOPS;
    if (course->state != GOES_ON)
        schedule_close(stopping->schedule, job);
}

static void look(struct stopping *stopping, const struct job *job)
{
    struct course *course = course_of(stopping, job);
    uint64_t earlier = course->standing.loops;
    standing_finish(&course->standing);
    char *error = comparison_ask(&course->standing, stopping->compare, stopping->plan, job);
    if (error && !interrupt_pending()) {
        progress_clear(stopping->progress);
        diag_warn("%s gets no more loops, since %s", job->workload->name, error);
    }
    free(error);
    if (course->standing.loops != earlier)
        print_standing(stopping, job);
    course->at_look = course->standing.loops > 0;
    plan_next_look(stopping, job);
}

void stopping_init(struct stopping *stopping, struct schedule *schedule, struct progress *progress)
{
    const struct plan *plan = schedule->plan;
    *stopping = (struct stopping){plan, schedule, progress, .started = clock_seconds(),
                                  .courses = xcalloc(plan->jobs.len, sizeof(struct course))};
    array_each (job, &plan->jobs) {
        if (!goes_on(stopping, job) || interrupt_pending())
            continue;
        if (!stopping->compare)
            stopping->compare = comparison_find_program("running until decided");
        look(stopping, job);
    }
}

/* Loops that cannot reach the next look would be of no use, so they are not begun. */
static void close_unaffordable(struct stopping *stopping)
{
    double spent = clock_seconds() - stopping->started;
    array_each (job, &stopping->plan->jobs) {
        struct course *course = course_of(stopping, job);
        double budget = job->workload->measuring.budget, needed = 0;
        if (course->at_look && course->loops)
            needed = (double)course->loops_to_look * course->seconds / (double)course->loops;
        bool may_end = job->workload->measuring.chosen & CHOSE_BUDGET ||
                       course->standing.loops >= LOOPS_BEFORE_DEFAULT_BUDGET;
        if (budget > 0 && may_end && goes_on(stopping, job) && spent + needed > budget) {
            course->state = OUT_OF_TIME;
            schedule_close(stopping->schedule, job);
        }
    }
}

/* One broken limit fails the gate whatever the other workloads show, once each has been judged. */
static void close_after_breach(struct stopping *stopping)
{
    bool broken = false;
    array_each (job, &stopping->plan->jobs)
        broken |= course_of(stopping, job)->standing.breaks_gate;
    array_each (job, &stopping->plan->jobs) {
        struct course *course = course_of(stopping, job);
        if (broken && goes_on(stopping, job) && course->at_look) {
            course->state = DECIDED;
            schedule_close(stopping->schedule, job);
        }
    }
}

void stopping_after_loop(struct stopping *stopping, const struct step *step, double seconds)
{
    const struct job *job = step->job;
    struct course *course = course_of(stopping, job);
    if (!goes_on(stopping, job))
        return;
    if (step->purpose == PURPOSE_TIMED) {
        course->loops++;
        course->seconds += seconds;
        course->at_look = false;
        if (--course->loops_to_look == 0) {
            look(stopping, job);
            /* So that a budget or an interrupt leaves every workload with an answer. */
            schedule_defer(stopping->schedule);
        }
    }
    close_after_breach(stopping);
    close_unaffordable(stopping);
}

const char *stopping_estimate(const struct stopping *stopping, const struct job *job)
{
    return course_of(stopping, job)->standing.estimate;
}

bool stopping_left_unjudged(const struct stopping *stopping, const struct job *job)
{
    const struct course *course = course_of(stopping, job);
    return course->state == OUT_OF_TIME && !course->standing.loops;
}

bool stopping_ran_out_of_time(const struct stopping *stopping)
{
    array_each (job, &stopping->plan->jobs) {
        if (course_of(stopping, job)->state == OUT_OF_TIME)
            return true;
    }
    return false;
}

static char *describe_undecided(const struct job *job, const struct standing *standing)
{
    if (!standing->estimate)
        return xasprintf("  %s: too few loops to judge", job->workload->name);
    return xasprintf("  %s, after %" PRIu64 " loops: %s; open: %s", job->workload->name,
                     standing->loops, standing->estimate, standing->open);
}

static void print_remedies(const struct stopping *stopping, bool out_of_loops, bool without_turns)
{
    char *resume = messages_command(stopping->plan, FOLLOW_UP_RESUME);
    if (stopping_ran_out_of_time(stopping))
        diag_note("the budget is spent; to spend as much again: %s", resume);
    if (out_of_loops)
        diag_note("to go on, repeat this command with --resume and a larger --loops");
    if (without_turns)
        diag_note("a gather without --no-turns usually decides in far fewer loops");
    free(resume);
}

void stopping_print_undecided(const struct stopping *stopping)
{
    struct strings lines = {0};
    bool out_of_loops = false, without_turns = false;
    array_each (job, &stopping->plan->jobs) {
        const struct measuring *measuring = &job->workload->measuring;
        const struct course *course = course_of(stopping, job);
        if (measuring->until_decided == 0 || course->state == DECIDED)
            continue;
        array_add(&lines, describe_undecided(job, &course->standing));
        out_of_loops |= course->state == OUT_OF_LOOPS && course->standing.estimate;
        without_turns |= course->standing.estimate && measuring->chosen & CHOSE_NO_TURNS &&
                         measuring->source == SOURCE_LAYER;
    }
    size_t count = lines.len;
    char *list = strings_join_and_finish(&lines, "\n");
    if (count) {
        diag_warn("%zu workload%s undecided:\n%s", count, count == 1 ? " is" : "s are", list);
        if (!stopping->plan->settings->quiet)
            print_remedies(stopping, out_of_loops, without_turns);
    }
    free(list);
}

void stopping_finish(struct stopping *stopping)
{
    array_each (job, &stopping->plan->jobs)
        standing_finish(&course_of(stopping, job)->standing);
    free(stopping->courses);
    free(stopping->compare);
}
