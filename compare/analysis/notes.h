/* What there is to say about the workloads besides their verdicts. The same sentence about many
 * workloads is said once. */
#ifndef UTC_NOTES_H
#define UTC_NOTES_H

#include "common/array.h"

enum note_level { NOTE_INFO, NOTE_WARNING, NOTE_MISSING };

struct note {
    enum note_level level;
    char *text;
    size_t count;             /* those of like notes add up */
    const char *noun, *after; /* static; NULL without a count */
    struct strings workloads;
};

struct notes {
    struct note *items;
    size_t len, capacity;
};

PRINTF_LIKE(3, 4)
void notes_add(struct notes *notes, enum note_level level, const char *format, ...);
/* "Left out" + "3 frames" + "as warm-up.", unless count is 0. */
void notes_count(struct notes *notes, enum note_level level, const char *before, size_t count,
                 const char *noun, const char *after);

/* Adds the notes about one workload to those about all. */
void notes_merge(struct notes *all, const struct notes *some, const char *workload);
/* A note that is not about all of the workloads names those it is about. */
void notes_write(const struct notes *all, enum note_level level, size_t workloads,
                 struct strings *sentences);
void notes_finish(struct notes *notes);

#endif
