#include "layer/inspect/descriptors.h"

#include <stdlib.h>

#include "layer/inspect/buffers.h"
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"

/* An image has at most 16 levels, so this holds an array with a view of each. */
enum { LARGEST_ARRAY = 16 };

struct pipeline_layout {
    struct object object;
    uint32_t count;
    struct set_layout *sets[]; /* references, or NULL */
};

struct descriptor_pool {
    struct object object;
    VECTOR(VkDescriptorSet) sets;
};

bool descriptor_is_dynamic(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool descriptor_is_storage(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

uint32_t descriptor_reach(VkDescriptorType type)
{
    const uint32_t images = 1u << REACH_BINDLESS_IMAGE, buffers = 1u << REACH_BINDLESS_BUFFER;
    if (descriptor_is_storage(type))
        return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? images : buffers;
    return type == VK_DESCRIPTOR_TYPE_MUTABLE_VALVE ? images | buffers : 0;
}

static int compare_bindings(const void *one, const void *other)
{
    const struct set_binding *a = one, *b = other;
    return (a->number > b->number) - (a->number < b->number);
}

static struct set_layout *set_layout_create(const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    struct set_layout *layout =
        object_create(sizeof *layout + info->bindingCount * sizeof *layout->bindings, NULL);
    if (!layout)
        return NULL;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        layout->bindings[layout->binding_count++] = (struct set_binding){
            .number = given->binding,
            .count = given->descriptorCount,
            .type = given->descriptorType,
            /* Of an array of images, only those that are used must be in their stated layout. */
            .is_bindless =
                given->descriptorCount > (given->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                              ? 1
                                              : LARGEST_ARRAY) ||
                (flags && i < flags->bindingCount && flags->pBindingFlags[i])};
    }
    qsort(layout->bindings, layout->binding_count, sizeof *layout->bindings, compare_bindings);
    for (uint32_t i = 0; i < layout->binding_count; i++) {
        struct set_binding *binding = &layout->bindings[i];
        binding->first = layout->descriptor_count;
        binding->first_offset = layout->offset_count;
        layout->descriptor_count += binding->is_bindless ? 0 : binding->count;
        layout->offset_count += descriptor_is_dynamic(binding->type) ? binding->count : 0;
    }
    return layout;
}

const struct set_binding *set_layout_find(const struct set_layout *layout, uint32_t number)
{
    return bsearch(&(struct set_binding){.number = number}, layout->bindings, layout->binding_count,
                   sizeof *layout->bindings, compare_bindings);
}

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreateDescriptorSetLayout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
                                  ALLOCATOR allocator, VkDescriptorSetLayout *created)
{
    struct device *device = device_of(handle);
    VkResult result =
        device->inspector->vk.CreateDescriptorSetLayout(handle, info, allocator, created);
    if (result == VK_SUCCESS)
        tracked_add(device, TRACKED_SET_LAYOUT, HANDLE_KEY(*created), set_layout_create(info));
    return result;
}

static void pipeline_layout_finish(void *layout)
{
    struct pipeline_layout *self = layout;
    for (uint32_t i = 0; i < self->count; i++)
        object_release(self->sets[i]);
}

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreatePipelineLayout(VkDevice handle, const VkPipelineLayoutCreateInfo *info,
                             ALLOCATOR allocator, VkPipelineLayout *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreatePipelineLayout(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    struct pipeline_layout *layout =
        object_create(sizeof *layout + info->setLayoutCount * sizeof(struct set_layout *),
                      pipeline_layout_finish);
    for (; layout && layout->count < info->setLayoutCount; layout->count++)
        layout->sets[layout->count] = object_retain(
            tracked_find(device, TRACKED_SET_LAYOUT, HANDLE_KEY(info->pSetLayouts[layout->count])));
    tracked_add(device, TRACKED_PIPELINE_LAYOUT, HANDLE_KEY(*created), layout);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL inspect_DestroyPipelineLayout(VkDevice handle,
                                                                VkPipelineLayout layout,
                                                                ALLOCATOR allocator)
{
    struct device *device = device_of(handle);
    tracked_remove(device, TRACKED_PIPELINE_LAYOUT, HANDLE_KEY(layout));
    device->vk.DestroyPipelineLayout(handle, layout, allocator);
}

struct set_layout *set_layout_of(struct device *device, VkPipelineLayout layout, uint32_t set)
{
    const struct pipeline_layout *known =
        tracked_find(device, TRACKED_PIPELINE_LAYOUT, HANDLE_KEY(layout));
    return known && set < known->count ? known->sets[set] : NULL;
}

static void descriptor_set_finish(void *set)
{
    object_release(((struct descriptor_set *)set)->layout);
}

struct descriptor_set *descriptor_set_create(struct set_layout *layout)
{
    struct descriptor_set *set =
        layout ? object_create(sizeof *set + layout->descriptor_count * sizeof *set->descriptors,
                               descriptor_set_finish)
               : NULL;
    if (set)
        set->layout = object_retain(layout);
    return set;
}

static void descriptor_pool_finish(void *pool)
{
    free(((struct descriptor_pool *)pool)->sets.items);
}

static struct descriptor_pool *pool_of(struct device *device, VkDescriptorPool handle)
{
    if (!tracked_find(device, TRACKED_POOL, HANDLE_KEY(handle)))
        tracked_add(device, TRACKED_POOL, HANDLE_KEY(handle),
                    object_create(sizeof(struct descriptor_pool), descriptor_pool_finish));
    return tracked_find(device, TRACKED_POOL, HANDLE_KEY(handle));
}

static struct descriptor_set *set_of(struct device *device, VkDescriptorSet handle)
{
    return tracked_find(device, TRACKED_SET, HANDLE_KEY(handle));
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_AllocateDescriptorSets(
    VkDevice handle, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->inspector->vk.AllocateDescriptorSets(handle, info, created);
    struct descriptor_pool *pool = result ? NULL : pool_of(device, info->descriptorPool);
    for (uint32_t i = 0; pool && i < info->descriptorSetCount && vector_reserve(&pool->sets, 1);
         i++) {
        struct descriptor_set *set = descriptor_set_create(
            tracked_find(device, TRACKED_SET_LAYOUT, HANDLE_KEY(info->pSetLayouts[i])));
        if (!tracked_add(device, TRACKED_SET, HANDLE_KEY(created[i]), set))
            continue;
        set->place = pool->sets.count;
        vector_put(&pool->sets, created[i]);
    }
    return result;
}

static void forget_set(struct device *device, struct descriptor_pool *pool, VkDescriptorSet handle)
{
    const struct descriptor_set *set = set_of(device, handle);
    if (!pool || !set || set->place >= pool->sets.count)
        return;
    VkDescriptorSet last = pool->sets.items[--pool->sets.count];
    pool->sets.items[set->place] = last;
    set_of(device, last)->place = set->place;
    tracked_remove(device, TRACKED_SET, HANDLE_KEY(handle));
}

static void forget_pool(struct device *device, VkDescriptorPool handle)
{
    const struct descriptor_pool *pool = tracked_find(device, TRACKED_POOL, HANDLE_KEY(handle));
    for (uint32_t i = 0; pool && i < pool->sets.count; i++)
        tracked_remove(device, TRACKED_SET, HANDLE_KEY(pool->sets.items[i]));
    tracked_remove(device, TRACKED_POOL, HANDLE_KEY(handle));
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_FreeDescriptorSets(VkDevice handle,
                                                                 VkDescriptorPool pool,
                                                                 uint32_t count,
                                                                 const VkDescriptorSet *sets)
{
    struct device *device = device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        forget_set(device, tracked_find(device, TRACKED_POOL, HANDLE_KEY(pool)), sets[i]);
    return device->inspector->vk.FreeDescriptorSets(handle, pool, count, sets);
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_ResetDescriptorPool(VkDevice handle,
                                                                  VkDescriptorPool pool,
                                                                  VkFlags flags)
{
    forget_pool(device_of(handle), pool);
    return device_of(handle)->inspector->vk.ResetDescriptorPool(handle, pool, flags);
}

static VKAPI_ATTR void VKAPI_CALL inspect_DestroyDescriptorPool(VkDevice handle,
                                                                VkDescriptorPool pool,
                                                                ALLOCATOR allocator)
{
    forget_pool(device_of(handle), pool);
    device_of(handle)->inspector->vk.DestroyDescriptorPool(handle, pool, allocator);
}

/* One descriptor of a set. An update that passes the end of a binding goes on in the next. */
struct slot {
    struct descriptor_set *set;
    const struct set_binding *binding;
    uint32_t index;
};

static struct slot slot_at(struct descriptor_set *set, uint32_t binding, uint32_t index)
{
    return (struct slot){set, set ? set_layout_find(set->layout, binding) : NULL, index};
}

static bool slot_exists(struct slot *slot)
{
    while (slot->binding && slot->index >= slot->binding->count) {
        const struct set_layout *layout = slot->set->layout;
        slot->index -= slot->binding->count;
        if (++slot->binding == layout->bindings + layout->binding_count)
            slot->binding = NULL;
    }
    return slot->binding;
}

static struct descriptor *slot_descriptor(struct slot slot)
{
    return slot.binding->is_bindless ? NULL
                                     : &slot.set->descriptors[slot.binding->first + slot.index];
}

static void slot_write(struct slot slot, struct device *device, struct descriptor descriptor)
{
    if (!slot.binding->is_bindless) {
        *slot_descriptor(slot) = descriptor;
        return;
    }
    struct resource *resource = !descriptor_is_storage(descriptor.type) ? NULL
                                : descriptor.view ? resource_of_view(device, descriptor.view)
                                                  : resource_of_buffer(device, descriptor.buffer);
    if (resource)
        resource->reach |= descriptor_reach(descriptor.type);
}

enum descriptor_form { FORM_NONE, FORM_IMAGE, FORM_TEXELS, FORM_BUFFER };

static enum descriptor_form form_of(VkDescriptorType type)
{
    switch (type) {
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return FORM_IMAGE;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return FORM_TEXELS;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        return FORM_BUFFER;
    default:
        return FORM_NONE;
    }
}

/* A template's data need not be aligned. */
static struct descriptor read_descriptor(struct device *device, VkDescriptorType type,
                                         const char *data)
{
    if (form_of(type) == FORM_IMAGE) {
        VkDescriptorImageInfo image;
        memcpy(&image, data, sizeof image);
        return (struct descriptor){
            .type = type, .view = image.imageView, .layout = image.imageLayout};
    }
    if (form_of(type) == FORM_BUFFER) {
        VkDescriptorBufferInfo info;
        memcpy(&info, data, sizeof info);
        return (struct descriptor){
            .type = type, .buffer = info.buffer, .range = {info.offset, info.range}};
    }
    uint64_t key;
    memcpy(&key, data, sizeof key);
    const struct buffer_view *view = tracked_find(device, TRACKED_BUFFER_VIEW, key);
    return view ? (struct descriptor){.type = type,
                                      .buffer = view->buffer,
                                      .range = view->range,
                                      .element = view->element}
                : (struct descriptor){.type = type};
}

static void write_entry(struct descriptor_set *set, struct device *device,
                        const VkDescriptorUpdateTemplateEntry *entry, const char *data)
{
    if (!data)
        return;
    struct slot slot = slot_at(set, entry->dstBinding, entry->dstArrayElement);
    for (size_t i = 0;
         form_of(entry->descriptorType) && i < entry->descriptorCount && slot_exists(&slot);
         i++, slot.index++)
        slot_write(slot, device,
                   read_descriptor(device, entry->descriptorType,
                                   data + entry->offset + i * entry->stride));
}

void descriptor_set_write(struct descriptor_set *set, struct device *device,
                          const VkWriteDescriptorSet *write)
{
    const struct {
        const void *data;
        size_t stride;
    } forms[] = {[FORM_IMAGE] = {write->pImageInfo, sizeof *write->pImageInfo},
                 [FORM_TEXELS] = {write->pTexelBufferView, sizeof(uint64_t)},
                 [FORM_BUFFER] = {write->pBufferInfo, sizeof *write->pBufferInfo}};
    enum descriptor_form form = form_of(write->descriptorType);
    write_entry(set, device,
                &(VkDescriptorUpdateTemplateEntry){write->dstBinding, write->dstArrayElement,
                                                   write->descriptorCount, write->descriptorType, 0,
                                                   forms[form].stride},
                forms[form].data);
}

void descriptor_set_write_template(struct descriptor_set *set, struct device *device,
                                   VkDescriptorUpdateTemplate template, const void *data)
{
    const struct update_template *known =
        tracked_find(device, TRACKED_TEMPLATE, HANDLE_KEY(template));
    for (uint32_t i = 0; known && i < known->count; i++)
        write_entry(set, device, &known->entries[i], data);
}

/* What is copied out of a bindless array is not known, but has been marked as reachable. */
static void copy_descriptors(struct device *device, const VkCopyDescriptorSet *copy)
{
    struct slot from =
        slot_at(set_of(device, copy->srcSet), copy->srcBinding, copy->srcArrayElement);
    struct slot to = slot_at(set_of(device, copy->dstSet), copy->dstBinding, copy->dstArrayElement);
    for (uint32_t i = 0; i < copy->descriptorCount && slot_exists(&from) && slot_exists(&to);
         i++, from.index++, to.index++)
        slot_write(to, device,
                   slot_descriptor(from) ? *slot_descriptor(from) : (struct descriptor){0});
}

static VKAPI_ATTR void VKAPI_CALL inspect_UpdateDescriptorSets(VkDevice handle, uint32_t count,
                                                               const VkWriteDescriptorSet *writes,
                                                               uint32_t copy_count,
                                                               const VkCopyDescriptorSet *copies)
{
    struct device *device = device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        descriptor_set_write(set_of(device, writes[i].dstSet), device, &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(device, &copies[i]);
    device->inspector->vk.UpdateDescriptorSets(handle, count, writes, copy_count, copies);
}

static struct update_template *template_create(const VkDescriptorUpdateTemplateCreateInfo *info)
{
    size_t size = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    struct update_template *template = object_create(sizeof *template + size, NULL);
    if (template) {
        template->point = info->pipelineBindPoint;
        template->count = info->descriptorUpdateEntryCount;
        memcpy(template->entries, info->pDescriptorUpdateEntries, size);
    }
    return template;
}

#define DEFINE_TEMPLATE_HOOKS(suffix)                                                              \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateDescriptorUpdateTemplate##suffix(          \
        VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info, ALLOCATOR allocator,    \
        VkDescriptorUpdateTemplate *created)                                                       \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        VkResult result = device->inspector->vk.CreateDescriptorUpdateTemplate##suffix(            \
            handle, info, allocator, created);                                                     \
        if (result == VK_SUCCESS)                                                                  \
            tracked_add(device, TRACKED_TEMPLATE, HANDLE_KEY(*created), template_create(info));    \
        return result;                                                                             \
    }                                                                                              \
    static VKAPI_ATTR void VKAPI_CALL inspect_UpdateDescriptorSetWithTemplate##suffix(             \
        VkDevice handle, VkDescriptorSet set, VkDescriptorUpdateTemplate template, INFO data)      \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        descriptor_set_write_template(set_of(device, set), device, template, data);                \
        device->inspector->vk.UpdateDescriptorSetWithTemplate##suffix(handle, set, template,       \
                                                                      data);                       \
    }                                                                                              \
    DEFINE_TRACKED_DESTROY(DestroyDescriptorUpdateTemplate##suffix, VkDescriptorUpdateTemplate,    \
                           TRACKED_TEMPLATE)
DEFINE_TEMPLATE_HOOKS()
DEFINE_TEMPLATE_HOOKS(KHR)
DEFINE_TRACKED_DESTROY(DestroyDescriptorSetLayout, VkDescriptorSetLayout, TRACKED_SET_LAYOUT)

// clang-format off
const struct inspecting_hook descriptor_hooks[] = {
    INSPECTING_HOOK(CreateDescriptorSetLayout,)
    INSPECTING_HOOK(DestroyDescriptorSetLayout,)
    INSPECTING_HOOK(CreatePipelineLayout,)
    INSPECTING_HOOK(DestroyPipelineLayout,)
    INSPECTING_HOOK(AllocateDescriptorSets,)
    INSPECTING_HOOK(FreeDescriptorSets,)
    INSPECTING_HOOK(ResetDescriptorPool,)
    INSPECTING_HOOK(DestroyDescriptorPool,)
    INSPECTING_HOOK(UpdateDescriptorSets,)
    WITH_KHR(INSPECTING_HOOK, CreateDescriptorUpdateTemplate,)
    WITH_KHR(INSPECTING_HOOK, UpdateDescriptorSetWithTemplate,)
    WITH_KHR(INSPECTING_HOOK, DestroyDescriptorUpdateTemplate,)
    {0},
};
// clang-format on
