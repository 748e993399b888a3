/* Real pass times from tests/data/noise. */
#ifndef UTC_RECORDING_H
#define UTC_RECORDING_H

#include <stdint.h>

#include "common/array.h"

struct recording {
    ARRAY(double) ns; /* by run, frame and pass */
    uint32_t runs, frames, passes;
};

/* The caller finishes ns. */
void recording_init(struct recording *recording, const char *path);

#endif
