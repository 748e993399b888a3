/* How much a person notices of the difference at each pixel, when two pictures are shown in turn:
 * Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference
 * Evaluator for Alternating Images", High Performance Graphics 2020. */
#ifndef UTC_FLIP_H
#define UTC_FLIP_H

#include <stddef.h>

/* A pixel's error depends on the pixels within FLIP_REACH of it. Pictures are taken in squares of
 * FLIP_SIDE, each with that margin around it. */
enum { FLIP_REACH = 10, FLIP_SIDE = 64, FLIP_SPAN = FLIP_SIDE + 2 * FLIP_REACH };

struct flip;

struct flip *flip_create(void); /* for the caller to free */

/* Sets one row of the square of picture 0 or 1, with its margin: FLIP_SPAN pixels of red, green and
 * blue from 0 to 1, as a display takes them. */
void flip_set_row(struct flip *flip, int picture, size_t y, const float *rgb);
/* From 0 to 1, once all rows are set. x and y are counted without the margin. */
float flip_error(const struct flip *flip, size_t x, size_t y);

#endif
