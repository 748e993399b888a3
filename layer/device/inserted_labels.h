/*
 * The names of the labels that a program inserts, while the label that should end its frames has
 * ended none. They are in no span, and utc-gather lists them for a user who has misspelt that one.
 */
#ifndef UTC_LAYER_INSERTED_LABELS_H
#define UTC_LAYER_INSERTED_LABELS_H

#include <pthread.h>
#include <stdatomic.h>

#include "layer/base/config.h"

/* As many as one message can usefully list. */
enum { MOST_INSERTED_LABELS = 24 };

struct inserted_labels {
    atomic_bool wanted;
    pthread_mutex_t lock; /* for adding; a name never changes once it is counted */
    atomic_uint count;
    uint32_t taken; /* the worker's */
    char names[MOST_INSERTED_LABELS][LABEL_SIZE];
};

/* They must be zeroed. */
void inserted_labels_init(struct inserted_labels *labels);
void inserted_labels_finish(struct inserted_labels *labels);

/* On any thread. Accepts NULL. */
void inserted_labels_add(struct inserted_labels *labels, const char *name);
/* The next name that has not been taken yet, or NULL. Frames that have ended make it NULL for good.
 */
const char *inserted_labels_take(struct inserted_labels *labels, uint64_t frames);

#endif
