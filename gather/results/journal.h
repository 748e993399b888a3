/* The command line of an unfinished gather, kept in its results so that --resume needs no more. */
#ifndef UTC_GATHER_JOURNAL_H
#define UTC_GATHER_JOURNAL_H

#include "gather/settings.h"

struct journal {
    char *path;
    struct strings words; /* the working folder, then argv, then NULL */
    char *results;
};

/* Where the settings only say to resume: replaces them with those of the newest unfinished gather
 * that has their aliases and shard, and enters its folder. They then point into the journal. */
void journal_recall(struct journal *journal, struct settings *settings, char **argv);
/* Starts a journal, or adds argv to the one that was recalled. Key tells this gather from others in
 * the folder. */
void journal_write(struct journal *journal, const char *results, uint64_t key, char **argv);
void journal_remove(struct journal *journal);
void journal_finish(struct journal *journal);

#endif
