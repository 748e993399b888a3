/*
 * The application's objects that the layer tracks on one device, found by type and handle. Lookups
 * take no lock. Command buffers are found without their device, so record/ keeps a map of its own.
 */
#ifndef UTC_LAYER_REGISTRY_H
#define UTC_LAYER_REGISTRY_H

#include <stddef.h>

#include "layer/base/handle_map.h"

enum object_type {
    OBJECT_COMMAND_POOL, /* struct command_pool */
    OBJECT_IMAGE,        /* struct image */
    OBJECT_VIEW,         /* struct view */
    OBJECT_SWAPCHAIN,    /* struct swapchain */
    OBJECT_FRAMEBUFFER,  /* struct framebuffer */
    OBJECT_RENDER_PASS,  /* struct render_pass */
    OBJECT_MODULE,       /* struct module */
    OBJECT_PIPELINE,     /* struct pipeline */
    OBJECT_SHADER,       /* struct pipeline, of one stage */
    OBJECT_QUERY_POOL,   /* struct object; only pools of pipeline statistics, when inspecting */
    OBJECT_TYPE_COUNT
};

/* The first member of every tracked object. A reference keeps it alive after its handle is gone. */
struct object {
    atomic_uint references;
    void (*finish)(void *object); /* may be NULL */
    char *name;                   /* its debug name or NULL, under the registry's name_lock */
    void *inspected;              /* a reference to what only an inspecting run needs, or NULL */
};

struct registry {
    struct handle_map maps[OBJECT_TYPE_COUNT];
    pthread_mutex_t name_lock;
};

/* A zeroed object of that size, with one reference. NULL if memory ran out. */
void *object_create(size_t size, void (*finish)(void *object));
/* Both accept NULL. */
void *object_retain(void *object);
void object_release(void *object);

/* Keeps a copy. NULL or an empty name removes it. Hold the lock, once others can see the object. */
void object_set_name(struct object *object, const char *name);

/* The registry must be zeroed. */
void registry_init(struct registry *registry);
void registry_finish(struct registry *registry);

/* Takes over the caller's reference. False if the object is NULL or was not stored. */
bool registry_add(struct registry *registry, enum object_type type, uint64_t key, void *object);
/* Call it before the driver may reuse the handle. */
void registry_remove(struct registry *registry, enum object_type type, uint64_t key);

/* NULL for a null handle, and for an object that was created when memory had run out. */
static inline void *registry_find(struct registry *registry, enum object_type type, uint64_t key)
{
    return key ? handle_map_find(&registry->maps[type], key) : NULL;
}

#endif
