/* The device and its objects. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/apps/framework/newer.h"
#include "tests/driver/driver.h"

enum { COHERENT_TYPE = 2 };

static void read_features(struct device *device, const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceFeatures2 *chained =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *features =
        chained ? &chained->features : info->pEnabledFeatures;
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *compiler = find_struct(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
    require(!chained || !info->pEnabledFeatures, "features are given twice");
    require(!compiler || !find_struct(compiler->pNext, compiler->sType),
            "a struct is chained twice");
    device->counts_enabled = features && features->pipelineStatisticsQuery;
    for (uint32_t i = 0; compiler && i < info->enabledExtensionCount; i++)
        device->compiler_statistics_enabled |=
            compiler->pipelineExecutableInfo &&
            !strcmp(info->ppEnabledExtensionNames[i], "VK_KHR_pipeline_executable_properties");
    require(!getenv("FAKE_BARE") || !(device->counts_enabled || compiler),
            "a feature is enabled that the driver lacks");

    const struct features *unknown = find_struct(info->pNext, TYPE_UNKNOWN);
    if (unknown)
        printf("unknown:%u robust:%u\n", unknown->on[2], features && features->robustBufferAccess);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const void *allocator, struct device **out)
{
    (void)physical, (void)allocator;
    struct device *device = *out = must_allocate(sizeof *device);
    set_loader_magic_value(device);
    for (uint32_t i = 0; i < COUNT_OF(device->queues); i++) {
        struct queue *queue = &device->queues[i];
        *queue = (struct queue){
            .device = device, .family = i / QUEUES_PER_FAMILY, .tail = &queue->batches};
        set_loader_magic_value(queue);
    }
    const VkDeviceGroupDeviceCreateInfo *group =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    device->physical_count = group ? group->physicalDeviceCount : 1;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        device->tile_shading |= !strcmp(info->ppEnabledExtensionNames[i], "VK_QCOM_tile_shading");
        if (getenv("FAKE_EXTENSIONS"))
            puts(info->ppEnabledExtensionNames[i]);
    }
    check_boundary(info->pNext, TYPE_FRAME_BOUNDARY_FEATURES);
    read_features(device, info);
    return VK_SUCCESS;
}

static void destroy_device(struct device *device)
{
    for (uint32_t i = 0; i < COUNT_OF(device->queues); i++)
        require(!device->queues[i].batches, "device destroyed with work pending");
    while (device->objects) {
        struct object *object = device->objects;
        device->objects = object->next;
        require(object->dead, "object outlives its device");
        free(object->data);
        free(object);
    }
    free(device);
}

static bool revive(struct device *device, struct object initial, size_t bytes, struct object **out)
{
    pthread_mutex_lock(&driver_lock);
    struct object *object = NULL;
    for (struct object *older = device->objects; older; older = older->next)
        object = older->dead ? older : object;
    if (object) {
        free(object->data);
        initial.next = object->next;
        initial.data = must_allocate(bytes);
        *object = initial;
        *out = object;
    }
    pthread_mutex_unlock(&driver_lock);
    return object;
}

static VkResult add(struct device *device, const char *fallible, struct object initial,
                    size_t bytes, struct object **out)
{
    if (fallible && fails(fallible))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (!fallible && getenv("FAKE_REUSE") && revive(device, initial, bytes, out))
        return VK_SUCCESS;
    struct object *object = *out = must_allocate(sizeof *object);
    *object = initial;
    object->data = must_allocate(bytes);
    pthread_mutex_lock(&driver_lock);
    object->next = device->objects;
    device->objects = object;
    pthread_mutex_unlock(&driver_lock);
    return VK_SUCCESS;
}

/* Defines a vkCreate command from the arguments to add. */
#define CREATOR(function, Info, ...)                                                               \
    static VkResult function(struct device *device, const Info *info, const void *allocator,       \
                             struct object **out)                                                  \
    {                                                                                              \
        (void)info, (void)allocator;                                                               \
        return add(device, __VA_ARGS__, out);                                                      \
    }

static struct object describe_pass(const VkRenderPassCreateInfo *info)
{
    const VkRenderPassMultiviewCreateInfo *views =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    struct object pass = {0};
    for (uint32_t i = 0; views && i < views->subpassCount; i++)
        pass.view_masks[i] = views->pViewMasks[i];
    return pass;
}

static struct object describe_pass2(const VkRenderPassCreateInfo2 *info)
{
    return (struct object){.view_masks = {info->pSubpasses[0].viewMask,
                                          info->pSubpasses[info->subpassCount - 1].viewMask}};
}

static struct object describe_queries(const struct device *device,
                                      const VkQueryPoolCreateInfo *info)
{
    require(!info->pipelineStatistics || device->counts_enabled,
            "statistics without their feature");
    return (struct object){.size = info->queryCount, .flags = info->pipelineStatistics};
}

/* One that can be read needs more memory, as on a GPU that then cannot compress it. */
static struct object describe_image(const VkImageCreateInfo *info)
{
    return (struct object){.size = info->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT ? 64 : 0,
                           .flags = info->usage,
                           .format = info->format};
}

CREATOR(create_plain, void, NULL, (struct object){0}, 0)
CREATOR(create_pass, VkRenderPassCreateInfo, NULL, describe_pass(info), 0)
CREATOR(create_pass2, VkRenderPassCreateInfo2, NULL, describe_pass2(info), 0)
CREATOR(create_buffer, VkBufferCreateInfo, "vkCreateBuffer", (struct object){.size = info->size}, 0)
CREATOR(create_fence, VkFenceCreateInfo, "vkCreateFence", (struct object){.value = info->flags}, 0)
CREATOR(create_memory, VkMemoryAllocateInfo, "vkAllocateMemory",
        (struct object){.size = info->allocationSize, .value = info->memoryTypeIndex},
        info->allocationSize)
CREATOR(create_queries, VkQueryPoolCreateInfo, "vkCreateQueryPool", describe_queries(device, info),
        info->queryCount * sizeof(struct query))
CREATOR(create_image, VkImageCreateInfo, NULL, describe_image(info), 0)
CREATOR(create_semaphore, VkSemaphoreCreateInfo, "vkCreateSemaphore",
        (struct object){.binary = !info->pNext}, 0)
CREATOR(create_pool, VkCommandPoolCreateInfo, "vkCreateCommandPool",
        (struct object){.family = info->queueFamilyIndex,
                        .protect = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT},
        0)

static VkResult create_module(struct device *device, const void *info, const void *allocator,
                              struct object **out)
{
    dawdle("vkCreateShaderModule");
    return create_plain(device, info, allocator, out);
}

static VkResult create_several(struct device *device, uint32_t count, const void *infos,
                               const void *allocator, struct object **out)
{
    for (uint32_t i = 0; i < count; i++)
        create_plain(device, infos, allocator, &out[i]);
    return VK_SUCCESS;
}

static VkResult create_swapchain(struct device *device, const VkSwapchainCreateInfoKHR *info,
                                 const void *allocator, struct object **out)
{
    require(!getenv("FAKE_BARE") || !(info->imageUsage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
            "a usage that the surface does not allow");
    const VkSwapchainPresentModesCreateInfoEXT *modes =
        find_struct(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);
    require(strchr(present_modes(), '0' + (int)info->presentMode), "a mode that the surface lacks");
    require(!modes || modes->pPresentModes[0] == info->presentMode, "a mode that is not listed");
    device->one_present_mode = !modes;
    device->screen = (struct object){.flags = info->imageUsage, .format = info->imageFormat};
    return create_plain(device, info, allocator, out);
}

struct object *object_add(struct device *device, struct object initial)
{
    struct object *object;
    add(device, NULL, initial, 0, &object);
    return object;
}

static void destroy(struct device *device, struct object *object)
{
    if (!object)
        return;
    pthread_mutex_lock(&driver_lock);
    require(!object->dead, "object destroyed twice");
    require(!object->submitted || device->lost, "fence destroyed while pending");
    object->dead = true;
    commands_free_all(object);
    pthread_mutex_unlock(&driver_lock);
}

static void get_requirements(struct device *device, struct object *object,
                             VkMemoryRequirements *out)
{
    (void)device;
    *out = (VkMemoryRequirements){.size = object->size + 64, .alignment = 64, .memoryTypeBits = 7};
}

static void foresee_requirements(struct device *device, const VkDeviceImageMemoryRequirements *info,
                                 VkMemoryRequirements2 *out)
{
    struct object image = describe_image(info->pCreateInfo);
    get_requirements(device, &image, &out->memoryRequirements);
}

static VkResult bind_image(struct device *device, struct object *image, struct object *memory,
                           VkDeviceSize offset)
{
    (void)device;
    require(offset + image->size + 64 <= memory->size, "memory is smaller than required");
    return VK_SUCCESS;
}

static VkResult bind_memory(struct device *device, struct object *buffer, struct object *memory,
                            VkDeviceSize offset)
{
    (void)device;
    if (fails("vkBindBufferMemory"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    require(offset + buffer->size + 64 <= memory->size, "memory is smaller than required");
    buffer->memory = memory;
    buffer->offset = offset;
    return VK_SUCCESS;
}

static VkResult map_memory(struct device *device, struct object *memory, VkDeviceSize offset,
                           VkDeviceSize size, VkFlags flags, void **out)
{
    (void)device, (void)size, (void)flags;
    if (fails("vkMapMemory"))
        return VK_ERROR_MEMORY_MAP_FAILED;
    require(memory->value == COHERENT_TYPE, "mapped memory is not coherent");
    *out = (char *)memory->data + offset;
    return VK_SUCCESS;
}

/* The scenes ask for one descriptor set, and never look at it. */
static VkResult give_set(struct device *device, const void *info, void **set)
{
    (void)info;
    *set = device;
    return VK_SUCCESS;
}

static VkResult give_image(struct device *device, void *swapchain, uint32_t *count, void **images)
{
    (void)swapchain;
    *count = 1;
    if (images)
        *images = &device->screen;
    return VK_SUCCESS;
}

#define OBJECT(Type, create) ENTRY(Create##Type, create), ENTRY(Destroy##Type, destroy)

const struct entry object_entries[] = {
    ENTRY(CreateDevice, create_device),
    ENTRY(DestroyDevice, destroy_device),
    OBJECT(Buffer, create_buffer),
    OBJECT(CommandPool, create_pool),
    OBJECT(DescriptorPool, create_plain),
    OBJECT(DescriptorSetLayout, create_plain),
    OBJECT(Fence, create_fence),
    OBJECT(Framebuffer, create_plain),
    OBJECT(Image, create_image),
    OBJECT(ImageView, create_plain),
    OBJECT(PipelineLayout, create_plain),
    OBJECT(QueryPool, create_queries),
    OBJECT(RenderPass, create_pass),
    OBJECT(Semaphore, create_semaphore),
    OBJECT(ShaderModule, create_module),
    OBJECT(SwapchainKHR, create_swapchain),
    ENTRY_KHR(CreateRenderPass2, create_pass2),
    ENTRY(DestroyPipeline, destroy),
    ENTRY(CreateShadersEXT, create_several),
    ENTRY(DestroyShaderEXT, destroy),
    ENTRY(DebugMarkerSetObjectNameEXT, succeed),
    ENTRY(AllocateMemory, create_memory),
    ENTRY(FreeMemory, destroy),
    ENTRY(GetBufferMemoryRequirements, get_requirements),
    ENTRY(GetImageMemoryRequirements, get_requirements),
    ENTRY(BindBufferMemory, bind_memory),
    ENTRY(MapMemory, map_memory),
    ENTRY(AllocateDescriptorSets, give_set),
    ENTRY(GetSwapchainImagesKHR, give_image),
    ENTRY(BindImageMemory, bind_image),
    ENTRY(GetDeviceImageMemoryRequirements, foresee_requirements),
    OBJECT(PipelineCache, create_plain),
    ENTRY(UnmapMemory, succeed),
    ENTRY(UpdateDescriptorSets, succeed),
    {0},
};
