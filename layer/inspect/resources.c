#include "layer/inspect/resources.h"

#include <stdio.h>
#include <stdlib.h>

#include "layer/base/hash.h"
#include "layer/inspect/inspector.h"
#include "layer/inspect/memory.h"
#include "layer/inspect/readback.h"

void resources_init(struct resources *resources)
{
    pthread_mutex_init(&resources->lock, NULL);
    handle_map_init(&resources->counts);
}

void resources_finish(struct resources *resources)
{
    handle_map_finish(&resources->counts, free);
    pthread_mutex_destroy(&resources->lock);
}

static void resource_finish(void *resource)
{
    struct resource *self = resource;
    free(self->parts);
    free(self->ranges.items);
}

struct resource *resource_create(const struct resource *facts)
{
    struct resource *resource = object_create(sizeof *resource, resource_finish);
    if (resource)
        memcpy(&resource->identity, &facts->identity,
               sizeof *facts - offsetof(struct resource, identity));
    return resource;
}

/* Usage is left out, since a build may change it and still mean the same resource. */
static uint64_t hash_shape(const struct resource *resource)
{
    const uint64_t shape[] = {!resource->image,       resource->size,          resource->format,
                              resource->extent.width, resource->extent.height, resource->levels,
                              resource->layers};
    return hash_memory(0, shape, sizeof shape) | 1;
}

static uint32_t count_alike(struct resources *resources, uint64_t like)
{
    atomic_uint *count = handle_map_find(&resources->counts, like);
    if (!count && (count = calloc(1, sizeof *count)) &&
        !handle_map_insert(&resources->counts, like, count)) {
        free(count);
        return 0;
    }
    return count ? (*count)++ : 0;
}

void resource_enter(struct resource *resource, struct device *device)
{
    struct resources *resources = &device->inspector->resources;
    resource->like = hash_shape(resource);
    pthread_mutex_lock(&resources->lock);
    resource->identity = hash_step(resource->like, count_alike(resources, resource->like));
    if (resource->image || resource->buffer) {
        resource->previous = resources->last;
        *(resources->last ? &resources->last->next : &resources->first) = resource;
        resources->last = resource;
    }
    pthread_mutex_unlock(&resources->lock);
}

void resource_leave(struct resource *resource, struct device *device)
{
    struct resources *resources = &device->inspector->resources;
    if (!resource)
        return;
    inspector_wait_for_readback(device->inspector);
    pthread_mutex_lock(&resources->lock);
    if (resource->previous || resources->first == resource) {
        *(resource->previous ? &resource->previous->next : &resources->first) = resource->next;
        *(resource->next ? &resource->next->previous : &resources->last) = resource->previous;
        resource->previous = resource->next = NULL;
    }
    readback_note_leaving(device->inspector, resource);
    memory_forget(resource);
    pthread_mutex_unlock(&resources->lock);
    inspector_allow_readback(device->inspector);
}

struct resource *resource_of_image(struct device *device, VkImage image)
{
    return facts_find(device, OBJECT_IMAGE, HANDLE_KEY(image));
}

struct resource *resource_of_buffer(struct device *device, VkBuffer buffer)
{
    return tracked_find(device, TRACKED_BUFFER, HANDLE_KEY(buffer));
}

void resource_describe(const struct resource *resource, struct device *device,
                       struct picture_copy *copy)
{
    copy->resource = resource->identity;
    copy->like = resource->like;
    const atomic_uint *alike =
        handle_map_find(&device->inspector->resources.counts, resource->like);
    copy->alike = alike ? *alike : 0;
    copy->buffer = resource->buffer;
    copy->of_swapchain = !resource->buffer && !resource->image;
    const struct object *named =
        resource->buffer ? &resource->object
                         : registry_find(&device->objects, OBJECT_IMAGE, HANDLE_KEY(copy->image));
    /* The images of a swapchain are one resource, so their own names would mislead. */
    pthread_mutex_lock(&device->objects.name_lock);
    if (named && named->name && !copy->of_swapchain)
        snprintf(copy->name, sizeof copy->name, "%s", named->name);
    pthread_mutex_unlock(&device->objects.name_lock);
}

struct part *resource_part(struct resource *resource, VkImageAspectFlags aspect, uint32_t level,
                           uint32_t layer)
{
    size_t levels = resource->buffer ? 1 : resource->levels;
    size_t layers = resource->buffer ? 1 : resource->layers;
    if (!resource->parts)
        resource->parts = calloc(2 * levels * layers, sizeof *resource->parts);
    size_t side = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    return resource->parts && level < levels && layer < layers
               ? &resource->parts[(side * levels + level) * layers + layer]
               : NULL;
}

static void apply_layout(struct resource *resource, const struct picture_copy *copy,
                         VkImageAspectFlags aspect, uint32_t family)
{
    const VkImageSubresourceLayers *first = &copy->subresource;
    struct part *part;
    for (uint32_t level = 0; level < copy->level_count && level < resource->levels; level++) {
        for (uint32_t layer = 0; (resource->is_3d || layer < first->layerCount) &&
                                 (part = resource_part(resource, aspect, first->mipLevel + level,
                                                       first->baseArrayLayer + layer));
             layer++) {
            part->layout = copy->layout;
            part->family = copy->reason ? VK_QUEUE_FAMILY_IGNORED : family;
            if (copy->discards)
                part->written = part->missed = 0;
        }
    }
}

static void apply_output(struct part *part, const struct picture_copy *copy, uint64_t tick,
                         uint32_t family)
{
    part->layout = copy->layout;
    part->family = family;
    if (copy->reason == REASON_READ_ONLY)
        return;
    part->written = copy->reason == REASON_NOT_STORED ? 0 : tick;
    if (copy->reason && copy->reason != REASON_UPLOAD)
        part->missed = part->written;
    else if (copy->whole && !copy->reason)
        part->seen = tick;
}

static void apply_reach(struct resources *resources, const struct picture_copy *copy)
{
    if (copy->reach >> REACH_ADDRESS & 1)
        resources->address_element =
            !resources->reached[REACH_ADDRESS] || resources->address_element == copy->type.element
                ? copy->type.element
                : ELEMENT_UNKNOWN;
    for (enum reach reach = 0; reach < REACHES; reach++) {
        if (copy->reach >> reach & 1)
            resources->reached[reach] = resources->tick;
    }
}

void resources_apply(struct device *device, const struct picture_copy *copy, uint32_t family)
{
    struct resources *resources = &device->inspector->resources;
    resources->tick++;
    if (copy->role == ROLE_REACH)
        apply_reach(resources, copy);
    if ((copy->role != ROLE_OUTPUT && copy->role != ROLE_LAYOUT) || copy->of_swapchain)
        return;
    struct resource *resource = copy->buffer ? resource_of_buffer(device, copy->buffer)
                                             : resource_of_image(device, copy->image);
    if (!resource)
        return;

    VkImageAspectFlags aspects = copy->subresource.aspectMask;
    if (copy->role == ROLE_OUTPUT) {
        struct part *part =
            resource_part(resource, aspects, copy->subresource.mipLevel, picture_copy_slice(copy));
        if (part)
            apply_output(part, copy, resources->tick, family);
    }
    if (copy->role == ROLE_LAYOUT && aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        apply_layout(resource, copy, VK_IMAGE_ASPECT_STENCIL_BIT, family);
    if (copy->role == ROLE_LAYOUT && aspects != VK_IMAGE_ASPECT_STENCIL_BIT)
        apply_layout(resource, copy, 0, family);
    if (!resource->parts)
        device->picture_frames.rows_lost = true;
}
