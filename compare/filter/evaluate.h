/* Works out a filter's value for one side of one pair. */
#ifndef UTC_FILTER_EVALUATE_H
#define UTC_FILTER_EVALUATE_H

#include "compare/filter/filter.h"
#include "compare/filter/syntax.h"

struct evaluation {
    const struct filter_subject *subject;
    const struct params *params; /* the side that `params` and bare names read */
    struct scratch *scratch;
    bool *succeeded; /* by node id: set for each node that gives a value */
    /* After a failure: the innermost node that failed, and where to point. */
    const struct node *culprit;
    size_t culprit_at;
};

struct value evaluate(struct evaluation *evaluation, const struct node *node);

#endif
