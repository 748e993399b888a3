#include "gather/host/family.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/results.h"

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum { PARENT = 4, GROUP, USER_TIME = 14, SYSTEM_TIME, CHILDREN_USER, CHILDREN_SYSTEM, FIELDS };

static bool member_read(struct family_member *member, const char *pid)
{
    char *path = xasprintf("/proc/%s/stat", pid), line[512] = "";
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return false;
    size_t length = fread(line, 1, sizeof(line) - 1, file);
    fclose(file);
    /* PID (NAME) STATE PARENT ..., where the name may hold anything. */
    char *rest = memrchr(line, ')', length);
    if (!rest || strlen(rest) < strlen(") S "))
        return false;
    rest += strlen(") S ");
    uint64_t fields[FIELDS], tick_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
    for (size_t i = PARENT; i < FIELDS; i++)
        fields[i] = strtoull(rest, &rest, 10);
    *member = (struct family_member){
        .pid = (pid_t)strtol(line, NULL, 10),
        .parent = (pid_t)fields[PARENT],
        .group = (pid_t)fields[GROUP],
        .cpu_ns = (fields[USER_TIME] + fields[SYSTEM_TIME]) * tick_ns,
        .reaped_cpu_ns = (fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM]) * tick_ns,
    };
    return true;
}

/* /proc counts in hundredths of a second, and a process's CPU clock in nanoseconds. */
static void family_add(struct family *family, struct family_member member)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(member.pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        member.cpu_ns = (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
    array_add(family, member);
}

void family_init(struct family *family, pid_t root)
{
    *family = (struct family){0};
    struct family others = {0};
    struct strings names = {0};
    results_list("/proc", true, &names);
    array_each (name, &names) {
        struct family_member process;
        if (**name >= '1' && **name <= '9' && member_read(&process, *name))
            array_add(process.pid == root ? family : &others, process);
    }
    for (size_t i = 0; i < family->len; i++) {
        array_each (process, &others) {
            if (process->parent == family->items[i].pid) {
                family_add(family, *process);
                process->parent = 0;
            }
        }
    }
    array_finish(&others);
    strings_finish(&names);
}
