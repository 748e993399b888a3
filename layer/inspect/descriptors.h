/* What the application's descriptor sets point to. */
#ifndef UTC_LAYER_INSPECT_DESCRIPTORS_H
#define UTC_LAYER_INSPECT_DESCRIPTORS_H

#include "layer/inspect/resources.h"

/* It has an image view, a buffer, or neither. */
struct descriptor {
    VkDescriptorType type;
    VkImageView view;
    VkImageLayout layout;
    VkBuffer buffer;
    struct byte_range range;
    enum element element; /* of a texel buffer */
};

struct set_binding {
    uint32_t number, count;
    VkDescriptorType type;
    /* It is large, or may change or be invalid while it is bound, so its descriptors are not kept.
     */
    bool is_bindless;
    uint32_t first, first_offset; /* among the set's descriptors, and its dynamic offsets */
};

struct set_layout {
    struct object object;
    uint32_t descriptor_count, offset_count, binding_count;
    struct set_binding bindings[]; /* rising */
};

struct descriptor_set {
    struct object object;
    struct set_layout *layout; /* a reference */
    uint32_t place;            /* in its pool's list */
    struct descriptor descriptors[];
};

struct update_template {
    struct object object;
    VkPipelineBindPoint point; /* where it pushes, if it does */
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
};

/* NULL if it is not known. */
struct set_layout *set_layout_of(struct device *device, VkPipelineLayout layout, uint32_t set);
const struct set_binding *set_layout_find(const struct set_layout *layout, uint32_t number);
bool descriptor_is_dynamic(VkDescriptorType type);
bool descriptor_is_storage(VkDescriptorType type);
/* The bits of enum reach for a bindless array of that type. */
uint32_t descriptor_reach(VkDescriptorType type);

/* NULL if the layout is, or if memory ran out. */
struct descriptor_set *descriptor_set_create(struct set_layout *layout);
/* Both accept a NULL set. */
void descriptor_set_write(struct descriptor_set *set, struct device *device,
                          const VkWriteDescriptorSet *write);
void descriptor_set_write_template(struct descriptor_set *set, struct device *device,
                                   VkDescriptorUpdateTemplate template, const void *data);

#endif
