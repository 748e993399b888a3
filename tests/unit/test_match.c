/* The parts of matching by themselves. test_answers.c takes whole workloads through them. */
#include <string.h>

#include "common/map.h"
#include "compare/match/align.h"
#include "compare/match/lcs.h"
#include "tests/unit/made_up.h"
#include "tests/unit/unit.h"

/* Items are separated by semicolons, and each is its params. */
static struct sequence sequence_of(const char *text)
{
    struct strings items = {0};
    struct sequence sequence = {0};
    strings_split(&items, text, ';');
    array_each (item, &items) {
        struct params *params = params_parse(*item, strlen(*item));
        array_add(&sequence, shape_of(params));
        free(params);
    }
    strings_finish(&items);
    return sequence;
}

/* expected has a character for each of b: its partner's index, a letter from a if that is a guess,
 * or -. */
static void assert_aligns(const char *a_text, const char *b_text, const char *expected)
{
    struct sequence a = sequence_of(a_text), b = sequence_of(b_text);
    struct alignment alignment;
    char found[16] = "";
    alignment_init(&alignment, &a, &b);
    for (uint32_t j = 0; j < b.len; j++) {
        uint32_t i = alignment.partner[j];
        found[j] = (char)(i == MAP_NONE ? '-' : (alignment.guessed[j] ? 'a' : '0') + i);
    }
    assert_string_equal(found, expected);
    alignment_finish(&alignment);
    array_finish(&a);
    array_finish(&b);
}

static void what_is_named_or_unique_is_found_wherever_it_went(void **state)
{
    (void)state;
    assert_aligns("wg_x=1;group_count_x=2;x=3;mrts=4", "mrts=4;x=3;wg_x=1;group_count_x=2", "3201");
    assert_aligns("label=a;label=b;label=c", "label=c;label=a;label=b", "201");
    assert_aligns("label=a, width=1;label=b, width=1", "label=b, width=2;label=a, width=2", "10");
    assert_aligns("shaders=1, variant=1;shaders=1, variant=2",
                  "shaders=1, variant=2;shaders=1, variant=1", "10");
    assert_aligns("pipeline=x, shaders=1;pipeline=y, shaders=2",
                  "pipeline=y, shaders=3;pipeline=x, shaders=4", "10");
    assert_aligns("cs_sha1=1, queue=0;cs_sha1=2, queue=0", "cs_sha1=2, queue=1;cs_sha1=1, queue=0",
                  "10");
}

static void looser_terms_apply_only_between_firm_neighbours(void **state)
{
    (void)state;
    assert_aligns("width=1;width=2, shaders=1;width=3", "width=1;width=2, shaders=9;width=3",
                  "012");
    assert_aligns("width=2, shaders=1;width=1;width=3", "width=1;width=3;width=2, shaders=9",
                  "12-");
    assert_aligns("label=a;label=old, shaders=1", "label=a;label=new, shaders=1", "01");
    assert_aligns("label=a;label=old, shaders=1", "label=a;label=new, shaders=2", "0-");
}

static void a_pairing_that_could_be_another_is_a_guess(void **state)
{
    (void)state;
    assert_aligns("width=1;width=1", "width=1;width=1;width=1", "ab-");
    assert_aligns("label=a;width=1, shaders=1;width=1, shaders=2", "label=a;width=1, shaders=3",
                  "0b");
    assert_aligns("label=a;width=1, shaders=1;width=2, shaders=2", "label=a;width=1, shaders=3",
                  "0b");
    assert_aligns("width=1;width=2", "width=3;width=4", "ab");
}

static uint32_t longest_by_table(const uint64_t *a, uint32_t n, const uint64_t *b, uint32_t m)
{
    uint32_t lengths[33][33] = {{0}};
    for (uint32_t i = 1; i <= n; i++) {
        for (uint32_t j = 1; j <= m; j++) {
            uint32_t skipping =
                lengths[i - 1][j] > lengths[i][j - 1] ? lengths[i - 1][j] : lengths[i][j - 1];
            lengths[i][j] = a[i - 1] == b[j - 1] ? lengths[i - 1][j - 1] + 1 : skipping;
        }
    }
    return lengths[n][m];
}

static void the_common_subsequence_is_the_longest(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        uint64_t a[32], b[32];
        uint32_t n = 1 + seed % 32, m = 1 + seed / 3 % 32, partner[32], length = 0, next = 0;
        for (uint64_t i = 0; i < 32; i++) {
            a[i] = hash_number(seed, i) % (2 + seed % 5);
            b[i] = hash_number(seed, i + 32) % (2 + seed % 5);
        }
        lcs(a, n, b, m, partner);
        for (uint32_t j = 0; j < m; j++) {
            if (partner[j] == MAP_NONE)
                continue;
            assert_in_range(partner[j], next, n - 1);
            assert_int_equal(a[partner[j]], b[j]);
            next = partner[j] + 1;
            length++;
        }
        assert_int_equal(length, longest_by_table(a, n, b, m));
    }
}

static void a_subsequence_is_found_across_thousands_of_edits(void **state)
{
    (void)state;
    enum { LENGTH = 9000 };
    static uint64_t a[LENGTH], b[LENGTH];
    static uint32_t partner[LENGTH];
    for (uint64_t i = 0; i < LENGTH; i++) {
        a[i] = i;
        b[i] = i % 3 ? i : LENGTH + i;
    }
    lcs(a, LENGTH, b, LENGTH, partner);
    for (uint32_t j = 0; j < LENGTH; j++)
        assert_int_equal(partner[j], j % 3 ? j : MAP_NONE);
}

/* Three cascades, a pair of blurs that come and go together, and any number of lights. */
static void look_alikes(struct works *frame, const struct moment *now)
{
    for (unsigned i = 0; i < 3; i++)
        array_add(frame,
                  (struct work){i, 1e5, 1, 1,
                                .draws = 1 + (unsigned)gsl_rng_uniform_int(now->random, 99)});
    for (unsigned i = 0; i < 2 * (now->frame % 3); i++)
        array_add(frame, (struct work){3 + i % 2, 1e5, 2, .shaders = 2});
    for (unsigned i = 0; i < now->frame % 4; i++)
        array_add(frame, (struct work){5, 1e5, 3, .shaders = 3});
    /* One odd frame must not undo the cascades. */
    if (now->frame == 30)
        array_add(frame, (struct work){9, 1e7, 1, .shaders = 1});
}

static void look_alikes_are_told_apart_where_their_number_allows(void **state)
{
    (void)state;
    static const double per_frame[] = {1, 1, 1, 1, 1, 1.5};
    struct answer answer;
    answer_init(&answer, &(struct made_up){.make = look_alikes, .loops = 3}, 1);
    assert_int_equal(answer.workload->passes.len, COUNT_OF(per_frame));
    array_each (pass, &answer.workload->passes) {
        assert_between(finding_per_frame(*pass, SIDE_B) / per_frame[pass_truth(*pass)], 0.95, 1.05);
        assert_between((*pass)->mean_ns[SIDE_A], 0.98e5, 1.02e5);
    }
    assert_non_null(strstr(answer.result.warnings.items[0], "Left out 24 spans"));
    answer_finish(&answer);
}

static void changing_shaders(struct works *frame, const struct moment *now)
{
    for (unsigned i = 0; i < 6; i++) {
        now->memory[i] =
            now->memory[i] ? now->memory[i] : 2 + (unsigned)gsl_rng_uniform_int(now->random, 30);
        array_add(frame,
                  (struct work){i, 1e5 * (1 + i), 1, 1 + i + (now->frame > now->memory[i] ? 10 : 0),
                                .draws = 1 + (unsigned)gsl_rng_uniform_int(now->random, 99)});
    }
}

static void a_pass_keeps_its_key_from_one_gather_to_the_next(void **state)
{
    (void)state;
    struct answer first, second;
    answer_init(&first, &(struct made_up){.make = changing_shaders, .loops = 3}, 1);
    answer_init(&second, &(struct made_up){.make = changing_shaders, .loops = 4}, 2);
    assert_int_equal(first.workload->passes.len, 6);
    assert_int_equal(second.workload->passes.len, 6);
    for (size_t i = 0; i < 6; i++) {
        uint64_t key = first.workload->passes.items[i]->event.key;
        assert_int_equal(key, second.workload->passes.items[i]->event.key);
        assert_int_not_equal(key, first.workload->passes.items[(i + 1) % 6]->event.key);
    }
    answer_finish(&first);
    answer_finish(&second);
}

/* As a benchmark's scenes do, each with one pass of the same size and cost. */
static void two_scenes(struct works *frame, const struct moment *now)
{
    array_add(frame, (struct work){now->frame / 30, 1e5, 1, .shaders = 1 + now->frame / 30});
}

/* The same, where a scene ends after some seconds and so at no fixed frame. */
static void two_scenes_by_the_clock(struct works *frame, const struct moment *now)
{
    unsigned scene = now->frame >= 25 + 3 * now->loop;
    array_add(frame, (struct work){scene, 1e5, 1, .shaders = 1 + scene});
}

static size_t count_passes(void (*make)(struct works *frame, const struct moment *now))
{
    struct answer answer;
    answer_init(&answer, &(struct made_up){.make = make, .loops = 3}, 1);
    size_t passes = answer.workload->passes.len;
    answer_finish(&answer);
    return passes;
}

static void a_new_scene_is_no_change_of_shaders(void **state)
{
    (void)state;
    assert_int_equal(count_passes(two_scenes), 2);
    assert_int_equal(count_passes(two_scenes_by_the_clock), 2);
}

static void unequal_materials(struct works *frame, const struct moment *now)
{
    unsigned material = now->frame / 10 % 2;
    array_add(frame, (struct work){0, 1e5, 1, .shaders = 1});
    array_add(frame, (struct work){1, material ? 9e5 : 1e5, 2, .shaders = 2 + material});
}

static void more_of_the_costly_material(struct works *frame, const struct moment *now)
{
    struct moment shifted = *now;
    shifted.frame = now->frame % 20 >= (now->is_b ? 5 : 10) ? 10 : 0;
    unequal_materials(frame, &shifted);
}

static void a_stray_material(struct works *frame, const struct moment *now)
{
    struct moment shifted = *now;
    shifted.frame = now->is_b && now->loop == 1 && now->frame == 20 ? 10 : 0;
    unequal_materials(frame, &shifted);
}

/* One run has the new shaders from the start, and B's others get them late. */
static void a_swap_for_good(struct works *frame, const struct moment *now)
{
    struct moment shifted = *now;
    shifted.frame = now->loop == 1 || now->frame > (now->is_b ? 50 : 10) ? 10 : 0;
    unequal_materials(frame, &shifted);
}

static void what_shaders_cost_does_not_decide_whose_they_are(void **state)
{
    (void)state;
    assert_int_equal(count_passes(unequal_materials), 2);
    assert_int_equal(count_passes(more_of_the_costly_material), 3);
    assert_int_equal(count_passes(a_stray_material), 3);
    assert_int_equal(count_passes(a_swap_for_good), 2);
}

static void a_rare_pass(struct works *frame, const struct moment *now)
{
    array_add(frame, (struct work){0, 1e5, 1, .shaders = 1});
    if (now->is_b && now->frame == 9)
        array_add(frame, (struct work){1, 1e3, 2, .shaders = 2});
    if (now->is_b && now->frame == 9 && now->loop == 2)
        array_add(frame, (struct work){2, 1e3, 3, .shaders = 3});
}

static void a_pass_is_added_only_if_most_runs_have_it(void **state)
{
    (void)state;
    struct answer answer;
    answer_init(&answer, &(struct made_up){.make = a_rare_pass, .loops = 5}, 1);
    assert_int_equal(answer.workload->passes.len, 3);
    assert_int_equal(answer.workload->passes.items[1]->verdict, VERDICT_ADDED);
    assert_int_equal(answer.workload->passes.items[2]->verdict, VERDICT_INCONCLUSIVE);
    answer_finish(&answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_named_or_unique_is_found_wherever_it_went),
        cmocka_unit_test(looser_terms_apply_only_between_firm_neighbours),
        cmocka_unit_test(a_pairing_that_could_be_another_is_a_guess),
        cmocka_unit_test(the_common_subsequence_is_the_longest),
        cmocka_unit_test(a_subsequence_is_found_across_thousands_of_edits),
        cmocka_unit_test(look_alikes_are_told_apart_where_their_number_allows),
        cmocka_unit_test(a_pass_keeps_its_key_from_one_gather_to_the_next),
        cmocka_unit_test(a_new_scene_is_no_change_of_shaders),
        cmocka_unit_test(what_shaders_cost_does_not_decide_whose_they_are),
        cmocka_unit_test(a_pass_is_added_only_if_most_runs_have_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
