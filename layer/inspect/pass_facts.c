#include "layer/inspect/pass_facts.h"

#include <stdlib.h>

#include "layer/inspect/inspector.h"
#include "layer/objects/render_passes.h"

static struct pass_facts *pass_facts_create(uint32_t count)
{
    struct pass_facts *facts =
        object_create(sizeof *facts + count * sizeof *facts->attachments, NULL);
    for (; facts && facts->count < count; facts->count++) {
        for (int side = 0; side < SIDES; side++)
            facts->attachments[facts->count].sides[side].reason = REASON_READ_ONLY;
    }
    return facts;
}

enum use { AS_TARGET, AS_RESOLVE, AS_INPUT };

/* The load op applies at an attachment's first use, and may clear only one that is drawn to. */
static void note_reference(struct pass_facts *facts, uint32_t number, VkImageLayout layout,
                           const void *chain, enum use use)
{
    const VkAttachmentReferenceStencilLayout *stencil =
        chain_find(chain, VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT);
    if (number >= facts->count)
        return;
    struct attachment_facts *attachment = &facts->attachments[number];
    for (int side = 0; side < SIDES && use != AS_INPUT; side++) {
        if (is_read_only(side == STENCIL && stencil ? stencil->stencilLayout : layout, side))
            continue;
        attachment->sides[side].reason = REASON_NONE;
        attachment->sides[side].is_filled |= use == AS_TARGET && !attachment->is_used;
    }
    attachment->is_used = true;
    attachment->drawn_to |= use != AS_INPUT;
}

static void note_resolved(struct pass_facts *facts, uint32_t source, uint32_t target)
{
    if (source < facts->count && target < facts->count)
        facts->attachments[source].is_resolved = true;
}

static void note_depth_resolve(struct pass_facts *facts, uint32_t source, const void *chain)
{
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        chain_find(chain, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    const VkAttachmentReference2 *target = resolve ? resolve->pDepthStencilResolveAttachment : NULL;
    if (!target || target->attachment >= facts->count)
        return;
    struct attachment_facts *attachment = &facts->attachments[target->attachment];
    note_resolved(facts, source, target->attachment);
    attachment->is_used = attachment->drawn_to = true;
    if (resolve->depthResolveMode)
        attachment->sides[MAIN].reason = REASON_NONE;
    if (resolve->stencilResolveMode)
        attachment->sides[STENCIL].reason = REASON_NONE;
}

/* Returns the load op to create the pass with. */
static VkAttachmentLoadOp note_side(struct attachment_facts *attachment, int number, bool may_alias,
                                    VkAttachmentLoadOp load, VkAttachmentStoreOp store)
{
    struct side *side = &attachment->sides[number];
    side->load_op = load;
    side->is_filled &= load == VK_ATTACHMENT_LOAD_OP_DONT_CARE && !may_alias &&
                       aspect_of(attachment->format, number) && layer_config.picture_frames.count;
    /* Another attachment may have overwritten it, and left it in another layout. */
    if (may_alias)
        side->reason = REASON_IMAGE_KIND;
    if (why_not_stored(store))
        side->reason = why_not_stored(store);
    return side->is_filled ? VK_ATTACHMENT_LOAD_OP_CLEAR : load;
}

static void note_layouts(struct attachment_facts *attachment, VkImageLayout initial,
                         VkImageLayout final, const void *chain)
{
    const VkAttachmentDescriptionStencilLayout *stencil =
        chain_find(chain, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    attachment->starts_undefined = !initial && !(stencil && stencil->stencilInitialLayout);
    attachment->sides[MAIN].layout = final;
    attachment->sides[STENCIL].layout = stencil ? stencil->stencilFinalLayout : final;
}

static void keep_pass_facts(struct device *device, VkRenderPass handle, struct pass_facts *facts)
{
    struct render_pass *pass =
        registry_find(&device->objects, OBJECT_RENDER_PASS, HANDLE_KEY(handle));
    for (uint32_t i = 0; pass && i < facts->count && i < LISTED_ATTACHMENTS; i++)
        pass->shape.attachments[i].load_op = facts->attachments[i].sides[MAIN].load_op;
    facts_attach(pass, facts);
}

/* The two versions of the create info differ in their types but not in these names. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define NO_CHAIN(link) NULL
#define CHAIN(link) (link)->pNext
#define NOTE_REFERENCES(references, count, chain, use)                                             \
    for (uint32_t r = 0; (references) && r < (count); r++)                                         \
    note_reference(facts, (references)[r].attachment, (references)[r].layout,                      \
                   chain(&(references)[r]), use)

#define CREATING_COMMANDS(X)                                                                       \
    X(CreateRenderPass, VkRenderPassCreateInfo, VkAttachmentDescription, NO_CHAIN)                 \
    WITH_KHR(X, CreateRenderPass2, VkRenderPassCreateInfo2, VkAttachmentDescription2, CHAIN)

#define X(name, type, description, chain)                                                          \
    static void read_subpasses_##name(struct pass_facts *facts, const type *info)                  \
    {                                                                                              \
        for (uint32_t i = 0; i < info->subpassCount; i++) {                                        \
            __typeof__(info->pSubpasses) subpass = &info->pSubpasses[i];                           \
            uint32_t colours = subpass->colorAttachmentCount;                                      \
            NOTE_REFERENCES(subpass->pInputAttachments, subpass->inputAttachmentCount, chain,      \
                            AS_INPUT);                                                             \
            NOTE_REFERENCES(subpass->pColorAttachments, colours, chain, AS_TARGET);                \
            NOTE_REFERENCES(subpass->pResolveAttachments, colours, chain, AS_RESOLVE);             \
            NOTE_REFERENCES(subpass->pDepthStencilAttachment, 1, chain, AS_TARGET);                \
            for (uint32_t r = 0; subpass->pResolveAttachments && r < colours; r++)                 \
                note_resolved(facts, subpass->pColorAttachments[r].attachment,                     \
                              subpass->pResolveAttachments[r].attachment);                         \
            if (subpass->pDepthStencilAttachment)                                                  \
                note_depth_resolve(facts, subpass->pDepthStencilAttachment->attachment,            \
                                   chain(subpass));                                                \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_##name(                                          \
        VkDevice handle, const type *asked, ALLOCATOR allocator, VkRenderPass *created)            \
    {                                                                                              \
        type info = *asked;                                                                        \
        struct pass_facts *facts = pass_facts_create(info.attachmentCount);                        \
        description *ours = facts ? calloc(facts->count + 1, sizeof *ours) : NULL;                 \
        if (ours)                                                                                  \
            read_subpasses_##name(facts, asked);                                                   \
        for (uint32_t i = 0; ours && i < facts->count; i++) {                                      \
            struct attachment_facts *noted = &facts->attachments[i];                               \
            description *one = memcpy(&ours[i], &asked->pAttachments[i], sizeof *one);             \
            bool may_alias = one->flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT;                 \
            noted->format = one->format;                                                           \
            note_layouts(noted, one->initialLayout, one->finalLayout, chain(one));                 \
            one->loadOp = note_side(noted, MAIN, may_alias, one->loadOp, one->storeOp);            \
            one->stencilLoadOp =                                                                   \
                note_side(noted, STENCIL, may_alias, one->stencilLoadOp, one->stencilStoreOp);     \
        }                                                                                          \
        info.pAttachments = ours;                                                                  \
        VkResult result =                                                                          \
            ours ? hook_##name(handle, &info, allocator, created) : VK_ERROR_OUT_OF_HOST_MEMORY;   \
        keep_pass_facts(device_of(handle), result ? VK_NULL_HANDLE : *created, facts);             \
        free(ours);                                                                                \
        return result;                                                                             \
    }
CREATING_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateFramebuffer(VkDevice handle,
                                                                const VkFramebufferCreateInfo *info,
                                                                ALLOCATOR allocator,
                                                                VkFramebuffer *created)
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

// clang-format off
const struct inspecting_hook pass_fact_hooks[] = {
    CREATING_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(CreateFramebuffer,)
    {0},
};
// clang-format on
