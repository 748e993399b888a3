/* A comparison as JSON, which docs/schema/compare.schema.json describes. Each function that returns
 * a value gives a new reference. */
#ifndef UTC_JSON_H
#define UTC_JSON_H

#include "compare/report/formats/output.h"
#include "compare/report/views/json_findings.h"

/* chosen has the rows that the table flags act on. */
void json_write_result(struct output *output, const struct result *result,
                       const struct table *chosen);

/* Each takes a struct change_row. */
json_t *json_sum_row(const void *item);
json_t *json_metric_row(const void *item);
json_t *json_workload_row(const void *item);
json_t *json_candidate_row(const void *item);

json_t *json_workload_side(const struct workload_side *side);

#endif
