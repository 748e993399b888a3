#include "gather/host/kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/diag.h"

/* /dev/kmsg refuses a read that is shorter than its next record. */
enum { BUFFER_BYTES = 16384 };

static const char *const faults[] = {
    "*gpu fault*",           "*gpu hang*",           "*gpu lockup*",
    "*gpu reset*",           "*gpu sched timeout*",  "*hangcheck*",
    "*amdgpu*page fault*",   "*ring * timeout*seq*", "*NVRM: Xid*",
    "*nouveau*fifo: fault*", "*xe *Engine reset*",   "*Unhandled Page fault in AS*",
    "*v3d*MMU error*",
};

void kernel_log_init(struct kernel_log *log)
{
    static char buffer[BUFFER_BYTES];
    const char *path = getenv(KERNEL_LOG_VARIABLE);
    int file = open(path && *path ? path : "/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 && path && *path)
        diag_warn("cannot read " KERNEL_LOG_VARIABLE "=%s: %m; GPU faults will go unseen", path);
    *log = (struct kernel_log){.stream = file < 0 ? NULL : fdopen(file, "r")};
    if (log->stream) {
        lseek(file, 0, SEEK_END);
        setvbuf(log->stream, buffer, _IOFBF, sizeof(buffer));
    }
}

static bool is_fault(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (fnmatch(faults[i], line, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

/* A record of /dev/kmsg is LEVEL,NUMBER,TIME,FLAGS;MESSAGE. */
static char *message_of(const char *line)
{
    const char *semicolon = strchr(line, ';');
    if (semicolon && line[strspn(line, "0123456789")] == ',')
        line = semicolon + 1;
    return xstrndup(line, strcspn(line, "\n"));
}

size_t kernel_log_update(struct kernel_log *log)
{
    char *fault = NULL, *line = NULL;
    size_t capacity = 0;
    /* EPIPE says that records were overwritten before they were read, and that more follow. */
    for (bool more = log->stream != NULL; more; more = errno == EPIPE) {
        clearerr(log->stream);
        errno = 0;
        while (getline(&line, &capacity, log->stream) > 0) {
            if (!fault && is_fault(line))
                fault = message_of(line);
        }
    }
    free(line);
    if (fault)
        array_add(&log->faults, fault);
    return log->faults.len;
}

void kernel_log_finish(struct kernel_log *log)
{
    if (log->stream)
        fclose(log->stream);
    strings_finish(&log->faults);
}
