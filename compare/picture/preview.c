#include "compare/picture/preview.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "common/vocabulary.h"

enum { RGB = 3 };

static struct preview blank(uint32_t width, uint32_t height)
{
    return (struct preview){width, height, xcalloc((size_t)width * height, RGB)};
}

static uint8_t *pixel_at(const struct preview *preview, size_t x, size_t y)
{
    return preview->rgb + (y * preview->width + x) * RGB;
}

void preview_finish(struct preview *preview)
{
    free(preview->rgb);
    *preview = (struct preview){0};
}

struct preview preview_read(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    struct preview preview = {0};
    if (png_image_begin_read_from_file(&image, path) &&
        (uint64_t)image.width * image.height <= UTC_PICTURE_MOST_PIXELS) {
        preview = blank(image.width, image.height);
        image.format = PNG_FORMAT_RGB;
        if (!png_image_finish_read(&image, NULL, preview.rgb, 0, NULL))
            preview_finish(&preview);
    }
    png_image_free(&image);
    return preview;
}

static uint32_t divide_up(uint32_t size, uint32_t factor)
{
    return (size + factor - 1) / factor;
}

uint32_t preview_factor(const struct preview *preview, uint32_t width, uint32_t height)
{
    uint32_t across = divide_up(preview->width, width), down = divide_up(preview->height, height);
    return across > down ? across : down ? down : 1;
}

struct preview preview_shrink(const struct preview *preview, uint32_t factor)
{
    if (!preview->rgb)
        return *preview;
    struct preview small =
        blank(divide_up(preview->width, factor), divide_up(preview->height, factor));
    for (size_t y = 0; y < small.height; y++) {
        for (size_t x = 0; x < small.width; x++) {
            uint64_t sums[RGB] = {0}, count = 0;
            for (size_t v = y * factor; v < (y + 1) * factor && v < preview->height; v++) {
                for (size_t u = x * factor; u < (x + 1) * factor && u < preview->width;
                     u++, count++) {
                    for (int i = 0; i < RGB; i++)
                        sums[i] += pixel_at(preview, u, v)[i];
                }
            }
            for (int i = 0; i < RGB && count; i++)
                pixel_at(&small, x, y)[i] = (uint8_t)((sums[i] + count / 2) / count);
        }
    }
    return small;
}

struct preview preview_cut(const struct preview *preview, uint32_t x, uint32_t y, uint32_t width,
                           uint32_t height)
{
    struct preview part = blank(width, height);
    for (size_t row = 0; row < height; row++)
        memcpy(pixel_at(&part, 0, row), pixel_at(preview, x, y + row), (size_t)width * RGB);
    return part;
}

static void paint_gap(uint8_t *pixel, unsigned gap)
{
    /* Few shades of grey, which keeps the file small. */
    enum { DIMMING = 4, SHADE = 8 };
    static const uint8_t blue[RGB] = {50, 110, 220};
    if (!gap)
        memset(pixel, (pixel[0] + pixel[1] + pixel[2]) / RGB / DIMMING / SHADE * SHADE, RGB);
    else if (gap <= GAP_ROUNDING)
        memcpy(pixel, blue, RGB);
    else
        memcpy(pixel, (uint8_t[]){UINT8_MAX, (uint8_t)(GAP_MOST - gap), 0}, RGB);
}

struct preview preview_of_gaps(const uint8_t *gaps, const struct preview *ground, uint32_t factor)
{
    struct preview preview = preview_shrink(ground, factor);
    for (size_t y = 0; y < preview.height; y++) {
        for (size_t x = 0; x < preview.width; x++) {
            unsigned worst = 0;
            for (size_t v = y * factor; v < (y + 1) * factor && v < ground->height; v++) {
                for (size_t u = x * factor; u < (x + 1) * factor && u < ground->width; u++)
                    worst =
                        gaps[v * ground->width + u] > worst ? gaps[v * ground->width + u] : worst;
            }
            paint_gap(pixel_at(&preview, x, y), worst);
        }
    }
    return preview;
}

static char *base64(const uint8_t *bytes, size_t size)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    char *text = xcalloc((size + 2) / 3 * 4 + 1, 1), *end = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < size ? bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = digits[at + i <= size ? group >> (18 - 6 * i) & 63 : 64];
    }
    return text;
}

char *preview_encode(struct preview preview)
{
    if (!preview.rgb)
        return NULL;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = preview.width,
                       .height = preview.height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *png = xreallocarray(NULL, size, 1);
    char *text = png_image_write_to_memory(&image, png, &size, false, preview.rgb, 0, NULL)
                     ? base64(png, size)
                     : NULL;
    free(png);
    preview_finish(&preview);
    return text;
}
