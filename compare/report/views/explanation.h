/* All that is known of one pass, as a document: explain prints it, and the page records it. */
#ifndef UTC_EXPLANATION_H
#define UTC_EXPLANATION_H

#include "compare/report/formats/output.h"
#include "compare/report/views/json_findings.h"

/* Without --all, long lists are cut, and say so. */
void explanation_write(struct output *output, const struct change_row *row);
/* explanation_json.c: the same as a new object. It adds a warning for each file that cannot be
 * read. */
json_t *explanation_json(const struct change_row *row, struct strings *warnings);

#endif
