/* What a workload's output says about its run. */
#ifndef UTC_GATHER_LOG_H
#define UTC_GATHER_LOG_H

#include <sys/types.h>

#include "common/array.h"

struct log {
    char *last_words;  /* the line behind the hint, or its last complaint or line */
    const char *hint;  /* the remedy for a well-known message */
    char *write_error; /* the layer's own word that the trace is cut short */
    bool out_of_video_memory;
    bool capture_is_cut, found_no_display;
    /* A shell's word that a process crashed: the signal, and its process id if the shell gave it.
     */
    int crash;
    pid_t crashed;
    /* From the loader, where VK_LOADER_DEBUG asks for them. */
    char *device, *driver;
    struct strings layers; /* of the last instance, the one nearest to the program first */
    bool wrong_word_size;  /* for utc's layer */
    bool has_loader_notes;
};

/* Members stay NULL where the log does not tell. The first two cost time, and need explain. */
void log_read(struct log *log, const char *path, bool explain);
/* Removes what the loader said about layers and drivers, except for errors. */
void log_drop_loader_notes(const char *path);
void log_finish(struct log *log);

#endif
