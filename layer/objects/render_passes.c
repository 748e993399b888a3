#include "layer/objects/render_passes.h"

#include "layer/objects/images.h"

struct framebuffer {
    struct object object;
    VkImageView first_view; /* null if it is imageless or has no attachment */
};

static void add_attachment(struct pass_shape *shape, VkFormat format, VkSampleCountFlagBits samples,
                           VkAttachmentLoadOp load, VkAttachmentStoreOp store)
{
    if (shape->attachment_count < LISTED_ATTACHMENTS)
        shape->attachments[shape->attachment_count] = (struct attachment){format, load, store};
    shape->attachment_count++;
    if (shape->samples < samples)
        shape->samples = samples;
}

static void add_views(struct pass_shape *shape, uint32_t view_mask)
{
    uint32_t views = (uint32_t)__builtin_popcount(view_mask);
    if (shape->views < views)
        shape->views = views;
}

static void add_view(struct pass_shape *shape, struct device *device, VkImageView handle,
                     VkAttachmentLoadOp load, VkAttachmentStoreOp store)
{
    const struct view *view = registry_find(&device->objects, OBJECT_VIEW, HANDLE_KEY(handle));
    add_attachment(shape, view ? view->format : VK_FORMAT_UNDEFINED,
                   view && view->image ? view->image->samples : VK_SAMPLE_COUNT_1_BIT, load, store);
}

/* A resolve target counts as an attachment, as it does in a VkRenderPass. */
static bool add_rendering_attachment(struct pass_shape *shape, struct device *device,
                                     const VkRenderingAttachmentInfo *info)
{
    if (!info || !info->imageView)
        return false;
    add_view(shape, device, info->imageView, info->loadOp, info->storeOp);
    if (info->resolveMode && info->resolveImageView)
        add_view(shape, device, info->resolveImageView, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                 VK_ATTACHMENT_STORE_OP_STORE);
    return true;
}

void pass_shape_from_rendering(struct pass_shape *shape, struct device *device,
                               const VkRenderingInfo *info)
{
    shape->samples = 1;
    add_views(shape, info->viewMask);
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        add_rendering_attachment(shape, device, &info->pColorAttachments[i]);
    /* A depth and a stencil attachment always share one view, so they count once. */
    shape->has_depth = add_rendering_attachment(shape, device, info->pDepthAttachment) ||
                       add_rendering_attachment(shape, device, info->pStencilAttachment);
}

static VkImageView view_of(const VkRenderingAttachmentInfo *attachment)
{
    return attachment ? attachment->imageView : VK_NULL_HANDLE;
}

VkImageView first_view_of_rendering(const VkRenderingInfo *info)
{
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++) {
        if (info->pColorAttachments[i].imageView)
            return info->pColorAttachments[i].imageView;
    }
    VkImageView depth = view_of(info->pDepthAttachment);
    return depth ? depth : view_of(info->pStencilAttachment);
}

VkImageView first_view_of_pass(struct device *device, const VkRenderPassBeginInfo *info)
{
    const VkRenderPassAttachmentBeginInfo *imageless =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    if (imageless && imageless->attachmentCount)
        return imageless->pAttachments[0];
    const struct framebuffer *framebuffer =
        registry_find(&device->objects, OBJECT_FRAMEBUFFER, HANDLE_KEY(info->framebuffer));
    return framebuffer ? framebuffer->first_view : VK_NULL_HANDLE;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateFramebuffer(VkDevice handle,
                                                      const VkFramebufferCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkFramebuffer *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateFramebuffer(handle, info, allocator, created);
    struct framebuffer *framebuffer = result ? NULL : object_create(sizeof *framebuffer, NULL);
    if (!framebuffer)
        return result;

    if (info->attachmentCount && !(info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT))
        framebuffer->first_view = info->pAttachments[0];
    registry_add(&device->objects, OBJECT_FRAMEBUFFER, HANDLE_KEY(*created), framebuffer);
    return result;
}

static struct render_pass *create_render_pass(uint32_t subpass_count)
{
    struct render_pass *pass =
        object_create(sizeof *pass + subpass_count * sizeof *pass->view_masks, NULL);
    if (pass) {
        pass->shape.samples = 1;
        pass->subpass_count = subpass_count;
    }
    return pass;
}

static void keep_render_pass(struct device *device, VkRenderPass handle, struct render_pass *pass)
{
    for (uint32_t i = 0; i < pass->subpass_count; i++)
        add_views(&pass->shape, pass->view_masks[i]);
    registry_add(&device->objects, OBJECT_RENDER_PASS, HANDLE_KEY(handle), pass);
}

/* The two versions of the create info differ in their types but not in these names. */
#define DESCRIBE_RENDER_PASS(shape, info)                                                          \
    for (uint32_t i = 0; i < (info)->attachmentCount; i++)                                         \
        add_attachment(shape, (info)->pAttachments[i].format, (info)->pAttachments[i].samples,     \
                       (info)->pAttachments[i].loadOp, (info)->pAttachments[i].storeOp);           \
    for (uint32_t i = 0; i < (info)->subpassCount; i++)                                            \
    (shape)->has_depth |=                                                                          \
        (info)->pSubpasses[i].pDepthStencilAttachment &&                                           \
        (info)->pSubpasses[i].pDepthStencilAttachment->attachment != VK_ATTACHMENT_UNUSED

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass(VkDevice handle,
                                                     const VkRenderPassCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkRenderPass *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateRenderPass(handle, info, allocator, created);
    struct render_pass *pass = result ? NULL : create_render_pass(info->subpassCount);
    if (!pass)
        return result;

    const VkRenderPassMultiviewCreateInfo *multiview =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; multiview && i < multiview->subpassCount && i < info->subpassCount; i++)
        pass->view_masks[i] = multiview->pViewMasks[i];
    DESCRIBE_RENDER_PASS(&pass->shape, info);
    keep_render_pass(device, *created, pass);
    return result;
}

VkResult handle_create_render_pass2(PFN_vkCreateRenderPass2 next, VkDevice handle,
                                    const VkRenderPassCreateInfo2 *a,
                                    const VkAllocationCallbacks *b, VkRenderPass *c)
{
    VkResult result = next(handle, a, b, c);
    struct render_pass *pass = result ? NULL : create_render_pass(a->subpassCount);
    if (!pass)
        return result;

    for (uint32_t i = 0; i < a->subpassCount; i++)
        pass->view_masks[i] = a->pSubpasses[i].viewMask;
    DESCRIBE_RENDER_PASS(&pass->shape, a);
    keep_render_pass(device_of(handle), *c, pass);
    return result;
}

DEFINE_DESTROY_HOOK(DestroyRenderPass, VkRenderPass, OBJECT_RENDER_PASS)
DEFINE_DESTROY_HOOK(DestroyFramebuffer, VkFramebuffer, OBJECT_FRAMEBUFFER)
