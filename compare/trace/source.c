#include "compare/trace/source.h"

#include <string.h>

#include "common/text.h"

/* Small enough that the text is still in cache when it is scanned. */
enum { CHUNK = 128 << 10 };

/* Even the most repetitive traces pack to only a hundredth, and gzip can reach a thousandth. */
enum { MOST_EXPANSION = 200, FREE_EXPANSION = 16 << 20 };
#define EXPANSION_FAULT "it unpacks to more than the limit of 200 times its size"
/* A hole is at most as long as the trace that was overwritten. */
#define MOST_HOLE_BYTES (UINT64_C(8) << 30)
#define HOLE_FAULT "it holds more than the limit of 8 GiB of NUL bytes"

static size_t read_bytes(struct source *source, char *to, size_t size)
{
    size_t got = unpack_read(&source->unpack, to, size);
    source->ended |= got < size;
    return got;
}

static void check_size(struct source *source)
{
    struct unpack *unpack = &source->unpack;
    /* Holes pack as tightly as anything can, but cost little to read. */
    uint64_t allowed = source->hole_bytes + FREE_EXPANSION + MOST_EXPANSION * unpack->bytes_in;
    if (source->hole_bytes > MOST_HOLE_BYTES)
        unpack_fail(unpack, HOLE_FAULT, "if it is a trace, remove them with tr -s '\\0'");
    else if (unpack->bytes_out > allowed)
        unpack_fail(unpack, EXPANSION_FAULT, "if it is a trace, unpack it with gunzip first");
    source->ended |= unpack->error != NULL;
}

static uint32_t unit_at(const struct source *source, const char *bytes)
{
    const unsigned char *unit = (const unsigned char *)bytes;
    return source->encoding == ENCODING_UTF16_LE ? unit[0] + 256u * unit[1]
                                                 : unit[1] + 256u * unit[0];
}

/* Rewrites UTF-16 in place; the buffer has room for it to grow by half. */
static size_t decode_utf16(struct source *source, char *text, size_t size)
{
    if (!source->ended && (unit_at(source, text + size - 2) & 0xfc00) == 0xd800)
        size += read_bytes(source, text + size, 2);

    char *units = xmemdup(text, size), *out = text;
    for (size_t i = 0; i + 2 <= size; i += 2) {
        uint32_t code = unit_at(source, units + i);
        uint32_t low = i + 4 <= size ? unit_at(source, units + i + 2) : 0;
        if ((code & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            i += 2;
        }
        out += text_encode(out, code);
    }
    free(units);
    return (size_t)(out - text);
}

/* A hole can be gigabytes long, and must not count as a line beyond the limit. */
static void squeeze_nuls(struct source *source, char *fresh)
{
    static const char zeros[256];
    char *out = memchr(fresh, '\0', (size_t)(source->end - fresh));
    if (!out)
        return;
    source->has_nul = true;
    for (const char *in = out; in < source->end; in++) {
        if (*in || out == source->at || out[-1]) {
            *out++ = *in;
            continue;
        }
        while (source->end - in > (ptrdiff_t)sizeof(zeros) && !memcmp(in + 1, zeros, sizeof(zeros)))
            in += sizeof(zeros);
    }
    source->hole_bytes += (size_t)(source->end - out);
    source->end = out;
}

static void end_lines_at_returns(struct source *source, char *from)
{
    while ((from = memchr(from, '\r', (size_t)(source->end - from))))
        *from = '\n';
}

static void accept_bytes(struct source *source, size_t size)
{
    char *fresh = source->end;
    if (source->encoding != ENCODING_UTF8)
        size = decode_utf16(source, fresh, size);
    source->has_nul = source->has_nul && memchr(source->at, '\0', source_unread(source));
    source->end += size;
    squeeze_nuls(source, fresh);
    if (source->bare_returns)
        end_lines_at_returns(source, fresh);
    memset(source->end, 0, SOURCE_PADDING);
    check_size(source);
}

static size_t read_chunk(struct source *source)
{
    size_t kept = source_unread(source);
    size_t needed = kept + CHUNK + CHUNK / 2 + SOURCE_PADDING + 8;
    if (kept && source->at != source->buffer)
        memmove(source->buffer, source->at, kept);
    if (needed > source->capacity) {
        source->capacity = needed + CHUNK / 8;
        source->buffer = xreallocarray(source->buffer, source->capacity, 1);
    }
    source->at = source->buffer;
    source->end = source->buffer + kept;
    return source->ended ? 0 : read_bytes(source, source->end, CHUNK);
}

void source_refill(struct source *source)
{
    accept_bytes(source, read_chunk(source));
}

bool source_look_further(struct source *source)
{
    if (source->ended || source_unread(source) >= SOURCE_LOOKAHEAD_LIMIT)
        return false;
    source_refill(source);
    return true;
}

static enum encoding guess_encoding(const char *bytes, size_t size)
{
    if (size < 6)
        return ENCODING_UTF8;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 ||
        (bytes[0] && bytes[2] && bytes[4] && !bytes[1] && !bytes[3] && !bytes[5]))
        return ENCODING_UTF16_LE;
    if (memcmp(bytes, "\xfe\xff", 2) == 0 ||
        (!bytes[0] && !bytes[2] && !bytes[4] && bytes[1] && bytes[3] && bytes[5]))
        return ENCODING_UTF16_BE;
    return ENCODING_UTF8;
}

void source_init(struct source *source, int fd)
{
    *source = (struct source){0};
    unpack_init(&source->unpack, fd);
    size_t size = read_chunk(source);
    source->encoding = guess_encoding(source->at, size);
    accept_bytes(source, size);

    if (text_starts_with(source->at, "\xef\xbb\xbf"))
        source->at += 3;
    size = source_unread(source);
    source->bare_returns =
        size > 1 && !memchr(source->at, '\n', size) && memchr(source->at, '\r', size - 1);
    if (source->bare_returns)
        end_lines_at_returns(source, source->at);
}

void source_finish(struct source *source)
{
    unpack_finish(&source->unpack);
    free(source->buffer);
}
