#include "common/results.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "common/text.h"

static const struct {
    const char *prefix;
    const char *suffixes[11]; /* the first is the one written */
} layouts[] = {
    [RESULTS_TRACE] = {"trace_",
                       {".csv", ".csv.gz", ".json", ".json.gz", ".txt", ".txt.gz", ".log",
                        ".log.gz", "", ".gz"}},
    [RESULTS_LOG] = {"", {".log"}},
    [RESULTS_RECORD] = {"", {".json"}},
};

char *results_path(const char *results, const char *workload, const char *alias, uint32_t loop,
                   enum results_file file)
{
    return xasprintf("%s/%s/%s%s_%s_%u%s", results, workload, layouts[file].prefix, workload, alias,
                     loop, layouts[file].suffixes[0]);
}

static const char *after(const char *text, const char *prefix)
{
    return text && text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

bool results_parse_name(const char *name, const char *workload, enum results_file file,
                        char **alias, uint32_t *loop)
{
    const char *rest = after(after(after(name, layouts[file].prefix), workload), "_");
    const char *last = rest ? strrchr(rest, '_') : NULL;
    if (!last || last == rest)
        return false;

    size_t digits = strspn(last + 1, "0123456789");
    if (digits == 0 || digits > 9)
        return false;
    for (const char *const *suffix = layouts[file].suffixes; *suffix; suffix++) {
        if (strcmp(last + 1 + digits, *suffix) == 0) {
            *loop = (uint32_t)strtoul(last + 1, NULL, 10);
            *alias = xstrndup(rest, (size_t)(last - rest));
            return true;
        }
    }
    return false;
}

static bool is_folder(DIR *parent, const struct dirent *entry)
{
    struct stat info;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(parent), entry->d_name, &info, 0) == 0 && S_ISDIR(info.st_mode);
}

bool results_list(const char *folder, bool subfolders, struct strings *names)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return false;
    for (struct dirent *entry; (entry = readdir(dir));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            is_folder(dir, entry) == subfolders)
            strings_add(names, entry->d_name);
    }
    closedir(dir);
    strings_sort(names);
    return true;
}
