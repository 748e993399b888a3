/* One thing that can be read of a GPU, and the two places where such things are found. */
#ifndef UTC_GATHER_SENSOR_H
#define UTC_GATHER_SENSOR_H

#include <stdint.h>

#include "common/array.h"

enum quantity {
    QUANTITY_CLOCK,       /* hertz */
    QUANTITY_TEMPERATURE, /* celsius */
    QUANTITY_THROTTLE,    /* not 0 while its reason holds the clock down */
    QUANTITY_ENERGY,      /* joules since some time */
    QUANTITY_POWER,       /* watts */
};

struct sensor {
    char *name;
    enum quantity quantity;
    char *reason; /* of a throttle */
    /* NAN where there is no answer, as from a GPU that is asleep. */
    double (*read)(const struct sensor *sensor);
    char *path;   /* in sysfs */
    void *device; /* NVML's */
    double scale;
    uint64_t mask;
};

struct gpu {
    uint32_t vendor_id, device_id; /* 0 where it is on no PCI bus */
    ARRAY(struct sensor) sensors;
};

struct gpus {
    struct gpu *items;
    size_t len, capacity;
};

/* gpu_sysfs.c: classes is /sys/class, or a folder laid out like it. */
void gpus_add_sysfs(struct gpus *gpus, const char *classes);
/* nvml.c: adds none where NVIDIA's library is not installed. */
void gpus_add_nvml(struct gpus *gpus);

#endif
