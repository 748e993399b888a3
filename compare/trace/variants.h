/* The distinct combinations of kind and params among one trace's spans. Millions of spans share a
 * few, so what depends on params alone is worked out once for each. A zeroed set is empty. */
#ifndef UTC_VARIANTS_H
#define UTC_VARIANTS_H

#include "common/map.h"
#include "compare/trace/trace.h"

struct variants {
    ARRAY(struct params *) params; /* of both rows, for each variant */
    struct map numbers;
};

/* Variants are numbered from 0, in the order they are met. */
uint32_t variants_find(struct variants *variants, const struct trace *trace,
                       const struct span *span);
void variants_finish(struct variants *variants);

#endif
