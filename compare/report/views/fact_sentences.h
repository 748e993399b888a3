/* What differs in the work and the shaders, in words; NULL where there is nothing to say. */
#ifndef UTC_FACT_SENTENCES_H
#define UTC_FACT_SENTENCES_H

#include "compare/analysis/result.h"

/* "same work; fragment shader: VGPRs 64 → 96" */
const char *describe_pass_facts(const struct finding *pass);
/* The caveat for counts that two drivers made, or that depend on the size of tiles. */
const char *describe_counting(const struct workload *workload);
/* "fragment shader of sky edited (20 → 35 SPIR-V instructions)", over all workloads. */
const char *describe_edited_shaders(const struct comparison *comparison);
/* "VGPRs 64 → 96, Spilled VGPRs 0 → 12", with at most so many statistics. */
const char *describe_shader_change(const struct shader_pair *shader, size_t most);
const char *describe_shader_statistics(const struct shader_pair *shader); /* "VGPRs 64", of A */
NEVER_NULL const char *describe_shader(const struct shader_pair *shader); /* "fragment shader" */
/* Its debug name, or else the hashes of its code. */
NEVER_NULL const char *describe_pipeline(const struct pipeline_pair *pair);

#endif
