/*
 * A view of the file system in which some files are their earlier versions. It is a tree in the
 * cache: ROOT/a/b is the copy of /a/b, and links lead to all that lies beside it. So a program or
 * library still finds its data from its own path. auditor.c makes a process load the copies.
 */
#ifndef UTC_GATHER_MIRROR_H
#define UTC_GATHER_MIRROR_H

#include "common/array.h"

#define MIRROR_VARIABLE "UTC_MIRROR"

struct mirror {
    ARRAY(struct replaced {
        char *path; /* absolute */
        char *copy; /* in the cache */
    }) files;
    char *root; /* NULL until it is built */
};

/* Returns false with errno set. */
bool mirror_build(struct mirror *mirror);
/* Deletes the tree. Accepts a zeroed mirror. */
void mirror_finish(struct mirror *mirror);

/* The copy in the cache, or the path itself if that is not replaced. */
const char *mirror_resolve(const struct mirror *mirror, const char *path);
/* Where the tree has the copy, for the caller to free. NULL if the path is not replaced. */
char *mirror_place(const struct mirror *mirror, const char *path);
/* What a path in the tree stands for. Any other is returned as it is. */
const char *mirror_original(const struct mirror *mirror, const char *path);

/* Gives the processes of a run the auditor. Without use_copies it changes nothing in them, and
 * only costs them what it costs those that they are compared with. */
void mirror_enable(const struct mirror *mirror, struct strings *environment, bool use_copies);

#endif
