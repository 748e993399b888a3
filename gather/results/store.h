/* The runs that lie in one workload's folder, and the places for what must not count as a run.
 * Those places are subfolders, where neither utc-compare nor Mesa's script looks. */
#ifndef UTC_GATHER_STORE_H
#define UTC_GATHER_STORE_H

#include "common/results.h"

#define STORE_OTHER "other"   /* traces of a run's other processes */
#define STORE_FAILED "failed" /* traces of failed runs, and logs of failed warm-ups */

struct store_file {
    char *path;
    char *alias;
    uint32_t loop;
    enum results_file kind;
};

struct store_files {
    struct store_file *items;
    size_t len, capacity;
};

/* Adds the traces, logs and records of one alias or, given NULL, of all. */
void store_list(struct store_files *files, const char *folder, const char *workload,
                const char *alias);
void store_files_finish(struct store_files *files);
void store_list_earlier(struct strings *paths, const char *folder);

/* The caller frees it. */
NEVER_NULL char *store_pending_path(const char *folder, const char *alias);
/* Where one alias keeps what belongs in STORE_OTHER or STORE_FAILED. The caller frees it. */
NEVER_NULL char *store_side_folder(const char *folder, const char *side, const char *alias);

/* Makes a new folder in RESULTS_EARLIER, and returns it for the caller to free. Exits on failure.
 */
NEVER_NULL char *store_make_earlier(const char *folder, const char *alias);
/* Moves an alias's files, its variants' too, to a new folder in RESULTS_EARLIER, except those of
 * the first count loops that keep marks. Returns that folder for the caller to free, or NULL if
 * nothing had to move. Exits on failure. */
char *store_move_aside(const char *folder, const char *workload, const char *alias,
                       const bool *keep, size_t count);
/* Moves an alias's present runs aside, and those in that earlier folder into their place. Exits on
 * failure. */
void store_bring_back(const char *folder, const char *workload, const char *alias,
                      const char *earlier);

#endif
