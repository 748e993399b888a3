/* Lines up the events of two frames. */
#ifndef UTC_ALIGN_H
#define UTC_ALIGN_H

#include "common/map.h"
#include "compare/match/shape.h"

struct sequence {
    uint32_t len;
    struct shape *shapes;
    bool *timed;      /* the shape of a damaged or unmeasured span may be incomplete */
    double *log_time; /* typical; needed only for TIES_BY_TIME */
};

/* Where a run of look-alike events is longer on one side, shapes cannot say which are extra. */
enum ties {
    TIES_BY_ORDER, /* the last ones are */
    TIES_BY_TIME,  /* those whose absence best lines up the durations */
};

struct alignment {
    uint32_t *partner; /* for each event of b, one of a or MAP_NONE */
    bool *tied;        /* for each event of b: it lies in such a run */
    uint32_t matched, ties;
    bool by_index;
};

/* levels ends with 0. Events pair by the first set of parts, then those left over between them by
 * the next, and so on. */
void alignment_init(struct alignment *alignment, const struct sequence *a, const struct sequence *b,
                    const unsigned *levels, enum ties ties);
/* Pairs event i with event i. */
void alignment_init_by_index(struct alignment *alignment, uint32_t a_len, uint32_t b_len);
void alignment_finish(struct alignment *alignment);

/* Whether both have the same length and agree in these parts at every timed position. */
bool sequences_agree(const struct sequence *a, const struct sequence *b, unsigned parts);

#endif
