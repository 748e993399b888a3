/* The words of an inspecting run. Header only: the layer links libc alone. */
#ifndef UTC_INSPECT_VOCABULARY_H
#define UTC_INSPECT_VOCABULARY_H

#include <stdint.h>

#define UTC_ENV_INSPECT "UTC_INSPECT"
#define UTC_ENV_INSPECT_FRAMES "UTC_INSPECT_FRAMES"
#define UTC_ENV_INSPECT_LIMIT "UTC_INSPECT_LIMIT"

/* The rows of an inspecting run, which docs/inspect.md defines. They belong to no span's time. */
#define UTC_INSPECT_ROW_PREFIX "inspect_"
#define UTC_ROW_COUNTS UTC_INSPECT_ROW_PREFIX "counts"
#define UTC_ROW_USE UTC_INSPECT_ROW_PREFIX "use"
#define UTC_ROW_PICTURE UTC_INSPECT_ROW_PREFIX "picture"
#define UTC_ROW_BUFFER UTC_INSPECT_ROW_PREFIX "buffer"
#define UTC_ROW_READ UTC_INSPECT_ROW_PREFIX "read"
#define UTC_ROW_UNSEEN UTC_INSPECT_ROW_PREFIX "unseen"
#define UTC_ROW_PIPELINE UTC_INSPECT_ROW_PREFIX "pipeline"
#define UTC_ROW_STAGE UTC_INSPECT_ROW_PREFIX "stage"
#define UTC_ROW_EXECUTABLE UTC_INSPECT_ROW_PREFIX "executable"
#define UTC_ROW_STATISTIC UTC_INSPECT_ROW_PREFIX "statistic"
#define UTC_ROW_DISASSEMBLY UTC_INSPECT_ROW_PREFIX "disassembly"
#define UTC_PARAM_ID "id"     /* of a span or a pipeline, for other rows to refer to */
#define UTC_PARAM_FILE "file" /* the hash that names a stored file */
#define UTC_PARAM_NOT_AVAILABLE "not_available"
#define UTC_PARAM_PAINTS "paints" /* how many of a pass's commands wrote with no pipeline */
#define UTC_REASON_MEMORY_LIMIT "memory_limit"
#define UTC_REASON_DISK_LIMIT "disk_limit"
#define UTC_REASON_CANNOT_WRITE "cannot_write"

/*
 * Picture and buffer rows are the outputs, in the order in which they were written. The last one of
 * a frame for some part of a resource is what the frame left there.
 */
#define UTC_PARAM_BY "by" /* one of the words below, or the op= of a transfer */
#define UTC_BY_PASS "pass"
#define UTC_BY_DISPATCH "dispatch" /* or a ray launch */
#define UTC_BY_PRESENT "present"
/* Read back at the end, since no earlier row has all of it. */
#define UTC_BY_FRAME_END "frame_end"
/* A hash of like=, and of how many such resources were created before it. */
#define UTC_PARAM_RESOURCE "resource"
/* A hash of its kind, format and size. */
#define UTC_PARAM_LIKE "like"
/* How many such resources had been created by then. Where two runs agree on it, they number them
 * alike. */
#define UTC_PARAM_ALIKE "alike"
/* Given whenever the output was seen. It also names the file, if any run kept one. */
#define UTC_PARAM_CHECKSUM "checksum"
/* A stored picture, where the whole one was not kept. */
#define UTC_PARAM_THUMBNAIL "thumbnail"
/* Seen, but not known to differ. */
#define UTC_REASON_NOT_KEPT "not_kept"
/* A later row with by=frame_end stands in for it. */
#define UTC_REASON_AT_FRAME_END "at_frame_end"

/* What a buffer's element= may be. Without it or words=, nothing is known of its bytes. */
// clang-format off
#define UTC_ELEMENTS(X) \
    X(F16, "f16", 2) X(F32, "f32", 4) X(F64, "f64", 8) X(UNORM8, "unorm8", 1) \
    X(INT8, "int8", 1) X(INT16, "int16", 2) X(INT32, "int32", 4) X(INT64, "int64", 8)
// clang-format on
#define X(id, name, bytes) ELEMENT_##id,
enum element { ELEMENT_UNKNOWN, UTC_ELEMENTS(X) ELEMENTS };
#undef X

/* A thumbnail has every step-th texel of every step-th row, from the first. */
enum { UTC_THUMBNAIL_SIDE = 160 };
static inline uint32_t thumbnail_step(uint32_t width, uint32_t height)
{
    return ((width > height ? width : height) - 1) / UTC_THUMBNAIL_SIDE + 1;
}

static inline uint32_t thumbnail_side(uint32_t side, uint32_t step)
{
    return (side - 1) / step + 1;
}

/*
 * If UTC_INSPECT's folder has this file, the contents of an output are kept only if its checksum is
 * not in there. It holds rising 64-bit numbers. If it is empty, there is nothing to differ from.
 */
#define UTC_AGREED_FILE "agreed"

/* The layer writes each kind of file into one folder, as HASH and then this suffix. */
enum stored_kind { STORED_SHADER, STORED_DISASSEMBLY, STORED_PICTURE, STORED_BUFFER, STORED_KINDS };
#define UTC_STORED_SUFFIXES ".spv", ".txt", ".raw", ".bin"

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
