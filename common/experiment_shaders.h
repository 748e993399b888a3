/* The shaders that workloads ran, as their inspecting runs show them. These are what an experiment
 * can alter. Where one had been replaced already, the program's own is listed. */
#ifndef UTC_EXPERIMENT_SHADERS_H
#define UTC_EXPERIMENT_SHADERS_H

#include "common/experiment_vocabulary.h"
#include "common/inspection.h"
#include "common/row.h"
#include "common/spirv_tools.h"

/* In a folder of sources: holds each file as it was written, so that edits can be told. */
#define SOURCES_UNEDITED ".unedited"

struct used_shader {
    char *hash;
    char *name; /* for its file: that of its pipeline or workload, a hyphen and the hash */
    char *path; /* of its SPIR-V */
    struct strings pipelines; /* the shaders= of those that use it, by which reports name them */
    uint64_t invocations;     /* 0 if they were not counted */
    ARRAY(uint64_t) frames;   /* in which it ran */
    bool checked;             /* the outputs of one of those frames were kept */
};

/* A zeroed list is empty. */
struct used_shaders {
    struct used_shader *items;
    size_t len, capacity;
    struct strings checked_frames; /* of all the inspections */
};

/* Adds those of every inspected alias, in one workload or, given NULL, in all. */
void used_shaders_add(struct used_shaders *shaders, const char *results, const char *workload);
/* NULL if it is not listed. */
const struct used_shader *used_shaders_find(const struct used_shaders *shaders, const char *hash);
void used_shaders_finish(struct used_shaders *shaders);

/* The hash that ends the name of a source, as in blur-HASH.frag, for the caller to free; or NULL.
 */
char *source_file_hash(const char *file);
/* Whether the name is that of a source. If so its language is given, unless that is NULL. */
bool source_file_language(const char *file, enum shader_language *language);

/* Calls back for each row of a trace that the layer wrote. False if it cannot be opened. */
bool rows_visit(const char *path, void (*visit)(void *data, const struct row *row), void *data);

#endif
