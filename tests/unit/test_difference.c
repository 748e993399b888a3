/* Which differences between two pictures are rounding, and which are damage. */
#include <math.h>
#include <string.h>

#include "compare/picture/difference.h"
#include "tests/unit/unit.h"

enum { SIDE = 40, PATCH = 16, GREY = 100 };

static struct picture a, b;

static int finish_pictures(void **state)
{
    (void)state;
    picture_finish(&a);
    picture_finish(&b);
    return 0;
}

static void paint(struct picture *picture, uint32_t left, uint32_t top, uint32_t width,
                  uint32_t height, const void *texel)
{
    size_t bytes = picture->format.bytes;
    for (size_t y = top; y < top + height; y++) {
        for (size_t x = left; x < left + width; x++)
            memcpy(picture->texels + (y * picture->width + x) * bytes, texel, bytes);
    }
}

static void fill(struct picture *picture, const char *format, const void *texel)
{
    picture_finish(picture);
    assert_true(picture_init(picture, format, SIDE, SIDE));
    picture->texels = xcalloc(picture_size(picture), 1);
    paint(picture, 0, 0, SIDE, SIDE, texel);
}

/* The same either way round. Its pixels are gone. */
static struct picture_difference difference(bool opaque)
{
    struct picture_difference forward, backward;
    assert_true(pictures_are_comparable(&a, &b));
    picture_difference_init(&forward, &a, &b, opaque);
    picture_difference_init(&backward, &b, &a, opaque);
    assert_true(forward.differing == backward.differing && forward.damage == backward.damage);
    picture_difference_finish(&forward);
    picture_difference_finish(&backward);
    return forward;
}

#define assert_close() assert_true(difference(false).differing &&difference(false).damage <= 1)
#define assert_different() assert_true(difference(false).damage > 1)

static void patch(const char *format, const void *ground, const void *texel)
{
    fill(&a, format, ground);
    fill(&b, format, ground);
    paint(&b, 9, 9, PATCH, PATCH, texel);
}

static void a_faint_patch_is_found_wherever_it_lies(void **state)
{
    (void)state;
    fill(&a, "R8_UNORM", &(uint8_t){GREY});
    for (uint32_t top = 0; top <= SIDE - PATCH; top += 3) {
        for (uint32_t left = 0; left <= SIDE - PATCH; left++) {
            fill(&b, "R8_UNORM", &(uint8_t){GREY});
            paint(&b, left, top, PATCH, PATCH, &(uint8_t){GREY + GAP_TOLERATED + 1});
            struct picture_difference found = difference(false);
            assert_true(found.damage > 1 && found.differing == (uint64_t)PATCH * PATCH);
            assert_in_range(found.x, left, left + PATCH - 1);
            assert_in_range(found.y, top, top + PATCH - 1);
        }
    }
    fill(&b, "R8_UNORM", &(uint8_t){GREY + GAP_TOLERATED});
    assert_close();
}

static void the_steeper_a_fault_the_smaller_it_may_be(void **state)
{
    (void)state;
    static const struct {
        uint8_t gap, tolerated_side, found_side;
    } cases[] = {{16, 10, 12}, {32, 8, 9}, {127, 4, 5}};
    fill(&a, "R8_UNORM", &(uint8_t){GREY});
    for (size_t i = 0; i < 3; i++) {
        const uint8_t texel = GREY + cases[i].gap;
        fill(&b, "R8_UNORM", &(uint8_t){GREY});
        paint(&b, 8, 8, cases[i].tolerated_side, cases[i].tolerated_side, &texel);
        assert_close();
        paint(&b, 8, 8, cases[i].found_side, cases[i].found_side, &texel);
        assert_different();
    }
}

static void an_edge_may_move_by_a_pixel_but_not_by_three(void **state)
{
    (void)state;
    const uint8_t black = 0, white = 255;
    fill(&a, "R8_UNORM", &black);
    fill(&b, "R8_UNORM", &black);
    paint(&a, 0, 0, 20, SIDE, &white);
    paint(&b, 0, 0, 21, SIDE, &white);
    assert_close();
    paint(&b, 0, 0, 23, SIDE, &white);
    assert_different();
}

static void a_thin_line_may_move_by_a_pixel_but_not_a_whole_pattern(void **state)
{
    (void)state;
    const uint8_t black = 0, white = 255;
    fill(&a, "R8_UNORM", &black);
    fill(&b, "R8_UNORM", &black);
    paint(&a, 10, 0, 1, SIDE, &white);
    paint(&b, 11, 0, 1, SIDE, &white);
    assert_close();
    paint(&a, 14, 0, 1, SIDE, &white);
    paint(&b, 15, 0, 1, SIDE, &white);
    assert_different();
}

static void hdr_is_judged_on_its_values_at_any_scale(void **state)
{
    (void)state;
    /* A viewer shows all of the first as white, and all of the second as black. */
    static const float scales[] = {5000, 1e-6f};
    for (size_t i = 0; i < 2; i++) {
        patch("R32_SFLOAT", &scales[i], &(float){scales[i] * 1.01f});
        assert_close();
        patch("R32_SFLOAT", &scales[i], &(float){scales[i] * 1.2f});
        assert_different();
    }
}

static void one_new_nan_is_damage(void **state)
{
    (void)state;
    patch("R32_SFLOAT", &(float){1}, &(float){1});
    paint(&b, 30, 7, 1, 1, &(float){NAN});
    struct picture_difference found = difference(false);
    assert_true(found.damage > 1 && found.x == 30 && found.y == 7);
    paint(&a, 30, 7, 1, 1, &(float){-NAN});
    assert_int_equal(difference(false).differing, 0);
}

static void depth_is_judged_by_distance_whichever_way_it_runs(void **state)
{
    (void)state;
    /* Each second one is a thousandth further away, and each third one twice as far. */
    static const float depths[][3] = {{0.999f, 0.999001f, 0.9995f}, {0.001f, 0.000999f, 0.0005f}};
    for (size_t i = 0; i < 2; i++) {
        patch("D32_SFLOAT", &depths[i][0], &depths[i][1]);
        assert_close();
        patch("D32_SFLOAT", &depths[i][0], &depths[i][2]);
        assert_different();
    }
}

static void whole_numbers_must_be_equal(void **state)
{
    (void)state;
    patch("R32_UINT", &(uint32_t){1u << 30}, &(uint32_t){(1u << 30) + 1});
    assert_different();
}

static void only_what_is_seen_counts(void **state)
{
    (void)state;
    fill(&a, "R8G8B8A8_UNORM", (uint8_t[]){10, 20, 30, 255});
    fill(&b, "B8G8R8A8_UNORM", (uint8_t[]){30, 20, 10, 0});
    assert_int_equal(difference(true).differing, 0);
    assert_different();
    fill(&b, "D32_SFLOAT", &(float){0});
    assert_false(pictures_are_comparable(&a, &b));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faint_patch_is_found_wherever_it_lies),
        cmocka_unit_test(the_steeper_a_fault_the_smaller_it_may_be),
        cmocka_unit_test(an_edge_may_move_by_a_pixel_but_not_by_three),
        cmocka_unit_test(a_thin_line_may_move_by_a_pixel_but_not_a_whole_pattern),
        cmocka_unit_test(hdr_is_judged_on_its_values_at_any_scale),
        cmocka_unit_test(one_new_nan_is_damage),
        cmocka_unit_test(depth_is_judged_by_distance_whichever_way_it_runs),
        cmocka_unit_test(whole_numbers_must_be_equal),
        cmocka_unit_test(only_what_is_seen_counts),
    };
    return cmocka_run_group_tests(tests, NULL, finish_pictures);
}
