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

uint32_t label_stack_find(const struct label_stack *stack, const char *name, uint32_t levels)
{
    uint32_t kept = stack->depth < LABEL_DEPTH ? stack->depth : LABEL_DEPTH;
    for (uint32_t level = 0; level < levels && level < kept; level++) {
        uint32_t start = stack->starts[level];
        uint32_t end = level + 1 < kept ? stack->starts[level + 1] - 1 : stack->length;
        if (end - start == label_length(name) && !memcmp(stack->path + start, name, end - start))
            return level;
    }
    return stack->depth;
}

static uint32_t *late_ends_here(struct label_stack *stack)
{
    return &stack->late_ends[stack->depth < LABEL_DEPTH ? stack->depth : LABEL_DEPTH];
}

void label_stack_abandon(struct label_stack *stack)
{
    uint32_t late = *late_ends_here(stack) + 1;
    *late_ends_here(stack) = 0;
    label_stack_pop(stack);
    *late_ends_here(stack) += late;
}

bool label_stack_absorb_end(struct label_stack *stack)
{
    if (stack->depth > LABEL_DEPTH || !*late_ends_here(stack))
        return false;
    --*late_ends_here(stack);
    return true;
}
