/* Settings, faults, and the table through which the loader finds everything. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/driver/driver.h"

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

double setting(const char *name, double fallback)
{
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : fallback;
}

void require(bool condition, const char *fault)
{
    if (!condition)
        fprintf(stderr, "fake driver: %s\n", fault);
}

bool is_own_call(const char *name)
{
    if (!gpu_own_call || !strstr(gpu_own_call, name))
        return false;
    gpu_own_call = "";
    return true;
}

void dawdle(const char *name)
{
    const char *slow = getenv("FAKE_SLOW");
    if (slow && strstr(slow, name))
        usleep(SLOW_MS * 1000);
}

bool fails(const char *name)
{
    static atomic_uint calls;
    dawdle(name);
    if (is_own_call(name))
        return false;
    double number = ++calls;
    if (number != setting("FAKE_FAIL", 0) && number < setting("FAKE_FAIL_FROM", 1e18))
        return false;
    fprintf(stderr, "injected failure: %s\n", name);
    return true;
}

const void *find_struct(const void *chain, VkStructureType type)
{
    for (const VkBaseInStructure *link = chain; link; link = link->pNext) {
        if (link->sType == type)
            return link;
    }
    return NULL;
}

void check_boundary(const void *chain, VkStructureType type)
{
    require(!getenv("FAKE_BARE") || !find_struct(chain, type), "struct of an absent extension");
}

void *must_allocate(size_t size)
{
    void *memory = calloc(1, size + !size);
    if (!memory)
        abort();
    return memory;
}

uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Stands for every command whose arguments do not matter here. */
VkResult succeed(void)
{
    return VK_SUCCESS;
}

static PFN_vkVoidFunction find_command(const void *object, const char *name)
{
    const struct entry *tables[] = {physical_entries, object_entries, command_entries,
                                    queue_entries, compiler_entries};
    (void)object;
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)find_command;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct entry *entry = tables[i]; entry->name; entry++) {
            if (!strcmp(entry->name, name))
                return entry->function;
        }
    }
    return NULL;
}

#define EXPORT __attribute__((visibility("default")))

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    return find_command(instance, pName);
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    *pVersion = 5;
    return VK_SUCCESS;
}
