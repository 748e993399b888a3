/* What differs in a pass's work and shaders, in words. Each function gives the caller a new string,
 * or NULL where there is nothing to say. It holds application text as it came. */
#ifndef UTC_FACT_SENTENCES_H
#define UTC_FACT_SENTENCES_H

#include "compare/analysis/shaders.h"

/* "same work; fragment shader: VGPRs 64 → 96" */
char *describe_pass_facts(const struct finding *pass);
/* "fragment shader of sky edited (20 → 35 SPIR-V instructions)", over all workloads. */
char *describe_edited_shaders(const struct comparison *comparison);
/* "VGPRs 64 → 96, Spilled VGPRs 0 → 12", with at most so many statistics. */
char *describe_shader_change(const struct shader_pair *shader, size_t most);
char *describe_shader_statistics(const struct shader_pair *shader);      /* "VGPRs 64", of A */
NEVER_NULL char *describe_shader_name(const struct shader_pair *shader); /* "fragment shader" */
/* Its debug name, or else the hashes of its code. */
NEVER_NULL char *describe_pipeline(const struct pipeline_pair *pair);

#endif
