/* The instance, and what its physical devices say of themselves. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/driver/driver.h"

#define ANY_WORK (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT | VK_QUEUE_PROTECTED_BIT)

const VkQueueFamilyProperties families[FAMILY_COUNT] = {
    [FAMILY_GRAPHICS] = {ANY_WORK | VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_SPARSE_BINDING_BIT,
                         2,
                         64,
                         {1, 1, 1}},
    [FAMILY_COMPUTE] = {ANY_WORK, 1, 64, {1, 1, 1}},
    [FAMILY_TRANSFER] = {VK_QUEUE_TRANSFER_BIT, 1, 64, {1, 1, 1}},
    [FAMILY_UNTIMED] = {ANY_WORK, 1, 0, {1, 1, 1}},
};

struct instance {
    VK_LOADER_DATA loader, physical[2];
};

/* Settles the count of a two-call enumeration, and returns how many items to write. */
static uint32_t room(uint32_t *count, const void *items, uint32_t available)
{
    if (!items || *count > available)
        *count = available;
    return items ? *count : 0;
}

static VkResult list_extensions(const char *names, uint32_t *count, VkExtensionProperties *items)
{
    uint32_t available = 0;
    for (const char *c = names; *c; c++)
        available += *c == ' ';
    for (uint32_t i = 0, wanted = room(count, items, available); i < wanted; i++) {
        size_t length = strcspn(names, " ");
        items[i] = (VkExtensionProperties){.specVersion = 1};
        memcpy(items[i].extensionName, names, length);
        names += length + 1;
    }
    return VK_SUCCESS;
}

static VkResult instance_extensions(const char *layer, uint32_t *count,
                                    VkExtensionProperties *items)
{
    (void)layer;
    return list_extensions("VK_KHR_surface VK_EXT_headless_surface VK_KHR_device_group_creation ",
                           count, items);
}

static VkResult device_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                  VkExtensionProperties *items)
{
    (void)physical, (void)layer;
    const char *names = "VK_KHR_pipeline_executable_properties VK_EXT_frame_boundary "
                        "VK_EXT_calibrated_timestamps VK_KHR_maintenance5 "
                        "VK_KHR_pipeline_binary VK_EXT_custom_border_color "
                        "VK_EXT_debug_marker VK_EXT_fragment_density_map_offset "
                        "VK_EXT_swapchain_maintenance1 VK_EXT_nested_command_buffer "
                        "VK_KHR_copy_commands2 VK_KHR_create_renderpass2 "
                        "VK_KHR_depth_stencil_resolve VK_KHR_device_group "
                        "VK_KHR_draw_indirect_count VK_KHR_dynamic_rendering "
                        "VK_KHR_maintenance10 VK_KHR_swapchain VK_KHR_synchronization2 "
                        "VK_EXT_graphics_pipeline_library VK_KHR_pipeline_library "
                        "VK_EXT_shader_object VK_QCOM_tile_shading ";
    return list_extensions(getenv("FAKE_BARE") ? strstr(names, "VK_KHR_maintenance5") : names,
                           count, items);
}

static VkResult instance_version(uint32_t *version)
{
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

static VkResult create_instance(const void *info, const void *allocator, struct instance **out)
{
    (void)info, (void)allocator;
    *out = must_allocate(sizeof **out);
    set_loader_magic_value(*out);
    set_loader_magic_value(&(*out)->physical[0]);
    set_loader_magic_value(&(*out)->physical[1]);
    return VK_SUCCESS;
}

static void destroy_instance(struct instance *instance)
{
    free(instance);
}

static VkResult list_physical(struct instance *instance, uint32_t *count, VkPhysicalDevice *items)
{
    for (uint32_t i = room(count, items, setting("FAKE_GROUP", 1) > 1 ? 2 : 1); i--;)
        items[i] = (VkPhysicalDevice)&instance->physical[i];
    return VK_SUCCESS;
}

static VkResult list_groups(struct instance *instance, uint32_t *count,
                            VkPhysicalDeviceGroupProperties *group)
{
    if (!room(count, group, 1))
        return VK_SUCCESS;
    group->physicalDeviceCount = VK_MAX_DEVICE_GROUP_SIZE;
    return list_physical(instance, &group->physicalDeviceCount, group->physicalDevices);
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties)
{
    (void)physical;
    *properties = (VkPhysicalDeviceProperties){
        .apiVersion = VK_API_VERSION_1_3,
        .vendorID = 0x1234,
        .deviceID = 0x5678,
        .deviceType = VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
        .deviceName = "Fake, with=\"marks\"",
        .limits = {.timestampPeriod = (float)setting("FAKE_PERIOD", 1), .nonCoherentAtomSize = 64},
    };
}

static void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    get_properties(physical, &properties->properties);
    VkPhysicalDeviceDriverProperties *driver =
        (void *)find_struct(properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (driver) {
        snprintf(driver->driverName, sizeof driver->driverName, "fake");
        snprintf(driver->driverInfo, sizeof driver->driverInfo, "two\nlines");
    }
}

static void get_families(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties *items)
{
    (void)physical;
    for (uint32_t i = room(count, items, FAMILY_COUNT); i--;) {
        items[i] = families[i];
        if (items[i].timestampValidBits)
            items[i].timestampValidBits = (uint32_t)setting("FAKE_BITS", 64);
    }
}

/* As on a discrete GPU, the first types are of no use for reading back. */
static void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *memory)
{
    (void)physical;
    *memory = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 3,
        .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                        {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                         0},
                        {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                         0}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{1 << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

static VkResult get_surface(VkPhysicalDevice physical, VkSurfaceKHR surface,
                            VkSurfaceCapabilitiesKHR *capabilities)
{
    (void)physical, (void)surface;
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = 1,
        .supportedUsageFlags = getenv("FAKE_BARE") ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : ~0u};
    return VK_SUCCESS;
}

const char *present_modes(void)
{
    const char *modes = getenv("FAKE_MODES");
    return modes ? modes : "012";
}

static VkResult get_present_modes(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                                  VkPresentModeKHR *modes)
{
    (void)physical, (void)surface;
    for (uint32_t i = room(count, modes, (uint32_t)strlen(present_modes())); i--;)
        modes[i] = (VkPresentModeKHR)(present_modes()[i] - '0');
    return VK_SUCCESS;
}

static VkResult get_surface_support(VkPhysicalDevice physical, uint32_t family,
                                    VkSurfaceKHR surface, VkBool32 *supported)
{
    (void)physical, (void)family, (void)surface;
    *supported = true;
    return VK_SUCCESS;
}

static void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *features)
{
    (void)physical;
    *features = (VkPhysicalDeviceFeatures){.pipelineStatisticsQuery = !getenv("FAKE_BARE"),
                                           .inheritedQueries = true};
}

static void get_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *properties)
{
    (void)physical, (void)format;
    *properties = (VkFormatProperties){~0u, ~0u, ~0u};
}

static VkResult get_image_limits(VkPhysicalDevice physical, VkFormat format, VkImageType type,
                                 VkImageTiling tiling, VkFlags usage, VkFlags flags,
                                 VkImageFormatProperties *limits)
{
    (void)physical, (void)format, (void)type, (void)tiling, (void)usage, (void)flags;
    *limits = (VkImageFormatProperties){{1 << 14, 1 << 14, 256}, 15, 256, 1, 1 << 30};
    return VK_SUCCESS;
}

const struct entry physical_entries[] = {
    ENTRY(EnumerateInstanceExtensionProperties, instance_extensions),
    ENTRY(EnumerateInstanceVersion, instance_version),
    ENTRY(CreateInstance, create_instance),
    ENTRY(DestroyInstance, destroy_instance),
    ENTRY(EnumeratePhysicalDevices, list_physical),
    ENTRY_KHR(EnumeratePhysicalDeviceGroups, list_groups),
    ENTRY(EnumerateDeviceExtensionProperties, device_extensions),
    ENTRY(GetPhysicalDeviceProperties, get_properties),
    ENTRY_KHR(GetPhysicalDeviceProperties2, get_properties2),
    ENTRY(GetPhysicalDeviceQueueFamilyProperties, get_families),
    ENTRY(GetPhysicalDeviceMemoryProperties, get_memory),
    ENTRY(GetPhysicalDeviceSurfaceCapabilitiesKHR, get_surface),
    ENTRY(GetPhysicalDeviceSurfaceSupportKHR, get_surface_support),
    ENTRY(GetPhysicalDeviceSurfacePresentModesKHR, get_present_modes),
    ENTRY(GetPhysicalDeviceFeatures, get_features),
    ENTRY(GetPhysicalDeviceFormatProperties, get_format),
    ENTRY(GetPhysicalDeviceImageFormatProperties, get_image_limits),
    ENTRY(GetPhysicalDeviceSparseImageFormatProperties, succeed),
    {0},
};
