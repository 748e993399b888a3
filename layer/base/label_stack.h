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
    uint32_t
        late_ends[LABEL_DEPTH + 1]; /* at each depth, those that abandoned labels may yet get */
    char path[LABEL_DEPTH * LABEL_SIZE];
};

/* How many bytes of a name are kept: less than LABEL_SIZE, cut between characters. */
size_t label_length(const char *name);

void label_stack_push(struct label_stack *stack, const char *name);
void label_stack_pop(struct label_stack *stack);
/* The innermost label's name, or NULL if none is open or it was not kept. */
const char *label_stack_top(const struct label_stack *stack);

/*
 * A program that forgets to close a label opens it again each time round, and the path would grow
 * without end. So when a name that is open begins again, the caller abandons the earlier label and
 * those within it. If their ends do come after all, they are absorbed and close nothing else.
 */

/* The depth at which this name is open, among the outermost `levels`; else the stack's depth. */
uint32_t label_stack_find(const struct label_stack *stack, const char *name, uint32_t levels);
/* Pops the innermost label. */
void label_stack_abandon(struct label_stack *stack);
/* Call first at each end of a label. True if it is an abandoned label's, and is dealt with. */
bool label_stack_absorb_end(struct label_stack *stack);

#endif
