/* Takes a made-up workload through the whole analysis: it is written as traces, read, matched and
 * judged. Each row carries the param truth=, which says which work it really is and which the
 * analysis ignores. */
#ifndef UTC_MADE_UP_H
#define UTC_MADE_UP_H

#include <gsl/gsl_rng.h>

#include "compare/analysis/result.h"

struct work {
    unsigned truth;
    double ns;
    unsigned size; /* a render pass's width, or a kernel's groups */
    unsigned shaders, variant, draws, queue;
    const char *label; /* may be NULL */
    bool is_kernel;
    double gap_ns;  /* GPU work before it that nothing times */
    double idle_ns; /* the GPU waits this long for a new batch, which this work starts */
};

struct works {
    struct work *items;
    size_t len, capacity;
};

/* Which frame is wanted. */
struct moment {
    bool is_b;
    unsigned loop, frame, frames;
    gsl_rng *random;
    unsigned *memory;         /* for the maker's own use; zero at the start of a run */
    const struct works *base; /* 8 to 14 labelled passes, which differ from seed to seed */
};

struct made_up {
    void (*make)(struct works *frame, const struct moment *now);
    unsigned frames[SIDES]; /* 60 unless given; B has A's unless given */
    unsigned loops;         /* 10 unless given */
    bool frameless;
    bool apart; /* the runs are not paired */
};

struct answer {
    struct result result;
    const struct workload *workload;
    double true_percent; /* the change in a mean frame's GPU time, without noise */
};

/* Times have 2 % of noise a frame, and 0.5 % a run. */
void answer_init(struct answer *answer, const struct made_up *made_up, unsigned long seed);
void answer_finish(struct answer *answer);

unsigned pass_truth(const struct finding *pass);

#endif
