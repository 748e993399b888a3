/* What earlier gathers left in one workload's folder. */
#ifndef UTC_GATHER_HISTORY_H
#define UTC_GATHER_HISTORY_H

#include "common/record.h"

struct history {
    /* One for each alias, from its last gather: of a run that succeeded, if any did. */
    ARRAY(struct record) records;
    struct strings traced;   /* the aliases that have a trace, with or without a record */
    struct strings problems; /* of records that could not be read */
};

/* Folder is the workload's, or one of those that its runs were moved aside to. */
void history_init(struct history *history, const char *folder, const char *workload);
void history_finish(struct history *history);
/* NULL if the alias has no record. */
const struct record *history_find(const struct history *history, const char *alias);

/* Whether a began after b, or b is NULL. */
bool history_is_later(const struct record *a, const struct record *b);

#endif
