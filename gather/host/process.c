#include "gather/host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/diag.h"
#include "gather/base/clock.h"
#include "gather/host/family.h"

enum {
    DEFAULT_GRACE_SECONDS = 2,
    MOST_GRACE_SECONDS = 86400,
    /* SIGKILL cannot end a process that is stuck in a hung GPU's driver, so the wait has a limit.
     */
    STUCK_SECONDS = 10,
    RETRY_MILLISECONDS = 20,
};

/* The keeper and gather share a socket. The keeper sends these reports, and exits once no process
 * is left. A byte from gather asks it to end the processes gently, and the socket's end to kill
 * them. */
struct keeper_report {
    enum {
        KEEPER_NO_FOLDER,
        KEEPER_NO_PROGRAM,
        KEEPER_EXITED,
        KEEPER_ORPHAN_EXITED,
        KEEPER_USAGE,
    } event;
    int value; /* errno, or the wait status */
    pid_t orphan;
    double time;
    struct usage usage;
};

double process_grace(void)
{
    const char *text = getenv(GRACE_VARIABLE);
    if (!text || !*text)
        return DEFAULT_GRACE_SECONDS;
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= MOST_GRACE_SECONDS))
        diag_fatal(GRACE_VARIABLE " takes seconds above 0 and up to %d, not '%s'",
                   MOST_GRACE_SECONDS, text);
    return seconds;
}

/* ---- The keeper ---- */

struct keeper {
    int channel, children; /* children is readable after SIGCHLD */
    pid_t leader;          /* 0 once it has been reaped */
    bool ending;           /* processes that exit from now on were told to */
};

static void report(int channel, struct keeper_report message)
{
    message.time = clock_seconds();
    send(channel, &message, sizeof(message), MSG_NOSIGNAL);
}

static char **terminated(const struct strings *list)
{
    char **vector = xcalloc(list->len + 1, sizeof(*vector));
    for (size_t i = 0; i < list->len; i++)
        vector[i] = list->items[i];
    return vector;
}

static _Noreturn void become_workload(const struct launch *launch, int channel)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    bool entered = chdir(launch->folder) == 0;
    if (entered) {
        /* Not execvpe, which searches gather's PATH instead of the alias's. */
        environ = terminated(launch->environment);
        execvp(launch->command->items[0], terminated(launch->command));
    }
    report(channel,
           (struct keeper_report){entered ? KEEPER_NO_PROGRAM : KEEPER_NO_FOLDER, .value = errno});
    _exit(127);
}

/* Returns whether any child is left. */
static bool keeper_reap(struct keeper *keeper)
{
    struct signalfd_siginfo info;
    while (read(keeper->children, &info, sizeof(info)) > 0)
        continue;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == keeper->leader) {
            keeper->leader = 0;
            report(keeper->channel, (struct keeper_report){KEEPER_EXITED, .value = status});
        } else if (!keeper->ending) {
            report(keeper->channel,
                   (struct keeper_report){KEEPER_ORPHAN_EXITED, .value = status, .orphan = pid});
        }
    }
    return pid == 0;
}

static void keeper_signal_all(const struct keeper *keeper, int number)
{
    struct family family;
    family_init(&family, getpid());
    if (keeper->leader)
        kill(-keeper->leader, number);
    array_each (member, &family) {
        if (member->pid != getpid() && member->group != keeper->leader)
            kill(member->pid, number);
    }
    array_finish(&family);
}

/* Every descendant's usage has reached the keeper once it has reaped its last child. */
static void keeper_report_usage(const struct keeper *keeper)
{
    struct rusage used;
    if (getrusage(RUSAGE_CHILDREN, &used) != 0)
        return;
    struct timeval cpu;
    timeradd(&used.ru_utime, &used.ru_stime, &cpu);
    struct usage usage = {.cpu_ns =
                              (uint64_t)cpu.tv_sec * 1000000000 + (uint64_t)cpu.tv_usec * 1000,
                          .peak_bytes = (uint64_t)used.ru_maxrss * 1024};
    report(keeper->channel, (struct keeper_report){KEEPER_USAGE, .usage = usage});
}

/* Returns true once no process is left, and false if gather sends a request, gather dies or the
 * seconds pass first. With 0 seconds there is no limit. */
static bool keeper_wait(struct keeper *keeper, double seconds)
{
    double deadline = clock_seconds() + seconds;
    while (keeper_reap(keeper)) {
        struct pollfd watched[] = {{keeper->channel, POLLIN, 0}, {keeper->children, POLLIN, 0}};
        poll(watched, COUNT_OF(watched), seconds > 0 ? RETRY_MILLISECONDS : -1);
        if (watched[0].revents || (seconds > 0 && clock_seconds() > deadline))
            return false;
    }
    return true;
}

static void keeper_end_all(struct keeper *keeper)
{
    char request;
    keeper->ending = true;
    if (read(keeper->channel, &request, 1) == 1) {
        keeper_signal_all(keeper, SIGTERM);
        keeper_wait(keeper, process_grace());
    }
    double deadline = clock_seconds() + STUCK_SECONDS;
    while (keeper_reap(keeper) && clock_seconds() < deadline) {
        keeper_signal_all(keeper, SIGKILL);
        poll(&(struct pollfd){keeper->children, POLLIN, 0}, 1, RETRY_MILLISECONDS);
    }
}

static _Noreturn void keeper_main(const struct launch *launch, int channel)
{
    /* Away from the terminal: Ctrl-C is gather's to handle, and no workload can wait for a key. */
    setsid();
    prctl(PR_SET_NAME, "utc-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    dup2(launch->output, STDOUT_FILENO);
    dup2(launch->output, STDERR_FILENO);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);

    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    signal(SIGCHLD, SIG_DFL);
    struct keeper keeper = {channel, signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK), -1, false};
    if (keeper.children >= 0)
        keeper.leader = fork();
    if (keeper.leader == 0)
        become_workload(launch, channel);
    if (keeper.leader < 0)
        report(channel, (struct keeper_report){KEEPER_NO_PROGRAM, .value = errno});
    else if (!keeper_wait(&keeper, 0))
        keeper_end_all(&keeper);
    if (!keeper_reap(&keeper))
        keeper_report_usage(&keeper);
    _exit(EXIT_SUCCESS);
}

/* ---- Gather's side ---- */

/* A keeper must not hold gather's end of another's socket open, or that one would never see it
 * close. */
static ARRAY(int) open_channels;

void process_start(struct process *process, const struct launch *launch)
{
    *process = (struct process){.keeper = -1, .channel = -1};
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        array_add(&open_channels, ends[0]);
        process->keeper = fork();
    }
    if (process->keeper == 0) {
        array_each (channel, &open_channels)
            close(*channel);
        keeper_main(launch, ends[1]);
    }
    if (process->keeper < 0) {
        process->program_error = errno;
        process->gone = true;
    }
    close(ends[1]);
    process->channel = ends[0];
}

static void process_take_report(struct process *process, const struct keeper_report *report)
{
    switch (report->event) {
    case KEEPER_NO_FOLDER:
        process->folder_error = report->value;
        break;
    case KEEPER_NO_PROGRAM:
        process->program_error = report->value;
        break;
    case KEEPER_EXITED:
        process->exited = true;
        process->status = report->value;
        process->ended = report->time;
        break;
    case KEEPER_ORPHAN_EXITED:
        array_add(&process->orphans, (struct orphan){report->orphan, report->value, report->time});
        break;
    case KEEPER_USAGE:
        process->usage = report->usage;
        break;
    }
}

void process_update(struct process *process, int milliseconds)
{
    struct pollfd channel = {process->channel, POLLIN, 0};
    for (; !process->gone && poll(&channel, 1, milliseconds) > 0; milliseconds = 0) {
        struct keeper_report report;
        ssize_t length = read(process->channel, &report, sizeof(report));
        if (length == sizeof(report))
            process_take_report(process, &report);
        /* A keeper that exits with a request unread causes one ECONNRESET, ahead of its reports. */
        else if (length >= 0 || errno != ECONNRESET)
            process->gone = true;
    }
}

void process_end(struct process *process)
{
    if (!process->gone)
        send(process->channel, "", 1, MSG_NOSIGNAL);
}

void process_finish(struct process *process)
{
    array_each (channel, &open_channels) {
        if (*channel == process->channel) {
            close(*channel);
            *channel = open_channels.items[--open_channels.len];
            break;
        }
    }
    if (process->keeper > 0)
        waitpid(process->keeper, NULL, 0);
    array_finish(&process->orphans);
}

uint64_t process_cpu_ns(const struct process *process)
{
    struct family family;
    family_init(&family, process->keeper);
    uint64_t total = 0;
    array_each (member, &family)
        total += member->reaped_cpu_ns + (member->pid == process->keeper ? 0 : member->cpu_ns);
    array_finish(&family);
    return total;
}

bool process_succeeded(const struct process *process)
{
    return process->exited && process->status == 0;
}

const struct orphan *process_orphan(const struct process *process, pid_t pid)
{
    array_each (orphan, &process->orphans) {
        if (orphan->pid == pid)
            return orphan;
    }
    return NULL;
}

const int process_crash_signals[] = {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, 0};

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
