/* A picture that an inspecting run read back, with the exact bits that the image held. */
#ifndef UTC_PICTURE_H
#define UTC_PICTURE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/alloc.h"

enum texel_range {
    TEXEL_UNORM,   /* 0 to 1 */
    TEXEL_SNORM,   /* -1 to 1 */
    TEXEL_INTEGER, /* whole numbers, such as the ids of objects */
    TEXEL_FLOAT,   /* HDR, or a float depth; may hold infinities and NaNs */
};

struct texel_format {
    char name[40]; /* Vulkan's, without VK_FORMAT_ */
    enum texel_range range;
    bool is_depth;
    bool is_srgb; /* red, green and blue are given as they are stored, so not in linear light */
    bool is_signed;
    uint32_t bytes;    /* of a texel */
    uint32_t channels; /* the first 1 to 4 of red, green, blue and alpha; or 1 for depth */
    /* Where each of those lies in a little-endian texel, and the exponent that they may share. */
    struct texel_field {
        uint8_t shift, bits;
    } fields[4], exponent;
};

struct picture {
    uint32_t width, height;
    struct texel_format format;
    uint8_t *texels; /* rows from the top, without padding; owned */
};

/* Takes the layout from the name, such as A2B10G10R10_UNORM_PACK32. False if it gives none. */
bool texel_format_parse(struct texel_format *format, const char *name);

/* Sets all but the texels. False if the format is unknown, or the size 0 or above the limit. */
bool picture_init(struct picture *picture, const char *format, uint64_t width, uint64_t height);
void picture_finish(struct picture *picture);
/* Of its texels, in bytes. */
size_t picture_size(const struct picture *picture);

/* Fills values with width * channels floats, as a shader would read them but for sRGB. Integers
 * above 2^24 are rounded. */
void picture_row(const struct picture *picture, uint32_t y, float *values);
/* The same for one texel. */
void picture_texel(const struct picture *picture, size_t x, size_t y, float *values);
/* One channel as the whole number that is stored. It is for any format but floats. */
int64_t picture_integer(const struct picture *picture, size_t x, size_t y, uint32_t channel);
/* The values of all rows. The caller frees this and the next. */
NEVER_NULL float *picture_floats(const struct picture *picture);
/* Three bytes a pixel, for a person to look at. docs/results.md says how values become colours. */
NEVER_NULL uint8_t *picture_rgb(const struct picture *picture);

float srgb_to_linear(float value);
float half_to_float(uint16_t bits);

/* picture_file.c. Returns NULL, or a message for the caller to free; the picture is then empty.
 * Safe on several threads at once. */
char *picture_read(struct picture *picture, const char *path);
/* Writes a PNG that any viewer shows and that also holds the texels. It appears whole or not at
 * all. Returns false with errno set. */
bool picture_write(const struct picture *picture, const char *path);

#endif
