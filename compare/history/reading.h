/* One workload in one folder: its table, with each pass's samples reduced to a night. */
#ifndef UTC_READING_H
#define UTC_READING_H

#include "compare/analysis/analysis.h"
#include "compare/history/changes.h"

/* What every reading shares. The catalogs' aliases are the folders. */
struct reading_source {
    const struct analysis_options *options;
    struct catalog catalogs[SIDES]; /* of the alias that is followed, and of any fixed build */
    bool has_fixed_build;
};

struct reading {
    const char *workload, *folder;
    struct matching table; /* empty if the alias that is followed has no samples */
    struct night gpu_time;
    struct night *passes; /* beside the table's */
    struct record record; /* of its first run, which is left for the caller */
    struct strings warnings;
    struct strings gaps; /* why runs are missing, in words that other folders may share */
};

/* Takes a reading that has only its workload and folder. Safe on several threads. */
void reading_init(struct reading *reading, const struct reading_source *source);
/* Accepts a zeroed reading. */
void reading_finish(struct reading *reading);

#endif
