#include "compare/filter/numeral.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

int numeral_digit(char character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    int letter = character | 0x20;
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 36;
}

static int base_of_prefix(const char *text)
{
    int letter = text[0] == '0' ? text[1] | 0x20 : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

enum numeral_status numeral_read_int(const char *text, int base, wide_int *integer)
{
    text = skip_space(text);
    int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';

    int prefixed = base_of_prefix(text);
    if (prefixed && (base == 0 || base == prefixed)) {
        base = prefixed;
        text += text[2] == '_' ? 3 : 2;
    } else if (base == 0) {
        base = *text == '0' ? 1 : 10; /* 010 is refused rather than read as octal */
    }

    bool overflow = false;
    *integer = 0;
    do {
        int digit = numeral_digit(*text++);
        if (digit >= base)
            return NUMERAL_INVALID;
        overflow = overflow || __builtin_mul_overflow(*integer, base, integer) ||
                   __builtin_add_overflow(*integer, sign * digit, integer);
        text += *text == '_' && numeral_digit(text[1]) < base;
    } while (numeral_digit(*text) < base);
    return *skip_space(text) ? NUMERAL_INVALID : overflow ? NUMERAL_TOO_LARGE : NUMERAL_OK;
}

bool numeral_read_float(const char *text, double *real)
{
    /* strtod also takes 0x1p3 and nan(...), and does not take 1_000. */
    if (strpbrk(text, "xX("))
        return false;
    char *plain = NULL;
    if (strchr(text, '_')) {
        char *out = plain = xcalloc(strlen(text) + 1, 1);
        for (const char *c = text; *c; c++) {
            if (*c != '_' || c == text || numeral_digit(c[-1]) > 9 || numeral_digit(c[1]) > 9)
                *out++ = *c;
        }
        text = plain;
    }
    char *end;
    *real = strtod(text, &end);
    bool whole = end > text && !*skip_space(end);
    free(plain);
    return whole;
}

void numeral_write_int(char out[NUMERAL_SIZE], wide_int integer)
{
    char digits[NUMERAL_SIZE], *first = digits + NUMERAL_SIZE;
    *--first = '\0';
    wide_int rest = integer;
    do {
        *--first = (char)('0' + abs((int)(rest % 10)));
        rest /= 10;
    } while (rest);
    if (integer < 0)
        *--first = '-';
    memcpy(out, first, (size_t)(digits + NUMERAL_SIZE - first));
}

void numeral_write_float(char out[NUMERAL_SIZE], double real)
{
    if (!isfinite(real)) {
        snprintf(out, NUMERAL_SIZE, "%g", isnan(real) ? fabs(real) : real);
        return;
    }
    int decimals = -1;
    do
        snprintf(out, NUMERAL_SIZE, "%.*e", ++decimals, real);
    while (decimals < DBL_DECIMAL_DIG - 1 && strtod(out, NULL) != real);

    int exponent = (int)strtol(strchr(out, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < 16)
        snprintf(out, NUMERAL_SIZE, "%.*f", decimals > exponent ? decimals - exponent : 1, real);
}
