/* GPU clocks and temperatures, where sysfs has them. */
#ifndef UTC_GATHER_SENSORS_H
#define UTC_GATHER_SENSORS_H

#include "common/record.h"

struct sensor {
    char *path, *name;
    const char *unit;
    double scale;
};

struct sensors {
    struct sensor *items;
    size_t len, capacity;
};

/* Classes is /sys/class, or a folder laid out like it. */
void sensors_init(struct sensors *sensors, const char *classes);
void sensors_finish(struct sensors *sensors);

/* Call one on each side of a run. Only sensors that answered both times are left. */
void sensors_read_before(const struct sensors *sensors, struct record_sensors *readings);
void sensors_read_after(const struct sensors *sensors, struct record_sensors *readings);

#endif
