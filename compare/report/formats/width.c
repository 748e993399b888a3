#include "compare/report/formats/width.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "common/text.h"

enum { FIRST_COMBINING = 0x300 };

/* Moves past one character and returns its width. */
static size_t step(const char *text, size_t *at)
{
    static locale_t unicode;
    uint32_t code;
    size_t length = text_decode(text + *at, &code);
    *at += length ? length : 1;
    if (code < FIRST_COMBINING)
        return 1;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(unicode);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

size_t width_of_part(const char *text, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;)
        width += step(text, &at);
    return width;
}

size_t width_of(const char *text)
{
    return width_of_part(text, strlen(text));
}

/* The length of the longest start of text that fits; combining marks stay with their letter. */
static size_t fitting_length(const char *text, size_t width)
{
    size_t length = 0;
    for (size_t at = 0, used = 0; text[at] && (used += step(text, &at)) <= width;)
        length = at;
    return length;
}

const char *width_elide(const char *text, size_t width)
{
    static const char mark[] = "..";
    size_t whole = width_of(text), room = width - strlen(mark);
    if (whole <= width)
        return text;

    size_t head = fitting_length(text, room / 3);
    size_t skipped = whole - (room - width_of_part(text, head));
    size_t tail = fitting_length(text, skipped);
    if (width_of_part(text, tail) < skipped) /* the cut fell inside a wide character */
        tail = fitting_length(text, skipped + 1);
    return words("%.*s%s%s", (int)head, text, mark, text + tail);
}
