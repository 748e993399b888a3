/* Pictures for people to look at: three bytes a pixel, which can be shrunk, cut and encoded. */
#ifndef UTC_PREVIEW_H
#define UTC_PREVIEW_H

#include "compare/picture/difference.h"

struct preview {
    uint32_t width, height;
    uint8_t *rgb; /* owned; NULL for an empty one */
};

/* What any viewer shows of a stored picture. It is empty if the file cannot be read. */
struct preview preview_read(const char *path);
/* The ground dimmed where the pictures are equal, blue where their gap is tolerated, and yellow to
 * red beyond that. Each pixel stands for the worst of factor by factor. */
struct preview preview_of_gaps(const uint8_t *gaps, const struct preview *ground, uint32_t factor);

/* The smallest factor that shrinks it to fit. */
uint32_t preview_factor(const struct preview *preview, uint32_t width, uint32_t height);
struct preview preview_shrink(const struct preview *preview, uint32_t factor);
/* The part must lie within it. */
struct preview preview_cut(const struct preview *preview, uint32_t x, uint32_t y, uint32_t width,
                           uint32_t height);

/* A PNG in base 64, for the caller to free; NULL if it is empty. Finishes the preview. */
char *preview_encode(struct preview preview);
void preview_finish(struct preview *preview);

#endif
