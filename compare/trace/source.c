#include "compare/trace/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "common/text.h"

/* Small enough that the text is still in cache when it is scanned. */
enum { CHUNK = 128 << 10 };
enum { MOST_LOOKAHEAD = 8 << 20 };

/* Even the most repetitive traces pack to only a hundredth, and gzip can reach a thousandth. */
enum { MOST_EXPANSION = 200, FREE_EXPANSION = 16 << 20 };
#define EXPANSION_FAULT "it unpacks to more than the limit of 200 times its size"
/* A hole is at most as long as the trace that was overwritten. */
#define MOST_HOLE_BYTES (UINT64_C(8) << 30)
#define HOLE_FAULT "it holds more than the limit of 8 GiB of NUL bytes"

static void fail(struct source *source, const char *error, const char *remedy)
{
    source->error = error;
    source->remedy = remedy;
    source->ended = true;
}

static size_t read_chunk(struct source *source)
{
    int got = gzread(source->file, source->end, CHUNK), status;
    gzerror(source->file, &status);
    source->ended = got < CHUNK;
    source->cut = status == Z_BUF_ERROR;
    if (status == Z_ERRNO)
        fail(source, strerror(errno), "name a trace file");
    else if (status != Z_OK && !source->cut)
        fail(source, "the gzip data is corrupt", "copy it or record it again");
    return got > 0 ? (size_t)got : 0;
}

/* Holes pack as tightly as anything can, but cost little to read. A pipe has no size. */
static void check_size(struct source *source)
{
    int64_t packed = gzdirect(source->file) ? -1 : gzoffset(source->file);
    if (source->hole_bytes > MOST_HOLE_BYTES)
        fail(source, HOLE_FAULT, "if it is a trace, remove them with tr -s '\\0'");
    else if (packed >= 0 && source->text_bytes > FREE_EXPANSION + MOST_EXPANSION * (uint64_t)packed)
        fail(source, EXPANSION_FAULT, "if it is a trace, unpack it with gunzip first");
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

void source_refill(struct source *source)
{
    size_t kept = source_unread(source), needed = kept + CHUNK + SOURCE_PADDING;
    if (kept)
        memmove(source->buffer, source->at, kept);
    if (needed > source->capacity) {
        source->capacity = needed + CHUNK / 8;
        source->buffer = xreallocarray(source->buffer, source->capacity, 1);
    }
    source->at = source->buffer;
    source->has_nul = source->has_nul && memchr(source->at, '\0', kept);

    char *fresh = source->end = source->buffer + kept;
    source->end += source->ended ? 0 : read_chunk(source);
    squeeze_nuls(source, fresh);
    if (source->bare_returns)
        end_lines_at_returns(source, fresh);
    memset(source->end, 0, SOURCE_PADDING);
    source->text_bytes += (size_t)(source->end - fresh);
    check_size(source);
}

bool source_peek(struct source *source, size_t *offset, struct line *line)
{
    const char *newline;
    while (!(newline = memchr(source->at + *offset, '\n', source_unread(source) - *offset)) &&
           !source->ended && source_unread(source) < MOST_LOOKAHEAD)
        source_refill(source);
    *line = (struct line){source->at + *offset, newline ? newline : source->end, .torn = !newline};
    *offset = (size_t)(line->end - source->at) + !line->torn;
    for (; line->end > line->at && line->end[-1] == '\r'; line->end--)
        line->torn = false;
    return newline || line->end > line->at;
}

void source_init(struct source *source, int fd)
{
    *source = (struct source){.file = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "r")};
    if (source->file)
        gzbuffer(source->file, CHUNK / 4);
    else
        fail(source, strerror(errno), "name a trace file");
    source_refill(source);

    if (text_starts_with(source->at, "\xef\xbb\xbf"))
        source->at += 3;
    size_t size = source_unread(source);
    source->bare_returns =
        size > 1 && !memchr(source->at, '\n', size) && memchr(source->at, '\r', size - 1);
    if (source->bare_returns)
        end_lines_at_returns(source, source->at);
}

void source_finish(struct source *source)
{
    gzclose(source->file);
    free(source->buffer);
}
