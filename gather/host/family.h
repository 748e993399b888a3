/* A process and its descendants, as /proc shows them now. */
#ifndef UTC_GATHER_FAMILY_H
#define UTC_GATHER_FAMILY_H

#include <stdint.h>
#include <sys/types.h>

#include "common/array.h"

struct family_member {
    pid_t pid, parent, group;
    uint64_t cpu_ns;        /* its own */
    uint64_t reaped_cpu_ns; /* of the children that it has waited for */
};

struct family {
    struct family_member *items;
    size_t len, capacity;
};

/* Free it with array_finish. */
void family_init(struct family *family, pid_t root);

#endif
