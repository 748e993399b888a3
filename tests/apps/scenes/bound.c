/* Passes whose time is known to go to one part of their work, and passes that are unsafe to alter.
 */
#include <string.h>

#include "tests/apps/scene.h"

static const uint32_t vertex_code[] = {
#include "tests/apps/shaders/bound.vert.inc"
};
static const uint32_t plain_code[] = {
#include "tests/apps/shaders/bound_plain.frag.inc"
};
static const uint32_t shading_code[] = {
#include "tests/apps/shaders/bound_shading.frag.inc"
};
static const uint32_t textures_code[] = {
#include "tests/apps/shaders/bound_textures.frag.inc"
};
static const uint32_t looping_code[] = {
#include "tests/apps/shaders/bound_looping.frag.inc"
};
static const uint32_t counting_code[] = {
#include "tests/apps/shaders/bound_counting.frag.inc"
};

enum { SIDE = 64, LARGE_TEXTURE = 4096 };

#define CODE(name) name##_code, sizeof name##_code
static const struct kind {
    const char *name;
    const uint32_t *code;
    size_t size;
    uint32_t rounds, bands, instances;
} kinds[] = {
    {"geometry", CODE(plain), 400, 64, 200}, {"fill", CODE(plain), 0, 1, 150},
    {"shading", CODE(shading), 100, 1, 1},   {"textures", CODE(textures), 20, 1, 1},
    {"looping", CODE(looping), 0, 1, 1},     {"counting", CODE(counting), 0, 1, 1},
    {"indirect", CODE(plain), 0, 1, 1},
};

static VkImageView create_texture(uint32_t side)
{
    struct target texture = {.shape = {.width = side, .height = side}};
    VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkMemoryRequirements needs;
    CREATE(Image,
           INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                .format = COLOUR_FORMAT, .extent = {side, side, 1}, .mipLevels = 1,
                .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
                .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
           texture.images);
    vkGetImageMemoryRequirements(gpu->device, *texture.images, &needs);
    CHECK(vkBindImageMemory(gpu->device, *texture.images,
                            gpu_memory(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL), 0));
    VkCommandBuffer cmd = primary(ONE_TIME);
    image_discard(cmd, *texture.images, VK_IMAGE_LAYOUT_GENERAL, false);
    vkCmdClearColorImage(cmd, *texture.images, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.float32 = {1, 1, 1, 1}}, 1, &whole);
    run(BUFFERS(end(barrier(cmd))));
    return CREATE(ImageView,
                  INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = *texture.images,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = COLOUR_FORMAT,
                       .subresourceRange = whole),
                  texture.views);
}

/* Takes the place of the device's layout and set. */
static void create_set(VkSampler sampler, VkImageView texture)
{
    const VkDescriptorType buffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                           image = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkDescriptorSetLayoutBinding bindings[] = {{0, buffer, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
                                               {1, image, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    VkDescriptorSetLayout layout;
    VkDescriptorPool pool;
    CREATE(DescriptorSetLayout,
           INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 2,
                .pBindings = bindings),
           &layout);
    CREATE(PipelineLayout,
           INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                .pSetLayouts = &layout, .pushConstantRangeCount = 1,
                .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 8}),
           &gpu->layout);
    CREATE(DescriptorPool,
           INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                .poolSizeCount = 2,
                .pPoolSizes = (VkDescriptorPoolSize[]){{buffer, 1}, {image, 1}}),
           &pool);
    CHECK(vkAllocateDescriptorSets(gpu->device,
                                   INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool, .descriptorSetCount = 1,
                                        .pSetLayouts = &layout),
                                   &gpu->set));
    VkWriteDescriptorSet writes[] = {
        *INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = gpu->set, .descriptorCount = 1,
              .descriptorType = buffer,
              .pBufferInfo = &(VkDescriptorBufferInfo){gpu->tally.handle, 0, VK_WHOLE_SIZE}),
        *INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = gpu->set, .dstBinding = 1,
              .descriptorCount = 1, .descriptorType = image,
              .pImageInfo = &(VkDescriptorImageInfo){sampler, texture, VK_IMAGE_LAYOUT_GENERAL})};
    vkUpdateDescriptorSets(gpu->device, COUNT_OF(writes), writes, 0, NULL);
}

static bool is(const struct kind *kind, const char *name)
{
    return !strcmp(kind->name, name);
}

/* The program gives REPEATS a value of its own, which an experiment has to override. */
static VkPipeline create_pipeline(const struct target *target, const struct kind *kind)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        shader_stage(VK_SHADER_STAGE_VERTEX_BIT, CODE(vertex)),
        shader_stage(VK_SHADER_STAGE_FRAGMENT_BIT, kind->code, kind->size)};
    stages[1].pSpecializationInfo =
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){3, 0, 4}, 4, &(uint32_t){2}};
    VkPipeline pipeline = target_pipeline_from(
        target, (VkGraphicsPipelineCreateInfo){.stageCount = 2, .pStages = stages});
    NAME(PIPELINE, pipeline, kind->name);
    return pipeline;
}

static void record_pass(VkCommandBuffer cmd, const struct kind *kind)
{
    /* With depth, a driver cannot drop the draws that a later one covers. */
    struct target target =
        target_create((struct shape){.width = SIDE, .height = SIDE, .depth = true});
    label_begin(target_prepare(cmd, &target), kind->name);
    bind_graphics(pass_begin(cmd, &target, 0), create_pipeline(&target, kind));
    set_work(cmd, kind->rounds, kind->bands);
    vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, gpu->layout, 0, 1, &gpu->set, 0,
                            NULL);
    if (is(kind, "indirect")) {
        struct buffer arguments =
            gpu_buffer(sizeof(VkDrawIndirectCommand), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
        *(VkDrawIndirectCommand *)arguments.mapped = (VkDrawIndirectCommand){4, 1, 0, 0};
        vkCmdDrawIndirect(cmd, arguments.handle, 0, 1, 0);
    } else {
        vkCmdDraw(cmd, 4, kind->instances, 0, 0);
    }
    barrier(label_end(pass_end(cmd, &target)));
}

SCENE(bound, "FRAMES PASS...: passes that are bound by one thing each, a submit for each frame")
{
    VkSampler sampler;
    gpu_create((struct gpu_needs){
        .features = &(VkPhysicalDeviceFeatures){.fragmentStoresAndAtomics = true}});
    CHECK(vkCreateSampler(gpu->device, INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .flags = 0),
                          NULL, &sampler));
    create_set(sampler, create_texture(has_argument("textures") ? LARGE_TEXTURE : SIDE));
    VkCommandBuffer cmd = primary(0);
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (has_argument(kind->name))
            record_pass(cmd, kind);
    }
    end(cmd);
    uint32_t frames = number_argument(0, 1);
    for (uint32_t frame = 0; frame < frames; frame++)
        run(BUFFERS(cmd));
    vkDestroySampler(gpu->device, sampler, NULL);
    if (has_argument("counting") && *(uint32_t *)gpu->tally.mapped != frames * SIDE * SIDE)
        quit(1, "the counting pass has lost fragments");
}
