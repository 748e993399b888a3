/* What gather must know of a trace that may still be growing. Reading one properly is
 * utc-compare's work. */
#ifndef UTC_GATHER_SCAN_H
#define UTC_GATHER_SCAN_H

#include <stdint.h>
#include <sys/types.h>

#include "common/array.h"

struct scan_device {
    char *params; /* of its device row */
    uint64_t spans;
};

struct scan {
    char *path;
    off_t offset; /* the end of the last whole row read */
    uint64_t spans, frames;
    uint64_t first_frame, last_frame; /* of the spans; known once frames is not 0 */
    bool device_lost;
    char *unmeasured;                  /* the first reason why work has no time, or NULL */
    ARRAY(struct scan_device) devices; /* by ctx */
};

/* Reads the rows that were added since the last call. */
void scan_update(struct scan *scan);
/* Rewrites the finished trace to hold only whole rows of the first frames. False sets errno. */
bool scan_keep_frames(struct scan *scan, uint64_t frames);
/* A param of the busiest device's row, for the caller to free, or NULL. */
char *scan_device_param(const struct scan *scan, const char *key);
void scan_finish(struct scan *scan);

#endif
