#ifndef UTC_PARALLEL_H
#define UTC_PARALLEL_H

#include <stddef.h>

/* Calls work for each number below count, starting them in order, on every core that this process
 * may use. Returns when all are done. */
void parallel_for(size_t count, void (*work)(void *context, size_t number), void *context);

#endif
