#include "common/picture.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "common/vocabulary.h"

enum { MOST_FIELDS = 5 }; /* four channels, or three and an exponent, and padding */
/* Floats of 10, 11 and 16 bits and shared exponents all have this exponent, with this bias. */
enum { SMALL_EXPONENT_BITS = 5, SMALL_EXPONENT_BIAS = 15 };

static const struct number_type {
    const char *word;
    enum texel_range range;
    bool is_signed, is_srgb;
} number_types[] = {
    {"UNORM", TEXEL_UNORM, false, false}, {"SRGB", TEXEL_UNORM, false, true},
    {"SNORM", TEXEL_SNORM, true, false},  {"UINT", TEXEL_INTEGER, false, false},
    {"SINT", TEXEL_INTEGER, true, false}, {"UFLOAT", TEXEL_FLOAT, false, false},
    {"SFLOAT", TEXEL_FLOAT, true, false},
};

/* The letters and sizes with which a format's name begins, as in R5G6B5. */
struct spelling {
    char letters[MOST_FIELDS];
    unsigned bits[MOST_FIELDS];
    unsigned count, total;
};

/* Returns the rest of the name, or NULL. */
static const char *spelling_parse(struct spelling *spelling, const char *name)
{
    while (*name && isdigit((unsigned char)name[1])) {
        char *end;
        unsigned long bits = strtoul(name + 1, &end, 10);
        if (spelling->count == MOST_FIELDS || !bits || bits > 32)
            return NULL;
        spelling->letters[spelling->count] = *name;
        spelling->bits[spelling->count++] = (unsigned)bits;
        spelling->total += (unsigned)bits;
        name = end + (*end == '_');
    }
    return name;
}

/* A packed format is spelt from its highest bit down, and any other from its first byte on. */
static bool place_fields(struct texel_format *format, const struct spelling *spelling, bool packed)
{
    static const char colours[] = "RGBA";
    for (unsigned i = 0, before = 0; i < spelling->count; before += spelling->bits[i++]) {
        char letter = spelling->letters[i];
        unsigned bits = spelling->bits[i];
        struct texel_field field = {(uint8_t)(packed ? spelling->total - before - bits : before),
                                    (uint8_t)bits};
        const char *colour = strchr(colours, letter == 'D' || letter == 'S' ? 'R' : letter);
        format->is_depth |= letter == 'D';
        if (colour) {
            format->fields[colour - colours] = field;
            format->channels++;
        } else if (letter == 'E') {
            format->exponent = field;
        } else if (letter != 'X') {
            return false;
        }
    }
    return format->channels >= 1 && format->channels <= (format->is_depth ? 1 : 4);
}

static bool can_decode(const struct texel_format *format, unsigned bits)
{
    if (format->exponent.bits)
        return format->range == TEXEL_FLOAT && format->exponent.bits == SMALL_EXPONENT_BITS && bits;
    if (format->range != TEXEL_FLOAT)
        return bits > (unsigned)format->is_signed;
    return format->is_signed ? bits == 16 || bits == 32 : bits == 10 || bits == 11;
}

bool texel_format_parse(struct texel_format *format, const char *name)
{
    *format = (struct texel_format){0};
    struct spelling spelling = {0};
    const char *rest = strlen(name) < sizeof(format->name) ? spelling_parse(&spelling, name) : NULL;
    const struct number_type *type = NULL;
    for (size_t i = 0; rest && i < COUNT_OF(number_types); i++)
        type = text_starts_with(rest, number_types[i].word) ? &number_types[i] : type;
    if (!type || spelling.total % 8)
        return false;

    rest += strlen(type->word);
    bool packed = strcmp(rest, spelling.total == 16 ? "_PACK16" : "_PACK32") == 0;
    stpcpy(format->name, name);
    format->range = type->range;
    format->is_signed = type->is_signed;
    format->is_srgb = type->is_srgb;
    format->bytes = spelling.total / 8;
    bool sound = (packed || !*rest) && place_fields(format, &spelling, packed);
    for (uint32_t i = 0; sound && i < format->channels; i++)
        sound = can_decode(format, format->fields[i].bits);
    return sound;
}

bool picture_init(struct picture *picture, const char *format, uint64_t width, uint64_t height)
{
    *picture = (struct picture){.width = (uint32_t)width, .height = (uint32_t)height};
    return width && height && width <= UTC_PICTURE_MOST_PIXELS / height &&
           texel_format_parse(&picture->format, format);
}

void picture_finish(struct picture *picture)
{
    free(picture->texels);
    *picture = (struct picture){0};
}

size_t picture_size(const struct picture *picture)
{
    return (size_t)picture->width * picture->height * picture->format.bytes;
}

static uint32_t field_of(const uint8_t *texel, struct texel_field field)
{
    uint64_t bits = 0;
    for (unsigned byte = (field.shift + field.bits + 7u) / 8; byte-- > field.shift / 8u;)
        bits = bits << 8 | texel[byte];
    return (uint32_t)(bits >> field.shift % 8 & ((UINT64_C(1) << field.bits) - 1));
}

static float small_float(uint32_t raw, unsigned bits, bool is_signed)
{
    const uint32_t highest = (1u << SMALL_EXPONENT_BITS) - 1;
    int fraction_bits = (int)bits - SMALL_EXPONENT_BITS - is_signed;
    uint32_t fraction = raw & ((1u << fraction_bits) - 1);
    uint32_t exponent = raw >> fraction_bits & highest;
    float size = fraction ? NAN : INFINITY;
    if (exponent != highest)
        size = ldexpf((float)(exponent ? fraction | 1u << fraction_bits : fraction),
                      (int)(exponent ? exponent : 1) - SMALL_EXPONENT_BIAS - fraction_bits);
    return is_signed && raw >> (bits - 1) ? -size : size;
}

static float channel_of(const uint8_t *texel, const struct texel_format *format,
                        struct texel_field field)
{
    uint32_t raw = field_of(texel, field);
    if (format->exponent.bits)
        return ldexpf((float)raw,
                      (int)field_of(texel, format->exponent) - SMALL_EXPONENT_BIAS - field.bits);
    if (format->range == TEXEL_FLOAT && field.bits < 32)
        return small_float(raw, field.bits, format->is_signed);
    if (format->range == TEXEL_FLOAT) {
        float value;
        memcpy(&value, &raw, sizeof(value));
        return value;
    }
    int64_t highest = (INT64_C(1) << (field.bits - format->is_signed)) - 1;
    int64_t number = raw > highest ? raw - 2 * (highest + 1) : raw;
    if (format->range == TEXEL_INTEGER)
        return (float)number;
    return number < -highest ? -1 : (float)((double)number / (double)highest);
}

void picture_texel(const struct picture *picture, size_t x, size_t y, float *values)
{
    const struct texel_format *format = &picture->format;
    const uint8_t *texel = picture->texels + (y * picture->width + x) * format->bytes;
    for (uint32_t i = 0; i < format->channels; i++) {
        struct texel_field field = format->fields[i];
        /* The commonest kind of channel takes a short cut. */
        uint32_t byte = field.shift / 8u;
        values[i] = format->range == TEXEL_UNORM && field.bits == 8 && field.shift % 8 == 0
                        ? (float)texel[byte] / UINT8_MAX
                        : channel_of(texel, format, field);
    }
}

int64_t picture_integer(const struct picture *picture, size_t x, size_t y, uint32_t channel)
{
    const struct texel_format *format = &picture->format;
    struct texel_field field = format->fields[channel];
    int64_t raw = field_of(picture->texels + (y * picture->width + x) * format->bytes, field);
    return format->is_signed && raw >> (field.bits - 1) ? raw - (INT64_C(1) << field.bits) : raw;
}

void picture_row(const struct picture *picture, uint32_t y, float *values)
{
    for (size_t x = 0; x < picture->width; x++)
        picture_texel(picture, x, y, values + x * picture->format.channels);
}

float srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

float half_to_float(uint16_t bits)
{
    return small_float(bits, 16, true);
}

static size_t values_in_row(const struct picture *picture)
{
    return (size_t)picture->width * picture->format.channels;
}

float *picture_floats(const struct picture *picture)
{
    float *values = xcalloc(picture->height, values_in_row(picture) * sizeof(float));
    for (uint32_t y = 0; y < picture->height; y++)
        picture_row(picture, y, values + y * values_in_row(picture));
    return values;
}

/* The values that are shown as black and as white. */
struct levels {
    float black, white;
};

/* Depths crowd together and integers have no natural range, so both are stretched over the values
 * that occur. A depth of 0 or 1 is left out of that, since it is most likely the background. */
static struct levels find_levels(const struct picture *picture, float *row)
{
    const struct texel_format *format = &picture->format;
    if (!format->is_depth && format->range != TEXEL_INTEGER)
        return (struct levels){format->range == TEXEL_SNORM ? -1 : 0, 1};
    struct levels levels = {INFINITY, -INFINITY};
    for (uint32_t y = 0; y < picture->height; y++) {
        picture_row(picture, y, row);
        for (size_t i = 0; i < values_in_row(picture); i++) {
            if (format->is_depth ? row[i] > 0 && row[i] < 1 : i % format->channels < 3)
                levels = (struct levels){fminf(levels.black, row[i]), fmaxf(levels.white, row[i])};
        }
    }
    return levels.black < levels.white ? levels : (struct levels){0, 1};
}

/* Reinhard's curve, and then a display's gamma. */
static float tone_map(float light)
{
    return light > 0 ? powf(1 - 1 / (1 + light), 1 / 2.2f) : 0;
}

uint8_t *picture_rgb(const struct picture *picture)
{
    const struct texel_format *format = &picture->format;
    bool is_hdr = format->range == TEXEL_FLOAT && !format->is_depth;
    uint8_t *rgb = xcalloc((size_t)picture->width * picture->height, 3), *out = rgb;
    float *row = xcalloc(values_in_row(picture), sizeof(float));
    struct levels levels = find_levels(picture, row);
    for (uint32_t y = 0; y < picture->height; y++) {
        picture_row(picture, y, row);
        for (size_t at = 0; at < values_in_row(picture); at += format->channels, out += 3) {
            for (uint32_t i = 0; i < 3 && (i < format->channels || format->channels == 1); i++) {
                float value = row[at + (format->channels == 1 ? 0 : i)];
                value = is_hdr ? tone_map(value)
                               : (value - levels.black) / (levels.white - levels.black);
                out[i] = value >= 1  ? UINT8_MAX
                         : value > 0 ? (uint8_t)lrintf(value * UINT8_MAX)
                                     : 0;
            }
        }
    }
    free(row);
    return rgb;
}
