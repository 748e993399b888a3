#include "layer/write/safe_text.h"

#include <stdint.h>
#include <string.h>

/* The length of the well-formed multi-byte character at text, or 0. */
static size_t decode_sequence(const unsigned char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = *text >= 0xf8   ? 0
                    : *text >= 0xf0 ? 4
                    : *text >= 0xe0 ? 3
                    : *text >= 0xc0 ? 2
                                    : 0;
    if (!length)
        return 0;

    uint32_t value = *text & 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (text[i] & 0x3fu);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 0;
    *code = value;
    return length;
}

static char stand_in(uint32_t code)
{
    if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029)
        return ' ';
    return (char)(code == ',' ? ';' : code == '=' ? ':' : code == '"' ? '\'' : 0);
}

size_t safe_text(char *out, size_t size, const char *text)
{
    size_t used = 0;
    for (const unsigned char *in = (const unsigned char *)(text ? text : ""); *in;) {
        uint32_t code = *in;
        size_t sequence = code < 0x80 ? 1 : decode_sequence(in, &code);
        char bytes[4] = {stand_in(code)};
        size_t length = bytes[0] ? 1 : sequence ? sequence : 2;

        if (!bytes[0] && sequence) {
            memcpy(bytes, in, sequence);
        } else if (!bytes[0]) {
            bytes[0] = (char)(0xc0 | code >> 6);
            bytes[1] = (char)(0x80 | (code & 0x3f));
        }
        if (used + length >= size)
            break;
        memcpy(out + used, bytes, length);
        used += length;
        in += sequence ? sequence : 1;
    }
    out[used] = '\0';
    return used;
}
