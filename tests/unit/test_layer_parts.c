/* The layer's containers, paths and hash. */
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "layer/base/handle_map.h"
#include "layer/base/hash.h"
#include "layer/base/label_stack.h"
#include "layer/objects/pipelines.h"
#include "layer/write/tracefile.h"

static void handles_are_found_until_removed(void **state)
{
    (void)state;
    enum { COUNT = 5 << HANDLE_MAP_BITS };
    static struct handle_map map;
    handle_map_init(&map);
    for (uint64_t i = 1; i <= COUNT; i++) {
        uint64_t *value = malloc(sizeof *value);
        assert_non_null(value);
        *value = i;
        assert_true(handle_map_insert(&map, i << 12, value));
    }
    for (uint64_t i = 1; i <= COUNT; i += 2)
        free(handle_map_remove(&map, i << 12));

    for (uint64_t i = 1; i <= COUNT; i++) {
        const uint64_t *value = handle_map_find(&map, i << 12);
        assert_int_equal(value ? *value : 0, i % 2 ? 0 : i);
    }
    assert_null(handle_map_remove(&map, 0));
    handle_map_finish(&map, free);
}

static void a_handle_given_out_twice_lasts_until_both_are_gone(void **state)
{
    (void)state;
    static struct handle_map map;
    int first, second;
    handle_map_init(&map);
    assert_true(handle_map_insert(&map, 7, &first));
    assert_false(handle_map_insert(&map, 7, &second));
    assert_null(handle_map_remove(&map, 7));
    assert_ptr_equal(handle_map_find(&map, 7), &first);
    assert_ptr_equal(handle_map_remove(&map, 7), &first);
    assert_null(handle_map_find(&map, 7));
    handle_map_finish(&map, free);
}

static void labels_nest_and_survive_imbalance(void **state)
{
    (void)state;
    static struct label_stack stack;
    label_stack_pop(&stack);
    label_stack_push(&stack, "scene");
    label_stack_push(&stack, "a/b");
    assert_string_equal(stack.path, "scene/a/b");
    assert_string_equal(label_stack_top(&stack), "a/b");

    for (int i = 0; i < 3 * LABEL_DEPTH; i++)
        label_stack_push(&stack, "deep");
    assert_null(label_stack_top(&stack));
    for (int i = 0; i <= 3 * LABEL_DEPTH; i++)
        label_stack_pop(&stack);
    assert_string_equal(stack.path, "scene");
}

static void long_labels_are_cut_between_characters(void **state)
{
    (void)state;
    static struct label_stack stack;
    char name[2 * LABEL_SIZE + 1];
    for (char *end = name; end < name + sizeof name - 1;)
        end = stpcpy(end, "\xc3\xa9");
    for (int i = 0; i < LABEL_DEPTH; i++)
        label_stack_push(&stack, name);
    assert_int_equal(strlen(label_stack_top(&stack)), LABEL_SIZE - 2);
}

static void paths_expand_only_pid_and_percent(void **state)
{
    (void)state;
    char path[24];
    assert_true(tracefile_expand(path, sizeof path, "a%2Fb%%p.%p%", 42));
    assert_string_equal(path, "a%2Fb%p.42%");
    assert_false(tracefile_expand(path, sizeof path, "%p%p%p%p", 123456));
}

static void a_sibling_has_the_pid_before_its_extension(void **state)
{
    (void)state;
    char csv[16] = "a.b.csv", bare[16] = "trace", full[16] = "0123456789.csv";
    assert_true(tracefile_sibling(csv, sizeof csv, 42));
    assert_string_equal(csv, "a.b.42.csv");
    assert_true(tracefile_sibling(bare, sizeof bare, 42));
    assert_string_equal(bare, "trace.42.csv");
    assert_false(tracefile_sibling(full, sizeof full, 42));
}

static void every_bit_of_a_shader_changes_its_hash(void **state)
{
    (void)state;
    unsigned char code[20] = {0};
    uint64_t plain = hash_memory(0, code, sizeof code);
    assert_int_not_equal(hash_memory(0, code, sizeof code - 4), plain);
    for (size_t bit = 0; bit < 8 * sizeof code; bit++) {
        code[bit / 8] = (unsigned char)(1u << bit % 8);
        assert_int_not_equal(hash_memory(0, code, sizeof code), plain);
        code[bit / 8] = 0;
    }
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

/* A sum of weak hashes would let one constant's rise cancel another's fall. */
static void small_constants_never_share_a_variant(void **state)
{
    (void)state;
    enum { SIDE = 64, COUNT = SIDE * SIDE * SIDE };
    static uint64_t hashes[COUNT];
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t values[] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        hashes[i] = variant_hash(VK_SHADER_STAGE_COMPUTE_BIT, "main",
                                 &(VkSpecializationInfo){3, entries, sizeof values, values});
    }
    qsort(hashes, COUNT, sizeof *hashes, compare_hashes);
    for (uint32_t i = 1; i < COUNT; i++)
        assert_true(hashes[i] != hashes[i - 1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_are_found_until_removed),
        cmocka_unit_test(a_handle_given_out_twice_lasts_until_both_are_gone),
        cmocka_unit_test(labels_nest_and_survive_imbalance),
        cmocka_unit_test(long_labels_are_cut_between_characters),
        cmocka_unit_test(paths_expand_only_pid_and_percent),
        cmocka_unit_test(a_sibling_has_the_pid_before_its_extension),
        cmocka_unit_test(every_bit_of_a_shader_changes_its_hash),
        cmocka_unit_test(small_constants_never_share_a_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
