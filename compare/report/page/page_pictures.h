/* The thumbnails and pictures of a page. Its rows ask for them, the most important first, and at
 * the end as many are made as fit within its limits. A zeroed one is empty. */
#ifndef UTC_PAGE_PICTURES_H
#define UTC_PAGE_PICTURES_H

#include "compare/analysis/result.h"
#include "compare/report/formats/json_value.h"

struct page_pictures {
    struct picture_job *items;
    size_t len, capacity;
    struct map places; /* in that, by contents */
};

/* Adds the views of a pass, with its verdict and thumbnail, or for NULL those of the workload's
 * presented images. Each has a place in the list of pictures. Yields the object. */
json_t *page_pictures_add(struct page_pictures *pictures, json_t *object,
                          const struct workload *workload, const struct finding *pass);
/* Writes that list and its images, and finishes it. Returns whether some were left out. */
bool page_pictures_write(struct page_pictures *pictures, struct json_stream *stream);

#endif
