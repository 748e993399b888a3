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

/* From drivers/gpu/drm in Linux 6.12, Asahi's tree and NVIDIA's open modules. Letter case is
 * ignored. Text that other subsystems print too is tied to its driver's name. */
static const char *const faults[] = {
    /* Several drivers */
    "*gpu fault*",
    "*gpu hang*",
    "*gpu lockup*",
    "*gpu reset*",
    /* amdgpu */
    "*ring * timeout, signaled seq*",
    "*ring * timeout, but soft recovered*",
    "*amdgpu*page fault*",
    "*VM fault (0x*",
    "*Illegal * in *command stream*",
    /* i915 and xe */
    "*Resetting [bcrv]*cs*[0-9] for *",
    "*Resetting chip for *",
    "*Fence expiration time out*",
    "*xe *Engine reset*",
    "*Timedout job: seqno*",
    "*Engine memory cat error*",
    "*Fault response: Unsuccessful*",
    "*has declared device * as wedged*",
    /* nouveau and NVIDIA */
    "*fifo: fault *",
    "*mmu fault queued*",
    "*gsp: rc engn:*",
    "*errored - disabling channel*",
    "*channel [0-9]* killed!*",
    "*nouveau*job timeout*",
    "*nouveau*gr: TRAP ch*",
    "*fifo: SCHED_ERROR*",
    "*NVRM: Xid*",
    /* msm */
    "*hangcheck recover*",
    "*CP | *error*",
    "*CP | HW fault*",
    "*CP illegal instruction error*",
    "*GMU firmware fault*",
    /* panfrost and panthor */
    "*gpu sched timeout*",
    "*js fault, js=*",
    "*Unhandled Page fault in AS*",
    "*CSG slot * progress timeout*",
    "*CSG slot * CS slot*",
    "*panthor*job timeout*",
    /* v3d, powervr and asahi */
    "*Resetting GPU for hang*",
    "*MMU error from client*",
    "*powervr*Job timeout*",
    "*GPU timeout*",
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
    /* Programs can write to the log too. Their records have a facility, so a level of 8 or more. */
    char *end;
    if (strtol(line, &end, 10) >= 8 && *end == ',')
        return false;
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
