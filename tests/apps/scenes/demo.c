/* Frames to compare. In the demo, a small game, UTC_DEMO_OPTIMISED=1 stands for a change to it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/apps/scene.h"

enum { FULL, HALF, SHADOW_MAP, TARGET_COUNT };

/* The change makes the shadows faster but wrong, and has the bloom draw the same picture twice. */
static const struct step {
    const char *group, *name;
    int target;
    uint32_t draws;
    uint32_t rounds, optimised_rounds;
    bool optimised_overdraws; /* each draw also covers the next one's band */
} steps[] = {
    {"scene", "depth", FULL, 24, 4, 4, false},
    {"scene", "shadow", SHADOW_MAP, 16, 60, 15, false},
    {"scene", "gbuffer", FULL, 32, 10, 10, false},
    {"scene", "lighting", FULL, 4, 40, 40, false},
    {"scene", "particles", HALF, 12, 24, 24, false},
    {"post", "bloom", HALF, 6, 30, 30, true},
    {"post", "tonemap", FULL, 1, 6, 6, false},
    {"ui", "text", FULL, 8, 4, 4, false},
};

static void record_step(VkCommandBuffer cmd, const struct step *step, const struct target *target,
                        uint32_t rounds, bool overdraws)
{
    label_begin(label_begin(cmd, step->group), step->name);
    bind_graphics(pass_begin(cmd, target, 0), target->pipelines[0]);
    set_work(cmd, rounds, step->draws);
    for (uint32_t band = 0; band < step->draws; band++)
        vkCmdDraw(cmd, 4, overdraws ? 2 : 1, 0, band);
    label_end(label_end(pass_end(cmd, target)));
}

SCENE(demo, "[FRAMES] eight labelled passes a frame, one submit each frame")
{
    const char *setting = getenv("UTC_DEMO_OPTIMISED");
    bool optimised = setting && !strcmp(setting, "1");
    uint32_t frames = number_argument(0, 12);

    gpu_create((struct gpu_needs){0});
    /* A GPU gets 64 times the pixels, to keep its passes well above the timer's noise. */
    uint32_t scale = gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 8;
    const struct target targets[TARGET_COUNT] = {
        [FULL] = target_create(
            (struct shape){.width = 256 * scale, .height = 144 * scale, .depth = true}),
        [HALF] = target_create((struct shape){.width = 128 * scale, .height = 72 * scale}),
        [SHADOW_MAP] = target_create(
            (struct shape){.width = 128 * scale, .height = 128 * scale, .depth = true}),
    };

    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    while (frames--) {
        begin(cmd, ONE_TIME);
        for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++)
            record_step(cmd, step, &targets[step->target],
                        optimised ? step->optimised_rounds : step->rounds,
                        optimised && step->optimised_overdraws);
        run(BUFFERS(end(cmd)));
    }
}

enum { LADDER_PASSES = 40, LADDER_RUNGS = 4, LADDER_ROUNDS = 50 };

SCENE(ladder, "[FRAMES [ROUNDS [EXTRA]]] 40 passes of four sizes a frame; every tenth has EXTRA "
              "rounds more, and with UTC_LADDER_EXTRA=N all have N more")
{
    const char *extra = getenv("UTC_LADDER_EXTRA");
    uint32_t rounds =
        number_argument(1, LADDER_ROUNDS) + (extra ? (uint32_t)strtoul(extra, NULL, 10) : 0);
    gpu_create((struct gpu_needs){0});
    uint32_t scale = gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 8;
    struct target targets[LADDER_RUNGS];
    for (uint32_t i = 0; i < LADDER_RUNGS; i++)
        targets[i] =
            target_create((struct shape){.width = 128 * scale, .height = 16 * (i + 1) * scale});

    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (uint32_t frames = number_argument(0, 14); frames; frames--) {
        uint64_t start = clock_ns(CLOCK_MONOTONIC);
        begin(cmd, ONE_TIME);
        for (uint32_t i = 0; i < LADDER_PASSES; i++) {
            char name[16];
            snprintf(name, sizeof name, "pass%u", i);
            record_step(cmd, &(struct step){"ladder", name, .draws = 1}, &targets[i % LADDER_RUNGS],
                        rounds + (i % 10 == 3 ? number_argument(2, 0) : 0), false);
        }
        run(BUFFERS(end(cmd)));
        report("frame_ns", clock_ns(CLOCK_MONOTONIC) - start);
    }
}
