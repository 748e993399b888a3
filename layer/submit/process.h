/* What the devices of a process share, and what becomes of it at exit and in a forked child. */
#ifndef UTC_LAYER_PROCESS_H
#define UTC_LAYER_PROCESS_H

#include "layer/submit/worker.h"

/* A worker that is still listed at exit is given the chance to write what has finished. */
void process_add_worker(struct worker *worker);
void process_remove_worker(struct worker *worker);

/*
 * Call after the count-th use of the layers below. They build static objects on first use, and exit
 * destroys the newest first, so our handler must be registered again to stay ahead of those.
 */
void process_renew_exit_handler(uint64_t count);

/* ctx= numbers go to devices in the order of their first spans. */
uint32_t process_next_context(void);

#endif
