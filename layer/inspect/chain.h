/* Changes a struct within a pNext chain, on a copy: the application's memory is never written. */
#ifndef UTC_LAYER_CHAIN_H
#define UTC_LAYER_CHAIN_H

#include "layer/api/headers.h"

/* The memory of such copies. Empty when zeroed. */
struct chain_copies {
    struct link_copy *newest;
};

/*
 * Points *chain at a copy of itself that reaches as far as `link`, which must be in it and have
 * that size. Returns the copy of the link, or NULL if memory ran out.
 */
void *chain_edit(struct chain_copies *copies, const void **chain, const void *link, size_t size);
void chain_copies_finish(struct chain_copies *copies);

/* The flags of the chain's struct wide_flags of that type, or else the info's own. */
VkFlags64 chain_flags(const void *chain, VkStructureType type, VkFlags own);
/* Adds to whichever of the two counts. False if memory ran out. */
bool chain_add_flags(struct chain_copies *copies, const void **chain, VkStructureType type,
                     VkFlags *own, VkFlags more);

#endif
