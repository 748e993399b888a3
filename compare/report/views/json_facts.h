/* What an inspection found, as JSON. Each function that returns a value gives a new reference. */
#ifndef UTC_JSON_FACTS_H
#define UTC_JSON_FACTS_H

#include "compare/analysis/result.h"
#include "compare/report/formats/json_value.h"

/* Adds counts, pipelines and picture to the object of a pass. With files, also their paths. */
void json_put_facts(json_t *object, const struct finding *pass, bool with_files);
json_t *json_statistics(const struct shader_pair *shader, enum side side);
json_t *json_judgement(const struct judgement *judgement);
json_t *json_workload_picture(const struct workload *workload);
json_t *json_comparison_picture(const struct comparison *comparison);

#endif
