#include "compare/picture/difference.h"

#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/picture/flip.h"

/* What FLIP gives the least difference of colour that people notice, which is 2.3 in CIELAB (Mahy,
 * Van Eycken and Oosterlinck 1994). Only error beyond it counts. */
#define UNNOTICED 0.1f
/* FLIP does not model that contrast hides error, and Vulkan lets drivers disagree at edges and in
 * fine textures. So a pixel counts only this much where both pictures vary by as much as its gap.
 */
#define MASKED_WEIGHT (1.0f / 16)
/* A square may hold this much error for each pixel of its side, as from a faint line across it. */
#define MOST_ERROR (1.0f / 8)
/* A float that is smaller is noise around zero. It is the least normal half float. */
#define FLOAT_FLOOR 0x1p-14
/* Depths are a whole range apart when their distances from the eye differ by half. */
#define DEPTH_RANGE 0.5f

/* Errors are summed in cells, and judged in every square of cells, of each size. */
enum { CELL = 4, SMALLEST_SQUARE = 16, LARGEST_SQUARE = 32, TILE_CELLS = FLIP_SIDE / CELL };
enum { ALPHA = 3, SCALE_SAMPLES = 128 };

/* ---- Values ---- */

struct pair {
    const struct picture *pictures[2];
    uint32_t width, height, channels;
    enum { COLOURS, FLOATS, DEPTHS, WHOLE_NUMBERS } kind;
    bool one_format;
    float rounding[4]; /* two steps of the coarser format, as a share of the range */
    float scale[4];    /* smaller floats are judged against this, and not against themselves */
    float farthest;    /* of depths: 1, or 0 if they are reversed */
};

static void values_at(const struct pair *pair, int which, size_t x, size_t y, float values[4])
{
    const struct picture *picture = pair->pictures[which];
    picture_texel(picture, x, y, values);
    for (int i = 0; i < ALPHA && picture->format.is_srgb && pair->kind == FLOATS; i++)
        values[i] = (uint32_t)i < pair->channels ? srgb_to_linear(values[i]) : 0;
}

static float step_of(const struct texel_format *format, uint32_t channel)
{
    enum { EXPONENT_BITS = 5, FLOAT_DIGITS = 24 };
    int bits = format->fields[channel].bits - format->is_signed;
    if (format->range == TEXEL_FLOAT && !format->exponent.bits && bits < FLOAT_DIGITS)
        bits -= EXPONENT_BITS;
    /* In one or two bits, a single step is no rounding. */
    return bits <= 2 ? 0 : 1 / (ldexpf(1, bits < FLOAT_DIGITS ? bits : FLOAT_DIGITS) - 1);
}

/* Motion vectors and sunlight are both floats, so no fixed scale suits all. A channel's is twice
 * the median size of its values that are not zero in either picture, as a colour's range is. Most
 * of a scene lies far away, so the far end of depths is the one that they crowd toward. */
static void sample_values(struct pair *pair)
{
    ARRAY(double) sizes[4] = {{0}};
    long votes = 0;
    for (uint32_t y = 0; y < pair->height; y += pair->height / SCALE_SAMPLES + 1) {
        for (uint32_t x = 0; x < pair->width; x += pair->width / SCALE_SAMPLES + 1) {
            float a[4], b[4];
            values_at(pair, 0, x, y, a);
            values_at(pair, 1, x, y, b);
            votes += a[0] + b[0] < 1 ? -1 : 1;
            for (uint32_t i = 0; i < pair->channels; i++) {
                float size = fminf(fabsf(a[i]), fabsf(b[i]));
                if (isfinite(size) && size > FLOAT_FLOOR)
                    array_add(&sizes[i], size);
            }
        }
    }
    pair->farthest = votes < 0 ? 0 : 1;
    for (uint32_t i = 0; i < pair->channels; i++) {
        double median = sizes[i].len ? median_in_place(sizes[i].items, sizes[i].len) : 0;
        pair->scale[i] = (float)fmax(2 * median, FLOAT_FLOOR * GAP_MOST / GAP_ROUNDING);
        array_finish(&sizes[i]);
    }
}

static struct pair pair_of(const struct picture *a, const struct picture *b, bool opaque)
{
    const struct texel_format *of_a = &a->format, *of_b = &b->format;
    struct pair pair = {{a, b},
                        a->width,
                        a->height,
                        of_a->channels < of_b->channels ? of_a->channels : of_b->channels,
                        of_a->is_depth                                             ? DEPTHS
                        : of_a->range == TEXEL_INTEGER                             ? WHOLE_NUMBERS
                        : of_a->range == TEXEL_FLOAT || of_b->range == TEXEL_FLOAT ? FLOATS
                                                                                   : COLOURS,
                        .one_format = strcmp(of_a->name, of_b->name) == 0,
                        .scale = {1, 1, 1, 1}};
    pair.channels -= opaque && pair.channels == 4;
    for (uint32_t i = 0; i < pair.channels; i++)
        pair.rounding[i] = GAP_ROUNDING * fmaxf(step_of(of_a, i), step_of(of_b, i));
    /* Fixed point has the same steps everywhere, so against it the scale stays 1. */
    if (pair.kind == DEPTHS || (pair.kind == FLOATS && of_a->range == of_b->range))
        sample_values(&pair);
    return pair;
}

/* The values that stand for black and for white where these two are compared. A depth buffer holds
 * the inverse of distance, so distances differ as the gaps to its far end do. */
struct levels {
    float black, range;
};

static struct levels levels_for(const struct pair *pair, uint32_t channel, float a, float b)
{
    float low = a < b ? a : b, high = a < b ? b : a, black = low < 0 ? low : 0;
    if (pair->kind == COLOURS)
        return (struct levels){black, 1};
    if (pair->kind == FLOATS)
        return (struct levels){black, fmaxf(fmaxf(high, 0) - black, pair->scale[channel])};
    float to_end = fmaxf(fabsf(a - pair->farthest), fabsf(b - pair->farthest));
    float range = fmaxf(to_end * DEPTH_RANGE, pair->rounding[0] * GAP_MOST / GAP_ROUNDING);
    return (struct levels){low, range};
}

static bool are_equal(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* In 255ths, and infinite where no tolerance applies. The values are not equal. */
static float gap_between(const struct pair *pair, uint32_t channel, float a, float b)
{
    if (pair->kind == WHOLE_NUMBERS || !isfinite(a) || !isfinite(b))
        return INFINITY;
    float share = fabsf(a - b) / levels_for(pair, channel, a, b).range;
    bool rounded = pair->kind != DEPTHS && share <= pair->rounding[channel] * 1.001f;
    return rounded ? fminf(share * GAP_MOST, GAP_ROUNDING) : share * GAP_MOST;
}

/* ---- Gaps ---- */

static bool bytes_agree(const struct pair *pair, size_t x, size_t y, size_t texels)
{
    size_t bytes = pair->pictures[0]->format.bytes, at = (y * pair->width + x) * bytes;
    return pair->one_format &&
           !memcmp(pair->pictures[0]->texels + at, pair->pictures[1]->texels + at, texels * bytes);
}

/* Raises the largest gap so far, and returns this pixel's. */
static uint8_t compare_pixel(const struct pair *pair, struct output_difference *difference,
                             float *largest, uint32_t x, uint32_t y)
{
    float a[4], b[4], own = 0;
    values_at(pair, 0, x, y, a);
    values_at(pair, 1, x, y, b);
    for (uint32_t i = 0; i < pair->channels; i++) {
        /* A float cannot hold every whole number, so those are compared as they are stored. */
        bool exactly = pair->kind == WHOLE_NUMBERS;
        struct gap gap = {x, y, i, {a[i], b[i]}};
        for (int which = 0; which < 2 && exactly; which++)
            gap.values[which] = (double)picture_integer(pair->pictures[which], x, y, i);
        if (exactly ? gap.values[0] == gap.values[1] : are_equal(a[i], b[i]))
            continue;
        float size = fmaxf(gap_between(pair, i, a[i], b[i]), 0x1p-100f);
        difference->first = *largest == 0 ? gap : difference->first;
        difference->largest = size > *largest ? gap : difference->largest;
        *largest = fmaxf(*largest, size);
        own = fmaxf(own, size);
    }
    difference->differing += own > 0;
    return (uint8_t)(own == 0 ? 0 : fminf(fmaxf(own, 1), GAP_MOST) + 0.5f);
}

static uint8_t *find_gaps(const struct pair *pair, struct output_difference *difference)
{
    uint8_t *gaps = xcalloc(pair->width, pair->height);
    float largest = 0;
    for (uint32_t y = 0; y < pair->height; y++) {
        for (uint32_t x = bytes_agree(pair, 0, y, pair->width) ? pair->width : 0; x < pair->width;
             x++) {
            if (!bytes_agree(pair, x, y, 1))
                gaps[(size_t)y * pair->width + x] = compare_pixel(pair, difference, &largest, x, y);
        }
    }
    difference->count = (uint64_t)pair->width * pair->height;
    difference->damage = isinf(largest) ? INFINITY : 0;
    difference->x = (uint32_t)difference->largest.x;
    difference->y = (uint32_t)difference->largest.y;
    return gaps;
}

/* ---- What a person sees ---- */

static size_t within(size_t at, size_t back, size_t length)
{
    return at < back ? 0 : at - back < length ? at - back : length - 1;
}

/* Whether each picture varies, in the nine pixels around, by as much as the gap. That hides noise,
 * but not a shift of all nine the same way. */
static bool is_masked(const struct pair *pair, size_t x, size_t y, uint8_t gap)
{
    float near[9][2][4], contrast[2] = {0};
    for (size_t i = 0; i < 9; i++) {
        for (int which = 0; which < 2; which++)
            values_at(pair, which, within(x + i % 3, 1, pair->width),
                      within(y + i / 3, 1, pair->height), near[i][which]);
    }
    for (uint32_t c = 0; c < pair->channels; c++) {
        float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
        int rising = 0;
        for (size_t i = 0; i < 9; i++) {
            float a = near[i][0][c], b = near[i][1][c];
            if (!are_equal(a, b) && gap_between(pair, c, a, b) > (float)gap / 2)
                rising += ORDER(b, a);
            for (int which = 0; which < 2; which++) {
                low[which] = fminf(low[which], near[i][which][c]);
                high[which] = fmaxf(high[which], near[i][which][c]);
            }
        }
        if (abs(rising) == 9)
            return false;
        for (int which = 0; which < 2; which++) {
            if (low[which] < high[which])
                contrast[which] =
                    fmaxf(contrast[which], gap_between(pair, c, low[which], high[which]));
        }
    }
    return fminf(contrast[0], contrast[1]) + GAP_ROUNDING >= (float)gap;
}

/* Shows the colours, or else alpha. A lone channel is shown as grey. Returns whether they differ.
 */
static bool show_tile(struct flip *flip, const struct pair *pair, size_t left, size_t top,
                      bool alpha)
{
    bool differs = false;
    for (size_t y = 0; y < FLIP_SPAN; y++) {
        float shown[2][FLIP_SPAN][3] = {0};
        for (size_t x = 0; x < FLIP_SPAN; x++) {
            float values[2][4];
            for (int which = 0; which < 2; which++)
                values_at(pair, which, within(left + x, FLIP_REACH, pair->width),
                          within(top + y, FLIP_REACH, pair->height), values[which]);
            for (uint32_t i = 0; i < 3; i++) {
                uint32_t c = alpha ? ALPHA : pair->channels == 1 ? 0 : i;
                if (c >= pair->channels || !isfinite(values[0][c]))
                    continue;
                float a = values[0][c], b = values[1][c];
                if (a != b && gap_between(pair, c, a, b) <= GAP_ROUNDING)
                    a = b = a / 2 + b / 2;
                struct levels levels = levels_for(pair, c, a, b);
                shown[0][x][i] = fminf((a - levels.black) / levels.range, 1);
                shown[1][x][i] = fminf((b - levels.black) / levels.range, 1);
                differs |= a != b;
            }
        }
        flip_set_row(flip, 0, y, shown[0][0]);
        flip_set_row(flip, 1, y, shown[1][0]);
    }
    return differs;
}

struct tile {
    size_t left, top;
    uint64_t gaps; /* the sum of those beyond rounding */
};

struct survey {
    const struct pair *pair;
    const uint8_t *gaps;
    struct flip *flip;
    size_t across, down;
    float *cells;
};

static size_t tile_end(size_t start, size_t length)
{
    return start + FLIP_SIDE < length ? start + FLIP_SIDE : length;
}

static void add_errors(struct survey *survey, const struct tile *tile, bool alpha)
{
    const struct pair *pair = survey->pair;
    if (!show_tile(survey->flip, pair, tile->left, tile->top, alpha))
        return;
    for (size_t y = tile->top; y < tile_end(tile->top, pair->height); y++) {
        for (size_t x = tile->left; x < tile_end(tile->left, pair->width); x++) {
            if (survey->gaps[y * pair->width + x] <= GAP_ROUNDING)
                continue;
            float error = flip_error(survey->flip, x - tile->left, y - tile->top) - UNNOTICED;
            if (error > 0 && is_masked(pair, x, y, survey->gaps[y * pair->width + x]))
                error *= MASKED_WEIGHT;
            survey->cells[y / CELL * survey->across + x / CELL] += fmaxf(error, 0);
        }
    }
}

/* Judges every square that touches the tile. One that the picture's border cuts counts as it is. */
static void judge_squares(const struct survey *survey, const struct tile *tile,
                          struct output_difference *difference)
{
    enum { MARGIN = LARGEST_SQUARE / CELL, SPAN = TILE_CELLS + 2 * MARGIN };
    float sums[SPAN + 1][SPAN + 1] = {0}; /* of the cells above and to the left */
    size_t left = tile->left / CELL - MARGIN, top = tile->top / CELL - MARGIN; /* may wrap around */
    for (size_t v = 0; v < SPAN; v++) {
        float in_row = 0;
        for (size_t u = 0; u < SPAN; u++) {
            if (left + u < survey->across && top + v < survey->down)
                in_row += survey->cells[(top + v) * survey->across + left + u];
            sums[v + 1][u + 1] = sums[v][u + 1] + in_row;
        }
    }
    for (size_t side = SMALLEST_SQUARE / CELL; side <= MARGIN; side *= 2) {
        for (size_t v = 0; v + side <= SPAN; v++) {
            for (size_t u = 0; u + side <= SPAN; u++) {
                float sum =
                    sums[v + side][u + side] - sums[v][u + side] - sums[v + side][u] + sums[v][u];
                double damage = sum / (MOST_ERROR * (float)(side * CELL));
                difference->damage = fmax(difference->damage, damage);
            }
        }
    }
}

static int most_gaps_first(const void *left, const void *right)
{
    const struct tile *a = left, *b = right;
    int order = ORDER(b->gaps, a->gaps);
    return order ? order : a->top != b->top ? ORDER(a->top, b->top) : ORDER(a->left, b->left);
}

/* The cell with most error, since that lies within the fault. */
static void locate(const struct survey *survey, struct output_difference *difference)
{
    float worst = 0;
    for (size_t v = 0; v < survey->down; v++) {
        for (size_t u = 0; u < survey->across; u++) {
            if (survey->cells[v * survey->across + u] <= worst)
                continue;
            worst = survey->cells[v * survey->across + u];
            difference->x = (uint32_t)within(u * CELL + CELL / 2, 0, survey->pair->width);
            difference->y = (uint32_t)within(v * CELL + CELL / 2, 0, survey->pair->height);
        }
    }
}

/* FLIP is slow, so it sees only the tiles that differ, and stops at the first fault. */
static void find_damage(const struct pair *pair, const uint8_t *gaps,
                        struct output_difference *difference)
{
    ARRAY(struct tile) tiles = {0};
    for (size_t top = 0; top < pair->height; top += FLIP_SIDE) {
        for (size_t left = 0; left < pair->width; left += FLIP_SIDE) {
            struct tile tile = {left, top, 0};
            for (size_t y = top; y < tile_end(top, pair->height); y++) {
                for (size_t x = left; x < tile_end(left, pair->width); x++)
                    tile.gaps +=
                        gaps[y * pair->width + x] > GAP_ROUNDING ? gaps[y * pair->width + x] : 0;
            }
            if (tile.gaps)
                array_add(&tiles, tile);
        }
    }
    array_sort(&tiles, most_gaps_first);
    struct survey survey = {pair, gaps, flip_create(), (pair->width + CELL - 1) / CELL,
                            .down = (pair->height + CELL - 1) / CELL};
    survey.cells = xcalloc(survey.across * survey.down, sizeof(float));
    for (size_t i = 0; i < tiles.len && difference->damage <= 1; i++) {
        add_errors(&survey, &tiles.items[i], false);
        if (pair->channels > ALPHA)
            add_errors(&survey, &tiles.items[i], true);
        judge_squares(&survey, &tiles.items[i], difference);
    }
    locate(&survey, difference);
    free(survey.cells);
    free(survey.flip);
    array_finish(&tiles);
}

bool pictures_are_comparable(const struct picture *a, const struct picture *b)
{
    return a->width == b->width && a->height == b->height &&
           a->format.is_depth == b->format.is_depth &&
           (a->format.range == TEXEL_INTEGER) == (b->format.range == TEXEL_INTEGER);
}

uint8_t *picture_gaps(const struct picture *a, const struct picture *b, bool opaque)
{
    struct pair pair = pair_of(a, b, opaque);
    return find_gaps(&pair, &(struct output_difference){0});
}

struct output_difference picture_difference(const struct picture *a, const struct picture *b,
                                            bool opaque)
{
    struct pair pair = pair_of(a, b, opaque);
    struct output_difference difference = {0};
    uint8_t *gaps = find_gaps(&pair, &difference);
    if (difference.differing && difference.damage <= 1)
        find_damage(&pair, gaps, &difference);
    free(gaps);
    return difference;
}
