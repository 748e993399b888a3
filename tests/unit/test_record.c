#include <string.h>
#include <unistd.h>

#include "common/record.h"
#include "tests/unit/unit.h"

static int make_file(void **state)
{
    *state = xasprintf("%s/utc-record-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return close(mkstemp(*state));
}

static int remove_file(void **state)
{
    unlink(*state);
    free(*state);
    return 0;
}

static char *read_json(struct record *record, const char *path, const char *json)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(json, file);
    fclose(file);
    return record_read(record, path);
}

static void every_type_of_field_reads_back(void **state)
{
    struct record written = {.alias = xstrdup("new"),
                             .loop = 7,
                             .succeeded = true,
                             .timeout = 0.25,
                             .duration_ns = 1ull << 40,
                             .compile_time_ns = {.known = true},
                             .peak_memory = {true, 1ull << 35},
                             .folder = xstrdup("/caf\xe9")},
                  read;
    strings_add(&written.command, "\xff\x01\"");
    strings_add(&written.command, "");
    array_add(&written.sensors, (struct record_sensor){xstrdup("card0"), xstrdup("celsius"), 41.5});
    assert_true(record_write(&written, *state));

    assert_null(record_read(&read, *state));
    assert_string_equal(read.alias, "new");
    assert_null(read.icd);
    assert_int_equal(read.loop, 7);
    assert_true(read.succeeded && read.timeout == 0.25 && read.duration_ns == 1ull << 40);
    assert_true(read.compile_time_ns.known && read.compile_time_ns.value == 0);
    assert_true(read.peak_memory.known && read.peak_memory.value == 1ull << 35);
    assert_false(read.cpu_time_ns.known);
    assert_string_equal(read.folder, "/caf\xe9");
    assert_int_equal(read.command.len, 2);
    assert_string_equal(read.command.items[0], "\xff\x01\"");
    assert_string_equal(read.command.items[1], "");
    assert_int_equal(read.sensors.len, 1);
    assert_string_equal(read.sensors.items[0].unit, "celsius");
    assert_true(read.sensors.items[0].mean == 41.5);
    record_finish(&written);
    record_finish(&read);
}

static void missing_mistyped_and_unknown_fields_are_passed_over(void **state)
{
    struct record record;
    assert_null(read_json(&record, *state,
                          "{\"schema\": 1, \"alias\": \"a\", \"loop\": -4, \"gather\": 3, "
                          "\"command\": [1, \"x\"], \"sensors\": [null], \"later\": {}}"));
    assert_string_equal(record.alias, "a");
    assert_int_equal(record.loop, 0);
    assert_null(record.gather_id);
    assert_int_equal(record.command.len, 1);
    assert_int_equal(record.sensors.len, 0);
    record_finish(&record);
}

static void unusable_files_are_named_with_the_reason(void **state)
{
    static const char *const cases[][2] = {
        {"{\"schema\": 2, \"alias\": \"a\"}", "use a newer utc"},
        {"[]", "not a run record"},
        {"{\n\"schema\": 1,", ":2: damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct record record;
        char *problem = read_json(&record, *state, cases[i][0]);
        assert_non_null(problem);
        assert_non_null(strstr(problem, *state));
        assert_non_null(strstr(problem, cases[i][1]));
        assert_null(record.alias);
        free(problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_field_reads_back),
        cmocka_unit_test(missing_mistyped_and_unknown_fields_are_passed_over),
        cmocka_unit_test(unusable_files_are_named_with_the_reason),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
