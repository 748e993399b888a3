#include "gather/host/sampler.h"

#include <signal.h>
#include <unistd.h>

#include "gather/base/clock.h"
#include "gather/base/path.h"

enum { PAUSE_MICROSECONDS = 10000 };

void sampler_init(struct sampler *sampler)
{
    *sampler = (struct sampler){0};
    const char *sysfs = getenv(SYSFS_VARIABLE);
    char *classes = path_join(sysfs && *sysfs ? sysfs : "/sys", "class");
    gpus_add_sysfs(&sampler->gpus, classes);
    gpus_add_nvml(&sampler->gpus);
    array_each (gpu, &sampler->gpus)
        sampler->sensors += gpu->sensors.len;
    free(classes);
}

void sampler_finish(struct sampler *sampler)
{
    sampler_stop(sampler);
    array_each (gpu, &sampler->gpus) {
        array_each (sensor, &gpu->sensors) {
            free(sensor->name);
            free(sensor->reason);
            free(sensor->path);
        }
        array_finish(&gpu->sensors);
    }
    array_finish(&sampler->gpus);
    array_finish(&sampler->times);
    array_finish(&sampler->values);
}

static void *sample(void *context)
{
    struct sampler *sampler = context;
    while (sampler->running) {
        array_add(&sampler->times, clock_seconds());
        array_each (gpu, &sampler->gpus) {
            array_each (sensor, &gpu->sensors)
                array_add(&sampler->values, sensor->read(sensor));
        }
        usleep(PAUSE_MICROSECONDS);
    }
    return NULL;
}

void sampler_start(struct sampler *sampler)
{
    if (sampler->running || !sampler->sensors)
        return;
    sampler->times.len = sampler->values.len = 0;
    /* Signals are for the main thread, whose wait they end. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    sampler->running = true;
    if (pthread_create(&sampler->thread, NULL, sample, sampler) != 0)
        sampler->running = false;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void sampler_stop(struct sampler *sampler)
{
    if (atomic_exchange(&sampler->running, false))
        pthread_join(sampler->thread, NULL);
}
