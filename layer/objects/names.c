#include "layer/objects/names.h"

#include "layer/objects/images.h"
#include "layer/objects/pipelines.h"

const char *names_find(struct registry *objects, enum object_type type, const uint64_t *keys,
                       uint32_t count)
{
    struct name_choice choice = {0};
    if (type == OBJECT_VIEW)
        choice.name = view_name(registry_find(objects, type, keys[0]));
    for (uint32_t i = 0; type != OBJECT_VIEW && i < count; i++)
        pipeline_offer_names(registry_find(objects, type, keys[i]), &choice);
    return choice.name ? choice.name : "";
}

static void set_name(struct device *device, VkObjectType vulkan_type, uint64_t key,
                     const char *name)
{
    static const struct {
        VkObjectType vulkan;
        enum object_type ours;
    } types[] = {
        {VK_OBJECT_TYPE_IMAGE, OBJECT_IMAGE},          {VK_OBJECT_TYPE_IMAGE_VIEW, OBJECT_VIEW},
        {VK_OBJECT_TYPE_SHADER_MODULE, OBJECT_MODULE}, {VK_OBJECT_TYPE_PIPELINE, OBJECT_PIPELINE},
        {VK_OBJECT_TYPE_SHADER_EXT, OBJECT_SHADER},
    };
    struct registry *objects = &device->objects;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].vulkan != vulkan_type)
            continue;
        pthread_mutex_lock(&objects->name_lock);
        /* A pipeline whose creation was deferred is first heard of here. */
        if (types[i].ours == OBJECT_PIPELINE && !registry_find(objects, OBJECT_PIPELINE, key))
            registry_add(objects, OBJECT_PIPELINE, key, pipeline_create());
        struct object *object = registry_find(objects, types[i].ours, key);
        if (object)
            object_set_name(object, name);
        pthread_mutex_unlock(&objects->name_lock);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct device *device = device_of(handle);
    set_name(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->vk.SetDebugUtilsObjectNameEXT(handle, info);
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    struct device *device = device_of(handle);
    /* The two enums give the same values to the types of Vulkan 1.0. */
    set_name(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return device->vk.DebugMarkerSetObjectNameEXT(handle, info);
}
