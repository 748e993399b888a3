/* The record of one run: what ran, how, where, and with what result. Stored as JSON beside its
 * trace. A record owns all its strings; one that is not known is NULL. */
#ifndef UTC_RECORD_H
#define UTC_RECORD_H

#include <stdint.h>

#include "common/array.h"

enum { RECORD_SCHEMA = 1 };

struct record {
    char *workload;
    char *alias;
    uint32_t loop;

    /* Runs with the same gather id and loop were interleaved, and form a pair. --resume keeps it.
     */
    char *gather_id;
    /* Every alias of that gather, in the order they were declared. */
    struct strings aliases;
    bool succeeded;

    char *icd;
    struct strings wrapper;
    /* NAME=VALUE, sorted: what the alias set and the inherited graphics variables. Nothing that
     * gather itself varies from run to run, so that two aliases can be compared by it. */
    struct strings environment;

    char *host;
    char *source; /* "layer" or "mesa" */
    char *device;
    char *driver_path;
    char *driver_build_id;
};

/* Returns NULL, or a message for the caller to free. A missing file is an error too. */
char *record_read(struct record *record, const char *path);
void record_finish(struct record *record);

#endif
