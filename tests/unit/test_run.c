/* Runs of real processes, polled by a clock that the test sets, so that no test waits out a limit.
 */
#include <string.h>
#include <unistd.h>

#include "gather/base/clock.h"
#include "gather/base/words.h"
#include "gather/run/run.h"
#include "tests/unit/scratch.h"
#include "tests/unit/unit.h"

/* `frames N` writes a trace. `reach NAME` tells the test so, and `await NAME` waits for a file. */
#define FUNCTIONS                                                                                  \
    "frames() { seq -f %g,0,1,end_compute, 0 $(($1 - 1)) >>${MESA_GPU_TRACEFILE%/*}/$$.part; }\n"  \
    "reach() { : >$1; }\n"                                                                         \
    "await() { until [ -e $1 ]; do sleep 0.005; done; }\n"

/* A test that hangs is ended after this long. */
enum { ALARM_SECONDS = 120 };

static struct {
    struct strings argv;
    struct settings settings;
    struct plan plan;
    struct run_context context;
    struct schedule schedule;
    struct steps steps;
} gather;

/* The script can start another process that has the functions with `sh script`. */
static void gather_begin(const char *flags, const char *script)
{
    alarm(ALARM_SECONDS);
    char *text = xasprintf("%s%s", FUNCTIONS, script);
    scratch_write("script", text);
    free(text);
    words_split(&gather.argv, "utc-gather --source mesa --name w --loops 1 --warmup 0 "
                              "--env XDG_CACHE_HOME=cache");
    words_split(&gather.argv, flags);
    words_split(&gather.argv, "-- sh script");
    array_add(&gather.argv, NULL);
    settings_init(&gather.settings, gather.argv.items);
    plan_init(&gather.plan, &gather.settings);
    run_context_init(&gather.context, &gather.plan);
    schedule_init(&gather.schedule, &gather.plan);
    assert_true(schedule_next(&gather.schedule, &gather.steps));
}

static void gather_end(void)
{
    array_finish(&gather.steps);
    schedule_finish(&gather.schedule);
    run_context_finish(&gather.context);
    plan_finish(&gather.plan);
    settings_finish(&gather.settings);
    strings_finish(&gather.argv);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void await(const char *path)
{
    while (!exists(path))
        usleep(1000);
}

static bool poll_at(struct run *run, double seconds)
{
    return run_poll(run, run->watch.started + seconds);
}

static void conclude_at(struct run *run, double seconds)
{
    while (poll_at(run, seconds))
        runs_wait(run, 1);
    run_conclude(run);
}

static void two_runs_are_alive_at_once_and_each_has_its_own_result(void **state)
{
    (void)state;
    gather_begin("--alias a --alias b --env a:ME=2 --env a:YOU=3 --env b:ME=3 --env b:YOU=2",
                 "reach $ME; await $YOU; frames $ME");
    assert_int_equal(gather.steps.len, 2);
    struct run runs[2];
    for (size_t i = 0; i < 2; i++)
        run_start(&runs[i], &gather.context, &gather.steps.items[i]);
    while (poll_at(&runs[0], 1) + poll_at(&runs[1], 1))
        runs_wait(runs, 2);
    for (struct run *run = runs; run < runs + 2; run++) {
        run_conclude(run);
        assert_true(run->record.succeeded);
        assert_int_equal(run->record.trace_frames, *run->record.alias == 'a' ? 2 : 3);
        run_finish(run);
    }
    assert_true(exists("results/w/trace_w_a_0.csv") && exists("results/w/trace_w_b_0.csv"));
    gather_end();
}

static void a_run_that_will_not_end_holds_up_no_other(void **state)
{
    (void)state;
    setenv(GRACE_VARIABLE, "1000", 1);
    gather_begin("--alias a --alias b --env a:STUCK=1 --warmup 1 --timeout 5",
                 "frames 1; [ -z \"$STUCK\" ] || { trap '' TERM; reach deaf; await never; }");
    struct run stuck, other;
    run_start(&stuck, &gather.context, &gather.steps.items[0]);
    run_start(&other, &gather.context, &gather.steps.items[1]);
    await("deaf");
    assert_true(poll_at(&stuck, 6));
    assert_int_equal(stuck.ending, ENDED_BY_TIMEOUT);
    conclude_at(&other, 1);
    assert_true(other.record.succeeded && poll_at(&stuck, 7));
    run_finish(&other);
    run_finish(&stuck);
    unsetenv(GRACE_VARIABLE);
    gather_end();
}

static void a_warm_up_leaves_no_result(void **state)
{
    (void)state;
    gather_begin("", "frames 1");
    struct step step = gather.steps.items[0];
    for (step.purpose = 0; step.purpose <= PURPOSE_TIMED; step.purpose++) {
        struct run run;
        run_start(&run, &gather.context, &step);
        conclude_at(&run, 1);
        assert_true(run.record.succeeded);
        run_finish(&run);
        assert_int_equal(remove("results/w/trace_w_default_0.csv") == 0,
                         step.purpose == PURPOSE_TIMED);
    }
    gather_end();
}

static void the_next_loop_depends_on_how_the_last_went(void **state)
{
    (void)state;
    gather_begin("--alias a --alias b --alias c --loops 3", "");
    assert_int_equal(gather.steps.len, 3);
    struct series *failed = gather.steps.items[0].series;
    failed->failures_in_a_row = MOST_FAILURES_IN_A_ROW;
    for (uint32_t loop = 1; loop < 3; loop++) {
        assert_true(schedule_next(&gather.schedule, &gather.steps));
        assert_int_equal(gather.steps.len, 2);
        array_each (step, &gather.steps)
            assert_true(step->loop == loop && step->series != failed);
    }
    assert_false(schedule_next(&gather.schedule, &gather.steps));
    assert_int_equal(gather.schedule.skipped, 2);
    gather_end();
}

static void stop_after_waits_for_the_workload_that_follows_a_finished_helper(void **state)
{
    (void)state;
    gather_begin("--stop-after 3",
                 "[ $# = 0 ] || { frames 20; exit; }\n"
                 "sh script helper; reach helped; await go; frames 30; await never");
    struct run run;
    run_start(&run, &gather.context, gather.steps.items);
    await("helped");
    assert_true(poll_at(&run, 1) && poll_at(&run, 9) && !run.ending);
    scratch_write("go", "");
    conclude_at(&run, 9);
    assert_true(run.record.succeeded && run.record.stopped);
    assert_int_equal(run.record.other_traces.len, 1);
    run_finish(&run);
    gather_end();
}

static void run_time_ends_at_the_frame_limit_and_not_after_the_waits_that_follow(void **state)
{
    (void)state;
    gather_begin("--stop-after 3", "frames 4; reach enough; await go;\n"
                                   "until [ $(cut -d' ' -f16 /proc/$$/stat) -ge 10 ]; do\n"
                                   "    dd if=/dev/zero of=/dev/null count=9999; done\n"
                                   "reach done; await never");
    struct run run;
    run_start(&run, &gather.context, gather.steps.items);
    await("enough");
    assert_true(poll_at(&run, 2) && !run.ending);
    scratch_write("go", "");
    await("done");
    conclude_at(&run, 7);
    assert_true(run.record.succeeded && run.record.stopped);
    assert_between((double)run.record.duration_ns, 2e9 - 1e3, 2e9 + 1e3);
    assert_true(run.record.cpu_time_ns.value + 90000000 < run.process.usage.cpu_ns);
    run_finish(&run);
    gather_end();
}

static void run_time_leaves_out_the_wait_for_a_daemon(void **state)
{
    (void)state;
    gather_begin("", "frames 1; sleep 1000 &");
    struct run run;
    run_start(&run, &gather.context, gather.steps.items);
    while (!run.process.exited)
        process_update(&run.process, -1);
    double exited_by = clock_seconds() - run.watch.started;
    assert_true(poll_at(&run, 1000) && !run.ending);
    conclude_at(&run, 2000);
    assert_true(run.record.succeeded);
    assert_between((double)run.record.duration_ns, 1, exited_by * 1e9);
    run_finish(&run);
    gather_end();
}

static void a_timeout_leaves_out_the_time_for_which_a_run_was_parked(void **state)
{
    (void)state;
    gather_begin("--timeout 10", "exec sleep 300");
    struct run run;
    run_start(&run, &gather.context, gather.steps.items);
    seat_park(&run.seat, run.watch.started + 4);
    assert_true(poll_at(&run, 50));
    seat_begin_turn(&run.seat, run.watch.started + 100);
    assert_true(poll_at(&run, 105.9));
    assert_int_equal(run.ending, NOT_ENDED);
    conclude_at(&run, 106.1);
    assert_int_equal(run.ending, ENDED_BY_TIMEOUT);
    assert_between((double)run.record.duration_ns / 1e9, 10.09, 10.11);
    run_finish(&run);
    gather_end();
}

int main(void)
{
    unsetenv(GRACE_VARIABLE);
    setenv(KERNEL_LOG_VARIABLE, "/dev/null", 1);
    const struct CMUnitTest tests[] = {
        scratch_test(two_runs_are_alive_at_once_and_each_has_its_own_result),
        scratch_test(a_run_that_will_not_end_holds_up_no_other),
        scratch_test(a_warm_up_leaves_no_result),
        scratch_test(the_next_loop_depends_on_how_the_last_went),
        scratch_test(stop_after_waits_for_the_workload_that_follows_a_finished_helper),
        scratch_test(run_time_ends_at_the_frame_limit_and_not_after_the_waits_that_follow),
        scratch_test(run_time_leaves_out_the_wait_for_a_daemon),
        scratch_test(a_timeout_leaves_out_the_time_for_which_a_run_was_parked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
