/* Nobody looks at a buffer, so each of its numbers must be close by itself. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/picture/difference.h"

enum { SCALE_SAMPLES = 4096 };
/* Floats this near to each other are close, however small the buffer's values are. */
#define LEAST_TOLERANCE 1e-6

#define X(id, name, bytes) [ELEMENT_##id] = (bytes),
static const size_t sizes[ELEMENTS] = {[ELEMENT_UNKNOWN] = 1, UTC_ELEMENTS(X)};
#undef X
/* Floats agree in half of their digits. Halves have few, and may be four steps apart. */
static const double tolerances[ELEMENTS] = {
    [ELEMENT_F16] = 0x1p-8, [ELEMENT_F32] = 0x1p-12, [ELEMENT_F64] = 0x1p-26};

struct layout {
    enum element element;
    const char *words; /* HEAD:REPEAT, or NULL */
    size_t head, repeat;
};

static enum element element_at(const struct layout *layout, size_t i)
{
    if (!layout->words)
        return layout->element;
    size_t at = i < layout->head
                    ? i
                    : layout->head + 1 + (layout->repeat ? (i - layout->head) % layout->repeat : 0);
    return layout->words[at] == 'f' ? ELEMENT_F32 : ELEMENT_INT32;
}

static double value_at(const uint8_t *buffer, enum element element, size_t i)
{
    union {
        uint16_t u16;
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
    } value = {.i64 = 0};
    memcpy(&value, buffer + i * sizes[element], sizes[element]);
    switch (element) {
    case ELEMENT_F16:
        return half_to_float(value.u16);
    case ELEMENT_F32:
        return value.f32;
    case ELEMENT_F64:
        return value.f64;
    case ELEMENT_INT32:
        return value.i32;
    default:
        return (double)value.i64;
    }
}

/* A sum that nearly cancels keeps the error of its terms. So small values are judged against the
 * median size of those that are not zero. */
static double find_scale(const uint8_t *a, const uint8_t *b, const struct layout *layout,
                         size_t count)
{
    ARRAY(double) found = {0};
    for (size_t i = 0; i < count; i += count / SCALE_SAMPLES | 1) {
        enum element element = element_at(layout, i);
        double size = fmin(fabs(value_at(a, element, i)), fabs(value_at(b, element, i)));
        if (tolerances[element] > 0 && isfinite(size) && size > LEAST_TOLERANCE)
            array_add(&found, size);
    }
    /* The members of a struct may be of any size, so they share no scale. */
    double scale = found.len && !layout->words ? median_in_place(found.items, found.len) : 0;
    array_finish(&found);
    return scale;
}

/* 0 for equal numbers, and 1 at the limit. Their bytes differ. */
static double damage_between(enum element element, double a, double b, double scale)
{
    if (element == ELEMENT_UNORM8)
        return fabs(a - b) / GAP_ROUNDING;
    if (tolerances[element] == 0)
        return INFINITY;
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    /* Two denormals are most likely whole numbers in a buffer that is declared as floats. */
    bool denormals = a != 0 && b != 0 && fmax(fabs(a), fabs(b)) < FLT_MIN;
    if (!isfinite(a) || !isfinite(b) || denormals)
        return INFINITY;
    return fabs(a - b) /
           fmax(tolerances[element] * fmax(fmax(fabs(a), fabs(b)), scale), LEAST_TOLERANCE);
}

struct output_difference buffer_difference(const uint8_t *a, const uint8_t *b, size_t size,
                                           enum element element, const char *words)
{
    const char *colon = words ? strchr(words, ':') : NULL;
    struct layout layout = {.element = element};
    if (colon)
        layout = (struct layout){ELEMENT_F32, words, (size_t)(colon - words), strlen(colon + 1)};
    size_t bytes = sizes[layout.element], rest = size % bytes;
    if (memcmp(a + size - rest, b + size - rest, rest) != 0) {
        layout = (struct layout){.element = ELEMENT_UNKNOWN};
        bytes = 1;
    }
    struct output_difference difference = {.count = size / bytes, .of_buffer = true};
    double scale = find_scale(a, b, &layout, difference.count), widest = 0;
    for (size_t i = 0; i < difference.count; i++) {
        if (memcmp(a + i * bytes, b + i * bytes, bytes) == 0)
            continue;
        enum element own = element_at(&layout, i);
        struct gap gap = {.x = i, .values = {value_at(a, own, i), value_at(b, own, i)}};
        double damage = damage_between(own, gap.values[0], gap.values[1], scale);
        double apart = fabs(gap.values[0] - gap.values[1]);
        if (damage == 0)
            continue;
        /* The first that is beyond its tolerance says more than the first that is not equal. */
        bool is_first = !difference.differing++ || (damage > 1 && difference.damage <= 1);
        if (is_first)
            difference.first = gap;
        if (is_first ||
            ((damage > 1 || difference.damage <= 1) && !(apart <= widest) && !isnan(widest))) {
            difference.largest = gap;
            widest = apart;
        }
        difference.damage = fmax(difference.damage, damage);
    }
    return difference;
}
