#include "compare/trace/unpack.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"

#define GZIP_MAGIC "\x1f\x8b"
enum { MAGIC_LENGTH = 2, PACKED_BUFFER = 32 << 10, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

void unpack_init(struct unpack *unpack, int fd)
{
    *unpack = (struct unpack){.fd = fd};
}

void unpack_fail(struct unpack *unpack, const char *error, const char *remedy)
{
    if (!unpack->error) {
        unpack->error = error;
        unpack->remedy = remedy;
    }
}

static size_t read_fully(struct unpack *unpack, void *to, size_t size)
{
    size_t done = 0;
    while (done < size && !unpack->error) {
        ssize_t got = read(unpack->fd, (char *)to + done, size - done);
        if (got == 0)
            break;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            unpack_fail(unpack, strerror(errno), "name a trace file");
    }
    return done;
}

static void *allocate(void *context, unsigned count, unsigned size)
{
    (void)context;
    return xreallocarray(NULL, count, size);
}

static void release(void *context, void *memory)
{
    (void)context;
    free(memory);
}

static void begin_gzip(struct unpack *unpack, const char *first, size_t size)
{
    unpack->packed = memcpy(xreallocarray(NULL, size + PACKED_BUFFER, 1), first, size);
    unpack->stream =
        (z_stream){unpack->packed, (unsigned)size, .zalloc = allocate, .zfree = release};
    if (inflateInit2(&unpack->stream, GZIP_WINDOW_BITS) != Z_OK)
        unpack_fail(unpack, "zlib did not start", "unpack it with gunzip first");
}

/* Whether there is more to unpack. As gzip does, it ignores what follows the last member. */
static bool find_input(struct unpack *unpack)
{
    z_stream *stream = &unpack->stream;
    if (stream->avail_in < MAGIC_LENGTH) {
        stream->next_in = memmove(unpack->packed, stream->next_in, stream->avail_in);
        stream->avail_in +=
            (unsigned)read_fully(unpack, unpack->packed + stream->avail_in, PACKED_BUFFER);
    }
    if (!unpack->in_member && stream->avail_in >= MAGIC_LENGTH &&
        memcmp(stream->next_in, GZIP_MAGIC, MAGIC_LENGTH) == 0)
        unpack->in_member = inflateReset(stream) == Z_OK;
    return unpack->in_member;
}

static size_t read_gzip(struct unpack *unpack, char *to, size_t size)
{
    z_stream *stream = &unpack->stream;
    stream->next_out = (unsigned char *)to;
    stream->avail_out = (unsigned)size;
    while (stream->avail_out && !unpack->error && !unpack->cut && find_input(unpack)) {
        unsigned before = stream->avail_in;
        int status = inflate(stream, Z_NO_FLUSH);
        unpack->bytes_in += before - stream->avail_in;
        unpack->in_member = status != Z_STREAM_END;
        unpack->cut = status == Z_BUF_ERROR;
        /* Nothing says where a corrupt stream went wrong, so none of its numbers can be trusted. */
        if (status != Z_OK && unpack->in_member && !unpack->cut)
            unpack_fail(unpack, "the gzip data is corrupt", "copy it or record it again");
    }
    return size - stream->avail_out;
}

size_t unpack_read(struct unpack *unpack, char *to, size_t size)
{
    size_t got = unpack->packed ? 0 : read_fully(unpack, to, size);
    if (!unpack->bytes_in && got >= MAGIC_LENGTH && memcmp(to, GZIP_MAGIC, MAGIC_LENGTH) == 0)
        begin_gzip(unpack, to, got);
    if (unpack->packed)
        got = read_gzip(unpack, to, size);
    else
        unpack->bytes_in += got;
    unpack->bytes_out += got;
    return got;
}

void unpack_finish(struct unpack *unpack)
{
    if (unpack->packed)
        inflateEnd(&unpack->stream);
    free(unpack->packed);
}
