/* Something to draw into, with its render pass and pipeline. */
#ifndef UTC_SCENES_TARGET_H
#define UTC_SCENES_TARGET_H

#include "tests/apps/framework/work.h"

#define SECONDARIES VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT
#define SUSPENDING VK_RENDERING_SUSPENDING_BIT
#define RESUMING VK_RENDERING_RESUMING_BIT

#define COLOUR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT VK_FORMAT_D16_UNORM

enum pass_style { PASS_CLASSIC, PASS_VERSION_2, PASS_DYNAMIC, PASS_STYLE_COUNT };
enum { MAX_SUBPASSES = 2 };

/* Zero means the default: 16 by 16, one sample, no depth, one subpass, no multiview. */
struct shape {
    enum pass_style style;
    uint32_t width, height;
    VkSampleCountFlagBits samples;
    bool depth;
    uint32_t subpasses;
    uint32_t view_masks[MAX_SUBPASSES];
};

struct target {
    struct shape shape;
    uint32_t attachment_count;
    VkRenderingFlags inherited_flags; /* SUSPENDING and RESUMING, for secondary_in */
    VkImage images[2];                /* colour, then depth */
    VkImageView views[2];
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipeline pipelines[MAX_SUBPASSES];
};

struct target target_create(struct shape shape);
VkRenderPass render_pass_create(const struct shape *shape);
/* A pipeline whose first stage is this vertex or mesh shader. */
VkPipeline target_pipeline(const struct target *target, uint32_t subpass,
                           VkPipelineShaderStageCreateInfo first_stage);
/* Takes the stages, flags and subpass, and for a pass that is not dynamic the chain. */
VkPipeline target_pipeline_from(const struct target *target, VkGraphicsPipelineCreateInfo given);
/* Each makes a new module. */
VkPipelineShaderStageCreateInfo vertex_stage(void);
VkPipelineShaderStageCreateInfo fragment_stage(void);
void image_discard(VkCommandBuffer cmd, VkImage image, VkImageLayout layout, bool depth);
/* Moves the images to the general layout, discarding their contents. */
VkCommandBuffer target_prepare(VkCommandBuffer cmd, const struct target *target);
void rendering_begin(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags,
                     PFN_vkCmdBeginRendering command);

/* Of the flags, passes that are not dynamic take SECONDARIES alone. Each returns cmd. */
VkCommandBuffer pass_begin(VkCommandBuffer cmd, const struct target *target,
                           VkRenderingFlags flags);
VkCommandBuffer pass_next(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags);
VkCommandBuffer pass_end(VkCommandBuffer cmd, const struct target *target);
VkCommandBuffer bind_graphics(VkCommandBuffer cmd, VkPipeline pipeline);
VkCommandBuffer draw(VkCommandBuffer cmd, VkPipeline pipeline, uint32_t count);
/* A whole pass, or with flags a part of one. */
VkCommandBuffer pass_part(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags,
                          uint32_t draws);
VkCommandBuffer pass(VkCommandBuffer cmd, const struct target *target, uint32_t draws);

/* A secondary that continues a subpass, already begun. */
VkCommandBuffer secondary_in(const struct target *target, uint32_t subpass,
                             VkCommandBufferUsageFlags flags);

#endif
