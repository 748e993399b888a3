/*
 * The application's images and buffers: what each is, how its rows name it, and what the work that
 * has been submitted so far has done to it.
 */
#ifndef UTC_LAYER_INSPECT_RESOURCES_H
#define UTC_LAYER_INSPECT_RESOURCES_H

#include "layer/gpu/picture_copy.h"

/* The ways in which a shader can write a resource without our knowing which one. */
enum reach {
    REACH_ADDRESS,
    REACH_BINDLESS_BUFFER, /* through a large or late-bound array of descriptors */
    REACH_BINDLESS_IMAGE,
    REACH_STORAGE, /* through descriptors that lie in the application's memory */
    REACHES
};

/* A buffer, or one aspect of one layer or slice of an image's level. The times are ticks. */
struct part {
    VkImageLayout layout;
    uint32_t family;  /* that last used it, or VK_QUEUE_FAMILY_IGNORED if it was given away */
    uint64_t written; /* 0 while it holds nothing that the GPU wrote */
    uint64_t missed;  /* the last write that was not copied */
    uint64_t seen;    /* the last copy of all of it */
};

/* A range of a buffer, as the last command that was recorded for it left it. */
struct typed_range {
    struct byte_range range;
    struct contents_type type;
    bool holds_queries;
};

/* The `inspected` part of an image, and of a swapchain, which shares it with its images. */
struct resource {
    struct object object; /* only a buffer's name is here */
    uint64_t identity, like;
    enum reason why_unreadable;
    atomic_uint reach; /* a bit for each enum reach that leads here */
    atomic_bool made;  /* it holds what the GPU worked out, and not only what the host gave it */
    atomic_bool is_opaque; /* the driver's own data, such as an acceleration structure */
    bool is_concurrent, is_sparse, can_fill;

    VkBuffer buffer;
    VkDeviceSize size;

    VkImage image; /* null for a swapchain */
    VkImageUsageFlags asked_usage, added_usage;
    VkFormat format;
    VkExtent3D extent;
    uint32_t levels, layers; /* a 3D image has a layer for each slice */
    bool is_3d;
    bool host_changes_layout, takes_locations;
    bool opaque; /* of a swapchain: the display ignores alpha */

    /* Under the lock of struct resources. */
    struct resource *previous, *next;
    struct memory *memory; /* NULL unless it is bound to one that is still there */
    struct byte_range in_memory;
    bool is_aliased, is_unfilled;
    VkDeviceAddress address;
    struct part *parts; /* NULL until some work has used it */
    VECTOR(struct typed_range) ranges;
};

struct resources {
    pthread_mutex_t lock;
    struct resource *first, *last; /* the live ones, in the order of their creation */
    struct handle_map counts;      /* how many there have been, by their `like` */
    uint64_t tick;                 /* counts what submitted work has done */
    uint64_t reached[REACHES];     /* the tick of the last such work */
    enum element address_element;  /* of all that was written by address */
};

void resources_init(struct resources *resources);
void resources_finish(struct resources *resources);

/* NULL if memory ran out. It has no handle or identity yet. */
struct resource *resource_create(const struct resource *facts);
/* Gives it its identity, and lists it if it has a handle. */
void resource_enter(struct resource *resource, struct device *device);
/* Call before the driver destroys it. Accepts NULL. */
void resource_leave(struct resource *resource, struct device *device);

/* Each is NULL for a null handle, and if memory ran out when it was created. */
struct resource *resource_of_image(struct device *device, VkImage image);
struct resource *resource_of_buffer(struct device *device, VkBuffer buffer);

/* Fills in what names the resource in a row. A copy of an image must have its handle. */
void resource_describe(const struct resource *resource, struct device *device,
                       struct picture_copy *copy);

/* NULL if it has no such part, or memory ran out. Hold the lock. */
struct part *resource_part(struct resource *resource, VkImageAspectFlags aspect, uint32_t level,
                           uint32_t layer);
/* Notes what a command does, as it is submitted to a queue of that family. Hold the lock. */
void resources_apply(struct device *device, const struct picture_copy *copy, uint32_t family);

#endif
