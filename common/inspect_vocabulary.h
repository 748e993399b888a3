/* The words of an inspecting run. Header only: the layer links libc alone. */
#ifndef UTC_INSPECT_VOCABULARY_H
#define UTC_INSPECT_VOCABULARY_H

#define UTC_ENV_INSPECT "UTC_INSPECT"
#define UTC_ENV_INSPECT_FRAMES "UTC_INSPECT_FRAMES"
#define UTC_ENV_INSPECT_LIMIT "UTC_INSPECT_LIMIT"

/* The rows of an inspecting run, which docs/results.md defines. They belong to no span's time. */
#define UTC_INSPECT_ROW_PREFIX "inspect_"
#define UTC_ROW_COUNTS UTC_INSPECT_ROW_PREFIX "counts"
#define UTC_ROW_USE UTC_INSPECT_ROW_PREFIX "use"
#define UTC_ROW_PICTURE UTC_INSPECT_ROW_PREFIX "picture"
#define UTC_ROW_PIPELINE UTC_INSPECT_ROW_PREFIX "pipeline"
#define UTC_ROW_STAGE UTC_INSPECT_ROW_PREFIX "stage"
#define UTC_ROW_EXECUTABLE UTC_INSPECT_ROW_PREFIX "executable"
#define UTC_ROW_STATISTIC UTC_INSPECT_ROW_PREFIX "statistic"
#define UTC_ROW_DISASSEMBLY UTC_INSPECT_ROW_PREFIX "disassembly"
#define UTC_PARAM_ID "id"     /* of a span or a pipeline, for other rows to refer to */
#define UTC_PARAM_FILE "file" /* the hash that names a stored file */
#define UTC_PARAM_NOT_AVAILABLE "not_available"
#define UTC_REASON_MEMORY_LIMIT "memory_limit"
#define UTC_REASON_DISK_LIMIT "disk_limit"
#define UTC_REASON_CANNOT_WRITE "cannot_write"

/* The layer writes each kind of file into one folder, as HASH and then this suffix. */
enum stored_kind { STORED_SHADER, STORED_DISASSEMBLY, STORED_PICTURE, STORED_KINDS };
#define UTC_STORED_SUFFIXES ".spv", ".txt", ".raw"

/* In MiB. The default is enough for four frames of a game at 1920 by 1080. */
enum { UTC_INSPECT_DEFAULT_LIMIT = 2048, UTC_INSPECT_HIGHEST_LIMIT = 1 << 20 };

#define UTC_COUNTERS(X)                                                                            \
    X(VERTICES, "vertices")                                                                        \
    X(PRIMITIVES, "primitives")                                                                    \
    X(FRAGMENTS, "fragment_invocations")                                                           \
    X(COMPUTE, "compute_invocations")
#define X(id, name) COUNTER_##id,
enum work_counter { UTC_COUNTERS(X) COUNTERS };
#undef X

/* The largest picture, which is 8192 by 8192. As four floats a pixel it takes 1 GiB. */
#define UTC_PICTURE_MOST_PIXELS (1 << 26)

#endif
