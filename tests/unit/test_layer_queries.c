/* The layer's query lists, with results wider than a timestamp's, on a driver made of stubs. */
#include "tests/unit/unit.h"

#include "layer/gpu/family.h"

enum { VALUES = 4, STATISTICS = 0x485 /* VALUES bits */ };

static VkQueryPoolCreateInfo asked;
static uint64_t pool_count, memory[1 << 15];

static VkResult succeed(void)
{
    return VK_SUCCESS;
}

/* Stands for each function that creates an object from three other arguments. */
static VkResult create(VkDevice device, const void *info, const void *allocator, uint64_t *handle)
{
    (void)device, (void)info, (void)allocator;
    *handle = 1;
    return VK_SUCCESS;
}

static VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo *info,
                            const void *allocator, uint64_t *handle)
{
    (void)device, (void)allocator;
    asked = *info;
    *handle = ++pool_count;
    return VK_SUCCESS;
}

static VkResult allocate(VkDevice device, const void *info, void **commands)
{
    (void)device, (void)info;
    *commands = memory;
    return VK_SUCCESS;
}

static void require_memory(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs)
{
    (void)device, (void)buffer;
    *needs = (VkMemoryRequirements){.size = sizeof memory, .memoryTypeBits = 1};
}

static VkResult map(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size,
                    VkFlags flags, void **mapped)
{
    (void)device, (void)handle, (void)offset, (void)size, (void)flags;
    *mapped = memory;
    return VK_SUCCESS;
}

static uint64_t value_of(VkQueryPool pool, uint32_t query, uint32_t counter)
{
    return HANDLE_KEY(pool) << 32 | query << 8 | counter;
}

/* Runs at once, as if the GPU had. */
static void copy_results(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride, VkFlags flags)
{
    (void)commands, (void)buffer, (void)flags;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *result = &memory[(offset + i * stride) / sizeof *memory];
        for (uint32_t counter = 0; counter < VALUES; counter++)
            result[counter] = value_of(pool, first + i, counter);
        result[VALUES] = 1;
    }
}

static void stub_driver(struct device *device)
{
    struct dispatch *vk = &device->vk;
    vk->CreateQueryPool = (void *)create_pool;
    vk->CreateCommandPool = (void *)create;
    vk->CreateBuffer = (void *)create;
    vk->AllocateMemory = (void *)create;
    vk->AllocateCommandBuffers = (void *)allocate;
    vk->GetBufferMemoryRequirements = require_memory;
    vk->MapMemory = map;
    vk->CmdCopyQueryPoolResults = copy_results;
#define X(name) vk->name = (void *)succeed;
    X(BeginCommandBuffer) X(EndCommandBuffer) X(CmdResetQueryPool) X(BindBufferMemory);
    X(FreeCommandBuffers) X(DestroyQueryPool) X(DestroyCommandPool) X(DestroyBuffer) X(FreeMemory);
#undef X
    device->set_loader_data = (void *)succeed;
    device->memory.memoryTypeCount = 1;
    device->memory.memoryTypes[0].propertyFlags =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

static void statistics_reach_their_slots_across_pools_and_pages(void **state)
{
    (void)state;
    enum { COUNT = 3 * POOL_QUERIES, BASE = 7 };
    static struct device device;
    struct family family;
    struct query_cache cache;
    struct query_list list;
    struct query queries[COUNT];
    stub_driver(&device);
    family_init(&family, &device, 0, &(VkQueueFamilyProperties){0});
    query_cache_init(&cache, &family, VK_QUERY_TYPE_PIPELINE_STATISTICS, STATISTICS);
    query_list_init(&list, &cache);
    for (uint32_t i = 0; i < COUNT; i++)
        queries[i] = query_list_add(&list, i % 50 ? 1 : 3);
    assert_int_equal(asked.queryType, VK_QUERY_TYPE_PIPELINE_STATISTICS);
    assert_int_equal(asked.pipelineStatistics, STATISTICS);

    struct query_results results = {.cache = &cache};
    assert_true(query_list_copy(&list, NULL, &results, BASE));
    assert_null(query_results_get(&results, BASE - 1));
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint64_t *values = query_results_get(&results, BASE + queries[i].slot);
        for (uint32_t counter = 0; counter < VALUES; counter++)
            assert_int_equal(values ? values[counter] : 0,
                             value_of(queries[i].pool, queries[i].index, counter));
    }
    query_results_finish(&results);
    query_list_finish(&list);
    query_cache_finish(&cache);
    family_finish(&family);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_reach_their_slots_across_pools_and_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
