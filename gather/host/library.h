/* Shared libraries and programs, read as files and never loaded. */
#ifndef UTC_GATHER_LIBRARY_H
#define UTC_GATHER_LIBRARY_H

#include "common/array.h"

enum library_kind {
    LIBRARY_INVALID,
    LIBRARY_OTHER_WORD_SIZE,
    LIBRARY_OTHER_PROCESSOR,
    LIBRARY_NATIVE
};

/* As seen from this program. */
enum library_kind library_kind_of(const char *path);

/* Whether the file begins as an ELF program, a Windows one or a script does. */
bool library_is_program(const char *path);

/* These return a string for the caller to free, or NULL. */
/* Any other file than a native one with a build id gets a hash instead: HEX-contents. */
char *library_build_id(const char *path);
/* That hash, for any regular file. */
char *library_contents(const char *path);
/* The file that dlopen finds for a name, given that environment. */
char *library_find(const char *name, const struct strings *environment);

#endif
