/* SIGINT, SIGTERM and SIGHUP only raise a flag, so that gather can put things in order before it
 * dies. */
#ifndef UTC_GATHER_INTERRUPT_H
#define UTC_GATHER_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_pending(void);
/* Dies by the signal that was caught, if there was one. */
void interrupt_deliver(void);

#endif
