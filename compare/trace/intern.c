#include "compare/trace/intern.h"

#include <string.h>

#include "compare/trace/sheet.h"

void intern_init(struct intern *intern, struct trace *trace, bool exact)
{
    intern->trace = trace;
    intern->exact = exact;
    array_add(&trace->params, NULL);
}

uint32_t intern_params(struct intern *intern, struct params *params)
{
    uint64_t hash = 0;
    params_each (param, params) {
        bool counts = intern->exact || !params_key_is_volatile(param.key);
        size_t length = (size_t)(param.value - param.key) + (counts ? strlen(param.value) : 0);
        hash = hash_bytes(hash, param.key, length);
    }
    uint32_t *id = map_slot(&intern->known, hash);
    if (*id == MAP_NONE) {
        *id = (uint32_t)intern->trace->params.len;
        array_add(&intern->trace->params, params);
    } else {
        free(params);
    }
    return *id;
}

uint32_t intern_text(struct intern *intern, const char *text, size_t length)
{
    if (length == 0)
        return 0;
    uint64_t hash = hash_bytes(0, text, length);
    __typeof__(intern->recent[0]) *entry = &intern->recent[hash % INTERN_CACHE];
    if (entry->hash != hash) {
        entry->hash = hash;
        entry->id = intern_params(intern, sheet_parse_params(text, length));
    }
    return entry->id;
}

void intern_finish(struct intern *intern)
{
    map_finish(&intern->known);
}
