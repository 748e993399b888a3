#include "layer/base/label_stack.h"

#include <string.h>

size_t label_length(const char *name)
{
    size_t length = strnlen(name, LABEL_SIZE - 1);
    for (int back = 0; back < 3 && length && (name[length] & 0xc0) == 0x80; back++)
        length--;
    return length;
}

void label_stack_push(struct label_stack *stack, const char *name)
{
    if (stack->depth < LABEL_DEPTH) {
        size_t length = label_length(name);
        if (stack->depth)
            stack->path[stack->length++] = '/';
        stack->starts[stack->depth] = stack->length;
        memcpy(stack->path + stack->length, name, length);
        stack->length += (uint32_t)length;
        stack->path[stack->length] = '\0';
    }
    stack->depth++;
}

void label_stack_pop(struct label_stack *stack)
{
    if (!stack->depth || --stack->depth >= LABEL_DEPTH)
        return;
    stack->length = stack->depth ? stack->starts[stack->depth] - 1 : 0;
    stack->path[stack->length] = '\0';
}

const char *label_stack_top(const struct label_stack *stack)
{
    bool kept = stack->depth && stack->depth <= LABEL_DEPTH;
    return kept ? stack->path + stack->starts[stack->depth - 1] : NULL;
}
