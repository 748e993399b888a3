/* A virtual X server, for replayers that need a window where there is no display. */
#ifndef UTC_GATHER_DISPLAY_H
#define UTC_GATHER_DISPLAY_H

#include "gather/host/process.h"

/* Zeroed at first. */
struct display {
    bool tried;
    struct process server;
    int key;               /* the file that lets only our runs in */
    char *name, *key_path; /* NULL unless the server runs */
};

/* Readies a run's environment for its windows. If it needs one and names no display, it gets ours,
 * provided that Xvfb is installed. */
void display_offer(struct display *display, struct strings *environment, bool needs_window);
void display_finish(struct display *display);

#endif
