#include "layer/objects/images.h"

#include <stdlib.h>

static void add_image(struct device *device, VkImage handle, VkSampleCountFlagBits samples,
                      void *inspected)
{
    struct image *image = object_create(sizeof *image, NULL);
    if (image) {
        image->samples = samples;
        image->object.inspected = object_retain(inspected);
    }
    registry_add(&device->objects, OBJECT_IMAGE, HANDLE_KEY(handle), image);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateImage(VkDevice handle, const VkImageCreateInfo *info,
                                                const VkAllocationCallbacks *allocator,
                                                VkImage *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateImage(handle, info, allocator, created);
    if (result == VK_SUCCESS)
        add_image(device, *created, info->samples, NULL);
    return result;
}

static void swapchain_finish(void *swapchain)
{
    free(((struct swapchain *)swapchain)->images.items);
}

struct swapchain *swapchain_track(struct device *device, VkSwapchainKHR handle)
{
    struct registry *objects = &device->objects;
    if (!registry_find(objects, OBJECT_SWAPCHAIN, HANDLE_KEY(handle)))
        registry_add(objects, OBJECT_SWAPCHAIN, HANDLE_KEY(handle),
                     object_create(sizeof(struct swapchain), swapchain_finish));
    return registry_find(objects, OBJECT_SWAPCHAIN, HANDLE_KEY(handle));
}

/* Tracking starts with the first request for its images, however the swapchain was created. */
static void add_swapchain_images(struct device *device, VkSwapchainKHR handle,
                                 const VkImage *images, uint32_t count)
{
    struct swapchain *swapchain = swapchain_track(device, handle);
    while (swapchain && swapchain->images.count < count && vector_reserve(&swapchain->images, 1)) {
        VkImage image = images[swapchain->images.count];
        vector_put(&swapchain->images, image);
        add_image(device, image, VK_SAMPLE_COUNT_1_BIT, swapchain->object.inspected);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetSwapchainImagesKHR(VkDevice handle, VkSwapchainKHR swapchain,
                                                          uint32_t *count, VkImage *images)
{
    /* Vulkan lets several threads ask for one swapchain's images at once. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct device *device = device_of(handle);
    VkResult result = device->vk.GetSwapchainImagesKHR(handle, swapchain, count, images);
    if (result < VK_SUCCESS || !images)
        return result;
    pthread_mutex_lock(&lock);
    add_swapchain_images(device, swapchain, images, *count);
    pthread_mutex_unlock(&lock);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR destroyed,
                                                    const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    const struct swapchain *swapchain =
        registry_find(&device->objects, OBJECT_SWAPCHAIN, HANDLE_KEY(destroyed));
    for (uint32_t i = 0; swapchain && i < swapchain->images.count; i++)
        registry_remove(&device->objects, OBJECT_IMAGE, HANDLE_KEY(swapchain->images.items[i]));
    registry_remove(&device->objects, OBJECT_SWAPCHAIN, HANDLE_KEY(destroyed));
    device->vk.DestroySwapchainKHR(handle, destroyed, allocator);
}

const char *view_name(const struct view *view)
{
    if (!view)
        return NULL;
    return view->object.name || !view->image ? view->object.name : view->image->object.name;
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
