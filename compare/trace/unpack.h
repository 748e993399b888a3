/* The bytes of a file or a pipe, unpacked if they are gzip. zlib's gzread does this too, but cannot
 * say how much it has taken from a pipe, which the limit on expansion needs. */
#ifndef UTC_UNPACK_H
#define UTC_UNPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

struct unpack {
    uint64_t bytes_in, bytes_out;
    bool cut;                   /* a gzip stream stopped short */
    const char *error, *remedy; /* after which nothing can be trusted */

    int fd;
    unsigned char *packed; /* the input buffer; NULL unless it is gzip */
    z_stream stream;
    bool in_member; /* gzip files may be joined end to end */
};

/* The descriptor stays the caller's. */
void unpack_init(struct unpack *unpack, int fd);
/* Gives fewer bytes only at the end, or at an error. The first call must ask for 2 or more. */
size_t unpack_read(struct unpack *unpack, char *to, size_t size);
/* Keeps the first error. */
void unpack_fail(struct unpack *unpack, const char *error, const char *remedy);
void unpack_finish(struct unpack *unpack);

#endif
