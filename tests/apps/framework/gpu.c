#include "tests/apps/framework/gpu.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/apps/framework/work.h"

struct gpu *gpu;
_Thread_local const char *gpu_own_call;

void quit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("utc-scenes: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        quit(1, "out of memory");
    return memory;
}

void gpu_check(VkResult result, const char *call)
{
    gpu_own_call = NULL;
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT || result == VK_ERROR_FEATURE_NOT_PRESENT)
        quit(EXIT_UNSUPPORTED, "the driver lacks an extension or feature that the scene needs");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        quit(1, "no Vulkan driver was found; on Debian, install mesa-vulkan-drivers");
    if (result < 0 || result == VK_TIMEOUT)
        quit(1, "%.60s gave VkResult %d", call, result);
}

static uint32_t count_names(const char *const *names)
{
    uint32_t count = 0;
    while (names[count])
        count++;
    return count;
}

static void create_instance(void)
{
    const char **extensions = gpu->needs.instance_extensions;
    extensions[count_names(extensions)] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    CHECK(vkCreateInstance(
        INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO,
             .pApplicationInfo = INFO(ApplicationInfo, APPLICATION_INFO,
                                      .pApplicationName = "utc-scenes", .pEngineName = "framework",
                                      .apiVersion = gpu->needs.api | VK_API_VERSION_1_0),
             .enabledLayerCount = gpu->needs.layer != NULL,
             .ppEnabledLayerNames = &gpu->needs.layer,
             .enabledExtensionCount = count_names(extensions),
             .ppEnabledExtensionNames = extensions),
        NULL, &gpu->instance));
}

static int preference(VkPhysicalDeviceType type)
{
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 1
                                                        : 2;
}

/* The fastest kind of device, unless UTC_SCENES_DEVICE gives the number of one. */
static void choose_device(void)
{
    VkPhysicalDevice devices[16];
    uint32_t count = COUNT_OF(devices);
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &count, devices));

    const char *wanted = getenv("UTC_SCENES_DEVICE");
    unsigned long only = wanted ? strtoul(wanted, NULL, 10) : 0;
    if (wanted && count && only >= count)
        quit(2, "there is no device %s; the last is %u", wanted, count - 1);

    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (wanted ? i == only : preference(properties.deviceType) > best) {
            best = preference(properties.deviceType);
            gpu->physical = devices[i];
            gpu->properties = properties;
        }
    }
    if (!best)
        quit(1, "no Vulkan device was found; on Debian, install mesa-vulkan-drivers");
    if (gpu->properties.apiVersion < gpu->needs.api)
        quit(EXIT_UNSUPPORTED, "the driver's Vulkan version is too old for the scene");

    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &gpu->family_count, NULL);
    if (gpu->family_count > MAX_FAMILIES)
        gpu->family_count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &gpu->family_count, gpu->families);
    while (!(gpu->families[gpu->family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
        if (++gpu->family == gpu->family_count)
            quit(EXIT_UNSUPPORTED, "%s cannot draw", gpu->properties.deviceName);
    }
}

static uint32_t list_queues(VkDeviceQueueCreateInfo *queues)
{
    static const float priorities[64];
    uint32_t count = 0;
    for (uint32_t family = 0; family < gpu->family_count; family++) {
        if (family != gpu->family && !gpu->needs.all_queues)
            continue;
        queues[count++] =
            *INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                  .flags = gpu->needs.protect ? VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT : 0,
                  .queueFamilyIndex = family, .pQueuePriorities = priorities,
                  .queueCount = gpu->needs.all_queues ? gpu->families[family].queueCount : 1);
    }
    return count;
}

/* Puts a struct at the head of a chain. */
static void link_if(bool wanted, void **chain, void *item)
{
    if (wanted) {
        ((VkBaseOutStructure *)item)->pNext = *chain;
        *chain = item;
    }
}

static void create_device(void)
{
    const struct gpu_needs *needs = &gpu->needs;
    VkPhysicalDeviceGroupProperties *group =
        INFO(PhysicalDeviceGroupProperties, PHYSICAL_DEVICE_GROUP_PROPERTIES, .pNext = NULL);
    if (needs->group)
        CHECK(vkEnumeratePhysicalDeviceGroups(gpu->instance, &(uint32_t){1}, group));

    void *chain = needs->chain;
    bool modern = needs->api >= VK_API_VERSION_1_3;
    link_if(modern, &chain,
            INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                 .multiview = true, .protectedMemory = needs->protect));
    link_if(modern, &chain,
            INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                 .imagelessFramebuffer = true, .timelineSemaphore = true,
                 .bufferDeviceAddress = true,
                 .separateDepthStencilLayouts = needs->separate_depth));
    link_if(modern, &chain,
            INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                 .dynamicRendering = true, .synchronization2 = true, .maintenance4 = true));
    link_if(needs->group, &chain,
            INFO(DeviceGroupDeviceCreateInfo, DEVICE_GROUP_DEVICE_CREATE_INFO,
                 .physicalDeviceCount = group->physicalDeviceCount,
                 .pPhysicalDevices = group->physicalDevices));

    VkDeviceQueueCreateInfo queues[MAX_FAMILIES];
    CHECK(vkCreateDevice(
        gpu->physical,
        INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = chain,
             .queueCreateInfoCount = list_queues(queues), .pQueueCreateInfos = queues,
             .enabledExtensionCount = count_names(needs->extensions),
             .ppEnabledExtensionNames = needs->extensions, .pEnabledFeatures = needs->features),
        NULL, &gpu->device));
}

static struct gpu *start(struct gpu initial)
{
    gpu = zeroed(sizeof *gpu);
    *gpu = initial;
    if (!gpu->instance)
        create_instance();
    choose_device();
    create_device();
    gpu->queue = gpu_queue(gpu->family, 0);
    work_init();
    return gpu;
}

struct gpu *gpu_create(struct gpu_needs needs)
{
    return start((struct gpu){.needs = needs});
}

struct gpu *gpu_create_sibling(const struct gpu *first)
{
    return start(
        (struct gpu){.needs = first->needs, .instance = first->instance, .borrows_instance = true});
}

void gpu_destroy(void)
{
    gpu_destroy_owned();
    vkDestroyDevice(gpu->device, NULL);
    if (!gpu->borrows_instance)
        vkDestroyInstance(gpu->instance, NULL);
    free(gpu);
    gpu = NULL;
}

VkQueue gpu_queue(uint32_t family, uint32_t index)
{
    VkQueue queue;
    if (family >= gpu->family_count || index >= gpu->families[family].queueCount)
        quit(EXIT_UNSUPPORTED, "the device has no queue %u.%u", family, index);
    if (gpu->needs.protect)
        vkGetDeviceQueue2(gpu->device,
                          INFO(DeviceQueueInfo2, DEVICE_QUEUE_INFO_2,
                               .flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT,
                               .queueFamilyIndex = family, .queueIndex = index),
                          &queue);
    else
        vkGetDeviceQueue(gpu->device, family, index, &queue);
    return queue;
}

PFN_vkVoidFunction gpu_proc(const char *name)
{
    PFN_vkVoidFunction function = vkGetDeviceProcAddr(gpu->device, name);
    if (!function)
        quit(1, "%s is missing", name);
    return function;
}
