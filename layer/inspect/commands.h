/* The commands that only an inspecting run intercepts, and what it needs of newer headers. */
#ifndef UTC_LAYER_INSPECT_COMMANDS_H
#define UTC_LAYER_INSPECT_COMMANDS_H

#include "layer/api/dispatch.h"

/* The entries are X(name, (parameter types after the first), return type, first type). */
// clang-format off
#define ALLOCATOR const VkAllocationCallbacks *
#define ON_DEVICE void, VkDevice
#define FALLIBLE VkResult, VkDevice
#define IN_BUFFER void, VkCommandBuffer
#define INSPECTED_COMMANDS(X) \
    WITH_KHR(X, GetDeviceBufferMemoryRequirements, (INFO, VkMemoryRequirements2 *), ON_DEVICE) \
    WITH_KHR(X, GetBufferDeviceAddress, (INFO), VkDeviceAddress, VkDevice) \
    X(GetBufferDeviceAddressEXT, (INFO), VkDeviceAddress, VkDevice) \
    X(GetAccelerationStructureDeviceAddressKHR, (INFO), VkDeviceAddress, VkDevice) \
    X(CreateBufferView, (INFO, ALLOCATOR, VkBufferView *), FALLIBLE) \
    X(DestroyBufferView, (VkBufferView, ALLOCATOR), ON_DEVICE) \
    X(CmdSetSampleLocationsEXT, (INFO), IN_BUFFER) \
    X(UnmapMemory, (VkDeviceMemory), ON_DEVICE) \
    X(BindImageMemory, (VkImage, VkDeviceMemory, VkDeviceSize), FALLIBLE) \
    WITH_KHR(X, BindImageMemory2, (uint32_t, INFO), FALLIBLE) \
    WITH_KHR(X, BindBufferMemory2, (uint32_t, INFO), FALLIBLE) \
    X(GetImageMemoryRequirements, (VkImage, VkMemoryRequirements *), ON_DEVICE) \
    X(CreateDescriptorSetLayout, (INFO, ALLOCATOR, VkDescriptorSetLayout *), FALLIBLE) \
    X(DestroyDescriptorSetLayout, (VkDescriptorSetLayout, ALLOCATOR), ON_DEVICE) \
    X(ResetDescriptorPool, (VkDescriptorPool, VkFlags), FALLIBLE) \
    X(DestroyDescriptorPool, (VkDescriptorPool, ALLOCATOR), ON_DEVICE) \
    X(AllocateDescriptorSets, (INFO, VkDescriptorSet *), FALLIBLE) \
    X(FreeDescriptorSets, (VkDescriptorPool, uint32_t, const VkDescriptorSet *), FALLIBLE) \
    X(UpdateDescriptorSets, (uint32_t, INFO, uint32_t, INFO), ON_DEVICE) \
    WITH_KHR(X, CreateDescriptorUpdateTemplate, \
             (INFO, ALLOCATOR, VkDescriptorUpdateTemplate *), FALLIBLE) \
    WITH_KHR(X, DestroyDescriptorUpdateTemplate, \
             (VkDescriptorUpdateTemplate, ALLOCATOR), ON_DEVICE) \
    WITH_KHR(X, UpdateDescriptorSetWithTemplate, \
             (VkDescriptorSet, VkDescriptorUpdateTemplate, INFO), ON_DEVICE) \
    BINDING_COMMANDS(X)

/* These also name the function of bindings.c that follows each, and its arguments. */
#define BINDING_COMMANDS(X) \
    X(CmdBindDescriptorSets, \
      (VkPipelineBindPoint, VkPipelineLayout, uint32_t, uint32_t, INFO, uint32_t, INFO), \
      IN_BUFFER, bind_sets(list, stages_at(a), c, d, e, g)) \
    WITH_KHR(X, CmdBindDescriptorSets2, (const struct bind_sets_info *), IN_BUFFER, \
             bind_sets(list, a->stages, a->first, a->count, a->sets, a->offsets)) \
    WITH_KHR(X, CmdPushDescriptorSet, \
             (VkPipelineBindPoint, VkPipelineLayout, uint32_t, uint32_t, INFO), IN_BUFFER, \
             push_writes(list, stages_at(a), b, c, d, e)) \
    WITH_KHR(X, CmdPushDescriptorSet2, (const struct push_set_info *), IN_BUFFER, \
             push_writes(list, a->stages, a->layout, a->set, a->count, a->writes)) \
    WITH_KHR(X, CmdPushDescriptorSetWithTemplate, \
             (VkDescriptorUpdateTemplate, VkPipelineLayout, uint32_t, INFO), IN_BUFFER, \
             push_template(list, a, b, c, d)) \
    WITH_KHR(X, CmdPushDescriptorSetWithTemplate2, (const struct push_template_info *), \
             IN_BUFFER, push_template(list, a->template, a->layout, a->set, a->data)) \
    X(CmdSetDescriptorBufferOffsetsEXT, \
      (VkPipelineBindPoint, VkPipelineLayout, uint32_t, uint32_t, INFO, INFO), IN_BUFFER, \
      bind_sets(list, stages_at(a), c, d, NULL, NULL)) \
    X(CmdSetDescriptorBufferOffsets2EXT, (const struct bind_sets_info *), IN_BUFFER, \
      bind_sets(list, a->stages, a->first, a->count, NULL, NULL)) \
    X(CmdBindResourceHeapEXT, (INFO), IN_BUFFER, \
      bind_sets(list, VK_SHADER_STAGE_ALL, 0, MOST_SETS, NULL, NULL)) \
    X(CmdBindVertexBuffers, (uint32_t, uint32_t, INFO, INFO), IN_BUFFER, \
      read_buffers(list, b, c)) \
    X(CmdBindVertexBuffers2, (uint32_t, uint32_t, INFO, INFO, INFO, INFO), IN_BUFFER, \
      read_buffers(list, b, c)) \
    X(CmdBindVertexBuffers2EXT, (uint32_t, uint32_t, INFO, INFO, INFO, INFO), IN_BUFFER, \
      read_buffers(list, b, c)) \
    X(CmdBindIndexBuffer, (AT, VkIndexType), IN_BUFFER, read_buffers(list, 1, &a)) \
    WITH_KHR(X, CmdBindIndexBuffer2, (AT, VkDeviceSize, VkIndexType), IN_BUFFER, \
             read_buffers(list, 1, &a)) \
    X(CmdBindTransformFeedbackBuffersEXT, (uint32_t, uint32_t, INFO, INFO, INFO), IN_BUFFER, \
      bind_feedback(list, a, b, c, d, e)) \
    X(CmdBeginTransformFeedbackEXT, (uint32_t, uint32_t, INFO, INFO), IN_BUFFER, \
      begin_feedback(list))
// clang-format on

/* VkBindDescriptorSetsInfo. VkSetDescriptorBufferOffsetsInfoEXT is the same up to the count. */
struct bind_sets_info {
    VkBaseInStructure head;
    VkShaderStageFlags stages;
    VkPipelineLayout layout;
    uint32_t first, count;
    const VkDescriptorSet *sets;
    uint32_t offset_count;
    const uint32_t *offsets;
};

/* VkPushDescriptorSetInfo */
struct push_set_info {
    VkBaseInStructure head;
    VkShaderStageFlags stages;
    VkPipelineLayout layout;
    uint32_t set, count;
    const VkWriteDescriptorSet *writes;
};

/* VkPushDescriptorSetWithTemplateInfo */
struct push_template_info {
    VkBaseInStructure head;
    VkDescriptorUpdateTemplate template;
    VkPipelineLayout layout;
    uint32_t set;
    const void *data;
};

/* The structs that hold 64 bits of flags. Where one is chained, it replaces the info's own. */
struct wide_flags {
    VkBaseInStructure head;
    VkFlags64 flags;
};
#define WIDE_BUFFER_USAGE ((VkStructureType)1000470006)
#define WIDE_IMAGE_FLAGS ((VkStructureType)1000668001)
#define WIDE_IMAGE_USAGE ((VkStructureType)1000668002)
#define WIDE_VIEW_USAGE ((VkStructureType)1000668003)
#define WIDE_STENCIL_USAGE ((VkStructureType)1000668005)

// NOLINTBEGIN(bugprone-macro-parentheses)
struct inspected_dispatch {
#define MEMBER(name, types, result, type, ...)                                                     \
    result(VKAPI_PTR *name)(type handle PARAMETERS types);
#define X(...) MEMBER(__VA_ARGS__)
    INSPECTED_COMMANDS(X)
#undef X
#undef MEMBER
};
// NOLINTEND(bugprone-macro-parentheses)

#endif
