/*
 * A Vulkan driver that draws nothing. It keeps an exact clock, has the queues and faults that the
 * software drivers lack, and prints a "fake driver:" line for each rule that is broken.
 *
 * A draw, a dispatched group or a transfer takes 1000 ns; loading and storing a pass take 100 each.
 * A draw counts 4 vertices, 2 primitives and 100 fragments in each view, and a group 64
 * invocations. Every byte that is read from an image is the number of draws that its queue has run.
 * Work runs only when somebody waits for it, and no further, so reading early gives wrong results.
 *
 *   FAKE_BITS=N       valid bits of a timestamp (64)
 *   FAKE_PERIOD=NS    nanoseconds a tick (1)
 *   FAKE_FIRST_TICK=N the value of the first timestamp written, or "now" for the system's clock
 *   FAKE_BACKWARDS=N  the Nth timestamp lies one millisecond in the past
 *   FAKE_SLOW=NAMES   these calls, of those that can fail or that compile, take 20 ms or more
 *   FAKE_RESTART=N    the counter is set back by 100 s before the Nth timestamp
 *   FAKE_GROUP=N      physical devices in the group (1)
 *   FAKE_LAG=MS       a submit without batches completes this late
 *   FAKE_FAIL=N       of the calls that the program did not make itself, the Nth fails
 *   FAKE_FAIL_FROM=N  the Nth and all later ones fail
 *   FAKE_REFUSE=N     the program's Nth submit fails
 *   FAKE_LOSE=N       the device is lost as it starts on the program's Nth submit
 *   FAKE_QUIET_LOSS=1 fences of lost work still signal
 *   FAKE_TEARDOWN=1   like a C++ static built on first use, the driver dies early in exit
 *   FAKE_REUSE=1      a new module, pipeline or image takes the oldest handle that is free
 *   FAKE_REGISTERS=N  what the compiler says that a shader uses (64); above 64 it spills the rest
 *   FAKE_BARE=1       no pipeline or compiler statistics, reading of swapchains, frame boundaries
 *                     or calibrated timestamps
 *   FAKE_MODES=DIGITS the surface's present modes, by their numbers (012)
 *   FAKE_PRESENT=MS   a present has work of its own that takes this long
 *   FAKE_LANES=N      up to N dispatches or transfers between two barriers run at once. A dispatch
 *                     then lasts as many times longer as its first push constant says, and the
 *                     program waits for as long as the work takes
 *   FAKE_LOOSE=1      later work does not wait for a timestamp; otherwise it does
 *   FAKE_STAMP_NS=N   what a timestamp costs (0)
 *   FAKE_EXTENSIONS=1 prints the extensions that a device is created with
 *   FAKE_ECHO=1       prints each command as it runs
 */
#ifndef UTC_FAKE_DRIVER_H
#define UTC_FAKE_DRIVER_H

#include <pthread.h>
#include <vulkan/vk_icd.h>

#include "tests/apps/framework/gpu.h"

enum { FAMILY_GRAPHICS, FAMILY_COMPUTE, FAMILY_TRANSFER, FAMILY_UNTIMED, FAMILY_COUNT };
enum { MOST_LANES = 8 };
enum { QUEUES_PER_FAMILY = 2, WORK_NS = 1000, PASS_EDGE_NS = 100, QUERY_NS = 10, SLOW_MS = 20 };

struct query {
    enum { QUERY_UNDEFINED, QUERY_RESET, QUERY_WRITTEN, QUERY_EXTRA_VIEW } state;
    uint64_t values[4]; /* a time, or those of the four counters that its pool has */
};

/* Every object without a dispatch table. It stays, marked dead, until its device goes. */
struct object {
    struct object *next;
    bool dead;
    uint64_t size;            /* bytes of a buffer or memory, queries of a pool */
    void *data;               /* owned: bytes of memory, or struct query */
    struct object *memory;    /* of a buffer */
    uint64_t offset;          /* of a buffer */
    uint64_t value;           /* of a fence or semaphore; the type of memory */
    bool submitted;           /* fence */
    uint32_t view_masks[2];   /* render pass */
    uint32_t family;          /* command pool */
    bool protect;             /* command pool */
    struct commands *buffers; /* command pool */
    bool binary;              /* semaphore */
    VkFlags flags;            /* an image's usage, a pipeline's flags, a query pool's statistics */
    VkFlags stages;           /* pipeline */
    VkFormat format;          /* image */
};

#define OPS(X)                                                                                     \
    X(begin)                                                                                       \
    X(next)                                                                                        \
    X(end)                                                                                         \
    X(draw)                                                                                        \
    X(work)                                                                                        \
    X(barrier)                                                                                     \
    X(execute) X(timestamp) X(reset) X(results) X(copy) X(begin_query) X(end_query) X(read_image)
#define X(name) OP_##name,
enum op_type { OPS(X) };
#undef X

struct op {
    enum op_type type;
    VkFlags flags;
    uint32_t view_mask, first, count;
    uint64_t ns, offset, source_offset, size;
    struct object *source, *target;
    struct commands *secondary;
};

struct commands {
    VK_LOADER_DATA loader;
    struct commands *next;
    struct object *pool, *pass;
    uint32_t pending, rounds;
    enum { INITIAL, RECORDING, EXECUTABLE } state;
    VkCommandBufferUsageFlags usage;
    struct op *ops;
    size_t count, capacity;
};

struct queue {
    VK_LOADER_DATA loader;
    struct device *device;
    uint32_t family;
    struct batch *batches, **tail;

    /* Where execution stands. */
    uint64_t now_ns;            /* when the next command can start */
    uint64_t lanes[MOST_LANES]; /* when the work on each ends */
    bool in_pass, suspended, hidden_from_host;
    VkRenderingFlags pass_flags;
    uint32_t view_mask, pass_depth;
    const struct op *query; /* that began the active one */
    uint64_t draws;
};

struct device {
    VK_LOADER_DATA loader;
    struct queue queues[FAMILY_COUNT * QUEUES_PER_FAMILY];
    struct object *objects;
    uint32_t physical_count;
    bool lost, tile_shading, one_present_mode;
    bool counts_enabled, compiler_statistics_enabled;
    struct object screen; /* the one image of every swapchain */
};

struct entry {
    const char *name;
    PFN_vkVoidFunction function;
};
#define ENTRY(name, function)                                                                      \
    {                                                                                              \
        "vk" #name, (PFN_vkVoidFunction)(function)                                                 \
    }
#define ENTRY_KHR(name, function) ENTRY(name, function), ENTRY(name##KHR, function)
/* Each ends with a null name. */
extern const struct entry physical_entries[], object_entries[], command_entries[], queue_entries[],
    compiler_entries[];

/* Guards execution, the objects' lists and states, and the counters of injected faults. */
extern pthread_mutex_t driver_lock;
extern const VkQueueFamilyProperties families[FAMILY_COUNT];

const char *present_modes(void);
double setting(const char *name, double fallback);
void require(bool condition, const char *fault);
/* Whether the program made this call itself. It is true once for each call. */
bool is_own_call(const char *name);
/* Takes its time, if FAKE_SLOW names this call. */
void dawdle(const char *name);
/* Whether to fail this call. */
bool fails(const char *name);
const void *find_struct(const void *chain, VkStructureType type);
void *must_allocate(size_t size);
uint64_t monotonic_ns(void);
VkResult succeed(void);

/* A new object that is a copy of this one. */
struct object *object_add(struct device *device, struct object initial);
void commands_free_all(struct object *pool);
/* When all the work that the queue has started will have ended. */
uint64_t queue_done_ns(const struct queue *queue);
/* Says so if the chain holds what FAKE_BARE takes away. */
void check_boundary(const void *chain, VkStructureType type);
void commands_execute(struct queue *queue, const struct commands *commands, uint32_t depth);

#endif
