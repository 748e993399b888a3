#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/ks.h"
#include "tests/unit/unit.h"

typedef ARRAY(double) numbers;

static numbers read_numbers(char **at)
{
    numbers list = {0};
    do
        array_add(&list, strtod(*at + 1, at));
    while (**at == ' ');
    sort_doubles(list.items, list.len);
    return list;
}

static void assert_close(double value, double expected, double tolerance)
{
    assert_between(value, expected * (1 - tolerance), expected * (1 + tolerance));
}

static void exact_values_are_those_of_scipy(void **state)
{
    (void)state;
    FILE *file = fopen("tests/data/ks-reference.csv", "r");
    assert_non_null(file);
    char *line = NULL, *at;
    size_t size = 0, cases = 0;
    assert_true(getline(&line, &size, file) > 0);
    for (; getline(&line, &size, file) > 0; cases++) {
        double statistic = strtod(line, &at), pvalue = strtod(at + 1, &at);
        numbers a = read_numbers(&at), b = read_numbers(&at);
        struct ks ks = ks_test(a.items, a.len, b.items, b.len);
        assert_close(ks.statistic, statistic, 1e-14);
        assert_close(ks.pvalue, pvalue, 1e-9);
        assert_close(ks_test(b.items, b.len, a.items, a.len).pvalue, pvalue, 1e-9);
        array_finish(&a);
        array_finish(&b);
    }
    assert_true(cases > 50);
    free(line);
    fclose(file);
}

/* From scipy.stats.ks_2samp(arange(n) / n, arange(m) / m + shift) in SciPy 1.10. */
static void large_samples_agree_with_scipy(void **state)
{
    (void)state;
    static const struct {
        size_t n, m;
        double shift, pvalue;
    } cases[] = {
        {10000, 10000, 0.0151, 0.198254723},
        {10000, 9973, 0.0151, 0.195946385},
        {9000, 700, 0.2003, 2.51578529e-23},
        {10001, 10001, 0.0151, 0.196343889},
        {10001, 10001, 0.0501, 2.18088017e-11},
        {100000, 100000, 0.00301, 0.750667915},
        {100000, 90000, 0.00801, 0.00449084002},
        {20000, 5, 0.11, 0.999999616},
        {20000, 5, 0.4, 0.308668816},
        {20000, 100, 0.0503, 0.950530405},
        {20000, 100, 0.1503, 0.0194186262},
        {20000, 900, 0.0303, 0.398019192},
        {20000, 1500, 0.0203, 0.602855728},
        {20000, 20000, 0.5, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t n = cases[i].n, m = cases[i].m;
        double *a = xcalloc(n + m, sizeof(*a)), *b = a + n;
        for (size_t j = 0; j < n; j++)
            a[j] = (double)j / (double)n;
        for (size_t j = 0; j < m; j++)
            b[j] = (double)j / (double)m + cases[i].shift;
        assert_close(ks_test(a, n, b, m).pvalue, cases[i].pvalue, 1e-4);
        free(a);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_values_are_those_of_scipy),
        cmocka_unit_test(large_samples_agree_with_scipy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
