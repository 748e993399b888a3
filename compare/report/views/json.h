/* A comparison as JSON. docs/schema/compare.schema.json describes it. */
#ifndef UTC_JSON_H
#define UTC_JSON_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"

void json_write_result(struct output *output, const struct result *result,
                       const struct table *table);

#endif
