#include "compare/picture/preview.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "common/vocabulary.h"

enum { RGB = 3 };

struct preview preview_read(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    struct preview preview = {0};
    if (png_image_begin_read_from_file(&image, path) &&
        (uint64_t)image.width * image.height <= UTC_PICTURE_MOST_PIXELS) {
        image.format = PNG_FORMAT_RGB;
        uint8_t *rgb = xcalloc((size_t)image.width * image.height, RGB);
        if (png_image_finish_read(&image, NULL, rgb, 0, NULL))
            preview = (struct preview){image.width, image.height, rgb};
        else
            free(rgb);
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

static void paint_gap(uint8_t *pixel, unsigned gap)
{
    /* What is equal is dimmed to few shades of grey, which keeps the file small. */
    enum { DIMMING = 4, SHADE = 8 };
    static const uint8_t blue[RGB] = {50, 110, 220};
    if (!gap)
        memset(pixel, (pixel[0] + pixel[1] + pixel[2]) / RGB / DIMMING / SHADE * SHADE, RGB);
    else if (gap <= GAP_ROUNDING)
        memcpy(pixel, blue, RGB);
    else
        memcpy(pixel, (uint8_t[]){UINT8_MAX, (uint8_t)(GAP_MOST - gap), 0}, RGB);
}

/* Paints the one pixel that stands for a square, which the border may cut. */
static void paint_square(uint8_t *pixel, const struct preview *preview, size_t left, size_t top,
                         uint32_t side, const uint8_t *gaps)
{
    uint64_t sums[RGB] = {0}, count = 0;
    unsigned worst = 0;
    for (size_t y = top; y < top + side && y < preview->height; y++) {
        for (size_t x = left; x < left + side && x < preview->width; x++, count++) {
            size_t at = y * preview->width + x;
            for (size_t i = 0; i < RGB; i++)
                sums[i] += preview->rgb[at * RGB + i];
            worst = gaps && gaps[at] > worst ? gaps[at] : worst;
        }
    }
    for (size_t i = 0; i < RGB && count; i++)
        pixel[i] = (uint8_t)((sums[i] + count / 2) / count);
    if (gaps)
        paint_gap(pixel, worst);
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

char *preview_encode(const struct preview *preview, const struct area *part, uint32_t factor,
                     const uint8_t *gaps)
{
    if (!preview->rgb)
        return NULL;
    struct area area = part ? *part : (struct area){0, 0, preview->width, preview->height};
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = divide_up(area.width, factor),
                       .height = divide_up(area.height, factor),
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *rgb = xcalloc((size_t)image.width * image.height, RGB), *png = xcalloc(size, 1);
    for (size_t y = 0; y < image.height; y++) {
        for (size_t x = 0; x < image.width; x++)
            paint_square(rgb + (y * image.width + x) * RGB, preview, area.x + x * factor,
                         area.y + y * factor, factor, gaps);
    }
    bool written = png_image_write_to_memory(&image, png, &size, false, rgb, 0, NULL);
    char *text = written ? base64(png, size) : NULL;
    free(png);
    free(rgb);
    return text;
}
