#include "gather/experiment/watch.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/map.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/experiment/launch.h"
#include "gather/host/interrupt.h"

/* A change counts once nothing has changed for one more period, so that a build can finish. */
enum { PERIOD_MICROSECONDS = 200000 };

static uint64_t stamp_of(const char *path)
{
    struct stat info;
    uint64_t stamp = hash_bytes(0, path, strlen(path));
    if (stat(path, &info) != 0)
        return stamp;
    stamp = hash_number(hash_number(stamp, info.st_ino), (uint64_t)info.st_size);
    return hash_number(hash_number(stamp, (uint64_t)info.st_mtim.tv_sec),
                       (uint64_t)info.st_mtim.tv_nsec);
}

static uint64_t stamp_of_all(const struct strings *paths)
{
    uint64_t sum = 0;
    array_each (path, paths)
        sum += stamp_of(*path);
    return sum;
}

/* Any file may be one that a source includes. An editor's own files do not count. */
static uint64_t stamp_of_sources(const struct strings *folders)
{
    struct strings paths = {0};
    array_each (folder, folders) {
        struct strings files = {0};
        results_list(*folder, false, &files);
        array_each (file, &files) {
            if (**file != '.' && **file != '#' && !text_ends_with(*file, "~"))
                strings_take(&paths, path_join(*folder, *file));
        }
        strings_finish(&files);
    }
    uint64_t stamp = stamp_of_all(&paths);
    strings_finish(&paths);
    return stamp;
}

/* Adds the drivers, programs and captures that the records name. */
static void list_builds(const struct request *request, struct strings *paths)
{
    record_list records = {0};
    request_read_records(request, true, &records);
    array_each (record, &records) {
        if (record->driver_path)
            strings_add_once(paths, record->driver_path);
        array_each (input, &record->inputs)
            strings_add_once(paths, input->path);
    }
    record_list_finish(&records);
}

/* Where no alias is declared, the first gather is the baseline of each later one. */
static void gather_once(const struct request *request, bool has_baseline)
{
    const struct settings *settings = request->settings;
    struct strings words = {0};
    request_add_flags(request, (const char *const[]){"watch", NULL}, &words);
    bool unnamed = !request->contenders.len && !request->sweeps && !settings->again &&
                   !settings_given(settings, "alias");
    if (unnamed && has_baseline)
        words_add_flag(&words, "--alias", "new");
    strings_add(&words, "--compare");
    request_add_command(request, &words);
    launch_gather(&words, -1);
}

int watch_run(const struct request *request)
{
    struct strings folders = {0}, builds = {0};
    array_each (contender, &request->contenders) {
        array_each (folder, &contender->folders)
            strings_add_once(&folders, *folder);
    }
    for (bool again = false;; again = true) {
        /* What changes while the gather runs calls for another. */
        list_builds(request, &builds);
        size_t known = builds.len;
        uint64_t seen = stamp_of_sources(&folders) + stamp_of_all(&builds);
        gather_once(request, again || !settings_name_workloads(request->settings));
        list_builds(request, &builds);
        for (size_t i = known; i < builds.len; i++)
            seen += stamp_of(builds.items[i]);
        if (!folders.len && !builds.len)
            break;

        diag_note("watching for changes; Ctrl-C ends this");
        for (uint64_t last = seen, now = seen; now == seen || now != last;) {
            usleep(PERIOD_MICROSECONDS);
            interrupt_deliver();
            last = now;
            now = stamp_of_sources(&folders) + stamp_of_all(&builds);
        }
    }
    diag_error("no run has succeeded, so there is nothing to watch");
    return EXIT_BAD_INPUT;
}
