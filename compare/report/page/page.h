/* One offline HTML file: page.html's frame around a body, its data and its scripts. */
#ifndef UTC_PAGE_H
#define UTC_PAGE_H

#include "common/array.h"

struct page {
    const unsigned char *body, *script; /* the script may use text.js, plot.js and figures.js */
    /* Shown without scripts, as some CI systems serve their artifacts. */
    const struct strings *sentences;
    void (*write_data)(FILE *out, const void *context); /* with a json_stream */
    const void *context;
};

void page_write(FILE *out, const struct page *page);

#endif
