/* The layout of a results folder, which is that of Mesa's u_trace_gather.py plus a record a run. */
#ifndef UTC_RESULTS_H
#define UTC_RESULTS_H

#include <stdint.h>

#include "common/array.h"

#define RESULTS_DEFAULT "results"

enum results_file { RESULTS_TRACE, RESULTS_LOG, RESULTS_RECORD };

/* The caller frees it. */
NEVER_NULL char *results_path(const char *results, const char *workload, const char *alias,
                              uint32_t loop, enum results_file file);

/* Reads a name from a workload's folder. A trace may also end in .csv.gz, .json or .json.gz.
 * On success the caller frees *alias. */
bool results_parse_name(const char *name, const char *workload, enum results_file file,
                        char **alias, uint32_t *loop);

/* Adds the sorted names of a folder's subfolders, or of everything else in it.
 * Returns false with errno set. */
bool results_list(const char *folder, bool subfolders, struct strings *names);

#endif
