/* The debug labels that are open on a queue, as a path. Tolerates any imbalance. */
#ifndef UTC_LAYER_LABEL_STACK_H
#define UTC_LAYER_LABEL_STACK_H

#include <stddef.h>

#include "layer/base/config.h"

enum { LABEL_DEPTH = 64 };

/* Empty when zeroed. */
struct label_stack {
    uint32_t depth;  /* labels past LABEL_DEPTH are counted but not kept */
    uint32_t length; /* of the path */
    uint32_t starts[LABEL_DEPTH];
    char path[LABEL_DEPTH * LABEL_SIZE];
};

/* How many bytes of a name are kept: less than LABEL_SIZE, cut between characters. */
size_t label_length(const char *name);

void label_stack_push(struct label_stack *stack, const char *name);
void label_stack_pop(struct label_stack *stack);
/* The innermost label's name, or NULL if none is open or it was not kept. */
const char *label_stack_top(const struct label_stack *stack);

#endif
