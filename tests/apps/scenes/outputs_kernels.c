/* Shaders that write buffers and images, through each way of binding them. */
#include <string.h>

#include "tests/apps/framework/canvas.h"
#include "tests/apps/scene.h"

static const uint32_t add_code[] = {
#include "tests/apps/shaders/output_add.comp.inc"
};
static const uint32_t kinds_code[] = {
#include "tests/apps/shaders/output_kinds.comp.inc"
};
static const uint32_t bindless_code[] = {
#include "tests/apps/shaders/output_bindless.comp.inc"
};
static const uint32_t address_code[] = {
#include "tests/apps/shaders/output_address.comp.inc"
};
static const uint32_t count_code[] = {
#include "tests/apps/shaders/output_count.frag.inc"
};

#define KERNEL(code) compute_pipeline(shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, code, sizeof(code)))
#define COMPUTE VK_PIPELINE_BIND_POINT_COMPUTE
#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
#define BINDING(number, type, count)                                                               \
    {                                                                                              \
        number, type, count, VK_SHADER_STAGE_ALL, NULL                                             \
    }
#define WRITE(set, binding, type, count, ...)                                                      \
    *INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = (set), .dstBinding = (binding),      \
          .descriptorType = (type), .descriptorCount = (count), __VA_ARGS__)

/* No driver needs ranges to lie further apart. Each holds four floats. */
enum { RANGE_STEP = 256, RANGE_SIZE = 16, STEPS = 3 };

/* Makes it the layout of the pipelines that follow. */
static VkDescriptorSetLayout use_layout(uint32_t count,
                                        const VkDescriptorSetLayoutBinding *bindings, VkFlags flags)
{
    VkDescriptorSetLayout layout;
    CREATE(DescriptorSetLayout,
           INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .flags = flags,
                .bindingCount = count, .pBindings = bindings),
           &layout);
    CREATE(PipelineLayout,
           INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                .pSetLayouts = &layout, .pushConstantRangeCount = 1,
                .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 16}),
           &gpu->layout);
    return layout;
}

static VkDescriptorSet set_create(VkDescriptorSetLayout layout)
{
    const VkDescriptorPoolSize sizes[] = {{STORAGE, 20},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 2},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1}};
    VkDescriptorPool pool;
    VkDescriptorSet set;
    CREATE(DescriptorPool,
           INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes),
           &pool);
    CHECK(vkAllocateDescriptorSets(gpu->device,
                                   INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool, .descriptorSetCount = 1,
                                        .pSetLayouts = &layout),
                                   &set));
    return set;
}

static struct buffer named_buffer(const char *name, VkDeviceSize size, VkBufferUsageFlags usage)
{
    struct buffer buffer = gpu_buffer(size, usage);
    NAME(BUFFER, buffer.handle, name);
    return buffer;
}

static void launch(VkCommandBuffer cmd, const char *label, VkPipeline pipeline, float value)
{
    vkCmdBindPipeline(label_begin(cmd, label), COMPUTE, pipeline);
    vkCmdPushConstants(cmd, gpu->layout, VK_SHADER_STAGE_ALL, 0, sizeof value, &value);
    vkCmdDispatch(cmd, 1, 1, 1);
    barrier(label_end(cmd));
}

/* What the scene's arguments make of a value that should be 1. */
static float planted_value(void)
{
    return has_argument("broken") ? 0.5f : has_argument("nearly") ? 1.0000002f : 1;
}

struct binder {
    VkDescriptorSetLayout layout;
    VkDescriptorType type;
    bool pushes;
    VkDescriptorUpdateTemplate template;
};

static struct binder binder_create(void)
{
    struct binder binder = {
        .type = has_argument("dynamic") ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : STORAGE,
        .pushes = has_argument("push")};
    const VkDescriptorSetLayoutBinding bindings[] = {BINDING(1, binder.type, 1),
                                                     BINDING(0, binder.type, 1)};
    binder.layout = use_layout(
        2, bindings, binder.pushes ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0);
    const size_t size = sizeof(VkDescriptorBufferInfo);
    const VkDescriptorUpdateTemplateEntry entries[] = {{0, 0, 1, binder.type, 0, size},
                                                       {1, 0, 1, binder.type, size, size}};
    if (has_argument("template"))
        CHECK(vkCreateDescriptorUpdateTemplate(
            gpu->device,
            INFO(DescriptorUpdateTemplateCreateInfo, DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                 .descriptorUpdateEntryCount = 2, .pDescriptorUpdateEntries = entries,
                 .templateType = (VkDescriptorUpdateTemplateType)binder.pushes,
                 .descriptorSetLayout = binder.layout, .pipelineBindPoint = COMPUTE,
                 .pipelineLayout = gpu->layout),
            NULL, &binder.template));
    return binder;
}

static void bind_ranges(VkCommandBuffer cmd, const struct binder *binder, VkBuffer buffer,
                        uint32_t first)
{
    bool is_dynamic = binder->type != STORAGE;
    const uint32_t offsets[] = {first, first + RANGE_STEP};
    const VkDescriptorBufferInfo ranges[] = {{buffer, is_dynamic ? 0 : offsets[0], RANGE_SIZE},
                                             {buffer, is_dynamic ? 0 : offsets[1], RANGE_SIZE}};
    VkDescriptorSet set = binder->pushes ? VK_NULL_HANDLE : set_create(binder->layout);
    const VkWriteDescriptorSet writes[] = {
        WRITE(set, 0, binder->type, 1, .pBufferInfo = ranges),
        WRITE(set, 1, binder->type, 1, .pBufferInfo = ranges + 1)};
    if (binder->pushes && binder->template) {
        PROC(vkCmdPushDescriptorSetWithTemplateKHR)(cmd, binder->template, gpu->layout, 0, ranges);
    } else if (binder->pushes) {
        PROC(vkCmdPushDescriptorSetKHR)(cmd, COMPUTE, gpu->layout, 0, 2, writes);
    } else if (binder->template) {
        vkUpdateDescriptorSetWithTemplate(gpu->device, set, binder->template, ranges);
    } else if (has_argument("copied")) {
        VkDescriptorSet written = set;
        set = set_create(binder->layout);
        vkUpdateDescriptorSets(gpu->device, 1,
                               &WRITE(written, 0, binder->type, 2, .pBufferInfo = ranges), 1,
                               INFO(CopyDescriptorSet, COPY_DESCRIPTOR_SET, .srcSet = written,
                                    .dstSet = set, .descriptorCount = 2));
    } else {
        vkUpdateDescriptorSets(gpu->device, 2, writes, 0, NULL);
    }
    if (set)
        vkCmdBindDescriptorSets(cmd, COMPUTE, gpu->layout, 0, 1, &set, is_dynamic ? 2 : 0, offsets);
}

SCENE(chained_kernels,
      "[dynamic|copied|push] [template] [broken|nearly] three kernels add 1 along a buffer")
{
    static const char *const labels[STEPS] = {"first", "second", "third"};
    MODERN_GPU(.extensions = {has_argument("push") ? VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME : NULL});
    struct binder binder = binder_create();
    struct buffer shared =
        named_buffer("shared", (VkDeviceSize)(STEPS + 1) * RANGE_STEP,
                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    struct buffer result = named_buffer("result", RANGE_SIZE, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkPipeline add = KERNEL(add_code);
    VkCommandBuffer cmd = primary(ONE_TIME);
    for (uint32_t step = 0; step < STEPS; step++) {
        bind_ranges(cmd, &binder, shared.handle, step * RANGE_STEP);
        launch(cmd, labels[step], add, step == 1 ? planted_value() : 1);
    }
    /* The copy is alone in its buffer, which so has no timestamps. */
    VkCommandBuffer download = primary(0);
    vkCmdCopyBuffer(download, shared.handle, result.handle, 1,
                    &(VkBufferCopy){(VkDeviceSize)STEPS * RANGE_STEP, 0, RANGE_SIZE});
    run(BUFFERS(end(cmd), end(download)));
    if (binder.template)
        vkDestroyDescriptorUpdateTemplate(gpu->device, binder.template, NULL);
}

SCENE(storage, "[broken] a kernel writes mixed structs, one texel of an image, and a texel buffer")
{
    MODERN_GPU();
    const VkDescriptorSetLayoutBinding bindings[] = {
        BINDING(1, STORAGE, 1), BINDING(2, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1),
        BINDING(3, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1)};
    VkDescriptorSet set = set_create(use_layout(COUNT_OF(bindings), bindings, 0));
    struct buffer particles = named_buffer("particles", 32, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    struct buffer texels = named_buffer("texels", 8, VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT);
    struct canvas picture = canvas_create(
        (VkImageCreateInfo){.format = COLOUR_FORMAT, .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    VkImageView flat;
    VkBufferView view;
    CREATE(ImageView,
           INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = picture.image,
                .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = COLOUR_FORMAT,
                .subresourceRange = {picture.aspects, 0, 1, 0, 1}),
           &flat);
    CHECK(PROC(vkCreateBufferView)(gpu->device,
                                   INFO(BufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO,
                                        .buffer = texels.handle, .format = VK_FORMAT_R32_SFLOAT,
                                        .range = VK_WHOLE_SIZE),
                                   NULL, &view));
    const VkWriteDescriptorSet writes[] = {
        WRITE(set, 1, STORAGE, 1,
              .pBufferInfo = &(VkDescriptorBufferInfo){particles.handle, 0, VK_WHOLE_SIZE}),
        WRITE(set, 2, bindings[1].descriptorType, 1,
              .pImageInfo = &(VkDescriptorImageInfo){.imageView = flat,
                                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL}),
        WRITE(set, 3, bindings[2].descriptorType, 1, .pTexelBufferView = &view)};
    vkUpdateDescriptorSets(gpu->device, COUNT_OF(writes), writes, 0, NULL);

    VkCommandBuffer cmd = primary(0);
    canvas_move(cmd, &picture, picture.aspects, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBindDescriptorSets(cmd, COMPUTE, gpu->layout, 0, 1, &set, 0, NULL);
    launch(cmd, "kinds", KERNEL(kinds_code), planted_value());
    run(BUFFERS(end(cmd)));
    vkDestroyBufferView(gpu->device, view, NULL);
}

static VkDeviceAddress address_of(struct buffer buffer)
{
    return PROC(vkGetBufferDeviceAddress)(
        gpu->device,
        INFO(BufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle));
}

static VkPipeline reach_by_address(VkCommandBuffer cmd, struct buffer target)
{
    struct buffer table =
        named_buffer("table", sizeof(VkDeviceAddress), VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkDeviceAddress addresses[] = {address_of(target), address_of(table)};
    memcpy(table.mapped, addresses, sizeof *addresses);
    use_layout(0, NULL, 0);
    vkCmdPushConstants(cmd, gpu->layout, VK_SHADER_STAGE_ALL, 8, 8, &addresses[1]);
    return KERNEL(address_code);
}

static VkPipeline reach_by_array(VkCommandBuffer cmd, struct buffer target)
{
    VkDescriptorBufferInfo all[20];
    for (uint32_t i = 0; i < COUNT_OF(all); i++)
        all[i] = (VkDescriptorBufferInfo){target.handle, 0, VK_WHOLE_SIZE};
    if (gpu->properties.limits.maxPerStageDescriptorStorageBuffers < COUNT_OF(all))
        quit(EXIT_UNSUPPORTED, "the driver allows too few storage buffers");
    VkDescriptorSet set =
        set_create(use_layout(1,
                              &(VkDescriptorSetLayoutBinding){0, STORAGE, COUNT_OF(all),
                                                              VK_SHADER_STAGE_COMPUTE_BIT, NULL},
                              0));
    vkUpdateDescriptorSets(gpu->device, 1,
                           &WRITE(set, 0, STORAGE, COUNT_OF(all), .pBufferInfo = all), 0, NULL);
    vkCmdBindDescriptorSets(cmd, COMPUTE, gpu->layout, 0, 1, &set, 0, NULL);
    return KERNEL(bindless_code);
}

SCENE(reach, "[address [shared]] [broken] a kernel writes one of an array of buffers, or to an "
             "address, whose buffer may be shared with acceleration structures")
{
    bool by_address = has_argument("address");
    VkFlags shared = has_argument("shared")
                         ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR
                         : 0;
    MODERN_GPU();
    struct buffer target =
        named_buffer("target", 4,
                     by_address ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | shared
                                : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkCommandBuffer cmd = primary(0);
    launch(cmd, "reach", (by_address ? reach_by_address : reach_by_array)(cmd, target),
           planted_value());
    run(BUFFERS(end(cmd)));
}

SCENE(fragment_stores,
      "[secondary|suspended] the draws of a pass count their fragments in a buffer")
{
    MODERN_GPU(.features = &(VkPhysicalDeviceFeatures){.fragmentStoresAndAtomics = true});
    VkDescriptorSet set =
        set_create(use_layout(1, &(VkDescriptorSetLayoutBinding)BINDING(1, STORAGE, 1), 0));
    struct buffer count = named_buffer("count", 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    vkUpdateDescriptorSets(
        gpu->device, 1,
        &WRITE(set, 1, STORAGE, 1, .pBufferInfo = &(VkDescriptorBufferInfo){count.handle, 0, 4}), 0,
        NULL);
    struct target target = target_create((struct shape){.style = PASS_DYNAMIC});
    const VkPipelineShaderStageCreateInfo stages[] = {
        vertex_stage(), shader_stage(VK_SHADER_STAGE_FRAGMENT_BIT, count_code, sizeof count_code)};
    VkPipeline counting = target_pipeline_from(
        &target, (VkGraphicsPipelineCreateInfo){.stageCount = 2, .pStages = stages});

    bool nested = has_argument("secondary"), suspends = has_argument("suspended");
    VkCommandBuffer cmd = pass_begin(target_prepare(primary(0), &target), &target,
                                     nested     ? SECONDARIES
                                     : suspends ? SUSPENDING
                                                : 0);
    VkCommandBuffer draws = nested ? secondary_in(&target, 0, 0) : cmd;
    vkCmdBindDescriptorSets(draws, VK_PIPELINE_BIND_POINT_GRAPHICS, gpu->layout, 0, 1, &set, 0,
                            NULL);
    draw(draws, counting, 1);
    if (nested)
        execute(cmd, BUFFERS(end(draws)));
    end(pass_end(cmd, &target));
    run(BUFFERS(cmd, end(suspends ? pass_part(primary(0), &target, RESUMING, 0) : primary(0))));
}

SCENE(query_results,
      "a timestamp is copied into the middle of a filled buffer, and on into another")
{
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    MODERN_GPU();
    struct buffer results = named_buffer("results", 24, usage),
                  copy = named_buffer("copy", 24, usage);
    VkQueryPool pool;
    CREATE(QueryPool,
           INFO(QueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP,
                .queryCount = 1),
           &pool);
    VkCommandBuffer cmd = primary(0);
    vkCmdFillBuffer(cmd, results.handle, 0, VK_WHOLE_SIZE, 7);
    vkCmdResetQueryPool(cmd, pool, 0, 1);
    vkCmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    vkCmdCopyQueryPoolResults(barrier(cmd), pool, 0, 1, results.handle, 8, 8,
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    vkCmdCopyBuffer(barrier(cmd), results.handle, copy.handle, 1, &(VkBufferCopy){.size = 24});
    run(BUFFERS(end(cmd)));
}

SCENE(fresh_memory, "a buffer that the host never maps, of which only the first word is written")
{
    MODERN_GPU();
    VkBuffer buffer;
    VkMemoryRequirements needs;
    CREATE(Buffer,
           INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = 4096,
                .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT),
           &buffer);
    vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    CHECK(vkBindBufferMemory(gpu->device, buffer,
                             gpu_memory(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL), 0));
    VkCommandBuffer cmd = primary(0);
    vkCmdFillBuffer(cmd, buffer, 0, 4, 7);
    run(BUFFERS(end(cmd)));
}
