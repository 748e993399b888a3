#include "layer/base/loaded_files.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "layer/base/config.h"
#include "layer/base/system.h"

/* The text has room for a path. */
static void copy_map(int to, char *text, size_t size)
{
    ssize_t length = readlink("/proc/self/exe", text, size - 1);
    int from = length > 0 ? open("/proc/self/maps", O_RDONLY | O_CLOEXEC) : -1;
    if (from < 0)
        return;
    text[length++] = '\n';
    while (length > 0 && write(to, text, (size_t)length) == length)
        length = read(from, text, size);
    close(from);
}

void loaded_files_report(void)
{
    if (!*layer_config.loaded)
        return;
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    struct held_signals held;
    system_hold_signals(&held);
    char text[PATH_MAX + sizeof ".-2147483648"];
    snprintf(text, sizeof text, "%s.%d", layer_config.loaded, (int)getpid());
    int to =
        system_avoid_standard_streams(open(text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (to >= 0) {
        copy_map(to, text, sizeof text);
        close(to);
    }
    system_release_signals(&held);
    pthread_setcancelstate(cancelling, NULL);
}

void loaded_files_count_submit(void)
{
    static atomic_uint submits;
    if (!*layer_config.loaded)
        return;
    unsigned before = submits++;
    if (!(before & (before + 1)))
        loaded_files_report();
}
