/* What a report says in words. Each function gives NULL where there is nothing to say. The words
 * hold application text as it came. */
#ifndef UTC_SENTENCES_H
#define UTC_SENTENCES_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"

/* ---- answer.c: the one sentence that a report leads with ---- */

const char *describe_answer(const struct result *result, const struct comparison *comparison);
const char *describe_ranking(const struct result *result); /* the same for several candidates */
/* The line under a candidate: what it ran with, and what its GPU time would hide. */
const char *describe_candidate(const struct comparison *comparison);
/* "frame", or "run" where nothing ends a frame in any workload. */
const char *comparison_unit(const struct comparison *comparison);

/* ---- advice.c: the commands that it offers ---- */

/* "Next: utc-compare explain bloom". comparison is NULL for several. */
const char *advice_next(const struct result *result, const struct comparison *comparison,
                        const struct report_options *options);
/* A shell script that measures it again, for a reader who lacks the results. */
void advice_write_repeat(struct output *output, const struct result *result);

/* ---- sentences.c: all that stands beside the answer ---- */

/* "8 passes: 1 hurt, 1 helped, 6 same (within ±2%)" */
const char *describe_pass_counts(const struct comparison *comparison, double margin);
const char *describe_changed_passes(const struct comparison *comparison); /* "1 helped, 2 hurt" */
const char *describe_pass_verdict(const struct finding *pass); /* "hurt", "helped, less often" */
/* "3", or "0.25 → 0.9" where it changed; nothing for a pass that runs once a frame. */
const char *describe_executions(const struct finding *pass);
const char *describe_times(double per_frame);
/* The line under a pass: what else is known to differ. Without in_full, what an inspection found
 * is left out for a pass whose time and picture are as they were. */
const char *describe_pass_note(const struct finding *pass, bool in_full);
/* Its pipelines, by their names and the start of their shaders' hash. */
const char *describe_pass_shaders(const struct finding *pass);
const char *describe_parent(const struct finding *draw); /* "#2 scene/shadow", the pass it is in */

/* An amount of a metric, in its own unit. */
const char *describe_metric(enum metric metric, double amount);
/* Where its change went and what else changed: as sentences, or as the line under its row. */
void list_workload_facts(struct strings *sentences, const struct workload *workload);
const char *describe_workload_note(const struct workload *workload);

/* The caveats and then the warnings, for a reader who sees no headline. */
struct strings list_warnings(const struct result *result);
/* What the runs could detect. */
const char *describe_sensitivity(const struct comparison *comparison);
/* What a gather that ran until decided left open. */
const char *describe_undecided(const struct comparison *comparison);
/* For these two, only is one of the result's comparisons, or NULL for them all. */
const char *describe_gate(const struct result *result, const struct comparison *only);
const char *describe_evidence(const struct result *result, const struct comparison *only);

/* ---- fact_sentences.c: what differs in the work and the shaders ---- */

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
