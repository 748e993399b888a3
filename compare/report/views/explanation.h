/* All that is known of one pass, as a document: explain prints it, and the page records it. */
#ifndef UTC_EXPLANATION_H
#define UTC_EXPLANATION_H

#include "compare/analysis/result.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/formats/output.h"

struct explained_pass {
    const struct result *result;
    const struct comparison *comparison;
    const struct workload *workload;
    const struct finding *pass;
};

/* draws may be NULL. Without --all, long lists are cut, and say so. */
void explanation_write(struct output *output, const struct explained_pass *subject,
                       const struct findings *draws);

/* ---- explanation_json.c ---- */

/* Adds members to an open object, and a warning for each file that cannot be read. */
void explanation_write_json(struct json_stream *stream, const struct explained_pass *subject,
                            const struct findings *draws, struct strings *warnings);

#endif
