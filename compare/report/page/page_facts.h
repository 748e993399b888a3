/* What a page shows of the inspections and the draws, within limits on its size. */
#ifndef UTC_PAGE_FACTS_H
#define UTC_PAGE_FACTS_H

#include "compare/analysis/draws.h"
#include "compare/report/page/page_pictures.h"
#include "compare/report/views/explanation.h"

struct page_facts {
    struct page_pictures pictures;
    struct page_pool sections;
    struct diff_cache diffs;
    size_t passes_left_out;
};

void page_facts_init(struct page_facts *facts, const struct result *result);
/* Adds to the object of a pass. The first passes get the room, so give the important ones first. */
void page_facts_put(struct page_facts *facts, json_t *object, const struct explained_pass *subject,
                    const struct draw_index *index);
/* Writes what the passes refer to, and what was left out. Finishes it. */
void page_facts_write(struct page_facts *facts, struct json_stream *stream);

#endif
