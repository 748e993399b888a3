#include "compare/picture/difference.h"

#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/map.h"
#include "common/order.h"

/* Pixels are counted in cells, and judged in every square of cells. Wherever a patch of 16 by 16
 * pixels lies, one square is wholly within it. */
enum { CELL = 4, SQUARE_CELLS = 3 };
enum { SQUARE_PIXELS = CELL * SQUARE_CELLS * CELL * SQUARE_CELLS };
/* How many of a square's pixels may lie beyond each gap. An edge that moves by a pixel is steep but
 * thin, and other filtering is wide but shallow. docs/explain.md has what correct drivers reach. */
static const struct {
    unsigned gap, most;
} limits[] = {{GAP_TOLERATED, 120}, {16, 72}, {32, 30}};
/* A pixel is a stray if it is this far from all that the other picture has at and around it. */
enum { STRAY_GAP = 32, MOST_STRAYS = 18, STRAY = GAP_MOST + 1 };

/* Depths are off when their distances from the eye differ by about 1 %. */
#define DEPTH_GAIN 3.0f
/* Two correct drivers may round a value to either side, and then blend or filter it once more. */
#define ROUNDING_STEPS 2.0f
#define FULL_GAP 255.0f
enum { SCALE_SAMPLE_ROWS = 32, ROWS_AROUND = 3 };

/* ---- The distance between two values ---- */

struct ruler {
    enum { BY_DIFFERENCE, BY_RATIO, BY_DEPTH, BY_IDENTITY } method;
    uint32_t channels;
    float step[4];  /* the coarser format's, at 1 for floats; so much is always tolerated */
    float scale[4]; /* for ratios: values below it count as if they were this large */
};

static float step_of(const struct texel_format *format, uint32_t channel)
{
    enum { EXPONENT_BITS = 5, FLOAT_DIGITS = 24 };
    int bits = format->fields[channel].bits - format->is_signed;
    if (format->range == TEXEL_FLOAT && !format->exponent.bits && bits < FLOAT_DIGITS)
        bits -= EXPONENT_BITS;
    return 1 / (ldexpf(1, bits < FLOAT_DIGITS ? bits : FLOAT_DIGITS) - 1);
}

/* The median size of a channel's values in both pictures, apart from zeros. Motion vectors and
 * sunlight are both floats, so no fixed scale suits all. */
static void find_scales(struct ruler *ruler, const struct picture *const pictures[2])
{
    ARRAY(double) sizes[4] = {{0}};
    for (int which = 0; which < 2; which++) {
        const struct picture *picture = pictures[which];
        uint32_t channels = picture->format.channels;
        float *row = xcalloc(picture->width, channels * sizeof(*row));
        for (uint32_t y = 0; y < picture->height; y += picture->height / SCALE_SAMPLE_ROWS + 1) {
            picture_row(picture, y, row);
            for (uint32_t x = 0; x < picture->width; x += picture->width / SCALE_SAMPLE_ROWS + 1) {
                for (uint32_t i = 0; i < ruler->channels; i++) {
                    if (isnormal(row[x * channels + i]))
                        array_add(&sizes[i], fabsf(row[x * channels + i]));
                }
            }
        }
        free(row);
    }
    for (uint32_t i = 0; i < ruler->channels; i++) {
        /* Twice that, since a colour's median is about half of its range. */
        ruler->scale[i] =
            sizes[i].len ? 2 * (float)median_in_place(sizes[i].items, sizes[i].len) : 0;
        array_finish(&sizes[i]);
    }
}

static struct ruler ruler_for(const struct picture *a, const struct picture *b, bool opaque)
{
    const struct texel_format *of_a = &a->format, *of_b = &b->format;
    bool floats = of_a->range == TEXEL_FLOAT || of_b->range == TEXEL_FLOAT;
    struct ruler ruler = {of_a->is_depth                 ? BY_DEPTH
                          : of_a->range == TEXEL_INTEGER ? BY_IDENTITY
                          : floats                       ? BY_RATIO
                                                         : BY_DIFFERENCE,
                          .channels =
                              of_a->channels < of_b->channels ? of_a->channels : of_b->channels};
    ruler.channels -= opaque && ruler.channels == 4;
    if (ruler.method == BY_RATIO)
        find_scales(&ruler, (const struct picture *const[]){a, b});
    for (uint32_t i = 0; i < ruler.channels; i++) {
        ruler.step[i] = fmaxf(step_of(of_a, i), step_of(of_b, i));
        /* Fixed point has the same steps everywhere, so ratios mean nothing near its zero. */
        if (of_a->range != of_b->range)
            ruler.scale[i] = 1;
    }
    return ruler;
}

/* Between values that are not equal. A depth buffer holds the inverse of distance, counted from 1
 * or, if it is reversed, from 0. Either way, distances differ as the gaps to that end do. */
static float ruler_gap(const struct ruler *ruler, uint32_t channel, float a, float b)
{
    if (ruler->method == BY_IDENTITY || !isfinite(a) || !isfinite(b))
        return FULL_GAP;
    float apart = fabsf(a - b), rounding = ROUNDING_STEPS * ruler->step[channel];
    if (ruler->method == BY_DEPTH) {
        float to_end = fmaxf(fminf(fabsf(a), fabsf(1 - a)), fminf(fabsf(b), fabsf(1 - b)));
        return apart / fmaxf(to_end / DEPTH_GAIN / FULL_GAP, rounding / GAP_TOLERATED);
    }
    if (ruler->method == BY_RATIO)
        apart /= fmaxf(fmaxf(fabsf(a), fabsf(b)), ruler->scale[channel]);
    /* In one or two bits, a single step is no rounding. */
    return apart / fmaxf(1 / FULL_GAP, (rounding < 0.5f ? rounding : 0) / GAP_TOLERATED);
}

static bool are_equal(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* ---- Rows ---- */

/* The latest rows of a picture, decoded when they are first needed. */
struct rows {
    const struct picture *picture;
    bool to_linear, to_hashes;
    float *values;
    uint32_t held[ROWS_AROUND]; /* each row's number plus 1 */
};

static struct rows rows_of(const struct picture *picture, const struct picture *other)
{
    const struct texel_format *format = &picture->format;
    return (struct rows){
        picture, .to_linear = format->is_srgb && other->format.range == TEXEL_FLOAT,
        .to_hashes = format->range == TEXEL_INTEGER && !strcmp(format->name, other->format.name),
        .values = xcalloc(picture->width, (size_t)ROWS_AROUND * format->channels * sizeof(float))};
}

static const float *rows_get(struct rows *rows, uint32_t y)
{
    const struct picture *picture = rows->picture;
    size_t channels = picture->format.channels, bytes = picture->format.bytes;
    float *row = rows->values + y % ROWS_AROUND * channels * picture->width;
    if (rows->held[y % ROWS_AROUND] == y + 1)
        return row;
    rows->held[y % ROWS_AROUND] = y + 1;
    picture_row(picture, y, row);
    for (size_t i = 0; rows->to_linear && i < channels * picture->width; i++) {
        if (i % channels < 3)
            row[i] = row[i] <= 0.04045f ? row[i] / 12.92f : powf((row[i] + 0.055f) / 1.055f, 2.4f);
    }
    /* A float cannot hold every whole number, but it can hold 24 bits of a texel's hash. */
    const uint8_t *texel = picture->texels + (size_t)y * picture->width * bytes;
    for (size_t x = 0; rows->to_hashes && x < picture->width; x++)
        row[x * channels] = (float)(hash_bytes(0, texel + x * bytes, bytes) >> 40);
    return row;
}

/* ---- Pixels ---- */

/* The gap from a value to what another picture has at and around that place, which may be any
 * blend of those values. */
static float gap_to_surroundings(const struct ruler *ruler, struct rows *other, uint32_t x,
                                 uint32_t y, uint32_t channel, float value)
{
    const struct picture *picture = other->picture;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t v = y ? y - 1 : 0; v <= y + 1 && v < picture->height; v++) {
        const float *row = rows_get(other, v);
        for (uint32_t u = x ? x - 1 : 0; u <= x + 1 && u < picture->width; u++) {
            float near = row[u * picture->format.channels + channel];
            if (are_equal(near, value))
                return 0;
            low = near < low && isfinite(near) ? near : low;
            high = near > high && isfinite(near) ? near : high;
        }
    }
    if (value > low && value < high && ruler->method != BY_IDENTITY)
        return 0;
    return ruler_gap(ruler, channel, value, value < low ? low : high);
}

static void compare_row(struct picture_difference *difference, const struct ruler *ruler,
                        struct rows rows[2], uint32_t y)
{
    const float *a = rows_get(&rows[0], y), *b = rows_get(&rows[1], y);
    uint8_t *pixel = difference->pixels + (size_t)y * difference->width;
    for (uint32_t x = 0; x < difference->width; x++) {
        unsigned largest = 0, stray = 0;
        for (uint32_t i = 0; i < ruler->channels; i++) {
            if (are_equal(a[i], b[i]))
                continue;
            float exact = ruler_gap(ruler, i, a[i], b[i]);
            unsigned gap = exact < 1 ? 1 : exact < GAP_MOST ? (unsigned)(exact + 0.5f) : GAP_MOST;
            largest = gap > largest ? gap : largest;
            if (gap <= STRAY_GAP ||
                (gap_to_surroundings(ruler, &rows[1], x, y, i, a[i]) <= STRAY_GAP &&
                 gap_to_surroundings(ruler, &rows[0], x, y, i, b[i]) <= STRAY_GAP))
                continue;
            stray = STRAY;
            /* One NaN is enough, since a later blur spreads it. */
            if (isnan(a[i]) != isnan(b[i]) && !isinf(difference->damage)) {
                difference->damage = INFINITY;
                difference->x = x;
                difference->y = y;
            }
        }
        pixel[x] = (uint8_t)(largest | stray);
        difference->differing += largest > 0;
        a += rows[0].picture->format.channels;
        b += rows[1].picture->format.channels;
    }
}

/* ---- Squares ---- */

struct cell {
    unsigned pixels, beyond[COUNT_OF(limits)], strays, gaps;
};

static void cell_add_pixel(struct cell *cell, uint8_t pixel)
{
    cell->pixels++;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        cell->beyond[i] += (pixel & GAP_MOST) > limits[i].gap;
    cell->strays += pixel >= STRAY;
    cell->gaps += pixel & GAP_MOST;
}

static void cell_add(struct cell *sum, const struct cell *cell)
{
    sum->pixels += cell->pixels;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        sum->beyond[i] += cell->beyond[i];
    sum->strays += cell->strays;
    sum->gaps += cell->gaps;
}

/* A square that the picture's border cuts has its limits cut alike. */
static double damage_of(const struct cell *square)
{
    double damage = (double)square->strays / MOST_STRAYS;
    for (size_t i = 0; i < COUNT_OF(limits) && square->beyond[i]; i++)
        damage = fmax(damage,
                      (double)square->beyond[i] * SQUARE_PIXELS / square->pixels / limits[i].most);
    return damage;
}

static void find_worst_square(struct picture_difference *difference)
{
    size_t across = (difference->width + CELL - 1) / CELL,
           down = (difference->height + CELL - 1) / CELL;
    struct cell *cells = xcalloc(across * down, sizeof(*cells));
    const uint8_t *pixel = difference->pixels;
    for (uint32_t y = 0; y < difference->height; y++) {
        for (uint32_t x = 0; x < difference->width; x++)
            cell_add_pixel(&cells[y / CELL * across + x / CELL], *pixel++);
    }
    size_t wide = across < SQUARE_CELLS ? across : SQUARE_CELLS,
           high = down < SQUARE_CELLS ? down : SQUARE_CELLS;
    unsigned most_gaps = 0;
    for (size_t top = 0; top + high <= down; top++) {
        for (size_t left = 0; left + wide <= across; left++) {
            struct cell square = {0};
            for (size_t i = 0; i < wide * high; i++)
                cell_add(&square, &cells[(top + i / wide) * across + left + i % wide]);
            double damage = damage_of(&square);
            if (damage < difference->damage ||
                (damage == difference->damage && square.gaps <= most_gaps))
                continue;
            most_gaps = square.gaps;
            difference->damage = damage;
            difference->x =
                (uint32_t)fmin((double)(2 * left + wide) * CELL / 2, difference->width - 1);
            difference->y =
                (uint32_t)fmin((double)(2 * top + high) * CELL / 2, difference->height - 1);
        }
    }
    free(cells);
}

bool pictures_are_comparable(const struct picture *a, const struct picture *b)
{
    return a->width == b->width && a->height == b->height &&
           a->format.is_depth == b->format.is_depth &&
           (a->format.range == TEXEL_INTEGER) == (b->format.range == TEXEL_INTEGER);
}

void picture_difference_init(struct picture_difference *difference, const struct picture *a,
                             const struct picture *b, bool opaque)
{
    *difference =
        (struct picture_difference){a->width, a->height, .pixels = xcalloc(a->width, a->height)};
    struct ruler ruler = ruler_for(a, b, opaque);
    struct rows rows[2] = {rows_of(a, b), rows_of(b, a)};
    bool one_format = strcmp(a->format.name, b->format.name) == 0;
    size_t stride = picture_size(a) / a->height;
    for (uint32_t y = 0; y < a->height; y++) {
        if (!one_format || memcmp(a->texels + y * stride, b->texels + y * stride, stride) != 0)
            compare_row(difference, &ruler, rows, y);
    }
    free(rows[0].values);
    free(rows[1].values);
    if (difference->differing)
        find_worst_square(difference);
}

void picture_difference_finish(struct picture_difference *difference)
{
    free(difference->pixels);
}
