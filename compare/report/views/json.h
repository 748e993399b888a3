/* A comparison as JSON, which docs/schema/compare.schema.json describes. */
#ifndef UTC_JSON_H
#define UTC_JSON_H

#include "compare/report/formats/output.h"
#include "compare/report/views/json_findings.h"

/* chosen has the rows that the table flags act on. */
void json_write_result(struct output *output, const struct result *result, struct table *chosen);

/* Each gives a new reference. */
json_t *json_workload(const struct workload *workload);
json_t *json_workload_side(const struct workload_side *side);
json_t *json_candidate(const struct result *result, const struct comparison *comparison);

/* ---- exports.c: --export-dir, the same objects as whole tables of CSV ---- */

void exports_write(const struct result *result, const struct report_options *options);
/* A row for each, by rank. */
struct table exports_candidates(const struct result *result);

#endif
