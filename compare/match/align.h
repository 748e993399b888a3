/* Lines up two sequences of work, as diff lines up two files. */
#ifndef UTC_ALIGN_H
#define UTC_ALIGN_H

#include "common/map.h"
#include "compare/match/shape.h"

struct sequence {
    struct shape *items;
    size_t len, capacity;
};

struct alignment {
    uint32_t *partner; /* for each item of b, one of a or MAP_NONE */
    bool *guessed;     /* for each item of b: another partner would have fitted as well */
    bool by_index;
};

/* Items pair where they agree in everything, then those left between them on looser and looser
 * terms. Where one side has more look-alikes in a row, nothing says which are the extra ones, so
 * all of them are guesses. */
void alignment_init(struct alignment *alignment, const struct sequence *a,
                    const struct sequence *b);
void alignment_finish(struct alignment *alignment);

#endif
