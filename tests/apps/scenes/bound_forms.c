/* The ways in which a shader can reach a driver, each of which an experiment has to cover. */
#include "layer/api/headers.h"
#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

static const uint32_t code[] = {
#include "tests/apps/shaders/work.comp.inc"
};

static void dispatch_object(const struct shader_calls *calls)
{
    VkDescriptorSetLayout layout;
    CREATE(DescriptorSetLayout,
           INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                .pBindings = &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                             1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}),
           &layout);
    VkShaderCreateInfoEXT info = {.sType = TYPE_SHADER_INFO,
                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = sizeof code,
                                  .pCode = code,
                                  .pName = "main",
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &layout,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges =
                                      &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 8}};
    uint64_t shader;
    CHECK(calls->create(gpu->device, 1, SEALED(&info), NULL, &shader));
    VkCommandBuffer cmd = bind_compute(primary(0), 1);
    calls->bind(cmd, 1, &(VkFlags){info.stage}, &shader);
    vkCmdDispatch(cmd, 1, 1, 1);
    run(BUFFERS(end(cmd)));
    calls->destroy(gpu->device, shader, NULL);
}

static void dispatch_inline(void)
{
    const VkShaderModuleCreateInfo *module = SEALED(INFO(
        ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = sizeof code, .pCode = code));
    VkCommandBuffer cmd = bind_compute(primary(0), 1);
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE,
                      compute_pipeline(*INFO(
                          PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .pNext = module, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main")));
    vkCmdDispatch(cmd, 1, 1, 1);
    run(BUFFERS(end(cmd)));
}

SCENE(bound_forms, "inline|object: one group of a kernel in that form; prints what it added up")
{
    if (has_argument("object")) {
        struct shader_calls calls = scene_start_shader_objects();
        dispatch_object(&calls);
    } else {
        MODERN_GPU(.extensions = {"VK_EXT_graphics_pipeline_library", "VK_KHR_pipeline_library"},
                   .chain = INFO(PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT,
                                 PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
                                 .graphicsPipelineLibrary = true));
        dispatch_inline();
    }
    report("tally", *(uint32_t *)gpu->tally.mapped);
}
