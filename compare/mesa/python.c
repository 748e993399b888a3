#include "compare/mesa/python.h"

#include <string.h>

#include "common/text.h"

struct python_float python_float(double number)
{
    struct python_float spelt;
    numeral_write_float(spelt.text, number);
    return spelt;
}

/* Unicode's controls, formats, separators other than the space, and private use. */
static bool is_escaped(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        {0x0, 0x1f},        {0x7f, 0xa0},       {0xad, 0xad},        {0x600, 0x605},
        {0x61c, 0x61c},     {0x6dd, 0x6dd},     {0x70f, 0x70f},      {0x890, 0x891},
        {0x8e2, 0x8e2},     {0x1680, 0x1680},   {0x180e, 0x180e},    {0x2000, 0x200f},
        {0x2028, 0x202f},   {0x205f, 0x206f},   {0x3000, 0x3000},    {0xe000, 0xf8ff},
        {0xfdd0, 0xfdef},   {0xfeff, 0xfeff},   {0xfff0, 0xfffb},    {0xfffe, 0xffff},
        {0x110bd, 0x110bd}, {0x110cd, 0x110cd}, {0x13430, 0x1343f},  {0x1bca0, 0x1bca3},
        {0x1d173, 0x1d17a}, {0x40000, 0xe00ff}, {0xe01f0, 0x10ffff},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i][0]; i++) {
        if (code <= ranges[i][1])
            return true;
    }
    return false;
}

static void write_character(FILE *out, uint32_t code, char quote)
{
    char bytes[4];
    if (code == '\\' || code == (uint32_t)quote)
        fprintf(out, "\\%c", (char)code);
    else if (code == '\t' || code == '\n' || code == '\r')
        fputs(code == '\t' ? "\\t" : code == '\n' ? "\\n" : "\\r", out);
    else if (is_escaped(code))
        fprintf(out, code < 0x100 ? "\\x%02x" : code < 0x10000 ? "\\u%04x" : "\\U%08x", code);
    else if (code < 0x80)
        putc_unlocked((int)code, out);
    else
        fwrite(bytes, 1, text_encode(bytes, code), out);
}

void python_write_string(FILE *out, const char *text)
{
    if (!text) {
        fputs("None", out);
        return;
    }
    char quote = strchr(text, '\'') && !strchr(text, '"') ? '"' : '\'';
    putc_unlocked(quote, out);
    while (*text) {
        uint32_t code;
        size_t length = text_decode(text, &code);
        text += length ? length : 1;
        write_character(out, code, quote);
    }
    putc_unlocked(quote, out);
}

void python_write_pair(FILE *out, const char *key, const char *value, bool first)
{
    fputs(first ? "" : ", ", out);
    python_write_string(out, key);
    fputs(": ", out);
    python_write_string(out, value);
}

void python_write_dict(FILE *out, const struct params *params)
{
    bool first = true;
    fputc('{', out);
    params_each (param, params) {
        python_write_pair(out, param.key, param.value, first);
        first = false;
    }
    fputc('}', out);
}

void python_write_tuple(FILE *out, const struct samples *samples)
{
    fputc('(', out);
    for (uint32_t i = 0; i < samples->len; i++)
        fprintf(out, i ? ", %llu" : "%llu", (unsigned long long)samples->ns[i]);
    fputs(samples->len == 1 ? ",)" : ")", out);
}
