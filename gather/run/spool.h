/* The hidden folder in which each process of one run writes a trace of its own. */
#ifndef UTC_GATHER_SPOOL_H
#define UTC_GATHER_SPOOL_H

#include "gather/run/scan.h"

struct spool {
    char *folder;
    char *findings; /* within it, where an inspecting layer leaves shaders and raw pictures */
    ARRAY(struct scan) traces;
    int descriptor; /* of the folder, if spool_offer_manifest needed one; else 0 */
};

/* Clears away what a killed gather left there. Returns false with errno set. */
bool spool_init(struct spool *spool, const char *workload_folder, const char *alias);
void spool_empty(const struct spool *spool);
/* Deletes the folder, with any trace still in it. */
void spool_finish(struct spool *spool);

/* Writes the layer's manifest into the spool, which any process that writes a trace can see.
 * Returns a name without colons for the spool's folder, for the caller to free, or NULL with errno
 * set. */
char *spool_offer_manifest(struct spool *spool, const char *text);

/* The path to give a writer, in which %p stands for its process id. The caller frees it. */
NEVER_NULL char *spool_pattern(const struct spool *spool);

/* The real workload's trace, taken to be the one with most spans, or NULL if there is none. It is
 * valid until the next update. */
struct scan *spool_busiest(const struct spool *spool);
/* Catches up with the writers, and returns the busiest trace. */
struct scan *spool_update(struct spool *spool);
/* The process that wrote a trace, or 0 if its name does not tell. */
pid_t spool_writer(const struct scan *trace);
bool spool_writer_lives(const struct scan *trace);
/* Any trace counts, since the one that was cut may no longer be the busiest. */
bool spool_lost_rows(const struct spool *spool);
bool spool_is_full(const struct spool *spool);

/* Moves all traces but one to FOLDER/STEM.PID.csv, and adds those names. */
void spool_move_rest(struct spool *spool, const struct scan *except, const char *folder,
                     const char *stem, struct strings *names);

#endif
