#include "layer/retire/outstanding.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "layer/base/config.h"
#include "layer/base/system.h"

static atomic_uint submits;
static sem_t emptied;

void outstanding_init(void)
{
    submits = 0;
    sem_init(&emptied, 0, 0);
}

void outstanding_add(void)
{
    if (config_takes_turns())
        submits++;
}

void outstanding_remove(uint32_t count)
{
    if (config_takes_turns() && count && atomic_fetch_sub(&submits, count) == count)
        sem_post(&emptied);
}

bool outstanding_wait(uint64_t nanoseconds)
{
    struct timespec limit = system_deadline(nanoseconds);
    while (!sem_trywait(&emptied))
        continue;
    while (submits && (!sem_timedwait(&emptied, &limit) || errno == EINTR))
        continue;
    return !submits;
}
