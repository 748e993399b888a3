/* --constant. The value is written into the SPIR-V, and the constant loses its id there, so that
 * the program's own value no longer reaches it. */
#ifndef UTC_GATHER_CONSTANTS_H
#define UTC_GATHER_CONSTANTS_H

#include "common/experiment_shaders.h"
#include "gather/experiment/alterations.h"

/* Alters each shader that has one of the contender's constants, on top of any edit. Exits if no
 * shader has one, or if a value does not suit its type. */
void constants_apply(struct contender *contender, const struct settings *settings,
                     const struct used_shaders *shaders, struct alterations *alterations);

#endif
