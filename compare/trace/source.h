/* A window on a trace's text: decompressed, with runs of NUL squeezed to one. */
#ifndef UTC_SOURCE_H
#define UTC_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

/* Zeroed bytes after the window, so that readers may load ahead. */
enum { SOURCE_PADDING = 64 };

struct line {
    const char *at, *end; /* without the CR and LF */
    bool torn;            /* the text stops within it */
    bool after_hole;      /* it is what follows the last NUL of a line */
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
/* Finds the line that begins *offset bytes into the unread text, and moves *offset past it. It
 * reads ahead up to 8 MiB, which moves earlier lines. False if there is no text there. */
bool source_peek(struct source *source, size_t *offset, struct line *line);
void source_finish(struct source *source);

static inline size_t source_unread(const struct source *source)
{
    return (size_t)(source->end - source->at);
}

static inline size_t line_length(struct line line)
{
    return (size_t)(line.end - line.at);
}

/* What follows the word in the line, or NULL. */
static inline const char *line_after(struct line line, const char *word)
{
    const char *found = memmem(line.at, line_length(line), word, strlen(word));
    return found ? found + strlen(word) : NULL;
}

#endif
