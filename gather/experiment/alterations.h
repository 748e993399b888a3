/* The alterations of one alias, on their way into the folder that the layer reads. */
#ifndef UTC_GATHER_ALTERATIONS_H
#define UTC_GATHER_ALTERATIONS_H

#include "common/spirv_code.h"
#include "gather/experiment/request.h"

struct replacement {
    char *hash; /* of the program's own module, unless said otherwise */
    struct spirv_code code;
};

/* A zeroed one alters nothing. */
struct alterations {
    ARRAY(struct replacement) replacements;
    ARRAY(struct replacement) vertices; /* for one pipeline each, whose shaders= is the hash */
    struct strings no_draws;            /* the shaders= of pipelines whose draws are left out */
    struct strings sources; /* absolute paths of the files that the replacements came from */
};

/* NULL if that module is not replaced. */
struct replacement *alterations_find(const struct alterations *alterations, const char *hash);
/* Takes the code, in place of any that the module had. */
void alterations_replace(struct alterations *alterations, const char *hash,
                         struct spirv_code *code);
/* Returns the folder, for the caller to free, or NULL if nothing is altered. Its name comes from
 * its contents, so earlier runs keep theirs. Exits on failure. */
char *alterations_write(const struct alterations *alterations, const struct request *request,
                        const char *alias);
void alterations_finish(struct alterations *alterations);

/* These two read a folder that was written. The first adds the hashes of the replaced modules, and
 * returns false with errno set. */
bool alterations_list_replaced(const char *folder, struct strings *hashes);
/* The path of a source that was edited since, for the caller to free, or NULL. */
char *alterations_find_stale_source(const char *folder);

#endif
