/* The difference between two texts, as diff -u gives it. */
#ifndef UTC_DIFF_H
#define UTC_DIFF_H

#include "common/array.h"
#include "common/map.h"

/* Adds the lines of the hunks, with blanks for tabs. */
void diff_texts(struct strings *lines, const char *a, const char *b);

struct file_diff {
    struct strings lines;
    const char *form; /* what a module was compared as: "source", say */
    char *problem;    /* why a file cannot be read, or NULL */
};

/* Many passes share a shader. A zeroed cache is empty. */
struct diff_cache {
    ARRAY(struct file_diff) diffs;
    struct map places;
};

/* Of two texts, or of two modules in the most readable form that both have. Valid until the next
 * call. */
const struct file_diff *diff_cache_get(struct diff_cache *cache, const char *path_a,
                                       const char *path_b, bool of_spirv);
void diff_cache_finish(struct diff_cache *cache);

#endif
