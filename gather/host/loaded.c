#include "gather/host/loaded.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"

static bool is_ours(const char *path)
{
    return text_starts_with(basename(path), "libVkLayer_utc_trace") ||
           text_starts_with(basename(path), ".utc-");
}

/* A line of /proc/PID/maps: RANGE PERMISSIONS OFFSET DEVICE INODE PATH. Returns false if the path
 * is not that file here. Code that was made during the run has no file, or a deleted one. */
static bool take_mapping(struct loaded *loaded, const char *line)
{
    const char *permissions = strchr(line, ' '), *path = strchr(line, '/'), *inode = permissions;
    for (int field = 0; inode && field < 3; field++)
        inode = strchr(inode + 1, ' ');
    if (!inode || !path || strncmp(permissions, " r-x", 4) != 0 ||
        text_ends_with(path, " (deleted)") || is_ours(path) ||
        strings_has(&loaded->programs, path) || strings_has(&loaded->libraries, path))
        return true;
    strings_add(&loaded->libraries, path);
    struct stat info;
    return stat(path, &info) == 0 && info.st_ino == strtoull(inode, NULL, 10);
}

/* Each report is the program's path, and then its map. */
static bool read_reports(struct loaded *loaded, const char *path)
{
    FILE *file = fopen(path, "re");
    bool sound = file != NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length;
         file && (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n';) {
        line[length - 1] = '\0';
        if (*line == '/')
            strings_add_once(&loaded->programs, line);
        else
            sound &= take_mapping(loaded, line);
    }
    free(line);
    if (file)
        fclose(file);
    return sound;
}

void loaded_init(struct loaded *loaded, const char *spool_folder)
{
    *loaded = (struct loaded){0};
    struct strings names = {0};
    results_list(spool_folder, false, &names);
    bool sound = true;
    array_each (name, &names) {
        char *path = path_join(spool_folder, *name);
        if (text_starts_with(*name, LOADED_REPORT "."))
            sound &= read_reports(loaded, path);
        free(path);
    }
    strings_finish(&names);
    if (!sound)
        loaded_finish(loaded);
    loaded->known = loaded->programs.len > 0;
}

void loaded_finish(struct loaded *loaded)
{
    strings_finish(&loaded->programs);
    strings_finish(&loaded->libraries);
}

bool loaded_is_of_system(const char *path)
{
    static const char *const folders[] = {"/usr",   "/lib",       "/lib32",
                                          "/lib64", "/nix/store", "/gnu/store"};
    bool within = false;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        within |= path_below(path, folders[i]) != NULL;
    return within && !path_below(path, "/usr/local") && !path_below(path, "/usr/src");
}
