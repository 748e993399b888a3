/* Reads every GPU's sensors while runs work. It has a thread of its own, since a reading can take
 * milliseconds, and one taken between two turns would find the GPU idle. It sets nothing. */
#ifndef UTC_GATHER_SAMPLER_H
#define UTC_GATHER_SAMPLER_H

#include <pthread.h>
#include <stdatomic.h>

#include "gather/host/sensor.h"

#define SYSFS_VARIABLE "UTC_SYSFS"

/* Between sampler_start and sampler_stop, the samples belong to the thread. */
struct sampler {
    struct gpus gpus;
    size_t sensors;       /* of them all */
    ARRAY(double) times;  /* of each sample, by clock_seconds */
    ARRAY(double) values; /* for each sample, a value for each sensor of each GPU */
    pthread_t thread;
    atomic_bool running;
};

void sampler_init(struct sampler *sampler);
void sampler_finish(struct sampler *sampler);

/* Drops the earlier samples. Does nothing if it is running, or if there are no sensors. */
void sampler_start(struct sampler *sampler);
void sampler_stop(struct sampler *sampler);

#endif
