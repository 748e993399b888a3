/*
 * What the inspecting runs of a workload agree on. An output that they all have needs only its
 * checksum. Any other is disputed, and a report needs its contents.
 */
#ifndef UTC_GATHER_AGREEMENT_H
#define UTC_GATHER_AGREEMENT_H

#include <stdbool.h>
#include <stdint.h>

/* Writes UTC_AGREED_FILE into a run's findings, for the runs that the workload's folder has now.
 * Returns false with errno set. */
bool agreement_write(const char *folder, const char *findings);

/* Whether that run passed over contents which are disputed now, and which no other run has stored.
 * Making the run once more would store them. */
bool inspections_lack_contents(const char *folder, const char *alias, uint32_t run);

/* Takes the traces of an earlier run and of one that should repeat it. Returns NULL if they have
 * the same shaders and outputs, or else a phrase such as "its shaders differ" for the caller to
 * free. What the earlier run's twin, which may be NULL, does not agree on is left out. */
char *inspections_differ(const char *earlier, const char *repeated, const char *twin);

#endif
