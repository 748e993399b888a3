/* What the charts of one pass draw. */
#ifndef UTC_PAGE_SAMPLES_H
#define UTC_PAGE_SAMPLES_H

#include "compare/report/page/page_json.h"

/* Sets "a", "b" and "gap", with at most this many samples and runs a side. */
void page_put_samples(json_t *object, const struct finding *pass, uint32_t points);

#endif
