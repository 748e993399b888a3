/* Output that appears whole or not at all: written beside its final name, then renamed. */
#ifndef UTC_OUTFILE_H
#define UTC_OUTFILE_H

#include <stdbool.h>
#include <stdio.h>

struct outfile {
    FILE *stream;
    char *path;      /* NULL for stdout */
    char *temporary; /* NULL where there is nothing to rename: stdout, a pipe, a device */
};

/* NULL and "-" mean stdout. Both return false with errno set, and then leave nothing behind. */
bool outfile_open(struct outfile *file, const char *path);
bool outfile_publish(struct outfile *file);
/* In place of publishing a file that has a path. Leaves errno as it is. */
void outfile_abandon(struct outfile *file);

/* The same, but a failure is reported and ends the program. */
FILE *outfile_open_or_exit(struct outfile *file, const char *path);
void outfile_publish_or_exit(struct outfile *file);

/* mkdir -p. Returns false with errno set. */
bool outfile_make_folders(const char *path);

#endif
