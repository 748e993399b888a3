/* A scene is a function that utc-scenes runs by name. */
#ifndef UTC_SCENES_SCENE_H
#define UTC_SCENES_SCENE_H

#include <time.h>

#include "tests/apps/framework/target.h"

struct scene {
    const char *name, *summary;
    void (*play)(void);
    struct scene *next;
};

void scene_register(struct scene *scene);

/* Starts a scene's definition. A device that it leaves current is destroyed afterwards. */
#define SCENE(name, summary)                                                                       \
    static void play_##name(void);                                                                 \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct scene scene = {#name, summary, play_##name, NULL};                           \
        scene_register(&scene);                                                                    \
    }                                                                                              \
    static void play_##name(void)

/* Creates a device and a small target: Vulkan 1.0 for a classic pass, else 1.3. */
struct target scene_start(enum pass_style style);
/* Creates a Vulkan 1.3 device, with further fields of struct gpu_needs. */
#define MODERN_GPU(...) gpu_create((struct gpu_needs){.api = VK_API_VERSION_1_3, __VA_ARGS__})

/* The commands of VK_EXT_shader_object, which Debian 12's headers lack. */
struct shader_calls {
    VkResult (*create)(VkDevice, uint32_t, const void *, const void *, uint64_t *);
    void (*bind)(VkCommandBuffer, uint32_t, const VkFlags *, const uint64_t *);
    void (*destroy)(VkDevice, uint64_t, const void *);
};
/* Creates a device that has them. */
struct shader_calls scene_start_shader_objects(void);

/* A copy that faults if anything writes to it, or reads far beyond it. */
void *sealed(const void *data, size_t size);
#define SEALED(pointer) sealed(pointer, sizeof *(pointer))

/* Prints "holding", and returns at the end of standard input. */
void scene_hold(void);
/* Returns once this text is among the last rows of UTC_TRACEFILE, or at once if that is not set. */
void scene_await_row(const char *text);

uint64_t clock_ns(clockid_t clock);
/* Prints a figure for a script to read. */
void report(const char *name, uint64_t value);

/* The arguments after the scene's name. */
bool has_argument(const char *word);
const char *word_argument(int index); /* NULL past the last */
uint32_t number_argument(int index, uint32_t fallback);

#endif
