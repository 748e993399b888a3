/* GPU faults in the kernel's log. Where that cannot be read, none is ever seen. */
#ifndef UTC_GATHER_KERNEL_LOG_H
#define UTC_GATHER_KERNEL_LOG_H

#include <stdio.h>

#include "common/array.h"

#define KERNEL_LOG_VARIABLE "UTC_KERNEL_LOG"

struct kernel_log {
    FILE *stream;
    struct strings faults; /* the first of each update that found any */
};

/* Starts at the end of /dev/kmsg, or of the file that UTC_KERNEL_LOG names. */
void kernel_log_init(struct kernel_log *log);
/* Reads the new lines, and returns how many faults are known. */
size_t kernel_log_update(struct kernel_log *log);
void kernel_log_finish(struct kernel_log *log);

#endif
