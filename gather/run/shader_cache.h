/* Mesa's shader cache ignores some variables that change the compiled code, such as
 * LP_NATIVE_VECTOR_WIDTH. With one cache, an alias would run what the other had compiled. */
#ifndef UTC_GATHER_SHADER_CACHE_H
#define UTC_GATHER_SHADER_CACHE_H

#include "gather/plan/alias.h"

/* Gives each set of driver settings a cache of its own, unless the user has chosen one. */
void shader_cache_separate(struct strings *environment, const struct alias *alias,
                           const struct measuring *measuring);

#endif
