/* What a workload's output says about its run. */
#ifndef UTC_GATHER_LOG_H
#define UTC_GATHER_LOG_H

#include <stdbool.h>

struct log {
    char *last_words;  /* the line behind the hint, or its last complaint or line */
    const char *hint;  /* the remedy for a well-known message */
    char *write_error; /* the layer's own word that the trace is cut short */
    bool capture_is_cut;
    /* From the loader, where VK_LOADER_DEBUG has "driver". */
    char *device, *driver;
};

/* Members stay NULL where the log does not tell. The first two cost time, and need explain. */
void log_read(struct log *log, const char *path, bool explain);
void log_finish(struct log *log);

#endif
