/* A program's tables in the forms that --generate prints. */
#ifndef UTC_MANUAL_H
#define UTC_MANUAL_H

#include "common/options.h"

/* manual.c. A program without options is described in section 7. */
void manual_print_roff(const struct program *program, FILE *out);
void manual_print_markdown(const struct program *program, FILE *out);

/* completion.c */
void completion_print_bash(const struct program *program, FILE *out);
void completion_print_zsh(const struct program *program, FILE *out);

#endif
