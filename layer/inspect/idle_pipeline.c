#include "layer/inspect/idle_pipeline.h"

#include <stdlib.h>

#define INFO_OF(Type, TYPE, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__})

// clang-format off
static const uint32_t empty_vertex_shader[] = {
    0x07230203, 0x00010000, 0, 5, 0, /* SPIR-V 1.0, with ids below 5 */
    0x00020011, 1,                   /* OpCapability Shader */
    0x0003000e, 0, 1,                /* OpMemoryModel Logical GLSL450 */
    0x0005000f, 0, 1, 0x6e69616d, 0, /* OpEntryPoint Vertex %1 "main" */
    0x00020013, 2,                   /* %2 = OpTypeVoid */
    0x00030021, 3, 2,                /* %3 = OpTypeFunction %2 */
    0x00050036, 2, 1, 0, 3,          /* %1 = OpFunction %2 None %3 */
    0x000200f8, 4,                   /* %4 = OpLabel */
    0x000100fd,                      /* OpReturn */
    0x00010038,                      /* OpFunctionEnd */
};
// clang-format on

/* Its driverVersion is 1 in those releases, so only the text tells. */
static bool is_needed(const struct device_info *info)
{
    static const char mesa[] = "Mesa ";
    if (!info->defers_stamps || strncmp(info->driver_info, mesa, strlen(mesa)) != 0)
        return false;
    char *rest;
    unsigned long major = strtoul(info->driver_info + strlen(mesa), &rest, 10);
    return major < 23 || (major == 23 && !strncmp(rest, ".0", 2));
}

static void create_pipeline(struct idle_pipeline *idle, const struct device *device,
                            VkShaderModule module)
{
    const VkGraphicsPipelineCreateInfo *info = INFO_OF(
        GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 1,
        .pStages = INFO_OF(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                           .stage = VK_SHADER_STAGE_VERTEX_BIT, .module = module, .pName = "main"),
        .pVertexInputState = INFO_OF(PipelineVertexInputStateCreateInfo,
                                     PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0),
        .pInputAssemblyState =
            INFO_OF(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pRasterizationState =
            INFO_OF(PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                    .rasterizerDiscardEnable = true, .lineWidth = 1),
        .pMultisampleState =
            INFO_OF(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .layout = idle->layout, .renderPass = idle->pass);
    device->vk.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, info, NULL,
                                       &idle->handle);
}

bool idle_pipeline_init(struct idle_pipeline *idle, const struct device *device)
{
    const struct dispatch *vk = &device->vk;
    VkShaderModule module;
    if (!is_needed(&device->info))
        return true;
    if (vk->CreatePipelineLayout(
            device->handle,
            INFO_OF(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .flags = 0), NULL,
            &idle->layout) ||
        vk->CreateRenderPass(device->handle,
                             INFO_OF(RenderPassCreateInfo, RENDER_PASS_CREATE_INFO,
                                     .subpassCount = 1, .pSubpasses = &(VkSubpassDescription){0}),
                             NULL, &idle->pass) ||
        vk->CreateShaderModule(device->handle,
                               INFO_OF(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                       .codeSize = sizeof empty_vertex_shader,
                                       .pCode = empty_vertex_shader),
                               NULL, &module))
        return false;
    create_pipeline(idle, device, module);
    vk->DestroyShaderModule(device->handle, module, NULL);
    return idle->handle;
}

void idle_pipeline_finish(struct idle_pipeline *idle, const struct device *device)
{
    if (!idle->layout)
        return;
    device->vk.DestroyPipeline(device->handle, idle->handle, NULL);
    device->vk.DestroyRenderPass(device->handle, idle->pass, NULL);
    device->vk.DestroyPipelineLayout(device->handle, idle->layout, NULL);
}
