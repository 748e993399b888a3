/* The drivers' shader caches on disk. Mesa's ignores some variables that change the compiled code,
 * such as LP_NATIVE_VECTOR_WIDTH, so with one cache an alias would run what the other had compiled.
 */
#ifndef UTC_GATHER_SHADER_CACHE_H
#define UTC_GATHER_SHADER_CACHE_H

#include "common/record.h"
#include "gather/plan/alias.h"

enum { SHADER_CACHE_MESA, SHADER_CACHE_NVIDIA, SHADER_CACHE_KINDS };

/* What a run's caches held when it began. Which of them it uses is known only afterwards. */
struct shader_caches {
    uint64_t before[SHADER_CACHE_KINDS];
};

/* Gives each driver and set of driver settings its own caches, unless the user has chosen some.
 * Folder is the run's working folder. */
void shader_caches_init(struct shader_caches *caches, struct strings *environment,
                        const char *folder, const struct alias *alias,
                        const struct measuring *measuring);
/* For a run whose shaders are compiled in another way, and must not be taken for those of others.
 */
void shader_caches_turn_off(struct strings *environment);
/* After the run, whose record names the driver: "cold" if it added to its cache, "warm" if it added
 * nothing to one that had entries, "off", or NULL where there is no evidence. */
const char *shader_caches_state(const struct shader_caches *caches,
                                const struct strings *environment, const struct record *record);

#endif
