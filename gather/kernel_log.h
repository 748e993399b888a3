/* GPU faults in the kernel's log. Where that cannot be read, none is ever seen. */
#ifndef UTC_GATHER_KERNEL_LOG_H
#define UTC_GATHER_KERNEL_LOG_H

#include <stdio.h>

#define KERNEL_LOG_VARIABLE "UTC_KERNEL_LOG"

struct kernel_log {
    FILE *stream;
};

/* Starts at the end of /dev/kmsg, or of the file that UTC_KERNEL_LOG names. */
void kernel_log_init(struct kernel_log *log);
/* The first fault since the last call, for the caller to free, or NULL. */
char *kernel_log_next_fault(struct kernel_log *log);
void kernel_log_finish(struct kernel_log *log);

#endif
