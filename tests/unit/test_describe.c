/* The words and numbers of the reports, where rounding or odd text could go wrong. */
#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/mesa/python.h"
#include "compare/report/formats/width.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/sentences.h"
#include "tests/unit/unit.h"

static struct params *parse(const char *text)
{
    return params_parse(text, strlen(text));
}

static void assert_text(char *actual, const char *expected)
{
    assert_string_equal(actual, expected);
    free(actual);
}

static void units_follow_the_rounded_value(void **state)
{
    (void)state;
    assert_string_equal(describe_duration(0), "0 ns");
    assert_string_equal(describe_duration(999.4), "999 ns");
    assert_string_equal(describe_duration(999.6), "1.000 µs");
    assert_string_equal(describe_duration(99996), "100.0 µs");
    assert_string_equal(describe_duration(999970), "1.000 ms");
    assert_string_equal(describe_duration(7.2e12), "7200.0 s");
    assert_string_equal(describe_duration(NAN), "");
    assert_string_equal(describe_delta(-41840), "-41.8 µs");
    assert_string_equal(describe_delta(999600), "+1.00 ms");
    assert_string_equal(describe_delta(-0.2), "0 ns");
    assert_string_equal(describe_percent(-0.04), "-0.04%");
    assert_string_equal(describe_interval(-1.25, NAN), "");
    assert_string_equal(describe_duration(0.4217), "0.422 ns");
    assert_string_equal(describe_interval(-96.9, 2968), "(too few runs yet)");
    assert_string_equal(describe_interval(20, 2968), "[+20.0, +2968]");
}

static void a_title_is_the_label_or_shape_or_kind(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"width=8, height=4, label=scene/sky", "scene/sky"},
        {"width=8, height=4, label=, maxSamples=4, drawCount=1", "8x4 4x MSAA"},
        {"num_groups_x=2, num_groups_y=1, num_groups_z=1, indirect=false", "2x1x1 groups"},
        {"indirect=true", "indirect"},
        {"other=1", "blit"},
        {"", "blit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct params *params = parse(cases[i][0]);
        assert_string_equal(describe_span(NULL, params, "blit"), cases[i][1]);
        free(params);
    }
}

static void differences_leave_out_handles(void **state)
{
    (void)state;
    struct params *a = parse("id=1, same=1, why=, old=2"), *b = parse("id=2, same=1, why=x, new=3");
    struct event event = {.sides = {{true, .params = a}, {true, .params = b}}};
    assert_string_equal(describe_differences(&event),
                        "why: (empty) → x, old: 2 → (absent), new: (absent) → 3");
    event.sides[SIDE_B].params = a;
    assert_null(describe_differences(&event));
    free(a);
    free(b);
}

static void the_answer_claims_only_what_its_verdict_does(void **state)
{
    (void)state;
    static const struct {
        double low_ns;
        enum verdict verdict;
        enum evidence evidence;
        const char *words;
    } cases[] = {
        {1, VERDICT_HURT, EVIDENCE_PAIRED, "b is slower than a"},
        {0, VERDICT_INCONCLUSIVE, EVIDENCE_PAIRED, "b is not clearly different from a"},
        {1, VERDICT_HURT, EVIDENCE_FRAMES, "b looks slower than a"},
        {NAN, VERDICT_INCONCLUSIVE, EVIDENCE_FRAMES, "b cannot be judged against a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct finding gpu_time = {{.sides = {{.present = true}, {.present = true}}},
                                   cases[i].verdict,
                                   cases[i].evidence,
                                   .change = {{100, 102}, 2, .low_ns = cases[i].low_ns}};
        struct workload workload = {"w", .metrics[METRIC_GPU_TIME] = gpu_time};
        struct comparison comparison = {"b", {&workload, 1, 1}, .overall = gpu_time};
        const char *text = describe_answer(&(struct result){.alias_a = "a"}, &comparison);
        assert_non_null(strstr(text, cases[i].words));
    }
}

static bool gate_broken_by(const struct gate *gate, const struct finding *pass)
{
    struct workload workload = {.passes = {&pass, 1, 1}};
    struct comparison comparison = {.workloads = {&workload, 1, 1}};
    bool broken = gate_judge(gate, &comparison) == GATE_FAILED;
    gate_report_finish(&comparison.gate);
    return broken;
}

static void only_hurt_beyond_the_limit_breaks_the_gate(void **state)
{
    (void)state;
    struct gate gate = {.max_regression = 5};
    struct finding finding = {.verdict = VERDICT_INCONCLUSIVE, .change.percent = 80};
    assert_false(gate_broken_by(&gate, &finding));
    finding.verdict = VERDICT_HURT;
    assert_true(gate_broken_by(&gate, &finding));
    finding.change.percent = 5;
    assert_false(gate_broken_by(&gate, &finding));
    finding.change.percent = NAN;
    assert_true(gate_broken_by(&gate, &finding));
}

static void values_are_written_as_python_does(void **state)
{
    (void)state;
    assert_string_equal(python_float(1).text, "1.0");
    assert_string_equal(python_float(0.0001).text, "0.0001");
    assert_string_equal(python_float(0.00005).text, "5e-05");
    assert_string_equal(python_float(1.0 / 3).text, "0.3333333333333333");
    assert_string_equal(python_float(0.1 + 0.2).text, "0.30000000000000004");

    static const char *const cases[][2] = {
        {"Can't", "\"Can't\""},
        {"'a' \"b\"", "'\\'a\\' \"b\"'"},
        {"a\\b\t\x1b\x7f", "'a\\\\b\\t\\x1b\\x7f'"},
        {"é影\xc2\xa0\xe2\x80\x8b", "'é影\\xa0\\u200b'"},
        {"caf\xe9", "'café'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text;
        size_t length;
        FILE *out = xmemstream(&text, &length);
        python_write_string(out, cases[i][0]);
        fclose(out);
        assert_text(text, cases[i][1]);
    }
}

static void elided_text_fits_and_keeps_its_ends(void **state)
{
    (void)state;
    assert_int_equal(width_of("影e\xcc\x81µ"), 4);
    static const char *const texts[] = {
        "abcdefghijklmnopqrstuvwxyz", "a影の描画影の描画影の描画z",
        "ae\xcc\x81影e\xcc\x81影e\xcc\x81影e\xcc\x81影e\xcc\x81影z"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t width = 5; width < width_of(texts[i]); width++) {
            const char *text = width_elide(texts[i], width);
            assert_in_range(width_of(text), width - 1, width);
            assert_true(text[0] == 'a' && text[strlen(text) - 1] == 'z');
            assert_null(strstr(text, "..\xcc"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_follow_the_rounded_value),
        cmocka_unit_test(a_title_is_the_label_or_shape_or_kind),
        cmocka_unit_test(differences_leave_out_handles),
        cmocka_unit_test(the_answer_claims_only_what_its_verdict_does),
        cmocka_unit_test(only_hurt_beyond_the_limit_breaks_the_gate),
        cmocka_unit_test(values_are_written_as_python_does),
        cmocka_unit_test(elided_text_fits_and_keeps_its_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
