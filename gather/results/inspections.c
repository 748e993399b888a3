#include "gather/results/inspections.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"
#include "gather/results/store.h"

/* Stored files, each once. */
struct file_set {
    struct map seen;
    ARRAY(struct file_name {
        enum stored_kind kind;
        char *hash;
        bool is_stored; /* else a run gave only its checksum */
    }) names;
    bool incomplete; /* some trace could not be read */
};

static void file_set_add(void *data, enum stored_kind kind, struct stored_file file,
                         const struct inspected_output *output)
{
    (void)output;
    struct file_set *set = data;
    uint32_t *slot = file.hash ? map_slot(&set->seen, hash_text(kind, file.hash)) : NULL;
    if (slot && *slot == MAP_NONE) {
        *slot = (uint32_t)set->names.len;
        array_add(&set->names, (struct file_name){kind, xstrdup(file.hash), false});
    }
    if (slot && !file.reason)
        set->names.items[*slot].is_stored = true;
}

static void file_set_add_trace(struct file_set *set, const char *path)
{
    struct inspection inspection;
    char *problem = inspection_read(&inspection, path);
    set->incomplete |= problem != NULL;
    inspection_visit_files(&inspection, file_set_add, set);
    inspection_finish(&inspection);
    free(problem);
}

static void file_set_add_folder(struct file_set *set, const char *folder)
{
    char *inspect = path_join(folder, INSPECTION_FOLDER);
    struct strings names = {0};
    results_list(inspect, false, &names);
    array_each (name, &names) {
        char *path = path_join(inspect, *name);
        if (text_ends_with(*name, ".csv"))
            file_set_add_trace(set, path);
        free(path);
    }
    strings_finish(&names);
    free(inspect);
}

static void file_set_finish(struct file_set *set)
{
    array_each (name, &set->names)
        free(name->hash);
    array_finish(&set->names);
    map_finish(&set->seen);
}

int inspections_lock(const char *folder)
{
    char *path = path_join(folder, INSPECTION_FOLDER);
    int lock = outfile_make_folders(path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    /* Where locks do not work, the gather has warned of that already. */
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    free(path);
    return lock;
}

bool inspections_is_whole(const char *folder, const char *alias, uint32_t run)
{
    char *trace = inspection_path(folder, alias, run, RESULTS_TRACE);
    struct file_set set = {0};
    file_set_add_trace(&set, trace);
    bool whole = !set.incomplete;
    array_each (name, &set.names) {
        char *path = inspection_stored_path(folder, name->kind, name->hash);
        whole = whole && (!name->is_stored || access(path, F_OK) == 0);
        free(path);
    }
    file_set_finish(&set);
    free(trace);
    return whole;
}

/* Takes both paths. A file that is missing is passed over. */
static void transfer(char *from, char *to, bool is_shared)
{
    char *parent = path_parent(to);
    bool done = outfile_make_folders(parent) && (is_shared ? link : rename)(from, to) == 0;
    /* Without hard links, the runs that stay keep the only copy. */
    if (!done && errno != ENOENT && !is_shared)
        diag_fatal("cannot move %s to %s: %m; use other --results", from, to);
    free(parent);
    free(to);
    free(from);
}

static void move_files(const char *folder, const char *earlier)
{
    struct file_set moved = {0}, staying = {0};
    file_set_add_folder(&moved, earlier);
    file_set_add_folder(&staying, folder);
    array_each (name, &moved.names)
        transfer(inspection_stored_path(folder, name->kind, name->hash),
                 inspection_stored_path(earlier, name->kind, name->hash),
                 staying.incomplete ||
                     map_get(&staying.seen, hash_text(name->kind, name->hash)) != MAP_NONE);
    file_set_finish(&staying);
    file_set_finish(&moved);
}

static bool has_run(const char *folder, const char *alias, uint32_t run)
{
    char *record = inspection_path(folder, alias, run, RESULTS_RECORD);
    char *trace = inspection_path(folder, alias, run, RESULTS_TRACE);
    bool found = access(record, F_OK) == 0 || access(trace, F_OK) == 0;
    free(trace);
    free(record);
    return found;
}

void inspections_move_aside(const char *folder, const char *alias, const bool keep[INSPECTION_RUNS],
                            char **earlier)
{
    static const enum results_file kinds[] = {RESULTS_TRACE, RESULTS_RECORD, RESULTS_LOG};
    int lock = -1;
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
        if (keep[run] || !has_run(folder, alias, run))
            continue;
        if (lock < 0)
            lock = inspections_lock(folder);
        if (!*earlier)
            *earlier = store_make_earlier(folder, alias);
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            transfer(inspection_path(folder, alias, run, kinds[i]),
                     inspection_path(*earlier, alias, run, kinds[i]), false);
    }
    if (lock >= 0) {
        move_files(folder, *earlier);
        close(lock);
    }
}
