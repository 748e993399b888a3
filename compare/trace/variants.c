#include "compare/trace/variants.h"

uint32_t variants_find(struct variants *variants, const struct trace *trace,
                       const struct span *span)
{
    const uint32_t key[] = {span->kind, span->start_params, span->end_params};
    uint32_t *number = map_slot(&variants->numbers, hash_bytes(0, key, sizeof(key)));
    if (*number == MAP_NONE) {
        *number = (uint32_t)variants->params.len;
        array_add(&variants->params, trace_span_params(trace, span));
    }
    return *number;
}

void variants_finish(struct variants *variants)
{
    array_each (params, &variants->params)
        free(*params);
    array_finish(&variants->params);
    map_finish(&variants->numbers);
}
