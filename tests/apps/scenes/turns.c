/* A program for testing turns. Each submit is a frame, and lasts longer than the shortest turn. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/apps/scene.h"

enum { FRAME_MICROSECONDS = 11000, FRAME_OF_FAULT = 2, HEAVY_ROUNDS = 2000, HEAVY_GROUPS = 64 };

static void misbehave(const char *fault)
{
    if (!strcmp(fault, "crash"))
        raise(SIGKILL);
    if (!strcmp(fault, "quit"))
        exit(0);
    while (!strcmp(fault, "hang"))
        pause();
}

static VkSemaphore timeline;

static void *signal_later(void *value)
{
    usleep(2 * FRAME_MICROSECONDS);
    timeline_signal(timeline, *(const uint32_t *)value);
    return NULL;
}

static VkCommandBuffer heavy_dispatch(void)
{
    VkCommandBuffer cmd = bind_compute(primary(0), HEAVY_ROUNDS);
    vkCmdDispatch(cmd, HEAVY_GROUPS, 1, 1);
    return end(barrier(cmd));
}

SCENE(paced,
      "FRAMES [heavy|late|later|thread] dispatches that nobody waits for; all but heavy wait "
      "for a signal that comes after the submit, after the next, or from another thread. "
      "FAULT=crash|quit|hang strikes in frame 2")
{
    MODERN_GPU();
    timeline = timeline_create();
    bool waits = has_argument("late") || has_argument("later") || has_argument("thread");
    uint32_t frames = number_argument(0, 4), signalled = 0;
    pthread_t signaller = {0};
    const char *fault = getenv("FAULT");
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (frame == FRAME_OF_FAULT && fault)
            misbehave(fault);
        VkCommandBuffer cmd = has_argument("heavy") ? heavy_dispatch() : one_dispatch(1);
        submit_after(gpu->queue, timeline, waits ? frame + 1 : 0, cmd);
        if (has_argument("thread")) {
            if (frame)
                pthread_join(signaller, NULL);
            signalled = frame + 1;
            pthread_create(&signaller, NULL, signal_later, &signalled);
        } else if (has_argument("late") || (waits && frame)) {
            timeline_signal(timeline, frame + has_argument("late"));
        }
        usleep(FRAME_MICROSECONDS);
    }
    if (has_argument("thread") && frames)
        pthread_join(signaller, NULL);
    if (has_argument("later"))
        timeline_signal(timeline, frames);
    wait_idle();
}
