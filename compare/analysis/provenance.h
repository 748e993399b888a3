#ifndef UTC_PROVENANCE_H
#define UTC_PROVENANCE_H

#include "compare/analysis/loaded_run.h"

/* What one alias of one workload ran on. A string that is not known is NULL. */
struct provenance {
    char *device;
    char *driver; /* its name and version */
    char *driver_path;
    char *driver_build_id;
    char *host;
    bool has_record; /* without one, all that follows is empty. The record explains each */
    struct strings command, command_template, wrapper, vars, environment;
    struct strings flags; /* those of utc-gather that decide what is timed, with their values */
    struct record_inputs inputs;
    char *sweep;
};

void provenance_init(struct provenance *provenance, const struct loaded_run *run);
void provenance_finish(struct provenance *provenance);

#endif
