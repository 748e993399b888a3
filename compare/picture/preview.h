/* Pictures for people to look at: three bytes a pixel, which can be cut, shrunk and encoded. */
#ifndef UTC_PREVIEW_H
#define UTC_PREVIEW_H

#include "compare/picture/difference.h"

struct preview {
    uint32_t width, height;
    uint8_t *rgb; /* for the caller to free; NULL in an empty one */
};

struct area {
    uint32_t x, y, width, height;
};

/* What any viewer shows of a stored picture. It is empty if the file cannot be read. */
struct preview preview_read(const char *path);
/* The smallest factor that shrinks it to fit. */
uint32_t preview_factor(const struct preview *preview, uint32_t width, uint32_t height);
/* A PNG in base 64, for the caller to free; NULL if the preview is empty. It shows the part, or for
 * NULL the whole, with one pixel for factor by factor. Given the gap of every pixel, it shows the
 * worst of those instead: blue where that is tolerated, and yellow to red beyond. */
char *preview_encode(const struct preview *preview, const struct area *part, uint32_t factor,
                     const uint8_t *gaps);

#endif
