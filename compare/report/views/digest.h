/* All that a report says in words, for the terminal, Markdown and the page alike. It holds
 * application text as it came. */
#ifndef UTC_DIGEST_H
#define UTC_DIGEST_H

#include "compare/analysis/shaders.h"

struct digest {
    char *answer;
    struct strings
        facts; /* what a reviewer must know beside it, but for the result's missing runs */
    struct strings setup;          /* the runs, what they could detect, and what they ran on */
    struct strings notes;          /* what was inferred and what was left out */
    struct strings warnings;       /* without those on missing runs */
    struct shader_summary shaders; /* empty for several candidates */
};

/* Of one comparison, or for NULL of several candidates together. */
void digest_init(struct digest *digest, const struct result *result,
                 const struct comparison *comparison);
void digest_finish(struct digest *digest);

#endif
