/* What gather must know of a trace that may still be growing. Reading one properly is
 * utc-compare's work. */
#ifndef UTC_GATHER_SCAN_H
#define UTC_GATHER_SCAN_H

#include <stdint.h>
#include <sys/types.h>

#include "common/array.h"

struct scan_device {
    uint64_t context;
    char *params;      /* of its device row */
    bool cpu_only;     /* no kind of GPU work is timed, so CPU spans must show its frames */
    bool batches_only; /* no span is timed, so each batch counts as one */
    uint64_t spans;
    /* Of the spans that show its frames. The rest are known once frames is not 0. */
    uint64_t frames, first_frame, last_frame;
    off_t first_offset, last_offset;
    /* What the devices that were done before it began add up to: their frames that have spans, and
     * all from their first to their last. */
    uint64_t frames_before, length_before;
};

struct scan {
    char *path;
    off_t offset; /* the end of the last whole row read */
    uint64_t spans;
    /* Devices that follow each other add up. Of those that work side by side, the longest counts.
     */
    uint64_t frames;       /* that have spans */
    uint64_t whole_frames; /* from the first with spans up to the one that is still open */
    uint64_t compile_ns;
    uint64_t text_frame; /* u_trace's text form has no frame numbers in its rows */
    bool has_batches, device_lost;
    char *asked_mode, *present_mode;   /* of the last swapchain, or NULL */
    bool capped;                       /* some swapchain waits for the display */
    bool lost_rows;                    /* its writer has marked it so */
    char *unmeasured;                  /* the first reason why work has no time, or NULL */
    ARRAY(struct scan_device) devices; /* in the order of their first rows */
};

/* Reads the rows that were added since the last call. */
void scan_update(struct scan *scan);
/* Rewrites the finished trace to hold only whole rows of the first frames. False sets errno. */
bool scan_keep_frames(struct scan *scan, uint64_t frames);
/* Whether any device got past its frame 0. */
bool scan_has_frame_end(const struct scan *scan);
/* Adds the names of the first few labels in the trace, each once. */
void scan_list_labels(const struct scan *scan, struct strings *labels);
/* A param of the busiest device's row, for the caller to free, or NULL. */
char *scan_device_param(const struct scan *scan, const char *key);
void scan_finish(struct scan *scan);

#endif
