/* What keeps the page's size bounded. */
#include "compare/report/page/page_pool.h"
#include "tests/unit/unit.h"

static void assert_places(json_t *places, json_t *expected)
{
    assert_true(json_equal(places, expected));
    json_decref(places);
    json_decref(expected);
}

static void equal_values_share_a_place_and_the_limit_holds(void **state)
{
    (void)state;
    struct page_pool pool;
    /* Each takes its letters, two quotes, a comma and a blank. */
    page_pool_init(&pool, 24);
    assert_places(page_pool_add(&pool, json_pack("[ss]", "abcd", "abcd")), json_pack("[ii]", 0, 0));
    assert_null(page_pool_add(&pool, json_pack("[ss]", "efgh", "too long")));
    assert_null(page_pool_add(&pool, json_pack("[s]", "<<<")));
    assert_places(page_pool_add(&pool, json_pack("[sss]", "ijkl", "abcd", "mnop")),
                  json_pack("[iii]", 1, 0, 2));
    assert_null(page_pool_add(&pool, json_pack("[s]", "")));

    char *text;
    size_t length;
    struct json_stream stream = {.out = xmemstream(&text, &length)};
    page_pool_write(&pool, &stream, NULL);
    fclose(stream.out);
    assert_places(json_loads(text, 0, NULL), json_pack("[sss]", "abcd", "ijkl", "mnop"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_values_share_a_place_and_the_limit_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
