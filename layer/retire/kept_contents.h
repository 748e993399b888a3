/*
 * Every output of a chosen frame gets a checksum. This decides which of them also have their
 * contents written to disk, or else a thumbnail. Only workers call it.
 */
#ifndef UTC_LAYER_KEPT_CONTENTS_H
#define UTC_LAYER_KEPT_CONTENTS_H

#include "layer/gpu/picture_copy.h"

struct kept_contents {
    uint64_t checksum;
    enum reason why_no_file;
    uint64_t thumbnail; /* its hash, or 0 */
};

/* The copy's slice must have been filled. What may differ between equal outputs is changed in it.
 */
struct kept_contents kept_contents_store(const struct picture_copy *copy,
                                         const struct device *device, uint64_t frame);

#endif
