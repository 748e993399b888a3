#include "layer/device/registry.h"

#include <stdlib.h>
#include <string.h>

#include "layer/base/label_stack.h"

void *object_create(size_t size, void (*finish)(void *object))
{
    struct object *object = calloc(1, size);
    if (object)
        *object = (struct object){.references = 1, .finish = finish};
    return object;
}

void *object_retain(void *object)
{
    struct object *self = object;
    if (self)
        atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    return self;
}

void object_release(void *object)
{
    struct object *self = object;
    if (!self || atomic_fetch_sub(&self->references, 1) > 1)
        return;
    if (self->finish)
        self->finish(self);
    object_release(self->inspected);
    free(self->name);
    free(self);
}

void object_set_name(struct object *object, const char *name)
{
    free(object->name);
    object->name = name && *name ? strndup(name, label_length(name)) : NULL;
}

void registry_init(struct registry *registry)
{
    for (size_t type = 0; type < OBJECT_TYPE_COUNT; type++)
        handle_map_init(&registry->maps[type]);
    pthread_mutex_init(&registry->name_lock, NULL);
}

void registry_finish(struct registry *registry)
{
    for (size_t type = 0; type < OBJECT_TYPE_COUNT; type++)
        handle_map_finish(&registry->maps[type], object_release);
    pthread_mutex_destroy(&registry->name_lock);
}

bool registry_add(struct registry *registry, enum object_type type, uint64_t key, void *object)
{
    if (object && handle_map_insert(&registry->maps[type], key, object))
        return true;
    object_release(object);
    return false;
}

void registry_remove(struct registry *registry, enum object_type type, uint64_t key)
{
    object_release(handle_map_remove(&registry->maps[type], key));
}
