/* Workloads that replay a file: from one of Mesa's traces lists, or from a whole folder. */
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/plan/replayer.h"
#include "gather/plan/workload.h"

/* What people keep beside their captures. */
static const char *const notes[] = {"*.txt", "*.md",  "*.json", "*.yml",   "*.yaml",
                                    "*.csv", "*.log", "*.png",  "README*", "LICENSE*"};

static bool is_note(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (fnmatch(notes[i], basename(path), FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

/* Both paths are clean and absolute. Returns false if there is such a workload already. */
static bool add_capture(struct workloads *workloads, const struct settings *settings,
                        const char *folder, const char *path)
{
    const char *below = path_below(path, folder);
    char *name = workload_name_of(below ? below : path + 1);
    struct workload *workload = workloads_add(workloads, settings, name);
    if (workload) {
        words_split_flag(&workload->command, "launcher",
                         settings->launcher ? settings->launcher : replayer_launcher(path));
        strings_add(&workload->command, path);
        workload->capture = xstrdup(path);
    }
    free(name);
    return workload != NULL;
}

static char *open_traces_folder(const char *given)
{
    struct stat info;
    if (stat(given, &info) != 0)
        diag_fatal("cannot read --traces-dir %s: %m; name the folder that holds the captures",
                   given);
    if (!S_ISDIR(info.st_mode))
        diag_fatal("--traces-dir %s is not a folder; name the folder that holds the captures",
                   given);
    return path_absolute(given);
}

/* The capture that a line names, or NULL. */
static char *entry_of(char *line)
{
    if (text_starts_with(line, "\xef\xbb\xbf"))
        line += 3;
    line += strspn(line, " \t");
    for (char *end = line + strlen(line); end > line && strchr(" \t", end[-1]);)
        *--end = '\0';
    return *line && *line != ';' && *line != '#' ? line : NULL;
}

static void add_entry(struct workloads *workloads, const struct settings *settings,
                      const char *folder, const char *entry, const char *where)
{
    char *path = path_join(folder, entry);
    if (strcmp(path, folder) == 0 || strcmp(basename(path), "..") == 0)
        diag_fatal("%s: '%s' is not a capture; name a file", where, entry);
    if (!settings->launcher && !replayer_launcher(path))
        diag_fatal("%s: '%s' does not end in " REPLAYER_EXTENSIONS
                   "; say how to replay it with --launcher",
                   where, entry);
    if (access(path, R_OK) != 0) {
        /* A launcher of the user's own may look for it on another machine. */
        void (*complain)(const char *, ...) = settings->launcher ? diag_warn : diag_fatal;
        complain("%s: cannot read %s: %m; correct the line or --traces-dir, or put ; in front",
                 where, path);
    }
    if (!add_capture(workloads, settings, folder, path))
        diag_warn("%s: %s is listed twice, and runs once", where, entry);
    free(path);
}

void workloads_add_list(struct workloads *workloads, const struct settings *settings,
                        const char *list)
{
    FILE *file = fopen(list, "re");
    if (!file)
        diag_fatal("cannot read the traces list %s: %m; name a file with one capture a line", list);
    char *beside = path_parent(list);
    char *folder = open_traces_folder(settings->traces_dir ? settings->traces_dir : beside);

    char *text = NULL;
    size_t capacity = 0, number = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    if (ferror(file))
        diag_fatal("cannot read the traces list %s: %m; for a folder, use --traces-dir", list);
    /* A line ends in LF, CRLF or CR. */
    for (char *line = length > 0 ? text : NULL, *next; line; line = next) {
        char *where = xasprintf("%s:%zu", list, ++number), *end = line + strcspn(line, "\r\n");
        if (!*end && end < text + length)
            diag_fatal("%s: this is not plain text; save the list as UTF-8", where);
        next = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
        *end = '\0';
        const char *entry = entry_of(line);
        if (entry)
            add_entry(workloads, settings, folder, entry, where);
        free(where);
    }
    if (!workloads->len)
        diag_fatal("%s names no capture; write one a line, without ; or # in front", list);
    fclose(file);
    free(text);
    free(folder);
    free(beside);
}

/* Hidden things and the results folder are passed over; links are followed. */
static void find_files(struct strings *files, char *folder, const char *results)
{
    struct stat avoid = {0};
    (void)stat(results, &avoid);
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    if (!walk)
        diag_fatal("cannot read %s: %m", folder);
    for (FTSENT *entry; (entry = fts_read(walk));) {
        bool is_results = entry->fts_info == FTS_D && entry->fts_statp->st_ino == avoid.st_ino &&
                          entry->fts_statp->st_dev == avoid.st_dev;
        if (entry->fts_level > 0 && (entry->fts_name[0] == '.' || is_results))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            strings_add(files, entry->fts_path);
        else if (entry->fts_info == FTS_SLNONE || entry->fts_errno)
            diag_warn("skipping %s: %s", entry->fts_path,
                      strerror(entry->fts_errno ? entry->fts_errno : ENOENT));
    }
    fts_close(walk);
    strings_sort(files);
}

void workloads_add_folder(struct workloads *workloads, const struct settings *settings)
{
    char *folder = open_traces_folder(settings->traces_dir);
    struct strings files = {0};
    find_files(&files, folder, settings->results);

    bool only_notes = true;
    array_each (path, &files)
        only_notes = only_notes && is_note(*path);
    array_each (path, &files) {
        if (replayer_launcher(*path) || (settings->launcher && (only_notes || !is_note(*path))))
            add_capture(workloads, settings, folder, *path);
    }
    if (!workloads->len)
        diag_fatal("%s holds no %s", settings->traces_dir,
                   settings->launcher ? "files; name the folder that holds the captures"
                                      : REPLAYER_EXTENSIONS
                       " file; for other captures, say how to replay them with --launcher");
    strings_finish(&files);
    free(folder);
}
