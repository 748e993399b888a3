/* What a shader reads and writes, and what the values that it reads go on to decide. Where the
 * analysis cannot tell, it assumes that they do. */
#ifndef UTC_GATHER_FLOW_H
#define UTC_GATHER_FLOW_H

#include "common/spirv_code.h"

/* Where a value may have come from. */
enum { FROM_IMAGE = 1, FROM_STORAGE = 2, FROM_UNIFORM = 4, FROM_INPUT = 8 };

struct flow {
    bool reads_images;
    bool writes_buffers, writes_images; /* its side effects */
    unsigned ends_loops;                /* the origins that decide how long some loop runs */
    unsigned steers;                    /* those that decide any branch, or index some memory */
};

struct flow flow_of(const struct spirv *module);

#endif
