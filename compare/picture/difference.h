/* How far apart two pictures or two buffers are, on their real values. docs/explain.md has the
 * method. */
#ifndef UTC_DIFFERENCE_H
#define UTC_DIFFERENCE_H

#include "common/inspect_vocabulary.h"
#include "common/picture.h"

/* One value in which the two differ. */
struct gap {
    uint64_t x, y; /* in a buffer, x is the element */
    uint32_t channel;
    double values[2];
};

struct output_difference {
    uint64_t count, differing; /* pixels or elements */
    bool of_buffer;
    double damage; /* of the worst part. Up to 1, the two are close */
    struct gap first, largest;
    uint32_t x, y; /* the middle of a picture's worst part */
};

/* Whether they have one size, and values of one kind: colours, depths or whole numbers. */
bool pictures_are_comparable(const struct picture *a, const struct picture *b);

/* A pixel's gap is its largest distance in any channel, in 255ths of a colour's range. It is 0 only
 * for equal values. */
enum { GAP_ROUNDING = 2, GAP_MOST = 255 };

/* These take comparable pictures. With opaque, alpha does not count. The first gives each pixel's
 * gap, for the caller to free. */
NEVER_NULL uint8_t *picture_gaps(const struct picture *a, const struct picture *b, bool opaque);
struct output_difference picture_difference(const struct picture *a, const struct picture *b,
                                            bool opaque);

/* ---- buffer_difference.c ---- */

/* Of two buffers of one size. Words is as an inspection has it, and may be NULL. */
struct output_difference buffer_difference(const uint8_t *a, const uint8_t *b, size_t size,
                                           enum element element, const char *words);

#endif
