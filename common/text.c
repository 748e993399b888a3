#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

size_t text_decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t value = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fu);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code = value;
    return length;
}

size_t text_encode(char *out, uint32_t code)
{
    static const unsigned lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(lead[length] | code);
    return length;
}

static bool steers_terminal(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static char *repair(const char *text, bool spell_controls)
{
    char *result = xreallocarray(NULL, strlen(text) + 1, 4), *out = result;
    while (*text) {
        uint32_t code;
        size_t length = text_decode(text, &code);
        text += length ? length : 1;
        if (spell_controls && steers_terminal(code))
            out += sprintf(out, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
        else
            out += text_encode(out, code);
    }
    *out++ = '\0';
    return xreallocarray(result, (size_t)(out - result), 1);
}

char *text_utf8(const char *text)
{
    return repair(text, false);
}

char *text_printable(const char *text)
{
    return repair(text, true);
}

char *text_shell_quote(const char *word)
{
    bool plain = *word != '\0' && *word != '=';
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=.,:/@%", *c));
    if (plain)
        return xstrdup(word);

    char *quoted;
    size_t length;
    FILE *out = xmemstream(&quoted, &length);
    fputc('\'', out);
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            fputs("'\\''", out);
        else
            fputc(*c, out);
    }
    fputc('\'', out);
    fclose(out);
    return quoted;
}

char *text_hex(const void *bytes, size_t count)
{
    char *hex = xcalloc(count + 1, 2);
    for (size_t i = 0; i < count; i++)
        sprintf(hex + 2 * i, "%02x", ((const unsigned char *)bytes)[i]);
    return hex;
}

bool text_equal(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool text_to_u64(const char *text, uint64_t *value)
{
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return errno == 0 && *end == '\0';
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

enum { LONGEST_WORD = 64 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance that ignores case and counts a swap of neighbours as one. */
static size_t distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                smaller(cost[i - 1][j - 1] + differ, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *word, const struct strings *candidates)
{
    const char *nearest = NULL;
    size_t tolerance = strlen(word) / 3 + 1, best = tolerance + 1;
    array_each (candidate, candidates) {
        size_t cost = distance(word, *candidate);
        if (strlen(word) >= 3 && strcasestr(*candidate, word))
            cost = smaller(cost, tolerance);
        if (cost < best) {
            best = cost;
            nearest = *candidate;
        }
    }
    return nearest;
}

static bool is_plain_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return !*end && !text[strspn(text, "+-.0123456789eE")];
}

/* Spreadsheets skip leading blanks. Dashes alone are how drivers write "none". */
static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@", *text) && !is_plain_number(text) && text[strspn(text, "-")];
}

char *text_for_spreadsheet(const char *text)
{
    return looks_like_formula(text) ? xasprintf("'%s", text) : xstrdup(text);
}
