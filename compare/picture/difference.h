/* How far apart two pictures are, on their real values. docs/explain.md has the method, and the
 * measurements behind its limits. */
#ifndef UTC_DIFFERENCE_H
#define UTC_DIFFERENCE_H

#include "common/picture.h"

/* A pixel's gap is its largest distance in any channel, in 255ths of a colour's range. It is 0 only
 * for equal values. Correct drivers round and filter to within this gap of each other. */
enum { GAP_TOLERATED = 8, GAP_MOST = 127 };

struct picture_difference {
    uint32_t width, height;
    uint8_t *pixels; /* owned; read them with picture_difference_gap */
    uint64_t differing;
    /* Of the worst part of the picture, where 1 is the most that correct drivers are allowed. */
    double damage;
    uint32_t x, y; /* the middle of that part */
};

/* Whether they have one size, and values of one kind: colours, depths or whole numbers. */
bool pictures_are_comparable(const struct picture *a, const struct picture *b);

/* They must be comparable. With opaque, alpha does not count. */
void picture_difference_init(struct picture_difference *difference, const struct picture *a,
                             const struct picture *b, bool opaque);
void picture_difference_finish(struct picture_difference *difference);

static inline unsigned picture_difference_gap(const struct picture_difference *difference,
                                              size_t pixel)
{
    return difference->pixels[pixel] & GAP_MOST;
}

#endif
