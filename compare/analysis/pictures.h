/* Whether B writes what A does, for each pass and workload that was inspected. */
#ifndef UTC_PICTURES_H
#define UTC_PICTURES_H

#include "compare/analysis/result.h"

/* Judges every shot, on all cores, and then gives each pass its facts as params. */
void pictures_judge(struct result *result);

/* The worst verdict among its outputs, with a reason if there are none. */
struct judgement pass_picture(const struct finding *pass);
struct judgement workload_picture(const struct workload *workload);
/* The worst of its workloads' verdicts. It is identical or close only if all were judged. */
enum picture_verdict comparison_picture_verdict(const struct comparison *comparison);
/* Whether any output is different, or varies in B alone. */
bool comparison_picture_differs(const struct comparison *comparison);
bool comparison_is_inspected(const struct comparison *comparison); /* in any part */
/* The pass that wrote it, or NULL. */
const struct finding *shot_pass(const struct shot *shot, const struct workload *workload);

/* The picture part of the gate. Returns whether the workload breaks the limit, which with exact is
 * any difference at all. Adds to gaps a clause for what could hide a difference. */
bool workload_breaks_picture_gate(const struct workload *workload, bool exact,
                                  struct strings *gaps);
/* The first output that breaks that limit, or NULL. */
const struct shot *workload_picture_breach(const struct workload *workload, bool exact);

#endif
