/* The words that the layer writes and the tools read. Header only: the layer links libc alone. */
#ifndef UTC_VOCABULARY_H
#define UTC_VOCABULARY_H

#include "common/inspect_vocabulary.h"

#define UTC_LAYER_NAME "VK_LAYER_UTC_trace"

#define UTC_ENV_TRACEFILE "UTC_TRACEFILE"
#define UTC_ENV_EVENTS "UTC_EVENTS"
#define UTC_ENV_FRAME_END "UTC_FRAME_END"
#define UTC_ENV_FRAMES "UTC_FRAMES"
#define UTC_ENV_SERIALIZE "UTC_SERIALIZE"
#define UTC_ENV_GROUPS "UTC_GROUPS"
#define UTC_ENV_NO_VSYNC "UTC_NO_VSYNC"
#define UTC_ENV_NO_REPLACE "UTC_NO_REPLACE"
#define UTC_ENV_TURNS "UTC_TURNS"
#define UTC_ENV_LOADED "UTC_LOADED"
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

/* One for each submitted batch, whichever kinds are timed. Its time is the batch's start. */
#define UTC_ROW_BATCH "batch"
#define UTC_BATCH_DURATION "duration_ns"
/* As the whole of UTC_EVENTS, it asks for those rows alone. */
#define UTC_EVENTS_BATCH "batch"

/* The folder of the runs that are made with UTC_GROUPS, once the timestamps around passes have
 * made GPU time longer by more than this share. */
#define UTC_VARIANT_GROUPS "groups"
#define UTC_MUCH_DISTURBED 0.1

/* On a turn row: for how long the process had no turn before this one. */
#define UTC_TURN_PARKED "parked_ns"

/* Before the first span of each turn, when processes take turns on the GPU. */
#define UTC_ROW_TURN "turn"

/* The present mode that the program asked for, the one it got, and 1 if that waits for a display.
 */
#define UTC_ROW_SWAPCHAIN "swapchain"
#define UTC_SWAPCHAIN_ASKED "asked"
#define UTC_SWAPCHAIN_MODE "mode"
#define UTC_SWAPCHAIN_CAPPED "capped"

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
#define UTC_DEVICE_STATISTICS "statistics"     /* 1 if the driver gives those of its compiler */
#define UTC_DEVICE_COMPILE_TIME "compile_time" /* 1 if the trace has rows for all compiling */

#endif
