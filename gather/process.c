#include "gather/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void process_start(struct process *process, const struct launch *launch)
{
    *process = (struct process){.keeper = -1, .channel = -1};
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0)
        process->keeper = fork();
    if (process->keeper == 0) {
        close(ends[0]);
        keeper_main(launch, ends[1]);
    }
    if (process->keeper < 0) {
        process->program_error = errno;
        process->gone = true;
    }
    close(ends[1]);
    process->channel = ends[0];
}

void process_wait(struct process *process, int milliseconds)
{
    if (process->gone || poll(&(struct pollfd){process->channel, POLLIN, 0}, 1, milliseconds) <= 0)
        return;
    struct keeper_report report;
    if (read(process->channel, &report, sizeof(report)) != sizeof(report)) {
        process->gone = true;
    } else if (report.event == KEEPER_EXITED) {
        process->exited = true;
        process->status = report.value;
    } else if (report.event == KEEPER_ORPHAN_FAILED) {
        array_add(&process->failed_orphans, report);
    } else if (report.event == KEEPER_NO_FOLDER) {
        process->folder_error = report.value;
    } else {
        process->program_error = report.value;
    }
}

void process_end(struct process *process)
{
    if (!process->gone)
        send(process->channel, "", 1, MSG_NOSIGNAL);
    while (!process->gone)
        process_wait(process, -1);
    if (process->keeper > 0)
        waitpid(process->keeper, NULL, 0);
    close(process->channel);
}

bool process_succeeded(const struct process *process)
{
    return process->exited && process->status == 0;
}

int process_orphan_status(const struct process *process, pid_t orphan)
{
    array_each (report, &process->failed_orphans) {
        if (report->orphan == orphan)
            return report->value;
    }
    return 0;
}

int process_signal(const struct process *process)
{
    return process->exited && WIFSIGNALED(process->status) ? WTERMSIG(process->status) : 0;
}

#define NAMED(number) [number] = #number

char *process_signal_name(int number)
{
    /* sigabbrev_np is in glibc 2.32 and later only. */
    static const char *const names[] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGKILL), NAMED(SIGSEGV),
        NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM), NAMED(SIGXCPU), NAMED(SIGXFSZ),
    };
    if ((size_t)number < COUNT_OF(names) && names[number])
        return xstrdup(names[number]);
    return xasprintf("signal %d", number);
}
