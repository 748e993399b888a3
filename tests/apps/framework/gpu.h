/* An instance and a device, and the objects that are destroyed with them. Any failure exits. */
#ifndef UTC_SCENES_GPU_H
#define UTC_SCENES_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof(array)[0]))

/* A pointer to a Vulkan struct that lives until the end of the block. */
#define INFO(Type, TYPE, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__})

/* A device command that the loader does not export. */
#define PROC(name) ((PFN_##name)gpu_proc(#name))

/* gpu_own_call tells the fake driver which call is the program's, so that it fails only others. */
extern _Thread_local const char *gpu_own_call;
#define CHECK(call) (gpu_own_call = #call, gpu_check(call, #call))

// clang-format off
#define OWNED_TYPES(X)                                                                             \
    X(Buffer) X(CommandPool) X(DescriptorPool) X(DescriptorSetLayout) X(DeviceMemory) X(Fence)     \
    X(Framebuffer) X(Image) X(ImageView) X(Pipeline) X(PipelineCache) X(PipelineLayout)             \
    X(QueryPool) X(RenderPass) X(Semaphore) X(ShaderModule)
// clang-format on

#define X(Type) Vk##Type own_##Type(Vk##Type handle);
OWNED_TYPES(X)
#undef X

/* Creates an object that gpu_destroy destroys. */
#define CREATE(Type, info, handle)                                                                 \
    (CHECK(vkCreate##Type(gpu->device, info, NULL, handle)), own_##Type(*(handle)))

enum { EXIT_UNSUPPORTED = 77, MAX_FAMILIES = 8, MAX_EXTENSIONS = 10 };

struct gpu_needs {
    uint32_t api;      /* 0 is Vulkan 1.0 with no features; 1.3 turns on the usual modern ones */
    const char *layer; /* or NULL */
    const char *instance_extensions[MAX_EXTENSIONS];
    const char *extensions[MAX_EXTENSIONS];
    void *chain; /* further structs for VkDeviceCreateInfo */
    const VkPhysicalDeviceFeatures *features;
    bool no_memory;      /* for a driver that can compile but has no GPU */
    bool separate_depth; /* depth and stencil may have different layouts */
    bool all_queues;     /* instead of one graphics queue */
    bool protect;        /* the queues can run protected work */
    bool group;          /* the device spans a whole device group */
};

struct buffer {
    VkBuffer handle;
    void *mapped;
};

struct gpu {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count, family;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    struct gpu_needs needs;
    bool borrows_instance;
    struct owned *owned;

    /* work.c makes these. */
    VkPipelineLayout layout;
    VkDescriptorSet set;
    VkPipeline compute;
    struct buffer tally;
};

/* The device that the whole framework acts on. A scene with several assigns it. */
extern struct gpu *gpu;

/* Both make the new device current, and exit with EXIT_UNSUPPORTED where a need is not met. */
struct gpu *gpu_create(struct gpu_needs needs);
struct gpu *gpu_create_sibling(const struct gpu *first);
void gpu_destroy(void);

VkQueue gpu_queue(uint32_t family, uint32_t index);
PFN_vkVoidFunction gpu_proc(const char *name);
VkDeviceMemory gpu_memory(VkMemoryRequirements requirements, VkMemoryPropertyFlags flags,
                          const void *chain);
/* Zeroed, coherent and mapped. */
struct buffer gpu_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
void gpu_destroy_owned(void);

void gpu_check(VkResult result, const char *call);
_Noreturn void quit(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
void *zeroed(size_t size);

#endif
