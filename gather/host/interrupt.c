#include "gather/host/interrupt.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t caught;

static void remember(int number)
{
    caught = number;
}

/* Unlike SIG_IGN, a handler is not inherited by the workloads. */
static void ignore(int number)
{
    (void)number;
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void interrupt_catch(void)
{
    handle(SIGINT, remember);
    handle(SIGTERM, remember);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup */
        handle(SIGHUP, remember);
    /* A closed pipe or a file size limit then fails one write, and does not kill the gather. */
    handle(SIGPIPE, ignore);
    handle(SIGXFSZ, ignore);
}

bool interrupt_pending(void)
{
    return caught != 0;
}

void interrupt_deliver(void)
{
    if (!caught)
        return;
    fflush(NULL);
    handle(caught, SIG_DFL);
    raise(caught);
    exit(128 + caught); /* process 1 of a container is not killed by raise */
}
