/* The files that decide what a series' runs do: those that its command names, and its code. */
#ifndef UTC_GATHER_INPUTS_H
#define UTC_GATHER_INPUTS_H

#include "gather/plan/series.h"

/* A larger file is an input only if it is a program, a library or a capture. */
enum { SMALL_FILE_BYTES = 16 << 20 };

/* Adds the file as the series' runs would now see it, unless it is listed or cannot be read. */
void series_add_input(const struct series *series, struct record_inputs *inputs, const char *path);
/* Adds the programs and captures that the command names, and the files in known, as they are now.
 */
void series_find_inputs(const struct series *series, const struct record_inputs *known,
                        struct record_inputs *inputs);
/* Adds every file that is named anywhere within a word of the command, as in --shader=blur.glsl. */
void series_find_named_files(const struct series *series, struct strings *paths);
/* Adds the wrapper and the command, in which each file that the mirror replaces is its copy. */
void series_command(const struct series *series, struct strings *command);

#endif
