/* --replace: the edited files in folders that `utc-compare shaders --sources` wrote. */
#ifndef UTC_GATHER_EDITS_H
#define UTC_GATHER_EDITS_H

#include "common/experiment_shaders.h"
#include "gather/experiment/alterations.h"

struct edit {
    const char *folder; /* as the request has it */
    char *path, *hash, *text;
    enum shader_language language;
    char *unedited_text; /* NULL if the folder has lost it */
    /* Once the edits are prepared. The second has been through the same compiler as the edit. */
    struct spirv_code original, unedited;
};

struct edits {
    struct edit *items;
    size_t len, capacity;
};

/* Each of these exits on bad input, saying which file it is. */

/* Finds the files that may be edited, in all folders of the request. */
void edits_init(struct edits *edits, const struct request *request);
/* Whether every file replaces one of these shaders. */
bool edits_are_known(const struct edits *edits, const struct used_shaders *shaders);
/* Compiles the unedited side of each, and drops the files that turn out to be unedited. */
void edits_prepare(struct edits *edits, const struct request *request,
                   const struct used_shaders *shaders);
/* Compiles the contender's own edits. Of the other contenders' edits, it gets the unedited side. */
void edits_apply(const struct edits *edits, struct contender *contender,
                 const struct used_shaders *shaders, struct alterations *alterations);
void edits_finish(struct edits *edits);

#endif
