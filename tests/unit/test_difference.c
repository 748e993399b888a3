/* Which differences between two pictures are rounding, and which are damage. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/map.h"
#include "compare/picture/difference.h"
#include "compare/picture/flip.h"
#include "tests/unit/unit.h"

enum { SIDE = 72, PATCH = 16, GREY = 100 };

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

/* The same either way round. */
static struct output_difference difference(bool opaque)
{
    assert_true(pictures_are_comparable(&a, &b));
    struct output_difference forward = picture_difference(&a, &b, opaque),
                             backward = picture_difference(&b, &a, opaque);
    assert_true(forward.differing == backward.differing && forward.damage == backward.damage);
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

/* On a flat area only colours count, and the paper's formula can be worked out by hand: greys 100
 * and 140 have lightness 42.37 and 58.25, and green and blue are 41.28 apart. */
static void flip_gives_the_papers_figures(void **state)
{
    (void)state;
    static const float cases[][7] = {
        {100 / 255.f, 100 / 255.f, 100 / 255.f, 140 / 255.f, 140 / 255.f, 140 / 255.f, 0.398f},
        {0, 1, 0, 0, 0, 1, 1},
        {0, 0, 0, 1, 1, 1, 0.967f}};
    struct flip *flip = flip_create();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float row[FLIP_SPAN * 3];
        for (size_t which = 0; which < 2; which++) {
            for (size_t x = 0; x < COUNT_OF(row); x++)
                row[x] = cases[i][3 * which + x % 3];
            for (size_t y = 0; y < FLIP_SPAN; y++)
                flip_set_row(flip, (int)which, y, row);
        }
        assert_float_equal(flip_error(flip, 5, 9), cases[i][6], 0.003);
    }
    free(flip);
}

static void a_faint_patch_is_found_wherever_it_lies(void **state)
{
    (void)state;
    fill(&a, "R8_UNORM", &(uint8_t){GREY});
    for (uint32_t top = 0; top <= SIDE - PATCH; top += 14) {
        for (uint32_t left = 0; left <= SIDE - PATCH; left += 11) {
            fill(&b, "R8_UNORM", &(uint8_t){GREY});
            paint(&b, left, top, PATCH, PATCH, &(uint8_t){GREY + 9});
            struct output_difference found = difference(false);
            assert_true(found.damage > 1 && found.differing == (uint64_t)PATCH * PATCH);
            assert_in_range(found.x, left, left + PATCH - 1);
            assert_in_range(found.y, top, top + PATCH - 1);
        }
    }
    fill(&b, "R8_UNORM", &(uint8_t){GREY + 4});
    assert_close();
}

static void a_pixel_is_close_but_a_spot_or_a_line_is_not(void **state)
{
    (void)state;
    static const uint32_t faults[][3] = {{3, 3, 255}, {1, 20, 255}, {SIDE - 8, 1, GREY + 40}};
    fill(&a, "R8_UNORM", &(uint8_t){GREY});
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        fill(&b, "R8_UNORM", &(uint8_t){GREY});
        paint(&b, 8, 8, 1, 1, &(uint8_t){(uint8_t)faults[i][2]});
        assert_close();
        paint(&b, 8, 8, faults[i][0], faults[i][1], &(uint8_t){(uint8_t)faults[i][2]});
        assert_different();
    }
}

static void texture_hides_noise_but_not_a_shift(void **state)
{
    (void)state;
    fill(&a, "R8_UNORM", &(uint8_t){0});
    fill(&b, "R8_UNORM", &(uint8_t){0});
    for (size_t i = 0; i < picture_size(&a); i++) {
        a.texels[i] = (uint8_t)(40 + hash_number(1, i) % 150);
        b.texels[i] = (uint8_t)(a.texels[i] + hash_number(2, i) % 41 - 20);
    }
    assert_close();
    for (size_t i = 0; i < picture_size(&a); i++)
        b.texels[i] = (uint8_t)(a.texels[i] + 12);
    assert_different();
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

static void a_thin_line_may_move_by_a_pixel_but_not_by_three(void **state)
{
    (void)state;
    const uint8_t black = 0, white = 255;
    fill(&a, "R8_UNORM", &black);
    paint(&a, 10, 0, 1, SIDE, &white);
    fill(&b, "R8_UNORM", &black);
    paint(&b, 11, 0, 1, SIDE, &white);
    assert_close();
    fill(&b, "R8_UNORM", &black);
    paint(&b, 13, 0, 1, SIDE, &white);
    assert_different();
}

static void hdr_is_judged_on_its_values_at_any_scale(void **state)
{
    (void)state;
    /* A viewer shows all of the first as white, and all of the second as black. */
    static const float scales[] = {5000, -0.01f};
    for (size_t i = 0; i < 2; i++) {
        patch("R32_SFLOAT", &scales[i], &(float){scales[i] * 1.01f});
        assert_close();
        patch("R32_SFLOAT", &scales[i], &(float){scales[i] * 1.2f});
        assert_different();
    }
    patch("R32_SFLOAT", &(float){0}, &(float){1e-7f});
    assert_close();
    patch("R32_SFLOAT", &(float){0}, &(float){0.01f});
    assert_different();
}

static void one_new_nan_is_damage(void **state)
{
    (void)state;
    patch("R32_SFLOAT", &(float){1}, &(float){1});
    paint(&b, 30, 7, 1, 1, &(float){NAN});
    struct output_difference found = difference(false);
    assert_true(found.damage > 1 && found.x == 30 && found.y == 7);
    paint(&a, 30, 7, 1, 1, &(float){-NAN});
    assert_int_equal(difference(false).differing, 0);
    paint(&a, 3, 3, 1, 1, &(float){INFINITY});
    assert_different();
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
    patch("R32_UINT", &(uint32_t){1u << 30}, &(uint32_t){1u << 30});
    paint(&b, 3, 3, 1, 1, &(uint32_t){(1u << 30) + 1});
    assert_different();
    patch("S8_UINT", &(uint8_t){1}, &(uint8_t){2});
    assert_different();
}

static void only_what_is_seen_counts(void **state)
{
    (void)state;
    fill(&a, "R8G8B8A8_UNORM", (uint8_t[]){10, 20, 30, 255});
    fill(&b, "B8G8R8A8_UNORM", (uint8_t[]){30, 20, 10, 0});
    assert_int_equal(difference(true).differing, 0);
    assert_different();
    assert_int_equal(difference(false).largest.channel, 3);
    fill(&b, "D32_SFLOAT", &(float){0});
    assert_false(pictures_are_comparable(&a, &b));
}

static void a_buffer_of_floats_is_compared_as_numbers(void **state)
{
    (void)state;
    const float before[] = {1, 0, 500, -2, 0.001f, 3};
    float after[] = {1.000001f, 1e-7f, 500.01f, -2, 0.00101f, 3};
#define COMPARE(element, words)                                                                    \
    buffer_difference((const uint8_t *)before, (const uint8_t *)after, sizeof(after), element,     \
                      words)
    struct output_difference found = COMPARE(ELEMENT_F32, NULL);
    assert_true(found.differing == 4 && found.count == 6 && found.damage <= 1);
    assert_true(COMPARE(ELEMENT_INT32, NULL).damage > 1 &&
                COMPARE(ELEMENT_UNKNOWN, NULL).damage > 1);
    after[4] = before[4];
    assert_true(COMPARE(ELEMENT_UNKNOWN, "ff:fi").damage <= 1);
    assert_true(COMPARE(ELEMENT_UNKNOWN, "ff:if").damage > 1);

    after[3] = -2.01f;
    after[5] = 4;
    found = COMPARE(ELEMENT_F32, NULL);
    assert_true(found.damage > 1 && found.first.x == 3 && found.largest.x == 5);
    assert_true(found.largest.values[0] == 3 && found.largest.values[1] == 4);
    after[1] = NAN;
    assert_int_equal(COMPARE(ELEMENT_F32, NULL).largest.x, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flip_gives_the_papers_figures),
        cmocka_unit_test(a_faint_patch_is_found_wherever_it_lies),
        cmocka_unit_test(a_pixel_is_close_but_a_spot_or_a_line_is_not),
        cmocka_unit_test(texture_hides_noise_but_not_a_shift),
        cmocka_unit_test(a_buffer_of_floats_is_compared_as_numbers),
        cmocka_unit_test(an_edge_may_move_by_a_pixel_but_not_by_three),
        cmocka_unit_test(a_thin_line_may_move_by_a_pixel_but_not_by_three),
        cmocka_unit_test(hdr_is_judged_on_its_values_at_any_scale),
        cmocka_unit_test(one_new_nan_is_damage),
        cmocka_unit_test(depth_is_judged_by_distance_whichever_way_it_runs),
        cmocka_unit_test(whole_numbers_must_be_equal),
        cmocka_unit_test(only_what_is_seen_counts),
    };
    return cmocka_run_group_tests(tests, NULL, finish_pictures);
}
