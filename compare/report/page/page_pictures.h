/* The thumbnails and pictures of a page, as many as fit within its limits. */
#ifndef UTC_PAGE_PICTURES_H
#define UTC_PAGE_PICTURES_H

#include "compare/analysis/result.h"
#include "compare/report/page/page_pool.h"

struct page_pictures {
    struct page_pool images;
    json_t *made;  /* what each shot became */
    bool left_out; /* some did not fit */
};

void page_pictures_init(struct page_pictures *pictures, const struct result *result);
/* The place of the pass's thumbnail among the images; NULL if it has none. */
json_t *page_pictures_thumbnail(const struct page_pictures *pictures, const struct finding *pass);
/* A view for each attachment that was read back. One that was left out has no images. */
json_t *page_pictures_views(const struct page_pictures *pictures,
                            const struct workload_facts *facts, const struct shot_list *shots);
/* Writes the images, and finishes it. */
void page_pictures_write(struct page_pictures *pictures, struct json_stream *stream);

#endif
