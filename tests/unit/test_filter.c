#include <string.h>

#include "compare/filter/filter.h"
#include "tests/unit/unit.h"

static const char shadow[] = "width=1024, height=640, hasDepth=true, tiled=false, drawCount=12, "
                             "reason=, hash=9f3c01aa52e07b14, scale=1.5, label=shadow/Caf\xe9, ";

/* What a filter made of some pairs. */
struct outcome {
    char kept[8]; /* '1' or '0' for each pair */
    char *error;
    struct strings warnings;
};

static struct params *parse(const char *text)
{
    return params_parse(text, strlen(text));
}

/* sides holds the params of A, then of B, for each pair, and ends with NULL. */
static struct outcome run(const char *expression, const char *const *sides)
{
    struct outcome outcome = {0};
    struct filter *filter = filter_create(expression, &outcome.error);
    if (!filter)
        return outcome;
    for (char *kept = outcome.kept; *sides; sides += 2) {
        struct params *a = parse(sides[0]), *b = parse(sides[1]);
        struct filter_subject subject = {"city.rdc", "render_pass", 3, 7, a, b};
        *kept++ = filter_keeps(filter, &subject) ? '1' : '0';
        free(a);
        free(b);
    }
    outcome.error = filter_check(filter);
    filter_add_warnings(filter, &outcome.warnings);
    filter_destroy(filter);
    return outcome;
}

#define PAIRS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void finish(struct outcome *outcome)
{
    free(outcome->error);
    strings_finish(&outcome->warnings);
}

static void keeps(const char *expression, const char *const *sides, const char *kept)
{
    struct outcome outcome = run(expression, sides);
    if (outcome.error || strcmp(outcome.kept, kept) != 0)
        fail_msg("%.200s: kept %s, not %s; %s", expression, outcome.kept, kept,
                 outcome.error ? outcome.error : "no error");
    finish(&outcome);
}

/* Each holds, and its negation does not. */
static void hold(const char *const *expressions)
{
    for (; *expressions; expressions++) {
        char *negation = xasprintf("not (%s)", *expressions);
        keeps(*expressions, PAIRS(shadow, shadow), "1");
        keeps(negation, PAIRS(shadow, shadow), "0");
        free(negation);
    }
}

#define HOLD(...) hold((const char *const[]){__VA_ARGS__, NULL})

static void refused(const char *expression, const char *part)
{
    struct outcome outcome = run(expression, PAIRS(shadow, shadow));
    if (!outcome.error || !strstr(outcome.error, part))
        fail_msg("%.200s: expected \"%s\", got %s", expression, part,
                 outcome.error ? outcome.error : "no error");
    finish(&outcome);
}

static void arithmetic_is_pythons(void **state)
{
    (void)state;
    HOLD("1 + 2 * 3 - 4 == 3", "7 / 2 == 3.5", "-7 // 2 == -4", "7 // -2 == -4", "-7 % 3 == 2",
         "7 % -3 == -2", "-7.5 // 2 == -4", "-7.5 % 2 == 0.5", "1 // 0.1 == 9", "-2 ** 2 == -4",
         "2 ** 3 ** 2 == 512", "2 ** -1 == .5", "True + True == 2", "~5 == -6", "- -3 == +3",
         "6 & 3 | 8 ^ 1 == 11", "1 << 4 >> 2 == 4", "1e5 == 100_000", "0x10 + 0o10 + 0b10 == 26",
         "9007199254740993 > 9007199254740992.0", "'ab' * 2 + 'c' == 'ababc'",
         "(1,) + (2,) == (1, 2)");
}

static void logic_is_pythons(void **state)
{
    (void)state;
    HOLD("1 < 2 <= 2 != 3", "not 3 > 2 > 2", "(0 or 'x') == 'x'", "(2 and 3) == 3",
         "('' and 1 / 0) == ''", "not 1 == 2", "1 or 0 and 0", "not () and not [] and not None",
         "'0'", "(1 if 0 else 2 if 1 else 3) == 2", "'10' < '9'", "(1, 2) < (1, 3)", "[1] != (1,)",
         "'1' != 1", "2 in (1, 2.0)", "3 not in [1, 2,]", "'b' in {'a', 'b'}", "'' in 'x'",
         "{1, 2, 2} == {2, 1}", "None is None", "0 is not False",
         "float('nan') != float('nan') and not float('nan') >= 0");
}

static void sequences_and_builtins_are_pythons(void **state)
{
    (void)state;
    HOLD("'abcdef'[1:4] == 'bcd'", "'abcdef'[-2:] == 'ef'", "'abc'[5:] == ''",
         "(1, 2, 3)[1:] == (2, 3)", "[1, 2, 3][-1] == 3", "2 * 'ab' == 'abab'", "'a' * -1 == ''",
         "2.5 ** 2 == 6.25", "0 ** 0 == 1", "1.5 - 0.25 == 1.25", "1.5 * 2 + 0.5 == 3.5",
         "-1 >> 200 == -1", "(True & False) is False", "abs(-2.5) == 2.5", "round(2.5) == 2",
         "round(3.5) == 4", "round(2.567, 2) == 2.57", "str(1.5) == '1.5'", "str(True) == 'True'",
         "bool('') is False", "min(3, 1.5, 2) == 1.5", "max(('a', 'c', 'b')) == 'c'",
         "not any(()) and all(())", "'a b  c'.split() == ['a', 'b', 'c']",
         "'a//b'.split('/') == ['a', '', 'b']", "'xxaxx'.strip('x') == 'a'",
         "' a '.rstrip() == ' a'", "'abc'.endswith(('x', 'bc'))", "'abab'.count('ab') == 2",
         "'abc'.find('z') == -1", "not ''.isdigit()");
}

static void what_python_raises_on_is_an_error_with_a_column(void **state)
{
    (void)state;
    static const char *const expressions[] = {"'abc'[3]",
                                              "(1,)[-2]",
                                              "'abc'['a']",
                                              "1[0]",
                                              "1 // 0",
                                              "1.0 % 0",
                                              "1 << -1",
                                              "1.5 & 1",
                                              "~1.5",
                                              "-'a'",
                                              "'a' - 'b'",
                                              "'a' + 1",
                                              "len(1)",
                                              "abs('a')",
                                              "max(())",
                                              "int('1.5')",
                                              "int(float('inf'))",
                                              "float('x')",
                                              "'a'.split('')",
                                              "'a'.startswith(1)",
                                              "(1).lower()",
                                              "1 in 2",
                                              "1 in 'a'",
                                              "0 ** -1"};
    for (size_t i = 0; i < sizeof(expressions) / sizeof(*expressions); i++)
        refused(expressions[i], "column");
}

static void conversions_are_pythons(void **state)
{
    (void)state;
    HOLD("int('  -12 ') == -12", "int('1_0') == 10", "int('010') == 10", "int(-2.9) == -2",
         "int('0xFF', 16) == int('ff', 16) == int('0xff', 0) == 255", "float(' 1e3') == 1000",
         "str(12) == '12'", "str(2.0) == '2.0'", "str(1e16) == '1e+16'", "str(1e-5) == '1e-05'",
         "str(0.1 + 0.2) == '0.30000000000000004'", "str(1 < 2) == 'True'", "abs(-2.5) == 2.5",
         "round(2.5) == 2", "round(2.675, 2) == 2.67", "min(3, 1, 2) == 1", "max([1, 5]) == 5",
         "max('a', 'b') == 'b'", "any([0, 1]) and not all([0, 1])", "len((1, 2)) == 2");
#ifdef __SIZEOF_INT128__
    HOLD("int(params['hash'], 16) == 0x9f3c01aa52e07b14");
#endif
}

static void strings_are_pythons(void **state)
{
    (void)state;
    HOLD("'\\x41\\101\\u00e9\\'' == \"AAé'\"", "len(r'\\n') == 2 == len('\\q')", "len('é') == 1",
         "'abc'.startswith(('x', 'ab'))", "not 'abc'.endswith('b')", "'aB'.lower() == 'ab'",
         "'aB'.upper() == 'AB'", "' a '.strip() == 'a'", "'xax'.lstrip('x') == 'ax'",
         "'xax'.rstrip('x') == 'xa'", "'a//b'.split('/') == ['a', '', 'b']",
         "' a  b'.split() == ['a', 'b']", "'éab'.find('b') == 2", "'aaa'.count('aa') == 1",
         "'éab'[-3] == 'é'", "'éab'[1:] == 'ab'", "'ab'[5:] == ''", "'12'.isdigit()");
}

static void params_are_strings(void **state)
{
    (void)state;
    HOLD("params['width'] == '1024'", "params['width'] != 1024", "params['tiled']",
         "params['width'] < params['height']", "params['width'] + params['height'] == '1024640'",
         "params.get('none') is None", "params.get('none', 4) == 4", "'reason' in params",
         "params.get('reason', 'x') == ''", "'none' not in params.keys()",
         "'640' in params.values()", "params['wid' + 'th'] == '1024'", "params[width] == '1024'",
         "params['label'].endswith('Café')");
}

static void bare_names_suit_their_use(void **state)
{
    (void)state;
    HOLD("width == 1024", "width == '1024'", "width > '640'", "width > height",
         "width + height == 1664", "width * height > 1e5", "width + 'px' == '1024px'",
         "width in (512, 1024)", "width in ['1024']", "'02' in width", "len(width) == 4",
         "max(width, height) == 1024", "scale * 2 == 3", "int(scale) == 1", "hasDepth", "not tiled",
         "not reason", "hasDepth == 'true'", "hasDepth == True", "hasDepth == true",
         "params['tiled'] == false", "label != 5", "hash == '9f3c01aa52e07b14'",
         "drawCount > 10 and label.startswith('shadow')", "workload.endswith('.rdc')",
         "index == 3 and index == '3' and frame % 4 == index", "event == 'render_pass'");
    keeps("label == 'ui'", PAIRS("str=ui", "str=ui", "label=sky", "label=sky"), "10");
}

static void either_side_keeps_a_pair(void **state)
{
    (void)state;
    const char *const *pairs = PAIRS("n=1", "n=1", "n=10", "n=9", "n=9", "n=10", "m=0", "n=10");
    keeps("n > 9", pairs, "0111");
    keeps("n == 9 and n == 10", pairs, "0000");
    keeps("a['n'] > b['n']", pairs, "0100");
    keeps("a.n != b[n]", pairs, "0110");
    keeps("'n' not in a and b.get('n', 0) > 9", pairs, "0001");
    keeps("a == b", PAIRS("n=1, id=1", "n=1, id=2", "n=1", "n=2"), "10");
    keeps("", pairs, "1111");
}

static void a_lacking_key_does_not_match(void **state)
{
    (void)state;
    const char *const *pairs = PAIRS("n=1", "n=1", "", "", "m=1", "m=1");
    keeps("not params['n'] == '2'", pairs, "100");
    keeps("n != 2", pairs, "100");
    keeps("'n' not in params or n == 2", pairs, "011");
    keeps("'z' in params and params['z'] == '1'", pairs, "000");
    keeps("'z' in params.keys() and z == 1", pairs, "000");
    keeps("params.get('z') and int(params['z']) > 1", pairs, "000");
}

static void a_key_that_no_event_has_is_an_error(void **state)
{
    (void)state;
    refused("int(params['drawcount']) > 1", "'drawcount'; did you mean 'drawCount'?");
    refused("True or widht > 1", "column 9: no event has the param 'widht'; did you mean 'width'?");
    refused("b['hieght'] > 1", "did you mean 'height'?");
    refused("worklaod == 'x'", "did you mean 'workload'?");
    refused("label == zzzzz", "text needs quotes, and the events have width, height");
    refused("params['z' + 'z']", "there is no param 'zz'");
}

static void wrong_types_are_errors(void **state)
{
    (void)state;
    refused("params['drawCount'] > 10", "put int() or float() around it");
    refused("0 < 1 < params['drawCount']", "column 7:");
    refused("params['width'] / 2 > 1", "/ needs a number, not a string");
    refused("params.get('z') > 1", "give .get() a default");
    refused("params.get('z').startswith('a')", "give .get() a default");
    refused("1 in params['width']", "only a string can be in a string");
    refused("label > 3", "'shadow/Café' is not one");
    refused("int(params['reason']) > 3", "fails for every event that reaches it");

    /* The event without the key must not hide the error. */
    struct outcome outcome = run("params.get('n', 0) > 1", PAIRS("", "", "n=5", "n=5"));
    assert_non_null(outcome.error);
    finish(&outcome);
}

static void surprises_are_warned_of(void **state)
{
    (void)state;
    struct outcome outcome = run("8 / n > 1", PAIRS("n=0", "n=0", "n=2", "n=", "n=", "n=", "", ""));
    assert_null(outcome.error);
    assert_string_equal(outcome.kept, "0100");
    assert_int_equal(outcome.warnings.len, 1);
    assert_non_null(strstr(outcome.warnings.items[0], "left out 2 events"));
    finish(&outcome);

    outcome = run("params['n'] == 2 or n == 3 or params['n'] == '2'", PAIRS("n=2", "n=2"));
    assert_int_equal(outcome.warnings.len, 1);
    assert_non_null(strstr(outcome.warnings.items[0], "column 13: params[...] is a string"));
    finish(&outcome);
}

static void syntax_errors_point_at_the_column(void **state)
{
    (void)state;
    refused("'é' = 3", "column 5: write '==' instead of '='\n    'é' = 3\n        ^");
    refused("width > 1 && height > 1", "write 'and'");
    refused("width >", "column 8: expected a value, but the filter ends here");
    refused("(width > 1", "expected ')'");
    refused("width 1", "expected an operator");
    refused("label == 'a", "no closing '");
    refused("hash == 9f3c", "text needs quotes");
    refused("010", "not a number");
    refused("'\\0'", "names no character");
    refused("label.startsWith('a')", "did you mean 'startswith'?");
    refused("__import__('os')", "there is no function '__import__'");
    refused("len()", "takes at least 1 argument");
    refused("label.lower(1)", "takes at most 0 arguments");
    refused("any(k for k in params)", "filters have no 'for'");
}

static char *repeat(const char *part, size_t times, const char *last)
{
    char *text = xcalloc(strlen(part) * times + strlen(last) + 1, 1), *out = text;
    while (times--)
        out = stpcpy(out, part);
    stpcpy(out, last);
    return text;
}

static void limits_are_refused(void **state)
{
    (void)state;
    static const char *const nests[] = {"(", "[", "-", "not ", "1+", "2**", "int(", "1 if 1 else "};
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        char *deep = repeat(nests[i], 5000, "1");
        refused(deep, "limit of 200 levels");
        free(deep);
    }
    char *wide = repeat("index == 0 or ", 4000, "index == 3"), *huge = repeat(" ", 70000, "1");
    keeps(wide, PAIRS("", ""), "1");
    refused(huge, "limit of 65536 bytes");
    free(wide);
    free(huge);

    refused("9 ** 9 ** 9 > 1", "bits");
    refused("1 << 200", "bits");
    refused("int(1e300)", "bits");
    refused("int('9' * 60)", "bits");
    refused("'ab' * 999999999999", "limit of 1024 KiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_pythons),
        cmocka_unit_test(logic_is_pythons),
        cmocka_unit_test(sequences_and_builtins_are_pythons),
        cmocka_unit_test(what_python_raises_on_is_an_error_with_a_column),
        cmocka_unit_test(conversions_are_pythons),
        cmocka_unit_test(strings_are_pythons),
        cmocka_unit_test(params_are_strings),
        cmocka_unit_test(bare_names_suit_their_use),
        cmocka_unit_test(either_side_keeps_a_pair),
        cmocka_unit_test(a_lacking_key_does_not_match),
        cmocka_unit_test(a_key_that_no_event_has_is_an_error),
        cmocka_unit_test(wrong_types_are_errors),
        cmocka_unit_test(surprises_are_warned_of),
        cmocka_unit_test(syntax_errors_point_at_the_column),
        cmocka_unit_test(limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
