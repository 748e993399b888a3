/* The process's one trace file, which all devices share and which stays open until exit. */
#ifndef UTC_LAYER_TRACEFILE_H
#define UTC_LAYER_TRACEFILE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * Appends whole rows, opening the file first if need be. An error gets one line on stderr and
 * marks the file with UTC_TRACE_CUT_MODE, and later rows are discarded. A pipe's reader is waited
 * for, but only briefly once *hurry is set.
 * The caller must have SIGPIPE and SIGXFSZ blocked.
 */
void tracefile_write(const char *text, size_t length, const atomic_bool *hurry);
/* For the child of a fork, which must neither write its parent's file nor keep it locked. */
void tracefile_disown(void);

/* Expands %p and %%. Both are false if the result does not fit. */
bool tracefile_expand(char *path, size_t size, const char *pattern, long pid);
/* Turns NAME.csv, or NAME, into NAME.PID.csv. */
bool tracefile_sibling(char *path, size_t size, long pid);

#endif
