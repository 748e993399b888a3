/* Finds the keys that a filter relies on and that no event has, which are likely misspelt. */
#ifndef UTC_FILTER_KEYS_H
#define UTC_FILTER_KEYS_H

#include "compare/filter/syntax.h"

struct keys {
    ARRAY(const struct node *) unmet; /* borrowed from the syntax */
    struct key_list met;              /* gathered only while some are unmet */
};

void keys_init(struct keys *keys, const struct syntax *syntax);
void keys_finish(struct keys *keys);

void keys_meet(struct keys *keys, const struct params *params);
/* Complains of the first key that is still unmet. */
void keys_check(const struct keys *keys, struct complaint *complaint);

#endif
