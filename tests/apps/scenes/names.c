/* What tells one piece of work from another: debug names, entry points and constants. */
#include <stdio.h>
#include <string.h>

#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

static const uint32_t empty_code[] = {
#include "tests/apps/shaders/empty.comp.inc"
};

/* The entry point has four letters, and replaces "main" in the code. */
static VkPipelineShaderStageCreateInfo compute_stage(const char *entry_point)
{
    uint32_t code[COUNT_OF(empty_code)];
    memcpy(code, empty_code, sizeof code);
    memcpy(memmem(code, sizeof code, "main", 4), entry_point, 4);
    VkPipelineShaderStageCreateInfo stage =
        shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, code, sizeof code);
    stage.pName = entry_point;
    return stage;
}

static VkCommandBuffer dispatch_with(VkCommandBuffer cmd, VkPipeline pipeline)
{
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(cmd, 1, 1, 1);
    return cmd;
}

/* Constant 0 is 1 and constant 1 is 2. */
static const VkSpecializationInfo one_two = {2, (VkSpecializationMapEntry[]){{0, 0, 4}, {1, 4, 4}},
                                             8, (uint32_t[]){1, 2}};

SCENE(variants, "one module with: no constants, twice; two, twice; those swapped; another entry")
{
    gpu_create((struct gpu_needs){0});
    const VkSpecializationInfo *constants[] = {
        NULL,
        &(VkSpecializationInfo){0},
        &one_two,
        &(VkSpecializationInfo){2, (VkSpecializationMapEntry[]){{1, 4, 4}, {0, 12, 4}}, 20,
                                (uint32_t[]){99, 2, 98, 1, 97}},
        &(VkSpecializationInfo){2, one_two.pMapEntries, 8, (uint32_t[]){2, 1}},
    };
    VkPipelineShaderStageCreateInfo stage = compute_stage("main");
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < COUNT_OF(constants); i++) {
        stage.pSpecializationInfo = constants[i];
        dispatch_with(cmd, compute_pipeline(stage));
    }
    run(BUFFERS(end(dispatch_with(cmd, compute_pipeline(compute_stage("blur"))))));
}

SCENE(pipeline_names,
      "four dispatches, one in a secondary, that gain and lose names over three runs")
{
    gpu_create((struct gpu_needs){0});
    VkPipelineShaderStageCreateInfo stages[] = {compute_stage("main"), compute_stage("blur"),
                                                compute_stage("blur"), compute_stage("blur")};
    VkPipeline pipelines[COUNT_OF(stages)];
    NAME(SHADER_MODULE, stages[2].module, "module");
    NAME(SHADER_MODULE, stages[3].module, "hidden");
    for (uint32_t i = 0; i < COUNT_OF(stages); i++)
        pipelines[i] = compute_pipeline(stages[i]);

    VkCommandBuffer cmd = dispatch_with(dispatch_with(primary(0), pipelines[0]), pipelines[1]);
    execute(cmd, BUFFERS(end(dispatch_with(secondary(0), pipelines[2]))));
    end(dispatch_with(cmd, pipelines[3]));
    char reused[] = "own,\n=\"";
    NAME(PIPELINE, pipelines[3], reused);
    strcpy(reused, "gone");
    run(1, &cmd);
    NAME(SHADER_MODULE, stages[0].module, "late");
    NAME(PIPELINE, pipelines[2], "renamed");
    run(1, &cmd);
    NAME(PIPELINE, pipelines[2], NULL);
    NAME(PIPELINE, pipelines[3], "");
    run(1, &cmd);
}

SCENE(marker_names, "a pass and a dispatch whose objects are named by VK_EXT_debug_marker")
{
    gpu_create((struct gpu_needs){.instance_extensions = {VK_EXT_DEBUG_REPORT_EXTENSION_NAME},
                                  .extensions = {VK_EXT_DEBUG_MARKER_EXTENSION_NAME}});
    struct target target = target_create((struct shape){0});
    const VkDebugMarkerObjectNameInfoEXT *names[] = {
        INFO(DebugMarkerObjectNameInfoEXT, DEBUG_MARKER_OBJECT_NAME_INFO_EXT,
             .objectType = VK_DEBUG_REPORT_OBJECT_TYPE_IMAGE_EXT,
             .object = (uint64_t)target.images[0], .pObjectName = "image"),
        INFO(DebugMarkerObjectNameInfoEXT, DEBUG_MARKER_OBJECT_NAME_INFO_EXT,
             .objectType = VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT,
             .object = (uint64_t)gpu->compute, .pObjectName = "kernel"),
    };
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        CHECK(PROC(vkDebugMarkerSetObjectNameEXT)(gpu->device, names[i]));
    run(BUFFERS(end(dispatch(pass(primary(0), &target, 1), 1))));
}

SCENE(reused_handles, "a dispatch named by its destroyed module, then an unnamed one; prints if "
                      "the handle was reused")
{
    gpu_create((struct gpu_needs){0});
    VkPipeline pipelines[2];
    for (uint32_t i = 0; i < COUNT_OF(pipelines); i++) {
        VkComputePipelineCreateInfo *info =
            INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .layout = gpu->layout,
                 .stage = *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main",
                                .pSpecializationInfo = i ? &one_two : NULL));
        CHECK(vkCreateShaderModule(gpu->device,
                                   INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                        .codeSize = sizeof empty_code, .pCode = empty_code),
                                   NULL, &info->stage.module));
        if (!i)
            NAME(SHADER_MODULE, info->stage.module, "first");
        CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, info, NULL, &pipelines[i]));
        vkDestroyShaderModule(gpu->device, info->stage.module, NULL);
        run(BUFFERS(end(dispatch_with(primary(0), pipelines[i]))));
        vkDestroyPipeline(gpu->device, pipelines[i], NULL);
    }
    printf("%s\n", pipelines[0] == pipelines[1] ? "reused" : "fresh");
}

static VkPipeline library(const struct target *target, VkGraphicsPipelineLibraryFlagsEXT parts,
                          const VkPipelineShaderStageCreateInfo *stage)
{
    return target_pipeline_from(
        target, (VkGraphicsPipelineCreateInfo){
                    .pNext = INFO(GraphicsPipelineLibraryCreateInfoEXT,
                                  GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts),
                    .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                    .stageCount = stage != NULL,
                    .pStages = stage});
}

#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

static VkPipeline link_libraries(const struct target *target,
                                 const VkPipelineShaderStageCreateInfo *vertex,
                                 const VkPipelineShaderStageCreateInfo *fragment)
{
    VkPipeline parts[] = {library(target, PART(VERTEX_INPUT_INTERFACE), NULL),
                          library(target, PART(PRE_RASTERIZATION_SHADERS), vertex),
                          library(target, PART(FRAGMENT_SHADER), fragment),
                          library(target, PART(FRAGMENT_OUTPUT_INTERFACE), NULL)};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(
        gpu->device, VK_NULL_HANDLE, 1,
        INFO(GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .layout = gpu->layout,
             .renderPass = target->pass,
             .pNext = INFO(PipelineLibraryCreateInfoKHR, PIPELINE_LIBRARY_CREATE_INFO_KHR,
                           .libraryCount = COUNT_OF(parts), .pLibraries = parts)),
        NULL, &pipeline));
    return own_Pipeline(pipeline);
}

SCENE(libraries,
      "the same draw by a whole pipeline and by linked libraries; a dispatch of inline code")
{
    MODERN_GPU(.extensions = {"VK_EXT_graphics_pipeline_library", "VK_KHR_pipeline_library"},
               .chain = INFO(PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT,
                             PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
                             .graphicsPipelineLibrary = true));
    struct target target = target_create((struct shape){0});
    VkPipelineShaderStageCreateInfo stages[] = {vertex_stage(), fragment_stage()};
    stages[1].pSpecializationInfo = &one_two;
    VkPipeline whole = target_pipeline_from(
        &target, (VkGraphicsPipelineCreateInfo){.stageCount = 2, .pStages = stages});
    VkCommandBuffer cmd = draw(pass_begin(primary(0), &target, 0), whole, 1);
    pass_end(draw(cmd, link_libraries(&target, &stages[0], &stages[1]), 1), &target);
    NAME(SHADER_MODULE, stages[0].module, "vertex");
    NAME(SHADER_MODULE, stages[1].module, "fragment");

    const void *name = INFO(DebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                            .objectType = VK_OBJECT_TYPE_SHADER_MODULE, .pObjectName = "inline");
    dispatch_with(
        cmd,
        compute_pipeline(*INFO(
            PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main", .pSpecializationInfo = &one_two,
            .pNext = INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .pNext = name,
                          .codeSize = sizeof empty_code, .pCode = empty_code))));
    run(BUFFERS(end(cmd)));
}

SCENE(shader_object_names, "[draws] a dispatch by a named shader object, and three draws by others")
{
    struct shader_calls calls = scene_start_shader_objects();

    /* Only the fake driver plays the draws, so the code need not suit its stage. */
    const VkFlags stages[] = {VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT,
                              VK_SHADER_STAGE_FRAGMENT_BIT};
    const char *names[] = {"kernel", "vertex", "fragment"};
    uint32_t count = has_argument("draws") ? 3 : 1;
    uint64_t shaders[3];
    for (uint32_t i = 0; i < count; i++) {
        struct shader_info info = {.type = TYPE_SHADER_INFO,
                                   .stage = stages[i],
                                   .is_spirv = true,
                                   .size = sizeof empty_code,
                                   .code = empty_code,
                                   .name = "main",
                                   .constants = i == 1 ? NULL : &one_two};
        CHECK(calls.create(gpu->device, 1, &info, NULL, &shaders[i]));
        NAME(SHADER, shaders[i], names[i]);
    }

    VkCommandBuffer cmd = primary(0);
    calls.bind(cmd, count, stages, shaders);
    vkCmdDispatch(cmd, 1, 1, 1);
    if (count > 1) {
        struct target target = target_create((struct shape){.style = PASS_DYNAMIC});
        vkCmdDraw(pass_begin(cmd, &target, 0), 4, 1, 0, 0);
        calls.bind(cmd, 1, &stages[2], NULL);
        vkCmdDraw(cmd, 4, 1, 0, 0);
        pass_end(draw(cmd, target.pipelines[0], 1), &target);
    }
    run(BUFFERS(end(cmd)));
    while (count--)
        calls.destroy(gpu->device, shaders[count], NULL);
}

static VkCommandBuffer imageless_pass(VkCommandBuffer cmd, const struct target *target)
{
    const VkFramebufferAttachmentImageInfo *image =
        INFO(FramebufferAttachmentImageInfo, FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                      VK_IMAGE_USAGE_TRANSFER_DST_BIT,
             .width = 16, .height = 16, .layerCount = 1, .viewFormatCount = 1,
             .pViewFormats = &(VkFormat){COLOUR_FORMAT});
    VkFramebuffer framebuffer;
    CREATE(Framebuffer,
           INFO(FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO,
                .pNext = INFO(FramebufferAttachmentsCreateInfo, FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
                              .attachmentImageInfoCount = 1, .pAttachmentImageInfos = image),
                .flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT, .renderPass = target->pass,
                .attachmentCount = 1, .width = 16, .height = 16, .layers = 1),
           &framebuffer);
    vkCmdBeginRenderPass(
        target_prepare(cmd, target),
        INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
             .pNext = INFO(RenderPassAttachmentBeginInfo, RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                           .attachmentCount = 1, .pAttachments = target->views),
             .renderPass = target->pass, .framebuffer = framebuffer, .renderArea.extent = {16, 16},
             .clearValueCount = 1, .pClearValues = &(VkClearValue){.color.uint32[0] = 0}),
        VK_SUBPASS_CONTENTS_INLINE);
    return pass_end(cmd, target);
}

SCENE(target_names,
      "in each style a pass named by nothing, its image, its view; imageless; depth only")
{
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    struct target target;
    for (uint32_t i = 0; i < 3 * PASS_STYLE_COUNT; i++) {
        target = target_create((struct shape){.style = i / 3, .depth = true});
        pass(cmd, &target, 1);
        NAME(IMAGE, target.images[1], "depth");
        if (i % 3 > 0)
            NAME(IMAGE, target.images[0], "image");
        if (i % 3 > 1)
            NAME(IMAGE_VIEW, target.views[0], "view");
    }

    struct target plain = target_create((struct shape){0});
    NAME(IMAGE_VIEW, plain.views[0], "imageless");
    imageless_pass(cmd, &plain);
    target.views[0] = VK_NULL_HANDLE;
    run(BUFFERS(end(pass_end(pass_begin(cmd, &target, 0), &target))));
}
