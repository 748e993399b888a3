/* What there is to say about the workloads besides their verdicts. The same sentence about many
 * workloads is said once. */
#ifndef UTC_REMARKS_H
#define UTC_REMARKS_H

#include "common/array.h"

enum tone { TONE_NOTE, TONE_WARNING };

struct remark {
    enum tone tone;
    char *text;
    size_t count;             /* those of like remarks add up */
    const char *noun, *after; /* static; NULL without a count */
    struct strings workloads;
};

struct remarks {
    struct remark *items;
    size_t len, capacity;
};

PRINTF_LIKE(3, 4)
void remarks_add(struct remarks *remarks, enum tone tone, const char *format, ...);
/* "Left out" + "3 frames" + "as warm-up.", unless count is 0. */
void remarks_count(struct remarks *remarks, enum tone tone, const char *before, size_t count,
                   const char *noun, const char *after);

/* Adds the remarks about one workload to those about all. */
void remarks_merge(struct remarks *all, const struct remarks *some, const char *workload);
/* A remark that is not about all of the workloads names those it is about. */
void remarks_say(const struct remarks *all, enum tone tone, size_t workloads,
                 struct strings *sentences);
void remarks_finish(struct remarks *remarks);

#endif
