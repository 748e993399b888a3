/* Every constant here is the paper's. */
#include "compare/picture/flip.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/picture.h"

/* A 4K monitor, 0.7 m wide, seen from 0.7 m. */
#define PIXELS_PER_DEGREE 67.0
#define FEATURE_DEGREES 0.082
#define COLOUR_POWER 0.7f
/* The first 40 % of all colour distances take 95 % of the range of errors. */
#define KNEE_DISTANCE 0.4f
#define KNEE_ERROR 0.95f

enum { TAPS = 2 * FLIP_REACH + 1, SHADES = 1024 };
enum opponent { LIGHT, RED_GREEN, BLUE_YELLOW, OPPONENTS };

/* The first four are the eye's blur, which for blue and yellow is a sum of two. The others find
 * edges and points. Each is applied along rows first and then along columns. */
enum filter { BLUR_LIGHT, BLUR_RED, BLUR_BLUE_WIDE, BLUR_BLUE, SMOOTH, EDGE, POINT, FILTERS };
static const enum opponent filter_input[FILTERS] = {LIGHT, RED_GREEN, BLUE_YELLOW, BLUE_YELLOW};

struct flip {
    float taps[FILTERS][TAPS];
    float wide_share;
    float farthest; /* the distance between green and blue */
    float linear[SHADES + 1];
    float along_rows[2][FILTERS][FLIP_SPAN][FLIP_SIDE];
};

/* ---- Colours ---- */

/* Between linear sRGB and XYZ, scaled so that white is 1, 1, 1 in both. */
static const float to_xyz[3][3] = {{0.433933f, 0.376210f, 0.189857f},
                                   {0.212639f, 0.715169f, 0.072192f},
                                   {0.017750f, 0.109448f, 0.872802f}};
static const float from_xyz[3][3] = {{3.080373f, -1.537383f, -0.542990f},
                                     {-0.921224f, 1.875968f, 0.045256f},
                                     {0.052874f, -0.203977f, 1.151103f}};

static void transform(float out[3], const float matrix[3][3], const float in[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = matrix[i][0] * in[0] + matrix[i][1] * in[1] + matrix[i][2] * in[2];
}

static float lab_curve(float value)
{
    const float delta = 6.0f / 29;
    return value > delta * delta * delta ? cbrtf(value) : value / (3 * delta * delta) + 4.0f / 29;
}

/* CIELAB, in which dark colours are less colourful (the Hunt effect). */
static void to_lab(float lab[3], const float rgb[3])
{
    float xyz[3];
    transform(xyz, to_xyz, rgb);
    float x = lab_curve(xyz[0]), y = lab_curve(xyz[1]), z = lab_curve(xyz[2]);
    lab[0] = 116 * y - 16;
    lab[1] = 500 * (x - y) * lab[0] / 100;
    lab[2] = 200 * (y - z) * lab[0] / 100;
}

static float colour_distance(const float rgb_a[3], const float rgb_b[3])
{
    float a[3], b[3];
    to_lab(a, rgb_a);
    to_lab(b, rgb_b);
    return powf(fabsf(a[0] - b[0]) + hypotf(a[1] - b[1], a[2] - b[2]), COLOUR_POWER);
}

/* ---- Filters ---- */

/* Scales the positive taps to a sum of 1 and the negative ones to -1. Returns the first sum. */
static double normalise(float taps[TAPS])
{
    float sums[2] = {0};
    for (int i = 0; i < TAPS; i++)
        sums[taps[i] < 0] += fabsf(taps[i]);
    for (int i = 0; i < TAPS; i++)
        taps[i] /= sums[taps[i] < 0];
    return sums[0];
}

struct flip *flip_create(void)
{
    static const struct {
        double weight, spread;
    } blurs[] = {{1, 0.0047}, {1, 0.0053}, {34.1, 0.04}, {13.5, 0.025}};
    const double deviation = FEATURE_DEGREES * PIXELS_PER_DEGREE / 2;
    struct flip *flip = xcalloc(1, sizeof(*flip));
    for (int i = 0; i < TAPS; i++) {
        double degrees = (i - FLIP_REACH) / PIXELS_PER_DEGREE, z = (i - FLIP_REACH) / deviation;
        for (size_t blur = 0; blur < COUNT_OF(blurs); blur++)
            flip->taps[blur][i] = (float)exp(-M_PI * M_PI * degrees * degrees / blurs[blur].spread);
        double bell = abs(i - FLIP_REACH) <= ceil(3 * deviation) ? exp(-z * z / 2) : 0;
        flip->taps[SMOOTH][i] = (float)bell;
        flip->taps[EDGE][i] = (float)(-z * bell);
        flip->taps[POINT][i] = (float)((z * z - 1) * bell);
    }
    double masses[FILTERS];
    for (size_t filter = 0; filter < FILTERS; filter++)
        masses[filter] = pow(normalise(flip->taps[filter]), 2);
    for (size_t blur = 0; blur < COUNT_OF(blurs); blur++)
        masses[blur] *= blurs[blur].weight * sqrt(M_PI / blurs[blur].spread);
    flip->wide_share =
        (float)(masses[BLUR_BLUE_WIDE] / (masses[BLUR_BLUE_WIDE] + masses[BLUR_BLUE]));
    flip->farthest = colour_distance((float[]){0, 1, 0}, (float[]){0, 0, 1});
    for (int i = 0; i <= SHADES; i++)
        flip->linear[i] = srgb_to_linear((float)i / SHADES);
    return flip;
}

void flip_set_row(struct flip *flip, int picture, size_t y, const float *rgb)
{
    float opponents[OPPONENTS][FLIP_SPAN];
    for (size_t x = 0; x < FLIP_SPAN; x++) {
        float linear[3], xyz[3];
        for (size_t i = 0; i < 3; i++)
            linear[i] = flip->linear[(int)(rgb[3 * x + i] * SHADES + 0.5f)];
        transform(xyz, to_xyz, linear);
        opponents[LIGHT][x] = xyz[1];
        opponents[RED_GREEN][x] = xyz[0] - xyz[1];
        opponents[BLUE_YELLOW][x] = xyz[1] - xyz[2];
    }
    for (size_t filter = 0; filter < FILTERS; filter++) {
        float sums[FLIP_SIDE] = {0};
        for (size_t i = 0; i < TAPS; i++) {
            for (size_t x = 0; x < FLIP_SIDE; x++)
                sums[x] += flip->taps[filter][i] * opponents[filter_input[filter]][x + i];
        }
        memcpy(flip->along_rows[picture][filter][y], sums, sizeof(sums));
    }
}

/* ---- One pixel ---- */

struct impression {
    float rgb[3], edge, point;
};

static struct impression impression_at(const struct flip *flip, int picture, size_t x, size_t y)
{
    static const enum filter pairs[][2] = {
        {BLUR_LIGHT, BLUR_LIGHT}, {BLUR_RED, BLUR_RED}, {BLUR_BLUE_WIDE, BLUR_BLUE_WIDE},
        {BLUR_BLUE, BLUR_BLUE},   {EDGE, SMOOTH},       {SMOOTH, EDGE},
        {POINT, SMOOTH},          {SMOOTH, POINT}};
    float sums[COUNT_OF(pairs)] = {0};
    for (size_t i = 0; i < TAPS; i++) {
        for (size_t pair = 0; pair < COUNT_OF(pairs); pair++)
            sums[pair] +=
                flip->along_rows[picture][pairs[pair][0]][y + i][x] * flip->taps[pairs[pair][1]][i];
    }
    float light = sums[0], blue = flip->wide_share * sums[2] + (1 - flip->wide_share) * sums[3];
    struct impression seen = {.edge = hypotf(sums[4], sums[5]), .point = hypotf(sums[6], sums[7])};
    transform(seen.rgb, from_xyz, (float[]){light + sums[1], light, light - blue});
    for (int i = 0; i < 3; i++)
        seen.rgb[i] = fminf(fmaxf(seen.rgb[i], 0), 1);
    return seen;
}

float flip_error(const struct flip *flip, size_t x, size_t y)
{
    struct impression a = impression_at(flip, 0, x, y), b = impression_at(flip, 1, x, y);
    float distance = colour_distance(a.rgb, b.rgb) / flip->farthest;
    float colour =
        distance < KNEE_DISTANCE
            ? distance / KNEE_DISTANCE * KNEE_ERROR
            : KNEE_ERROR + (distance - KNEE_DISTANCE) / (1 - KNEE_DISTANCE) * (1 - KNEE_ERROR);
    float feature = sqrtf(fmaxf(fabsf(a.edge - b.edge), fabsf(a.point - b.point)) / (float)M_SQRT2);
    return powf(colour, 1 - feature);
}
