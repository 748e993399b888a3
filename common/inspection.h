/* What one inspecting run found, as docs/results.md describes it. Its spans themselves are read as
 * any trace's are, and their id= param leads to what is here. */
#ifndef UTC_INSPECTION_H
#define UTC_INSPECTION_H

#include "common/map.h"
#include "common/record.h"
#include "common/results.h"
#include "common/vocabulary.h"

/* In a workload's folder, or in one that its runs were moved aside to. */
#define INSPECTION_FOLDER "inspect"
/* What differs between an alias's own two runs is unstable, whatever the other alias shows. */
enum { INSPECTION_RUNS = 2 };

/* The reason of a dispatch in an inspection that saw only attachments. */
#define INSPECTION_ATTACHMENTS_ONLY "attachments_only"

/* All strings below belong to the inspection and may be any text. One that is missing is NULL. A
 * reason is a word from docs/inspect.md, and is NULL unless something is not available. */

/* Either a hash, of 16 hex digits, or a reason. Equal hashes mean equal contents. */
struct stored_file {
    const char *hash, *reason;
};

/* A counter that does not apply, as vertices do not to a dispatch, is unknown without a reason. */
struct counts {
    struct record_amount of[COUNTERS];
    const char *reason;
};

/* The draws of one pipeline within a pass, or the one command that a span is. */
struct inspected_use {
    uint32_t pipeline; /* into pipelines; MAP_NONE if it is not known */
    const char *name;  /* as pipeline= has it in a trace */
    uint64_t draws;    /* 0 for a dispatch or a ray launch */
    struct counts counts;
};

enum output_kind {
    OUTPUT_PICTURE,
    OUTPUT_BUFFER,
    OUTPUT_UNSEEN, /* work whose writes could not be found; it has only its writer and a reason */
};

enum output_aspect { ASPECT_COLOR, ASPECT_DEPTH, ASPECT_STENCIL };

/* One part of an image or a buffer, as some work left it. */
struct inspected_output {
    enum output_kind kind;
    uint64_t frame, context;

    uint32_t span;       /* into spans; MAP_NONE unless a pass or a dispatch wrote it */
    const char *by;      /* UTC_BY_PASS and the like, or the op= of a transfer */
    uint32_t attachment; /* its place among its writer's outputs, or in the list of a present */
    uint32_t layer;      /* counted from the view's first */
    const char *binding; /* "SET.BINDING.INDEX" */
    const char *load_op;

    /* The first two are NULL in an inspection that saw only attachments and presented images. */
    const char *resource, *like, *name;
    uint64_t alike; /* how many such resources its run had created by then; 0 if not known */
    bool swapchain;
    bool whole;         /* it covers its level and slice, or its buffer */
    bool maybe_written; /* shaders could reach it by address or without a binding */
    bool read;          /* later work of the same frame read it */

    enum output_aspect aspect;
    uint32_t level, slice, x, y, width, height;
    const char *format;
    bool opaque; /* presented with no regard to its alpha */

    uint64_t offset, size; /* of a buffer, in bytes */
    enum element element;
    const char *words; /* HEAD:REPEAT, with f for a float and i for any other 32 bits */

    const char *checksum;  /* NULL unless it was seen. It names the file, if any run kept one */
    const char *thumbnail; /* the hash of a stored picture */
    struct stored_file file;

    uint32_t earlier; /* the output before it of the same resource, or MAP_NONE */
};

struct inspected_span {
    uint64_t frame, context;
    struct counts counts;
    bool paints; /* it wrote its attachments with no pipeline, as vkCmdClearAttachments does */
    ARRAY(struct inspected_use) uses; /* in the order of their first draws */
};

struct inspected_stage {
    const char *stage; /* "vertex", "fragment", "compute" and so on */
    const char *entry_point;
    struct stored_file spirv;
    size_t instructions;  /* of its SPIR-V; 0 until the reader of the inspection counts them */
    const char *replaces; /* the hash of the program's own SPIR-V, if an experiment replaced it */
};

struct inspected_statistic {
    const char *name; /* the driver's own, such as "VGPRs" */
    double value;
};

struct inspected_disassembly {
    const char *name; /* the driver's own, such as "NIR Shader(s)" or "Assembly" */
    struct stored_file text;
};

/* A program that the driver compiled from one or more of a pipeline's stages. */
struct inspected_executable {
    const char *name;
    const char *stages; /* joined by + */
    uint64_t subgroup_size;
    ARRAY(struct inspected_statistic) statistics;
    ARRAY(struct inspected_disassembly)
    disassembly; /* from the compiler's first form to its last */
};

/* A pipeline, or a set of shader objects that were bound together. */
struct inspected_pipeline {
    const char *shaders, *variant; /* as a draw or a dispatch has them, the same on any driver */
    const char *name;              /* of its last use that had one */
    bool used;
    ARRAY(struct inspected_stage) stages;
    ARRAY(struct inspected_executable) executables;
    const char *reason; /* why it has no executables */
};

struct inspection {
    struct record record; /* only from inspection_open */
    ARRAY(struct inspected_span) spans;
    ARRAY(struct inspected_pipeline) pipelines; /* in the order of their creation, used or not */
    ARRAY(struct inspected_output)
    outputs; /* of the chosen frames, in the order of their writing */

    bool attachments_only; /* it has the first stored form, which has no other outputs */

    struct map span_places, pipeline_places, text_places, latest_outputs;
    struct strings texts;
};

/* These three give the caller a new string. Folder is the one that holds INSPECTION_FOLDER. */
NEVER_NULL char *inspection_path(const char *folder, const char *alias, uint32_t run,
                                 enum results_file file);
NEVER_NULL char *inspection_stored_folder(const char *folder, enum stored_kind kind);
NEVER_NULL char *inspection_stored_path(const char *folder, enum stored_kind kind,
                                        const char *hash);

enum inspection_state {
    INSPECTION_MISSING,
    INSPECTION_STALE, /* it was made for other timed runs of that alias */
    INSPECTION_CURRENT,
};

/* Gather_id is that of the alias's timed runs. Fills the record if the run is current; the caller
 * finishes it either way. */
enum inspection_state inspection_check(struct record *record, const char *folder, const char *alias,
                                       uint32_t run, const char *gather_id);

/* Both return NULL, or a message for the caller to free; the inspection is then empty. They are
 * safe on several threads at once. The first refuses a run that is not current. */
char *inspection_open(struct inspection *inspection, const char *folder, const char *alias,
                      uint32_t run, const char *gather_id);
char *inspection_read(struct inspection *inspection, const char *trace_path);
/* Frees what is known of the spans, which is most of it, and keeps the rest. */
void inspection_drop_spans(struct inspection *inspection);
void inspection_finish(struct inspection *inspection);

/* Takes the id= of a span in the same trace, or NULL. Returns NULL if nothing is known of it. */
const struct inspected_span *inspection_find_span(const struct inspection *inspection,
                                                  const char *id);

bool inspected_output_is_by(const struct inspected_output *output, const char *by);

/* Calls back for every file that it refers to, or has a reason in place of. A file with both a hash
 * and a reason was not stored by this run, but may have been by another. The output is NULL for
 * code, and for a thumbnail has the thumbnail's size. */
typedef void inspection_visitor(void *data, enum stored_kind kind, struct stored_file file,
                                const struct inspected_output *output);
void inspection_visit_files(const struct inspection *inspection, inspection_visitor *visit,
                            void *data);

#endif
