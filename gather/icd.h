/* Finds a bad --icd before the first run. */
#ifndef UTC_GATHER_ICD_H
#define UTC_GATHER_ICD_H

#include "gather/alias.h"

/* Exits unless the manifests are sound and, with load, their driver offers a device. */
void icd_check(const struct alias *alias, bool load);

/* The driver is tried in a second copy of this program, which has the alias's environment and may
 * crash. Call this first in main: in that copy it does the trial and exits. */
void icd_answer_probe(void);

#endif
