/* What an inspection found, as JSON. Each function that returns a value gives a new reference. */
#ifndef UTC_JSON_FACTS_H
#define UTC_JSON_FACTS_H

#include "compare/analysis/shaders.h"
#include "compare/report/formats/json_value.h"

/* Adds counts, pipelines and picture to the object of a pass. With files, also their paths. */
void json_put_facts(json_t *object, const struct finding *pass, bool with_files);
json_t *json_workload_picture(const struct workload *workload);
json_t *json_comparison_picture(const struct comparison *comparison);
/* Every picture of the list, with its files. */
json_t *json_shots(const struct shot_list *shots, const struct workload_facts *facts);
json_t *json_statistics(const struct inspected_executable *executable);
json_t *json_shader_summary(const struct shader_summary *summary, const struct criteria *criteria);

#endif
