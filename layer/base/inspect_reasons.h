/* Why an inspecting run lacks something. docs/inspect.md explains each. */
#ifndef UTC_LAYER_INSPECT_REASONS_H
#define UTC_LAYER_INSPECT_REASONS_H

#define INSPECT_REASONS(X)                                                                         \
    X(NO_STATISTICS_QUERY, "no_statistics_query")                                                  \
    X(APPLICATION_QUERY, "application_query")                                                      \
    X(MESH_SHADING, "mesh_shading")                                                                \
    X(KIND_OF_WORK, "kind_of_work")                                                                \
    X(NO_RESULT, "no_result")                                                                      \
    X(DRIVER_DATA, "driver_data")                                                                  \
    X(NO_EXECUTABLE_PROPERTIES, "no_executable_properties")                                        \
    X(PIPELINE_BINARY, "pipeline_binary")                                                          \
    X(SHADER_OBJECT, "shader_object")                                                              \
    X(DEFERRED, "deferred")                                                                        \
    X(NO_SPIRV, "no_spirv")                                                                        \
    X(NOT_TEXT, "not_text")                                                                        \
    X(NOT_STORED, "not_stored")                                                                    \
    X(READ_ONLY, "read_only")                                                                      \
    X(MULTISAMPLED, "multisampled")                                                                \
    X(TRANSIENT, "transient")                                                                      \
    X(UPLOAD, "upload")                                                                            \
    X(AT_FRAME_END, UTC_REASON_AT_FRAME_END)                                                       \
    X(NOT_KEPT, UTC_REASON_NOT_KEPT)                                                               \
    X(ALIASED, "aliased")                                                                          \
    X(OTHER_QUEUE, "other_queue")                                                                  \
    X(WORK_LIMIT, "work_limit")                                                                    \
    X(FORMAT, "format")                                                                            \
    X(IMAGE_USAGE, "image_usage")                                                                  \
    X(IMAGE_KIND, "image_kind")                                                                    \
    X(TOO_LARGE, "too_large")                                                                      \
    X(RECORDED_EARLY, "recorded_early")                                                            \
    X(MEMORY_LIMIT, UTC_REASON_MEMORY_LIMIT)                                                       \
    X(DISK_LIMIT, UTC_REASON_DISK_LIMIT)                                                           \
    X(CANNOT_WRITE, UTC_REASON_CANNOT_WRITE)

#endif
