/* File names. Functions that return char * give the caller a new string. */
#ifndef UTC_GATHER_PATH_H
#define UTC_GATHER_PATH_H

#include "common/array.h"

/* Without "." parts and repeated or trailing slashes. Links and ".." stay as they are. */
NEVER_NULL char *path_clean(const char *path);
/* Cleaned, and below folder unless it is absolute. */
NEVER_NULL char *path_join(const char *folder, const char *path);
NEVER_NULL char *path_absolute(const char *path);
NEVER_NULL char *path_parent(const char *path);
/* The rest of a clean path that lies below a clean folder, or NULL. */
const char *path_below(const char *path, const char *folder);

/* The first regular file called name in one of the folders that access(2) allows, or NULL. */
char *path_find(const struct strings *folders, const char *name, int mode);
/* The file that exec would run, from that working folder and with that PATH, or NULL. */
char *path_find_program(const char *program, const char *folder, const char *search);

/* When the file was last written or replaced, in seconds since 1970. 0 if there is none. */
double path_changed_at(const char *path);

/* Deletes a folder and all in it, but follows no link and enters no other file system. Returns
 * false with errno set if the folder is still there. */
bool path_remove_tree(const char *root);

/* This program's own file. */
NEVER_NULL char *path_of_self(void);

#endif
