/* Passes, events and their sums as JSON. Each function gives a new reference. */
#ifndef UTC_JSON_FINDINGS_H
#define UTC_JSON_FINDINGS_H

#include "compare/report/formats/json_value.h"
#include "compare/report/views/tables.h"

const char *json_side_key(enum side side); /* "a" or "b" */
json_t *json_aliases(const struct result *result, const struct comparison *comparison);
json_t *json_amount(double percent, double ns);
json_t *json_change(const struct change *change);
json_t *json_total(const struct total *total);
/* A time of a whole workload, with its verdict; null unless both sides have it. */
json_t *json_metric(const struct finding *finding);
/* Its key, index and name; null for NULL. */
json_t *json_pass_reference(const struct finding *pass);

/* A pass or an event, from its struct change_row. The second adds its params, and how they differ.
 */
json_t *json_finding(const void *item);
void json_put_params(json_t *object, const void *item);

/* ---- json_facts.c: what an inspection found, as JSON ---- */

/* Adds counts, pipelines and picture to the object of a pass. With files, also their paths. */
void json_put_facts(json_t *object, const struct finding *pass, bool with_files);
json_t *json_statistics(const struct shader_pair *shader, enum side side);
json_t *json_judgement(const struct judgement *judgement);
json_t *json_workload_picture(const struct workload *workload);
json_t *json_comparison_picture(const struct comparison *comparison);

#endif
