#include "layer/inspect/pipeline_rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/experiment_vocabulary.h"
#include "layer/base/hash.h"
#include "layer/base/system.h"
#include "layer/inspect/inspector.h"
#include "layer/write/stored_file.h"
#include "layer/write/tracefile.h"

/* One pipeline's rows on their way to the trace. */
struct rows {
    struct device *device;
    uint64_t id;
    struct csv_writer writer;
};

static void write_now(void *data, const char *text, size_t length)
{
    static const atomic_bool application_waits = true;
    struct held_signals held;
    (void)data;
    system_hold_signals(&held);
    tracefile_write(text, length, &application_waits);
    system_release_signals(&held);
}

/* Writes the first row. The hashes are sums over the stages. NULL if memory ran out. */
static struct rows *rows_create(struct device *device, uint64_t shaders, uint64_t variant,
                                enum reason why_no_statistics)
{
    /* All devices write one trace. */
    static _Alignas(8) _Atomic uint64_t last_id;
    struct rows *rows = calloc(1, sizeof *rows);
    if (!rows)
        return NULL;
    rows->device = device;
    rows->id = ++last_id;
    rows->writer.sink = write_now;

    csv_row_begin(&rows->writer, (struct position){0}, UTC_ROW_PIPELINE);
    csv_row_number(&rows->writer, UTC_PARAM_ID, rows->id);
    if (shaders)
        csv_row_hash(&rows->writer, "shaders", hash_set(&shaders, 1));
    if (variant)
        csv_row_hash(&rows->writer, UTC_PARAM_VARIANT, variant);
    csv_row_end(&rows->writer, why_no_statistics);
    return rows;
}

/* Returns the id. */
static uint64_t rows_destroy(struct rows *rows)
{
    uint64_t id = rows->id;
    csv_writer_flush(&rows->writer);
    free(rows);
    return id;
}

static struct csv_writer *begin_row(struct rows *rows, const char *event)
{
    csv_row_begin(&rows->writer, (struct position){0}, event);
    csv_row_number(&rows->writer, UTC_PARAM_PIPELINE, rows->id);
    return &rows->writer;
}

static void stages_param(struct csv_writer *writer, const char *key, VkShaderStageFlags stages)
{
    static const char *const names[] = {
        "vertex",       "tess_control", "tess_evaluation", "geometry", "fragment",    "compute",
        "task",         "mesh",         "raygen",          "any_hit",  "closest_hit", "miss",
        "intersection", "callable"};
    char text[VALUE_SIZE] = "", *end = text;
    for (unsigned bit = 0; bit < 32; bit++) {
        if (stages >> bit & 1)
            end = stpcpy(stpcpy(end, end > text ? "+" : ""),
                         bit < COUNT_OF(names) ? names[bit] : "other");
    }
    csv_row_text(writer, key, text);
}

static void write_stages(struct rows *rows, const struct pipeline *pipeline)
{
    vector_each (stage, &pipeline->stages) {
        struct csv_writer *writer = begin_row(rows, UTC_ROW_STAGE);
        stages_param(writer, "stage", stage->bit);
        csv_row_text(writer, "entry_point", stage->entry_point ? stage->entry_point : "main");
        const struct module *module = stage->module;
        if (module->replacement && !module->why_unsaved)
            csv_row_hash(writer, UTC_PARAM_REPLACES, module->code);
        csv_row_end_with_file(writer, module->replacement ? module->replacement : module->code,
                              module->why_unsaved);
    }
}

/*
 * The three lists of VK_KHR_pipeline_executable_properties are asked for alike. This makes an array
 * for one, with room for `count` items of that type. NULL if it is empty or memory ran out.
 */
static void *list_create(uint32_t count, size_t size, VkStructureType type)
{
    char *items = count ? calloc(count, size) : NULL;
    for (uint32_t i = 0; items && i < count; i++)
        memcpy(items + i * size, &type, sizeof type);
    return items;
}

/* In millionths, since printf would take its decimal point from the application's locale. */
static bool format_real(char *text, size_t size, double value)
{
    const double million = 1e6, largest = 1e12;
    double magnitude = value < 0 ? -value : value;
    if (!(magnitude < largest))
        return false;
    uint64_t millionths = (uint64_t)(magnitude * million + 0.5);
    snprintf(text, size, "%s%" PRIu64 ".%06" PRIu64, value < 0 ? "-" : "",
             millionths / (uint64_t)million, millionths % (uint64_t)million);
    return true;
}

static bool format_value(char *text, size_t size, const VkPipelineExecutableStatisticKHR *statistic)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return snprintf(text, size, "%d", statistic->value.b32 != 0) > 0;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return snprintf(text, size, "%" PRId64, statistic->value.i64) > 0;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return snprintf(text, size, "%" PRIu64, statistic->value.u64) > 0;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
        return format_real(text, size, statistic->value.f64);
    default:
        return false;
    }
}

static void write_statistics(struct rows *rows, const VkPipelineExecutableInfoKHR *info)
{
    const struct device *device = rows->device;
    uint32_t count = 0;
    device->vk.GetPipelineExecutableStatisticsKHR(device->handle, info, &count, NULL);
    VkPipelineExecutableStatisticKHR *list =
        list_create(count, sizeof *list, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR);
    if (!list || device->vk.GetPipelineExecutableStatisticsKHR(device->handle, info, &count, list) <
                     VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        char value[32];
        if (!format_value(value, sizeof value, &list[i]))
            continue;
        struct csv_writer *writer = begin_row(rows, UTC_ROW_STATISTIC);
        csv_row_text(writer, "name", list[i].name);
        csv_row_text(writer, "value", value);
        csv_row_end(writer, REASON_NONE);
    }
    free(list);
}

static void write_form(struct rows *rows, const VkPipelineExecutableInternalRepresentationKHR *form,
                       bool filled)
{
    uint64_t hash = 0;
    enum reason reason = !form->isText                ? REASON_NOT_TEXT
                         : !filled || !form->dataSize ? REASON_NO_RESULT
                         : !form->pData               ? REASON_OUT_OF_MEMORY
                                                      : REASON_NONE;
    if (!reason) {
        size_t length = strnlen(form->pData, form->dataSize);
        hash = hash_memory(0, form->pData, length);
        reason = stored_file_write(STORED_DISASSEMBLY, hash, form->pData, length);
    }
    struct csv_writer *writer = begin_row(rows, UTC_ROW_DISASSEMBLY);
    csv_row_text(writer, "name", form->name);
    csv_row_end_with_file(writer, hash, reason);
}

/* The first call gives the number of forms, the second their sizes, and the third their texts. */
static void write_disassembly(struct rows *rows, const VkPipelineExecutableInfoKHR *info)
{
    const struct device *device = rows->device;
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get =
        device->vk.GetPipelineExecutableInternalRepresentationsKHR;
    uint32_t count = 0;
    get(device->handle, info, &count, NULL);
    VkPipelineExecutableInternalRepresentationKHR *forms = list_create(
        count, sizeof *forms, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
    if (!forms || get(device->handle, info, &count, forms) < VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++)
        forms[i].pData = forms[i].isText && forms[i].dataSize ? calloc(forms[i].dataSize, 1) : NULL;
    bool filled = count && get(device->handle, info, &(uint32_t){count}, forms) >= VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        write_form(rows, &forms[i], filled);
        free(forms[i].pData);
    }
    free(forms);
}

/* NULL if there are none. */
static VkPipelineExecutablePropertiesKHR *list_executables(const struct device *device,
                                                           VkPipeline handle, uint32_t *count)
{
    VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, handle};
    device->vk.GetPipelineExecutablePropertiesKHR(device->handle, &info, count, NULL);
    VkPipelineExecutablePropertiesKHR *list =
        list_create(*count, sizeof *list, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
    if (list && device->vk.GetPipelineExecutablePropertiesKHR(device->handle, &info, count, list) >=
                    VK_SUCCESS)
        return list;
    free(list);
    return NULL;
}

static void write_executable(struct rows *rows, const VkPipelineExecutablePropertiesKHR *executable,
                             VkPipeline handle, uint32_t index)
{
    VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL,
                                        handle, index};
    struct csv_writer *writer = begin_row(rows, UTC_ROW_EXECUTABLE);
    csv_row_text(writer, "name", executable->name);
    stages_param(writer, "stages", executable->stages);
    csv_row_number(writer, "subgroup_size", executable->subgroupSize);
    csv_row_end(writer, REASON_NONE);
    write_statistics(rows, &info);
    write_disassembly(rows, &info);
}

void pipeline_rows_write(struct device *device, struct pipeline *pipeline, VkPipeline handle,
                         enum reason why_no_statistics)
{
    uint32_t count = 0;
    VkPipelineExecutablePropertiesKHR *executables =
        why_no_statistics ? NULL : list_executables(device, handle, &count);
    if (!executables && !why_no_statistics)
        why_no_statistics = REASON_NO_RESULT;

    struct rows *rows =
        rows_create(device, pipeline->shaders, pipeline->variant, why_no_statistics);
    if (rows) {
        write_stages(rows, pipeline);
        for (uint32_t i = 0; executables && i < count; i++)
            write_executable(rows, &executables[i], handle, i);
        pipeline->id = rows_destroy(rows);
    }
    free(executables);
}

/* Returns the set's id, in memory that the map owns, or NULL. */
static uint64_t *write_shader_set(struct device *device, const struct pipeline *sums,
                                  const uint64_t *keys, uint32_t count)
{
    uint64_t *id = malloc(sizeof *id);
    struct rows *rows =
        id ? rows_create(device, sums->shaders, sums->variant, REASON_SHADER_OBJECT) : NULL;
    if (!rows) {
        free(id);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        write_stages(rows, registry_find(&device->objects, OBJECT_SHADER, keys[i]));
    *id = rows_destroy(rows);
    return id;
}

static uint64_t shader_set_id(struct device *device, const uint64_t *keys, uint32_t count)
{
    struct inspector *inspector = device->inspector;
    struct pipeline sums = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct pipeline *shader = registry_find(&device->objects, OBJECT_SHADER, keys[i]);
        if (!shader)
            return 0;
        sums.shaders += shader->shaders;
        sums.variant += shader->variant;
    }
    uint64_t hash = hash_step(sums.shaders, sums.variant) | 1; /* a key is never 0 */

    pthread_mutex_lock(&inspector->lock);
    uint64_t *known = handle_map_find(&inspector->shader_sets, hash);
    uint64_t *fresh = known ? NULL : write_shader_set(device, &sums, keys, count);
    uint64_t id = known ? *known : fresh ? *fresh : 0;
    if (fresh && !handle_map_insert(&inspector->shader_sets, hash, fresh))
        free(fresh);
    pthread_mutex_unlock(&inspector->lock);
    return id;
}

uint64_t pipeline_rows_id(struct device *device, enum object_type type, const uint64_t *keys,
                          uint32_t count)
{
    if (type == OBJECT_SHADER)
        return shader_set_id(device, keys, count);
    const struct pipeline *pipeline = registry_find(&device->objects, type, keys[0]);
    return pipeline ? pipeline->id : 0;
}
