/* Finds the alias that ran one fixed build in every folder, beside the one whose history it is. */
#ifndef UTC_FIXED_BUILD_H
#define UTC_FIXED_BUILD_H

#include "common/array.h"

struct fixed_build {
    char *alias;    /* NULL if there is none */
    char *followed; /* the one to measure against it */
};

/* named is the alias that the user asked for, or NULL. The caller frees both strings. */
void fixed_build_init(struct fixed_build *fixed, const struct strings *folders, const char *named);

#endif
