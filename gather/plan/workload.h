/* What to run: one command, the captures of a list or a folder, or what was gathered before. */
#ifndef UTC_GATHER_WORKLOAD_H
#define UTC_GATHER_WORKLOAD_H

#include "common/record.h"
#include "gather/settings.h"

struct workload {
    char *name; /* its folder in the results */
    struct strings command;
    char *capture; /* the command's last word, or NULL where there is no launcher */
    char *folder;  /* absolute working folder */
    struct measuring measuring;
    struct record *earlier; /* what a repeated workload is taken from; owns carried-over strings */
};

struct workloads {
    struct workload *items;
    size_t len, capacity;
};

/* The workloads of this shard, which may be none. Exits on bad input. */
void workloads_init(struct workloads *workloads, const struct settings *settings);
void workloads_finish(struct workloads *workloads);

/* A path as a single folder name. The caller frees it. */
NEVER_NULL char *workload_name_of(const char *path);

/* For the sources below: adds a workload that has a name, and as yet no command. */
struct workload *workloads_add(struct workloads *workloads, const struct settings *settings,
                               const char *name);

/* captures.c */
void workloads_add_list(struct workloads *workloads, const struct settings *settings,
                        const char *list);
void workloads_add_folder(struct workloads *workloads, const struct settings *settings);
/* repeat.c */
void workloads_add_earlier(struct workloads *workloads, const struct settings *settings);

#endif
