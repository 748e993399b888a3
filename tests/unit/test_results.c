/* Telling an unfinished gather from its folder. */
#include <string.h>

#include "common/record.h"
#include "common/results.h"
#include "tests/unit/scratch.h"
#include "tests/unit/unit.h"

enum { LOOPS = 3 };

/* What the next runs' records say of their gather. No workloads means the first release. */
static struct record gather;

static void begin_gather(char *id, uint64_t workloads, char *shard)
{
    static char *aliases[] = {"a", "b"};
    gather = (struct record){.gather_id = id,
                             .aliases = {aliases, COUNT_OF(aliases), 0},
                             .started = id,
                             .loops = LOOPS,
                             .workloads = workloads,
                             .shard = shard};
}

/* A character for each loop: + succeeded, - failed, P the alias is pending. */
static void add_runs(const char *results, const char *workload, const char *alias, const char *runs)
{
    for (uint32_t loop = 0; runs[loop]; loop++) {
        char *path = runs[loop] == 'P'
                         ? xasprintf("%s/%s/%s" RESULTS_PENDING, results, workload, alias)
                         : results_path(results, workload, alias, loop, RESULTS_RECORD);
        char *trace = results_path(results, workload, alias, loop, RESULTS_TRACE);
        gather.succeeded = runs[loop] == '+';
        scratch_write(gather.succeeded ? trace : path, "");
        assert_true(record_write(&gather, path));
        free(trace);
        free(path);
    }
}

static void add_both(const char *results, const char *workload, const char *a, const char *b)
{
    add_runs(results, workload, "a", a);
    add_runs(results, workload, "b", b);
}

static void expect_gaps(const char *folders, const char *expected)
{
    struct strings list = {0}, texts = {0};
    strings_split(&list, folders, ' ');
    struct results_gaps gaps;
    results_find_gaps(&gaps, &list);
    array_each (gap, &gaps)
        strings_add(&texts, gap->text);
    char *found = strings_join(&texts, "; ");
    assert_string_equal(found, expected);
    free(found);
    results_gaps_finish(&gaps);
    strings_finish(&texts);
    strings_finish(&list);
}

/* A gather of two workloads, interrupted in the first. Never regenerate it. */
static void a_stored_unfinished_gather_is_read(void **state)
{
    (void)state;
    expect_gaps("tests/data/results-v1", "");
    expect_gaps("tests/data/results-pending",
                "one, alias N-1, has 1 of 2 loops; two, alias N-1, never ran");
    struct record record;
    assert_null(record_read(&record, "tests/data/results-pending/one/one_N-1_0.json"));
    assert_true(record.cpu_time_ns.known && record.peak_memory.known && record.inputs.len == 2);
    assert_string_equal(record.sweep, "N");
    assert_string_equal(record.vars.items[0], "N=1");
    record_finish(&record);
}

static void missing_loops_are_gaps_unless_gather_gave_up(void **state)
{
    (void)state;
    static const struct {
        uint64_t workloads;
        const char *a, *b, *gaps;
    } cases[] = {
        {1, "+++", "+-+", ""},
        {1, "--", "++", ""},
        {1, "+++P", "+++P", ""}, /* copied over an earlier state of the same gather */
        {1, "++", "+++", "w, alias a, has 2 of 3 loops"},
        {1, "+-P", "+++", "w, alias a, has 2 of 3 loops"},
        {1, "P", "P", "w, alias a, never ran; w, alias b, never ran"},
        {0, "--", "+++", ""},
        {0, "--", "++", "w, alias b, has 2 of 3 loops"},
        {0, "+++", "", "w, alias b, never ran"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char results[] = {(char)('a' + i), '\0'};
        begin_gather("1", cases[i].workloads, NULL);
        add_both(results, "w", cases[i].a, cases[i].b);
        expect_gaps(results, cases[i].gaps);
    }
}

static void a_pending_file_outranks_older_runs_and_yields_to_newer_ones(void **state)
{
    (void)state;
    begin_gather("1", 1, NULL);
    add_both("r", "w", "+++", "+++");
    begin_gather("2", 1, NULL);
    add_runs("r", "w", "b", "P");
    expect_gaps("r", "w, alias b, never ran");
    begin_gather("3", 1, NULL);
    add_both("r", "w", "+++", "+++");
    expect_gaps("r", "");
}

static void the_first_release_is_judged_by_the_folders_that_it_left(void **state)
{
    (void)state;
    for (uint64_t workloads = 0; workloads < 2; workloads++) {
        const char *results = workloads ? "new" : "old";
        begin_gather("1", workloads, NULL);
        add_both(results, "done", "+++", "+++");
        const char *const leftovers[] = {"begun/.running-a/1.part", "moved/earlier/b.1/x",
                                         "done/earlier/gone.1/x", "notes/x.txt"};
        for (size_t i = 0; i < COUNT_OF(leftovers); i++) {
            char *path = xasprintf("%s/%s", results, leftovers[i]);
            scratch_write(path, "");
            free(path);
        }
    }
    expect_gaps("old", "begun never ran; moved, alias b, never ran");
    expect_gaps("new", "");
}

static void traces_without_records_have_no_gaps(void **state)
{
    (void)state;
    scratch_write("r/w/trace_w_a_1.csv", "");
    scratch_write("r/v/v_a_0.log", "");
    expect_gaps("r", "");
}

static void a_missing_shard_is_a_gap_unless_it_had_no_workload(void **state)
{
    (void)state;
    begin_gather("1", 2, "1/4");
    gather.aliases.len = 1;
    add_runs("one", "w", "a", "+++");
    gather.shard = "2/4";
    add_runs("two", "v", "a", "+++");
    expect_gaps("one two", "");
    expect_gaps("one", "alias a has 1 of 2 shards");

    gather.workloads = 0;
    add_runs("two", "u", "a", "+++");
    expect_gaps("one two", "alias a has 2 of 4 shards");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_unfinished_gather_is_read),
        scratch_test(missing_loops_are_gaps_unless_gather_gave_up),
        scratch_test(a_pending_file_outranks_older_runs_and_yields_to_newer_ones),
        scratch_test(the_first_release_is_judged_by_the_folders_that_it_left),
        scratch_test(traces_without_records_have_no_gaps),
        scratch_test(a_missing_shard_is_a_gap_unless_it_had_no_workload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
