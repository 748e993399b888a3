#include "gather/host/readings.h"

#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "common/results.h"
#include "gather/base/path.h"

/* A quarter of the watches that older kernels allow a user. */
enum { MOST_FOLDERS = 2048 };

/* A folder that is watched already gets its old number again. */
static void watch(struct readings *readings, const char *folder, const struct strings *avoid)
{
    if (readings->folders.len < MOST_FOLDERS && !strings_has(avoid, folder) &&
        inotify_add_watch(readings->events, folder,
                          IN_CLOSE_NOWRITE | IN_DONT_FOLLOW | IN_ONLYDIR) >
            (int)readings->folders.len)
        strings_add(&readings->folders, folder);
}

void readings_init(struct readings *readings, const struct strings *tops,
                   const struct strings *avoid)
{
    *readings = (struct readings){.events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    array_each (top, tops)
        watch(readings, *top, avoid);
    for (size_t i = 0; i < readings->folders.len && readings->folders.len < MOST_FOLDERS; i++) {
        struct strings names = {0};
        results_list(readings->folders.items[i], true, &names);
        array_each (name, &names) {
            char *folder = path_join(readings->folders.items[i], *name);
            if (**name != '.')
                watch(readings, folder, avoid);
            free(folder);
        }
        strings_finish(&names);
    }
}

void readings_take(struct readings *readings, double since, struct strings *paths)
{
    alignas(struct inotify_event) char bytes[8192];
    for (ssize_t length;
         readings->folders.len && (length = read(readings->events, bytes, sizeof(bytes))) > 0;) {
        const struct inotify_event *event;
        for (const char *at = bytes; at < bytes + length; at += sizeof(*event) + event->len) {
            event = (const void *)at;
            if (!event->len || event->mask & IN_ISDIR || event->wd < 1 ||
                (size_t)event->wd > readings->folders.len)
                continue;
            char *path = path_join(readings->folders.items[event->wd - 1], event->name);
            if (path_changed_at(path) > since)
                strings_add_once(paths, path);
            free(path);
        }
    }
}

void readings_finish(struct readings *readings)
{
    if (readings->events > 0)
        close(readings->events);
    strings_finish(&readings->folders);
}
