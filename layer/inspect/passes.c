/*
 * Copies what each render pass stored, right after its end, since a later pass may overwrite it.
 * Which frame a command buffer will run in is not known yet, so the submit chooses among the
 * copies.
 */
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/objects/render_passes.h"
#include "layer/record/command_buffer.h"

/* One attachment, as a pass leaves it. */
struct output {
    bool drawn_to; /* else it is an input, a shading rate or unused, and gets no row */
    enum reason reason;
    VkAttachmentLoadOp load_op;
    VkImageLayout layout;
};

/* The `inspected` parts of a render pass and of a framebuffer. */
struct pass_facts {
    struct object object;
    uint32_t count;
    struct output outputs[];
};

struct framebuffer_facts {
    struct object object;
    uint32_t layers, count; /* it has no views if it is imageless */
    VkImageView views[];
};

static enum reason why_not_stored(VkAttachmentStoreOp store)
{
    return store == VK_ATTACHMENT_STORE_OP_STORE ? REASON_NONE : REASON_NOT_STORED;
}

/* Another queue may be reading such a depth buffer, and a change of its layout would disturb that.
 */
static bool keeps_depth(VkImageLayout layout)
{
    return layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
}

static struct pass_facts *pass_facts_create(uint32_t count)
{
    struct pass_facts *facts = object_create(sizeof *facts + count * sizeof *facts->outputs, NULL);
    for (uint32_t i = 0; facts && i < count; i++)
        facts->outputs[facts->count++].reason = REASON_READ_ONLY;
    return facts;
}

static void note_reference(struct pass_facts *facts, uint32_t attachment, VkImageLayout layout)
{
    if (attachment >= facts->count)
        return;
    facts->outputs[attachment].drawn_to = true;
    if (!keeps_depth(layout))
        facts->outputs[attachment].reason = REASON_NONE;
}

static void note_description(struct output *output, VkAttachmentDescriptionFlags flags,
                             VkAttachmentLoadOp load, VkAttachmentStoreOp store,
                             VkImageLayout final_layout)
{
    output->load_op = load;
    output->layout = final_layout;
    /* Another attachment may have overwritten it, and left it in another layout. */
    if (flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT)
        output->reason = REASON_IMAGE_KIND;
    if (why_not_stored(store))
        output->reason = why_not_stored(store);
}

/* The two versions of the create info differ in their types but not in these names. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define NOTE_REFERENCES(references, count)                                                         \
    for (uint32_t r = 0; (references) && r < (count); r++)                                         \
    note_reference(facts, (references)[r].attachment, (references)[r].layout)

#define CREATING_COMMANDS(X)                                                                       \
    X(CreateRenderPass, VkRenderPassCreateInfo, NULL)                                              \
    WITH_KHR(X, CreateRenderPass2, VkRenderPassCreateInfo2, subpass->pNext)

#define X(name, type, subpass_chain)                                                               \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_##name(VkDevice handle, const type *info,        \
                                                         const VkAllocationCallbacks *allocator,   \
                                                         VkRenderPass *created)                    \
    {                                                                                              \
        VkResult result = hook_##name(handle, info, allocator, created);                           \
        struct pass_facts *facts = result ? NULL : pass_facts_create(info->attachmentCount);       \
        if (!facts)                                                                                \
            return result;                                                                         \
        for (uint32_t i = 0; i < info->subpassCount; i++) {                                        \
            __typeof__(info->pSubpasses) subpass = &info->pSubpasses[i];                           \
            NOTE_REFERENCES(subpass->pColorAttachments, subpass->colorAttachmentCount);            \
            NOTE_REFERENCES(subpass->pResolveAttachments, subpass->colorAttachmentCount);          \
            NOTE_REFERENCES(subpass->pDepthStencilAttachment, 1);                                  \
            note_depth_resolve(facts, subpass_chain);                                              \
        }                                                                                          \
        for (uint32_t i = 0; i < facts->count; i++)                                                \
            note_description(&facts->outputs[i], info->pAttachments[i].flags,                      \
                             info->pAttachments[i].loadOp, info->pAttachments[i].storeOp,          \
                             info->pAttachments[i].finalLayout);                                   \
        facts_attach(                                                                              \
            registry_find(&device_of(handle)->objects, OBJECT_RENDER_PASS, HANDLE_KEY(*created)),  \
            facts);                                                                                \
        return result;                                                                             \
    }

static void note_depth_resolve(struct pass_facts *facts, const void *chain)
{
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        chain_find(chain, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    if (resolve && resolve->depthResolveMode)
        NOTE_REFERENCES(resolve->pDepthStencilResolveAttachment, 1);
}

CREATING_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreateFramebuffer(VkDevice handle, const VkFramebufferCreateInfo *info,
                          const VkAllocationCallbacks *allocator, VkFramebuffer *created)
{
    VkResult result = hook_CreateFramebuffer(handle, info, allocator, created);
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    struct framebuffer_facts *facts =
        result ? NULL : object_create(sizeof *facts + count * sizeof *facts->views, NULL);
    if (!facts)
        return result;
    facts->layers = info->layers;
    for (facts->count = 0; facts->count < count; facts->count++)
        facts->views[facts->count] = info->pAttachments[facts->count];
    facts_attach(
        registry_find(&device_of(handle)->objects, OBJECT_FRAMEBUFFER, HANDLE_KEY(*created)),
        facts);
    return result;
}

/* A pass that is beginning. */
struct pass {
    struct command_buffer *buffer;
    VkRect2D area;
    uint32_t layers, view_mask; /* the mask counts if it is set */
};

/* Returns whether pictures are wanted at all. */
static bool begin_pictures(struct command_buffer *buffer)
{
    buffer->cursor.first_picture = buffer->recording->pictures.count;
    return layer_config.picture_frames.count && config_times(KIND_RENDER_PASS);
}

static void add_pictures(const struct pass *pass, uint32_t attachment, VkImageView view,
                         struct output output)
{
    struct recording *recording = pass->buffer->recording;
    uint32_t mask = pass->view_mask;
    uint32_t layers = mask ? 32 - (uint32_t)__builtin_clz(mask) : pass->layers;
    for (uint32_t layer = 0; layer < layers; layer++) {
        struct picture_copy copy = {.attachment = attachment,
                                    .layer = layer,
                                    .load_op = output.load_op,
                                    .reason = output.reason,
                                    .layout = output.layout,
                                    .offset = {pass->area.offset.x, pass->area.offset.y, 0},
                                    .extent = pass->area.extent};
        if (!picture_copy_from_view(&copy, pass->buffer->device, view))
            return;
        if (!mask || mask >> layer & 1)
            recording->marks_lost |= !vector_push(&recording->pictures, copy);
    }
}

static void begin_classic(struct command_buffer *buffer, const VkRenderPassBeginInfo *info)
{
    struct device *device = buffer->device;
    const struct render_pass *tracked = render_pass_of(device, info->renderPass);
    const struct pass_facts *facts = tracked ? tracked->object.inspected : NULL;
    const struct framebuffer_facts *framebuffer =
        facts_find(device, OBJECT_FRAMEBUFFER, HANDLE_KEY(info->framebuffer));
    if (!begin_pictures(buffer))
        return;
    if (!facts || !framebuffer) {
        buffer->recording->marks_lost = true;
        return;
    }

    const VkRenderPassAttachmentBeginInfo *imageless =
        framebuffer->count
            ? NULL
            : chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = imageless ? imageless->pAttachments : framebuffer->views;
    uint32_t count = imageless ? imageless->attachmentCount : framebuffer->count;
    struct pass pass = {buffer, info->renderArea, framebuffer->layers, 0};
    for (uint32_t i = 0; i < tracked->subpass_count; i++)
        pass.view_mask |= tracked->view_masks[i];
    for (uint32_t i = 0; i < count && i < facts->count; i++) {
        if (facts->outputs[i].drawn_to)
            add_pictures(&pass, i, views[i], facts->outputs[i]);
    }
}

/* Numbers the attachments as formats= does, and returns whether this one has a view. */
static bool add_dynamic(const struct pass *pass, uint32_t *number,
                        const VkRenderingAttachmentInfo *info, enum reason reason)
{
    if (!info || !info->imageView)
        return false;
    enum reason own = why_not_stored(info->storeOp)    ? why_not_stored(info->storeOp)
                      : keeps_depth(info->imageLayout) ? REASON_READ_ONLY
                                                       : REASON_NONE;
    add_pictures(pass, (*number)++, info->imageView,
                 (struct output){true, reason ? reason : own, info->loadOp, info->imageLayout});
    if (info->resolveMode && info->resolveImageView)
        add_pictures(pass, (*number)++, info->resolveImageView,
                     (struct output){true, reason, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     info->resolveImageLayout});
    return true;
}

static void begin_dynamic(struct command_buffer *buffer, const VkRenderingInfo *info)
{
    struct pass pass = {buffer, info->renderArea, info->layerCount, info->viewMask};
    uint32_t number = 0;
    if (!begin_pictures(buffer))
        return;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        add_dynamic(&pass, &number, &info->pColorAttachments[i], REASON_NONE);
    if (!add_dynamic(&pass, &number, info->pDepthAttachment, REASON_NONE))
        add_dynamic(&pass, &number, info->pStencilAttachment, REASON_STENCIL_ONLY);
}

static enum reason why_not_copied(const struct command_buffer *buffer)
{
    const struct recording *recording = buffer->recording;
    struct device *device = buffer->device;
    if (recording->why_untimed)
        return recording->why_untimed;
    /* It may run again, and overwrite its copies, before any submit could keep them. */
    if (buffer->secondary && recording->simultaneous)
        return REASON_SIMULTANEOUS_USE;
    return picture_frames_lie_ahead(&device->picture_frames, &device->frames,
                                    buffer->cursor.runs_once)
               ? REASON_NONE
               : REASON_RECORDED_EARLY;
}

static void end_pass(struct command_buffer *buffer)
{
    struct recording *recording = buffer->recording;
    uint32_t first = buffer->cursor.first_picture;
    /* The part that resumes a pass names the same attachments, and the last part copies them. */
    if (recording->place == PLACE_GAP)
        recording->pictures.count = first;
    enum reason reason = first < recording->pictures.count ? why_not_copied(buffer) : REASON_NONE;

    for (uint32_t i = first; i < recording->pictures.count; i++) {
        struct picture_copy *copy = &recording->pictures.items[i];
        if (!copy->reason)
            copy->reason = reason ? reason
                                  : picture_memory_take(&recording->family->recorded_pictures,
                                                        picture_copy_bytes(copy), &copy->slice);
        if (!copy->reason)
            picture_copy_record(copy, recording->family, buffer->handle);
        recording_add(recording, (struct mark){.type = MARK_PICTURE, .picture = i});
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define PASS_COMMANDS(X) \
    X(CmdBeginRenderPass, (const VkRenderPassBeginInfo *, VkSubpassContents), \
      begin_classic(buffer, a)) \
    WITH_KHR(X, CmdBeginRenderPass2, (const VkRenderPassBeginInfo *, const VkSubpassBeginInfo *), \
             begin_classic(buffer, a)) \
    WITH_KHR(X, CmdBeginRendering, (const VkRenderingInfo *), begin_dynamic(buffer, a)) \
    X(CmdEndRenderPass, (), end_pass(buffer)) \
    WITH_KHR(X, CmdEndRenderPass2, (const void *), end_pass(buffer)) \
    WITH_KHR(X, CmdEndRendering, (), end_pass(buffer)) \
    KHR_AND_EXT(X, CmdEndRendering2, (const void *), end_pass(buffer))

#define X(name, types, afterwards) \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types) \
    { \
        struct command_buffer *buffer = buffer_of(handle); \
        hook_##name(handle ARGUMENTS types); \
        afterwards; \
    }
PASS_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

const struct inspecting_hook pass_hooks[] = {
    CREATING_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(CreateFramebuffer,)
    PASS_COMMANDS(INSPECTING_HOOK)
    {0},
};
// clang-format on
