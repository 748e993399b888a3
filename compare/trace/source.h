/* A window on a trace's text: decompressed, with runs of NUL squeezed to one. */
#ifndef UTC_SOURCE_H
#define UTC_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

enum {
    SOURCE_LINE_LIMIT = 1 << 20,
    SOURCE_LOOKAHEAD_LIMIT = 8 << 20,
    SOURCE_PADDING = 64, /* zeroed bytes after the window, so that readers may load ahead */
};

struct source {
    char *at, *end;             /* the unread text; readers move at */
    bool has_nul;               /* the window may hold a NUL */
    bool ended;                 /* nothing follows the window */
    bool cut;                   /* a gzip stream stopped short */
    const char *error, *remedy; /* after which nothing can be trusted */

    gzFile file;
    uint64_t text_bytes, hole_bytes;
    char *buffer;
    size_t capacity;
    bool bare_returns; /* lines end in CR alone */
};

/* Fills the first window. The descriptor stays the caller's. */
void source_init(struct source *source, int fd);
/* Keeps the unread text and appends more, or sets ended. */
void source_refill(struct source *source);
/* The same, unless the text has ended or the unread part is at its limit. Offsets from at stay
 * valid. Returns whether it read. */
bool source_look_further(struct source *source);
void source_finish(struct source *source);

static inline size_t source_unread(const struct source *source)
{
    return (size_t)(source->end - source->at);
}

#endif
