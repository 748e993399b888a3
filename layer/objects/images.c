#include "layer/objects/images.h"

static void add_image(struct device *device, VkImage handle, VkSampleCountFlagBits samples)
{
    struct image *image = object_create(sizeof *image, NULL);
    if (image)
        image->samples = samples;
    registry_add(&device->objects, OBJECT_IMAGE, HANDLE_KEY(handle), image);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateImage(VkDevice handle, const VkImageCreateInfo *info,
                                                const VkAllocationCallbacks *allocator,
                                                VkImage *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateImage(handle, info, allocator, created);
    if (result == VK_SUCCESS)
        add_image(device, *created, info->samples);
    return result;
}

static void view_finish(void *view)
{
    object_release(((struct view *)view)->image);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateImageView(VkDevice handle,
                                                    const VkImageViewCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkImageView *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateImageView(handle, info, allocator, created);
    struct view *view = result ? NULL : object_create(sizeof *view, view_finish);
    if (!view)
        return result;

    view->format = info->format;
    view->image =
        object_retain(registry_find(&device->objects, OBJECT_IMAGE, HANDLE_KEY(info->image)));
    registry_add(&device->objects, OBJECT_VIEW, HANDLE_KEY(*created), view);
    return result;
}

DEFINE_DESTROY_HOOK(DestroyImage, VkImage, OBJECT_IMAGE)
DEFINE_DESTROY_HOOK(DestroyImageView, VkImageView, OBJECT_VIEW)
