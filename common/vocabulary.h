/* The words that the layer writes and the tools read. Header only: the layer links libc alone. */
#ifndef UTC_VOCABULARY_H
#define UTC_VOCABULARY_H

#define UTC_LAYER_NAME "VK_LAYER_UTC_trace"

#define UTC_ENV_TRACEFILE "UTC_TRACEFILE"
#define UTC_ENV_EVENTS "UTC_EVENTS"
#define UTC_ENV_FRAME_END "UTC_FRAME_END"
#define UTC_ENV_FRAMES "UTC_FRAMES"
#define UTC_ENV_SERIALIZE "UTC_SERIALIZE"
#define UTC_ENV_NO_REPLACE "UTC_NO_REPLACE"
#define UTC_ENV_TURNS "UTC_TURNS"
#define UTC_ENV_INSPECT "UTC_INSPECT"
#define UTC_ENV_INSPECT_FRAMES "UTC_INSPECT_FRAMES"
#define UTC_ENV_INSPECT_LIMIT "UTC_INSPECT_LIMIT"
#define UTC_ENV_DISABLE "UTC_DISABLE"

#define UTC_TRACE_HEADER "frame,batch,time_ns,event,"

/*
 * A trace that has lost rows has this bit in its mode: the sticky bit, from <sys/stat.h>. Setting
 * it needs no space, so it works on a disk that is too full for any message.
 */
#define UTC_TRACE_CUT_MODE S_ISVTX

/* Each kind is written as a start_NAME row and an end_NAME row. */
#define UTC_KINDS(X)                                                                               \
    X(RENDER_PASS, "render_pass")                                                                  \
    X(COMPUTE, "compute")                                                                          \
    X(TRACE_RAYS, "trace_rays")                                                                    \
    X(ACCEL_BUILD, "accel_build")                                                                  \
    X(TRANSFER, "transfer")                                                                        \
    X(LABEL, "label")                                                                              \
    X(CMD_BUFFER, "cmd_buffer")                                                                    \
    X(DRAW, "draw")                                                                                \
    X(CPU_RECORD, "cpu_record")                                                                    \
    X(CPU_SUBMIT, "cpu_submit")                                                                    \
    X(CPU_PIPELINE, "cpu_pipeline")

/* Kinds whose names start with this are on the CPU's clock, and are never GPU time. */
#define UTC_CPU_KIND_PREFIX "cpu_"
/* In UTC_EVENTS, this stands for all of them. */
#define UTC_EVENTS_CPU "cpu"

/* Params that say which work a span is. docs/layer.md defines them. */
#define UTC_PARAM_PIPELINE "pipeline"
#define UTC_PARAM_VARIANT "variant"
#define UTC_PARAM_TARGET "target"

/* On the end row of a label that began in an earlier batch. Both its rows have one batch number. */
#define UTC_PARAM_OUTLASTS "outlasts_batch"

/* Work that ran but has no time: kind=, count=, reason=, and a single span's own params. */
#define UTC_ROW_UNMEASURED "unmeasured"
#define UTC_REASON_DEVICE_LOST "device_lost"

/* What creating pipelines and shaders has added since the last such row. Sum them for a process. */
#define UTC_ROW_COMPILED "compiled"
#define UTC_COMPILED_PIPELINES "pipelines"
#define UTC_COMPILED_SHADERS "shaders"
#define UTC_COMPILED_DURATION "duration_ns"

/* Before the first span of each turn, when processes take turns on the GPU. */
#define UTC_ROW_TURN "turn"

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

/* str= names a label that was inserted while the one in UTC_FRAME_END had ended no frame. */
#define UTC_ROW_INSERTED_LABEL "inserted_label"

/* One row for each device, before its first span. */
#define UTC_ROW_DEVICE "device"
#define UTC_DEVICE_NAME "name"
#define UTC_DEVICE_DRIVER "driver"
#define UTC_DEVICE_DRIVER_INFO "driver_info"
#define UTC_DEVICE_DRIVER_PATH "driver_path"
#define UTC_DEVICE_DRIVER_BUILD_ID "driver_build_id"
#define UTC_DEVICE_VENDOR_ID "vendor_id"
#define UTC_DEVICE_DEVICE_ID "device_id"
#define UTC_DEVICE_APPLICATION "application"
#define UTC_DEVICE_ENGINE "engine"
#define UTC_DEVICE_EVENTS "events"
#define UTC_DEVICE_FRAME_END "frame_end"
#define UTC_DEVICE_FRAMES "frames"
#define UTC_DEVICE_SERIALIZE "serialize"
#define UTC_DEVICE_COMPILE_TIME "compile_time" /* 1 if the trace has rows for all compiling */

#endif
