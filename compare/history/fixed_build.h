/* Finds the alias that ran one fixed build in every folder, beside the one whose history it is. */
#ifndef UTC_FIXED_BUILD_H
#define UTC_FIXED_BUILD_H

#include "compare/history/history.h"

/* Sets the history's two aliases, if there is one. named is that of --alias, or NULL. */
void fixed_build_find(struct history *history, const struct strings *folders, const char *named);

#endif
