#include "compare/trace/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "common/text.h"

/* Small enough that the text is still in cache when it is scanned. */
enum { CHUNK = 128 << 10 };

static size_t read_bytes(struct source *source, char *to, size_t size)
{
    int got = gzread(source->file, to, (unsigned)size), status = Z_OK;
    if (got == (int)size)
        return size;

    gzerror(source->file, &status);
    source->ended = true;
    source->cut = status == Z_BUF_ERROR;
    /* Nothing says where a corrupt stream went wrong, so none of its numbers can be trusted. */
    if (status == Z_ERRNO)
        source->error = strerror(errno);
    else if (status != Z_OK && !source->cut)
        source->error = "the gzip data is corrupt";
    return got > 0 ? (size_t)got : 0;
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
static void squeeze_nuls(struct source *source)
{
    char *out = memchr(source->at, '\0', (size_t)(source->end - source->at));
    source->has_nul = out != NULL;
    if (!out)
        return;
    for (const char *in = ++out; in < source->end; in++) {
        if (*in || out[-1])
            *out++ = *in;
    }
    source->end = out;
}

static void accept_bytes(struct source *source, size_t size)
{
    if (source->encoding != ENCODING_UTF8)
        size = decode_utf16(source, source->end, size);
    source->end += size;
    squeeze_nuls(source);
    memset(source->end, 0, SOURCE_PADDING);
}

static void end_lines_at_returns(struct source *source)
{
    for (char *c = source->at; (c = memchr(c, '\r', (size_t)(source->end - c)));)
        *c = '\n';
}

static size_t read_chunk(struct source *source)
{
    size_t kept = (size_t)(source->end - source->at);
    size_t needed = kept + CHUNK + CHUNK / 2 + SOURCE_PADDING + 8;
    if (kept)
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
    if (source->bare_returns)
        end_lines_at_returns(source);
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
    /* zlib passes through what is not gzip, straight into our buffer. */
    *source = (struct source){.file = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "rb")};
    if (!source->file) {
        source->error = strerror(errno);
        source->ended = true;
    }
    size_t size = read_chunk(source);
    source->encoding = guess_encoding(source->at, size);
    accept_bytes(source, size);

    if (text_starts_with(source->at, "\xef\xbb\xbf"))
        source->at += 3;
    size = (size_t)(source->end - source->at);
    source->bare_returns =
        size > 1 && !memchr(source->at, '\n', size) && memchr(source->at, '\r', size - 1);
    if (source->bare_returns)
        end_lines_at_returns(source);
}

void source_finish(struct source *source)
{
    if (source->file)
        gzclose(source->file);
    free(source->buffer);
}
