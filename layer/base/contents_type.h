/* What the bytes of a buffer mean, as far as a shader or a copy has told us. */
#ifndef UTC_LAYER_CONTENTS_TYPE_H
#define UTC_LAYER_CONTENTS_TYPE_H

#include "common/inspect_vocabulary.h"

enum { MOST_TYPE_WORDS = 62 };

/* At most one member is set. Nothing is known when it is zeroed. */
struct contents_type {
    enum element element;
    char words[MOST_TYPE_WORDS + 2]; /* as a row's words= has them */
};

#endif
