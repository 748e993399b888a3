/* Each distinct set of params is parsed and stored once, however many rows repeat it. */
#ifndef UTC_INTERN_H
#define UTC_INTERN_H

#include "common/map.h"
#include "compare/trace/trace.h"

enum { INTERN_CACHE = 2048 };

struct intern {
    struct trace *trace;
    bool exact;
    struct map known; /* parsed pairs to their number */
    /* Row text to its number. Bounded, because handles can make every row's text new. */
    struct {
        uint64_t hash;
        uint32_t id;
    } recent[INTERN_CACHE];
};

void intern_init(struct intern *intern, struct trace *trace, bool exact);
/* Both return a number in trace.params. The second takes ownership. */
uint32_t intern_text(struct intern *intern, const char *text, size_t length);
uint32_t intern_params(struct intern *intern, struct params *params);
void intern_finish(struct intern *intern);

#endif
