/* What the folder in UTC_EXPERIMENT asks for. It is read once for the process, and then constant.
 */
#ifndef UTC_LAYER_ALTERATIONS_H
#define UTC_LAYER_ALTERATIONS_H

#include "common/spirv.h"

/* Returns whether anything is to be altered. A folder that cannot be read whole alters nothing, and
 * gets a line on stderr. */
bool alterations_load(void);

/* Takes the hash of a module. NULL if that module stays as it is. */
const struct spirv *alterations_find_replacement(uint64_t module);
/* These two take the shaders= of a pipeline. The first is NULL if its vertices stay as they are. */
const struct spirv *alterations_find_vertices(uint64_t shaders);
bool alterations_leave_out(uint64_t shaders);
bool alterations_leave_out_any(void);

#endif
