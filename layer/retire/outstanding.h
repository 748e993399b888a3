/*
 * Counts the submits of the whole process that have begun and whose rows are not yet written, so
 * that a turn can last until there are none. Any thread may change it, and it takes no lock.
 * Nothing is counted unless the process takes turns.
 */
#ifndef UTC_LAYER_OUTSTANDING_H
#define UTC_LAYER_OUTSTANDING_H

#include <stdbool.h>
#include <stdint.h>

/* Call before any other, and again in the child of a fork. */
void outstanding_init(void);
void outstanding_add(void);
void outstanding_remove(uint32_t count);
/* Returns whether none is left, after so many nanoseconds at most. One thread at a time. */
bool outstanding_wait(uint64_t nanoseconds);

#endif
