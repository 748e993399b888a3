/* The layout of a results folder, which is that of Mesa's u_trace_gather.py plus a record a run. */
#ifndef UTC_RESULTS_H
#define UTC_RESULTS_H

#include <stdint.h>

#include "common/array.h"

#define RESULTS_DEFAULT "results"
/* In a workload's folder: holds a folder ALIAS.N for each set of runs that was moved aside. */
#define RESULTS_EARLIER "earlier"
/* Any other folder there may hold variants of the runs, under the same file names: runs with
 * further layer variables. These time whole batches alone. */
#define RESULTS_BARE "bare"
/* ALIAS.pending in a workload's folder is a record of runs that a gather has yet to finish. */
#define RESULTS_PENDING ".pending"

enum results_file { RESULTS_TRACE, RESULTS_LOG, RESULTS_RECORD };

/* The caller frees it. */
NEVER_NULL char *results_path(const char *results, const char *workload, const char *alias,
                              uint32_t loop, enum results_file file);

/* Reads a name from a workload's folder. A trace may also end in .json, .txt, .log or nothing,
 * and then in .gz. On success the caller frees *alias. */
bool results_parse_name(const char *name, const char *workload, enum results_file file,
                        char **alias, uint32_t *loop);

/* Adds the sorted names of a folder's subfolders, or of everything else in it.
 * Returns false with errno set. */
bool results_list(const char *folder, bool subfolders, struct strings *names);

/* Runs that a gather planned and did not make. */
struct results_gap {
    char *workload;         /* NULL: whole shards are missing, and done and planned count shards */
    char *alias;            /* NULL: not known, so it may be any */
    uint64_t done, planned; /* loops; planned is 0 where it is not known */
    char *text;             /* such as "city.rdc, alias new, has 3 of 10 loops" */
};

struct results_gaps {
    struct results_gap *items;
    size_t len, capacity;
};

/* Fills gaps for every gather in these folders that was interrupted or killed, or is still running.
 * The folders are taken together, as the shards of one suite. A run that failed is no gap, and nor
 * are the runs that gather left out because of it. Reads one record for each workload and alias. */
void results_find_gaps(struct results_gaps *gaps, const struct strings *folders);
void results_gaps_finish(struct results_gaps *gaps);

#endif
