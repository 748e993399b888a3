/* Finds a bad --icd before the first run. */
#ifndef UTC_GATHER_ICD_H
#define UTC_GATHER_ICD_H

#include "common/array.h"

/* Exits unless the manifests, joined by colons, are sound. Returns whether this program could load
 * any of their drivers, which it cannot if they are for another word size or processor. */
bool icd_check_manifests(const char *list);
/* Adds the folders that hold those manifests and their drivers. */
void icd_list_folders(struct strings *folders, const char *list);
/* Loads the driver that the environment chooses, and changes the environment to do so. Returns
 * NULL, or what is wrong with the driver. The caller frees *said, the first line that it printed.
 */
const char *icd_probe(struct strings *environment, char **said);

/* The driver is tried in a second copy of this program, which has the alias's environment and may
 * crash. Call this first in main: in that copy it does the trial and exits. */
void icd_answer_probe(void);

#endif
