/* An application's command buffer. Vulkan lets one thread at a time use a pool's buffers. */
#ifndef UTC_LAYER_COMMAND_BUFFER_H
#define UTC_LAYER_COMMAND_BUFFER_H

#include "layer/base/system.h"
#include "layer/device/device.h"
#include "layer/record/recording.h"

enum bind_point { BIND_GRAPHICS, BIND_COMPUTE, BIND_RAYS, BIND_POINT_COUNT };
/* The bits of VkShaderStageFlagBits that a shader object can have. */
enum { SHADER_OBJECT_STAGES = 8 };

/* A bound pipeline or shader object. */
struct binding {
    uint64_t key, shaders;
};

/* The state that commands leave for later ones, from vkBeginCommandBuffer to its end. */
struct cursor {
    /* Since the last MARK_DRAWS. The two add up to the number of draws, modulo 2^64. */
    uint64_t draw_commands, extra_draws;
    uint64_t noted_commands; /* of the draw commands, those whose shaders have been listed */
    uint32_t first_shader;
    /* Where shader objects are bound, this has no key, and their hashes added up. */
    struct binding bound[BIND_POINT_COUNT];
    struct binding shader_objects[SHADER_OBJECT_STAGES];

    /* For cpu_record. It moves forward by the time that our own commands take. */
    uint64_t start_ns;

    /* For UTC_GROUPS. */
    bool in_group, group_ran; /* the second says that its latest span has ended */
    slot_t group_start;
    uint32_t last_of_group; /* the mark that ends that span */

    /* Within a pass. */
    VkRenderPass render_pass;
    uint32_t subpass, view_mask;
    enum reason why_untimed; /* set if this subpass allows no timestamp */
    bool suspends;

    /* For an inspecting run. */
    bool runs_once;
    bool in_own_query; /* one of the application's may be counting pipeline statistics */
};

/* Aligned so that threads share no cache line, and so that a shift finds one in an array. */
struct command_buffer {
    _Alignas(512) _Atomic(VkCommandBuffer) handle;
    const struct dispatch *vk;
    struct recording *recording; /* NULL in the initial state */
    struct device *device;
    struct cursor cursor;

    struct command_pool *pool;
    bool secondary;
    struct command_buffer *next, **link; /* in the pool */
};

/*
 * Every draw looks its buffer up. So a buffer lives in the table, at the hash of its handle, where
 * it is found without following a pointer. Only if that place is taken does it live in the map.
 * Declaring them hidden spares a load of their address.
 */
enum { BUFFER_TABLE_BITS = 11 };
__attribute__((
    visibility("hidden"))) extern struct command_buffer buffer_table[1 << BUFFER_TABLE_BITS];
__attribute__((visibility("hidden"))) extern struct handle_map buffer_map;

static inline struct command_buffer *buffer_place(VkCommandBuffer handle)
{
    /* Fibonacci hashing, in 32 bits because that takes the fewest instructions. */
    return &buffer_table[(uint32_t)(uintptr_t)handle * 0x9e3779b1u >> (32 - BUFFER_TABLE_BITS)];
}

/* The handle is never NULL. */
static inline struct command_buffer *buffer_of(VkCommandBuffer handle)
{
    struct command_buffer *place = buffer_place(handle);
    if (__builtin_expect(atomic_load_explicit(&place->handle, memory_order_relaxed) == handle, 1))
        return place;
    return handle_map_find(&buffer_map, (uintptr_t)handle);
}

/* These two bracket the commands that we add, which cpu_record leaves out. */
static inline uint64_t buffer_pause_clock(void)
{
    return config_times(KIND_CPU_RECORD) ? system_now() : 0;
}

static inline void buffer_resume_clock(struct command_buffer *buffer, uint64_t paused_at)
{
    if (paused_at)
        buffer->cursor.start_ns += system_now() - paused_at;
}

/* Both write a timestamp if that is legal here. The second also holds back the work after it. */
slot_t buffer_stamp(struct command_buffer *buffer);
slot_t buffer_stamp_start(struct command_buffer *buffer);
/* The same for a pass or other work. The mark that takes the end must be the next to be added. */
slot_t buffer_start_span(struct command_buffer *buffer);
slot_t buffer_end_span(struct command_buffer *buffer);
/* Call before a barrier of the program's, before secondaries, and at the buffer's end. */
void buffer_end_group(struct command_buffer *buffer);
/* Call on reaching a new place, before the work there: stamps the labels that had to wait. */
void buffer_move(struct command_buffer *buffer, enum place place);
/* Call before a command that is illegal in a gap. */
void buffer_rule_out_gap(struct command_buffer *buffer);
/* Call before a pass is resumed, here or by a secondary. */
void buffer_note_resume(struct command_buffer *buffer);

/* Gives the mark the hashes and handles of what is bound there. */
void buffer_describe_pipeline(struct command_buffer *buffer, struct mark *mark,
                              enum bind_point point);
/* Turns the draws counted so far into a mark. */
void buffer_flush_draws(struct command_buffer *buffer);
/* Sets up a secondary that continues its caller's pass. */
void buffer_inherit_pass(struct command_buffer *buffer, const VkCommandBufferInheritanceInfo *info);

#endif
