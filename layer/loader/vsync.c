/* Notes each swapchain's present mode. With UTC_NO_VSYNC, chooses one that waits for no display. */
#include "layer/loader/instance.h"
#include "layer/loader/unlink.h"

static bool is_shared(VkPresentModeKHR mode)
{
    return mode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
           mode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
}

static bool mode_waits(VkPresentModeKHR mode)
{
    return mode != VK_PRESENT_MODE_IMMEDIATE_KHR && mode != VK_PRESENT_MODE_MAILBOX_KHR &&
           !is_shared(mode);
}

/* The fastest mode that the surface has, or the one that was asked for if all of them wait. */
static VkPresentModeKHR choose_mode(const struct device *device,
                                    const VkSwapchainCreateInfoKHR *info)
{
    VkPresentModeKHR modes[16], best = info->presentMode;
    uint32_t count = COUNT_OF(modes);
    if (!mode_waits(best) ||
        instance_of(device->physical)
                ->GetPhysicalDeviceSurfacePresentModesKHR(device->physical, info->surface, &count,
                                                          modes) < VK_SUCCESS)
        return best;
    for (uint32_t i = 0; i < count; i++) {
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR)
            return modes[i];
        if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            best = modes[i];
    }
    return best;
}

/* The program may list other modes to switch to as it presents. It loses those too. */
static bool stop_waiting(struct device *device, VkSwapchainCreateInfoKHR *info,
                         struct chain_copies *copies)
{
    const VkStructureType others = VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT;
    VkSurfaceCapabilitiesKHR surface;
    info->presentMode = choose_mode(device, info);
    if (!chain_find(info->pNext, others))
        return true;
    device->chose_present_mode = true;
    /* Without that list, the surface's general minimum applies. */
    if (!instance_of(device->physical)
             ->GetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, info->surface, &surface) &&
        !is_shared(info->presentMode) && info->minImageCount < surface.minImageCount)
        info->minImageCount = surface.minImageCount;
    return chain_unlink(copies, &info->pNext, others);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSwapchainKHR(VkDevice handle,
                                                       const VkSwapchainCreateInfoKHR *asked,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *swapchain)
{
    struct device *device = device_of(handle);
    struct chain_copies copies = {0};
    VkSwapchainCreateInfoKHR info = *asked;
    /* A present with a target time is valid only in a mode that waits. */
    bool may_change =
        layer_config.no_vsync && !(info.flags & VK_SWAPCHAIN_CREATE_PRESENT_TIMING_BIT_EXT);
    VkResult result = !may_change || stop_waiting(device, &info, &copies)
                          ? device->vk.CreateSwapchainKHR(handle, &info, allocator, swapchain)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    chain_copies_finish(&copies);
    if (result == VK_SUCCESS)
        cpu_log_note_swapchain(&device->cpu,
                               (struct present_modes){true, mode_waits(info.presentMode),
                                                      asked->presentMode, info.presentMode});
    return result;
}
