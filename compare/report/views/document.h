/* The report for people. It is written once, here: text and Markdown print it, and JSON and the
 * page hold a recording of it. */
#ifndef UTC_DOCUMENT_H
#define UTC_DOCUMENT_H

#include "compare/report/formats/output.h"
#include "compare/report/views/tables.h"

/* only is one of the result's comparisons, or NULL for them all. chosen is the table that the table
 * flags asked for, which stands in for the passes, or NULL. */
void document_write(struct output *output, const struct result *result,
                    const struct comparison *only, const struct table *chosen);
/* Its lines and tables, as a JSON array. */
json_t *document_record(const struct result *result, const struct comparison *only,
                        const struct report_options *options);

#endif
