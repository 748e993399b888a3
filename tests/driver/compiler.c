/* Pipelines, and VK_KHR_pipeline_executable_properties: an executable for each stage. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/apps/framework/newer.h"
#include "tests/driver/driver.h"

#define STATISTICS VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR
#define DISASSEMBLY VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR

enum { REGISTER_FILE = 64 };

static struct object *compile(struct device *device, VkPipelineCache cache, const void *chain,
                              VkFlags flags, VkFlags stages)
{
    const struct wide_flags *wide = find_struct(chain, TYPE_WIDE_PIPELINE_FLAGS);
    const VkPipelineLibraryCreateInfoKHR *libraries =
        find_struct(chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    flags = wide ? (VkFlags)wide->flags : flags;
    require(!(flags & (STATISTICS | DISASSEMBLY)) || device->compiler_statistics_enabled,
            "capture flags without their feature");
    require(!(flags & STATISTICS) || !cache, "a pipeline with capture flags enters the cache");
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
        const struct object *library = (struct object *)libraries->pLibraries[i];
        require(!((library->flags ^ flags) & (STATISTICS | DISASSEMBLY)),
                "a library has other capture flags");
        stages |= library->stages;
    }
    return object_add(device, (struct object){.flags = flags, .stages = stages});
}

static VkResult create_graphics(struct device *device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos, const void *allocator,
                                struct object **out)
{
    (void)allocator;
    dawdle("vkCreatePipelines");
    for (const VkGraphicsPipelineCreateInfo *info = infos; info < infos + count; info++) {
        const VkGraphicsPipelineLibraryCreateInfoEXT *part =
            find_struct(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
        bool has_shaders =
            !part || part->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
        VkFlags stages = 0;
        for (uint32_t i = 0; has_shaders && i < info->stageCount; i++)
            stages |= info->pStages[i].stage;
        *out++ = compile(device, cache, info->pNext, info->flags, stages);
    }
    return VK_SUCCESS;
}

static VkResult create_compute(struct device *device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos, const void *allocator,
                               struct object **out)
{
    (void)allocator;
    dawdle("vkCreatePipelines");
    for (uint32_t i = 0; i < count; i++)
        out[i] =
            compile(device, cache, infos[i].pNext, infos[i].flags, VK_SHADER_STAGE_COMPUTE_BIT);
    return VK_SUCCESS;
}

static VkResult list_executables(struct device *device, const VkPipelineInfoKHR *info,
                                 uint32_t *count, VkPipelineExecutablePropertiesKHR *items)
{
    require(device->compiler_statistics_enabled, "executables without their feature");
    if (fails("vkGetPipelineExecutablePropertiesKHR"))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkFlags stages = ((struct object *)info->pipeline)->stages;
    *count = (uint32_t)__builtin_popcount(stages);
    for (; items && stages; stages &= stages - 1, items++) {
        require(items->sType == VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR,
                "wrong sType");
        items->stages = stages & -stages;
        items->subgroupSize = 32;
        snprintf(items->name, sizeof items->name, "Stage %u, fake", items->stages);
    }
    return VK_SUCCESS;
}

static uint64_t registers(void)
{
    return (uint64_t)setting("FAKE_REGISTERS", REGISTER_FILE);
}

static VkResult list_statistics(struct device *device, const VkPipelineExecutableInfoKHR *info,
                                uint32_t *count, VkPipelineExecutableStatisticKHR *items)
{
#define STATISTIC(text, FORMAT, initial)                                                           \
    {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR, .name = {text},                          \
     .format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_##FORMAT##_KHR, .value = {initial}}
    (void)device;
    const VkPipelineExecutableStatisticKHR all[] = {
        STATISTIC("Instructions", UINT64, .u64 = 100 + info->executableIndex),
        STATISTIC("VGPRs", UINT64, .u64 = registers()),
        STATISTIC("Spilled VGPRs", UINT64,
                  .u64 = registers() > REGISTER_FILE ? registers() - REGISTER_FILE : 0),
        STATISTIC("Slack", INT64, .i64 = -3),
        STATISTIC("Occupancy", FLOAT64, .f64 = 0.625),
        STATISTIC("Undefined", FLOAT64, .f64 = NAN),
        STATISTIC("Discards", BOOL32, .b32 = true),
    };
    require(((struct object *)info->pipeline)->flags & STATISTICS, "statistics were not captured");
    *count = COUNT_OF(all);
    if (items)
        memcpy(items, all, sizeof all);
    return VK_SUCCESS;
}

static VkResult list_forms(struct device *device, const VkPipelineExecutableInfoKHR *info,
                           uint32_t *count, VkPipelineExecutableInternalRepresentationKHR *items)
{
    (void)device;
    require(((struct object *)info->pipeline)->flags & DISASSEMBLY, "disassembly was not captured");
    char text[100];
    size_t size =
        1 + (size_t)snprintf(text, sizeof text, "begin %u\n%send\n", info->executableIndex,
                             registers() > REGISTER_FILE ? "spill\n" : "");
    *count = 2;
    for (uint32_t i = 0; items && i < *count; i++) {
        snprintf(items[i].name, sizeof items[i].name, i ? "Binary" : "Assembly");
        items[i].isText = !i;
        if (items[i].pData)
            memcpy(items[i].pData, text, size);
        items[i].dataSize = size;
    }
    return VK_SUCCESS;
}

const struct entry compiler_entries[] = {
    ENTRY(CreateGraphicsPipelines, create_graphics),
    ENTRY(CreateComputePipelines, create_compute),
    ENTRY(GetPipelineExecutablePropertiesKHR, list_executables),
    ENTRY(GetPipelineExecutableStatisticsKHR, list_statistics),
    ENTRY(GetPipelineExecutableInternalRepresentationsKHR, list_forms),
    {0},
};
