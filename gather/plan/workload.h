/* What to run: one command, the captures of a list or a folder, or what was gathered before. */
#ifndef UTC_GATHER_WORKLOAD_H
#define UTC_GATHER_WORKLOAD_H

#include "common/map.h"
#include "gather/results/history.h"
#include "gather/settings.h"

struct workload {
    char *name; /* its folder in the results */
    struct strings command;
    char *capture; /* the command's last word, or NULL where there is no launcher */
    char *folder;  /* absolute working folder */
    struct measuring asked, measuring; /* before and after the defaults are settled */
    struct history history;
    struct history moved_aside;   /* the one that earlier points into, if history has no success */
    const struct record *earlier; /* what a repeated workload is taken from */
};

struct workloads {
    struct workload *items;
    size_t len, capacity;
    size_t in_all_shards;
    struct map names; /* their hashes */
};

/* The workloads of this shard, which may be none. Exits on bad input. */
void workloads_init(struct workloads *workloads, const struct settings *settings);
void workloads_finish(struct workloads *workloads);

/* Whether any shard has a workload of this name. */
bool workloads_has(const struct workloads *workloads, const char *name);

/* A path as a single folder name. The caller frees it. */
NEVER_NULL char *workload_name_of(const char *path);

/* For the sources below: adds a workload that has a name, and as yet no command. Returns NULL if
 * the name is taken. */
struct workload *workloads_add(struct workloads *workloads, const struct settings *settings,
                               const char *name);

void workload_finish(struct workload *workload);

/* captures.c */
void workloads_add_list(struct workloads *workloads, const struct settings *settings,
                        const char *list);
void workloads_add_folder(struct workloads *workloads, const struct settings *settings);
/* repeat.c */
void workloads_add_earlier(struct workloads *workloads, const struct settings *settings);
/* For --again with a new command: carries over the measuring flags of the last run. */
void repeat_measuring(struct workload *workload, const struct settings *settings);
/* Adds the command of an earlier run, before its vars were put in, and with any new --launcher. */
void repeat_command(struct strings *command, const struct record *record,
                    const struct settings *settings);

#endif
