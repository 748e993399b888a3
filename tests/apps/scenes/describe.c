/* What the scenes run on. */
#include <stdio.h>

#include "tests/apps/scene.h"

static void print_version(const char *name, uint32_t version)
{
    printf("%s %u.%u.%u\n", name, VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
           VK_API_VERSION_PATCH(version));
}

static void print_device(VkPhysicalDevice device, uint32_t number)
{
    VkPhysicalDeviceDriverProperties *driver =
        INFO(PhysicalDeviceDriverProperties, PHYSICAL_DEVICE_DRIVER_PROPERTIES, .pNext = NULL);
    VkPhysicalDeviceProperties2 *all =
        INFO(PhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = driver);
    vkGetPhysicalDeviceProperties2(device, all);
    const VkPhysicalDeviceProperties *properties = &all->properties;
    printf("offered %u: %s, %s %s\n", number, properties->deviceName, driver->driverName,
           driver->driverInfo);
    if (device != gpu->physical)
        return;

    printf("number %u\n", number);
    printf("device %s [%04x:%04x]%s\n", properties->deviceName, properties->vendorID,
           properties->deviceID,
           properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? ", in software" : "");
    printf("driver %s %s\n", driver->driverName, driver->driverInfo);
    print_version("api", properties->apiVersion);
    printf("period %g\n", (double)properties->limits.timestampPeriod);
    report("bits", gpu->families[gpu->family].timestampValidBits);
}

SCENE(describe, "prints the loader's version, every device, and more about the chosen one")
{
    gpu_create((struct gpu_needs){.api = VK_API_VERSION_1_1});
    uint32_t version;
    CHECK(vkEnumerateInstanceVersion(&version));
    print_version("loader", version);

    VkPhysicalDevice devices[16];
    uint32_t count = COUNT_OF(devices);
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &count, devices));
    for (uint32_t i = 0; i < count; i++)
        print_device(devices[i], i);
}
