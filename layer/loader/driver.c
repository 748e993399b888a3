#include "layer/loader/driver.h"

#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layer/write/safe_text.h"

/*
 * Layers below us hide the driver's functions and may wrap its handles. The lowest one, though,
 * asks the loader for functions with the driver's own handle, so we listen in at that point.
 */
static _Atomic PFN_vkGetDeviceProcAddr loader_address;
static pthread_key_t watcher; /* where this thread wants the answer */
static bool has_watcher;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL watch_address(VkDevice device, const char *name)
{
    PFN_vkGetDeviceProcAddr ask = loader_address;
    PFN_vkVoidFunction *function = pthread_getspecific(watcher);
    if (function && !*function && device)
        *function = ask(device, "vkCmdDraw");
    return ask(device, name);
}

static void create_watcher(void)
{
    has_watcher = !pthread_key_create(&watcher, NULL);
}

void driver_watch_begin(VkLayerDeviceLink *link, PFN_vkVoidFunction *function)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_watcher);
    if (!has_watcher || !link->pNext || layer_config.disabled)
        return;
    while (link->pNext)
        link = link->pNext;

    /* A process with two copies of the loader is watched only through the first. */
    PFN_vkGetDeviceProcAddr known = NULL, last = link->pfnNextGetDeviceProcAddr;
    if (atomic_compare_exchange_strong(&loader_address, &known, last) || known == last) {
        link->pfnNextGetDeviceProcAddr = watch_address;
        pthread_setspecific(watcher, function);
    }
}

void driver_watch_end(void)
{
    if (has_watcher)
        pthread_setspecific(watcher, NULL);
}

struct search {
    uintptr_t address;
    struct device_info *info;
};

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void read_build_id(struct device_info *info, uintptr_t base, const ElfW(Phdr) * segment)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the dynamic linker gives addresses as integers */
    const unsigned char *notes = (const unsigned char *)(base + segment->p_vaddr);
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    ElfW(Nhdr) note;

    for (size_t at = 0; at + sizeof note <= segment->p_memsz;) {
        memcpy(&note, notes + at, sizeof note);
        const unsigned char *name = notes + at + sizeof note;
        size_t id = round_up(at + sizeof note + note.n_namesz, alignment);
        if (id + note.n_descsz > segment->p_memsz)
            return;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && !memcmp(name, "GNU", 4)) {
            for (size_t i = 0; i < note.n_descsz && 2 * i + 2 < sizeof info->build_id; i++)
                snprintf(info->build_id + 2 * i, 3, "%02x", notes[id + i]);
        }
        at = round_up(id + note.n_descsz, alignment);
    }
}

static int examine_library(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    const ElfW(Phdr) *segments = library->dlpi_phdr, *end = segments + library->dlpi_phnum;
    bool found = false;
    for (const ElfW(Phdr) *s = segments; s < end; s++)
        found |= s->p_type == PT_LOAD &&
                 search->address - (library->dlpi_addr + s->p_vaddr) < s->p_memsz;
    if (!found)
        return 0;

    char path[PATH_MAX];
    safe_text(search->info->path, sizeof search->info->path,
              realpath(library->dlpi_name, path) ? path : library->dlpi_name);
    for (const ElfW(Phdr) *s = segments; s < end; s++) {
        if (s->p_type == PT_NOTE)
            read_build_id(search->info, library->dlpi_addr, s);
    }
    return 1;
}

void driver_identify(struct device_info *info, const struct instance *instance,
                     VkPhysicalDevice physical)
{
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    PFN_vkGetPhysicalDeviceProperties2 get = instance->has_version_1_1
                                                 ? instance->GetPhysicalDeviceProperties2
                                                 : instance->GetPhysicalDeviceProperties2KHR;
    if (get)
        get(physical, &all);
    else
        instance->GetPhysicalDeviceProperties(physical, &all.properties);

    safe_text(info->name, sizeof info->name, all.properties.deviceName);
    safe_text(info->driver, sizeof info->driver, driver.driverName);
    safe_text(info->driver_info, sizeof info->driver_info, driver.driverInfo);
    memcpy(info->application, instance->application, sizeof info->application);
    memcpy(info->engine, instance->engine, sizeof info->engine);
    info->vendor_id = all.properties.vendorID;
    info->device_id = all.properties.deviceID;
    info->period = all.properties.limits.timestampPeriod;
    info->defers_stamps = driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

void driver_find_library(struct device_info *info, PFN_vkVoidFunction function)
{
    dl_iterate_phdr(examine_library, &(struct search){(uintptr_t)function, info});
}
