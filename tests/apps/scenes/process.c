/* Devices and instances coming and going, and the ways a process ends. */
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/apps/scene.h"

SCENE(devices, "dispatches of 1 to 5 groups on two devices of one instance and one of another")
{
    struct gpu *first = MODERN_GPU();
    struct gpu *devices[] = {first, gpu_create_sibling(first), MODERN_GPU()};
    for (uint32_t i = 0; i < 4; i++) {
        gpu = devices[i % 3];
        run(BUFFERS(one_dispatch(i + 1)));
        if (gpu != first)
            gpu_destroy();
    }
    run(BUFFERS(one_dispatch(5)));
}

SCENE(instances, "three instances, each destroyed before the next, with one dispatch each")
{
    for (uint32_t groups = 1; groups <= 3; groups++) {
        gpu_create((struct gpu_needs){0});
        run(BUFFERS(one_dispatch(groups)));
        gpu_destroy();
    }
}

SCENE(idle, "a device that runs an empty command buffer")
{
    gpu_create((struct gpu_needs){0});
    run(BUFFERS(end(primary(0))));
}

static void run_fenced(uint32_t groups)
{
    VkFence fence = fence_create();
    submit_to(gpu->queue, fence, BUFFERS(one_dispatch(groups)));
    fence_wait(fence);
}

static void *exit_now(void *unused)
{
    (void)unused;
    exit(0);
}

SCENE(leave, "[destroy|exit|thread|atexit|blocked] two finished dispatches, then that way out")
{
    if (has_argument("atexit"))
        atexit(gpu_destroy);
    MODERN_GPU();
    run_fenced(1);
    run_fenced(2);
    if (has_argument("destroy"))
        return;
    if (has_argument("blocked"))
        submit_after(gpu->queue, timeline_create(), 1, one_dispatch(3));
    pthread_t thread;
    if (has_argument("thread") && !pthread_create(&thread, NULL, exit_now, NULL))
        pthread_join(thread, NULL);
    exit(0);
}

SCENE(hold, "[GROUPS] 100 dispatches, a wait for the end of input, and one more dispatch")
{
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer cmd = one_dispatch(number_argument(0, 1));
    for (int i = 0; i < 100; i++)
        run(1, &cmd);
    scene_hold();
    run(1, &cmd);
}

static void run_child(void (*child)(void))
{
    int status = 1;
    fflush(NULL);
    pid_t pid = fork();
    if (!pid) {
        child();
        exit(0);
    }
    if (pid < 0 || waitpid(pid, &status, 0) < 0 || status)
        quit(1, "the child ended with status %d", status);
}

static void do_nothing(void)
{
}

static void list_open_files(void)
{
    execlp("ls", "ls", "-l", "/proc/self/fd/", NULL);
    _exit(1);
}

SCENE(forks, "dispatches of 1 to 3 groups, a child that exits and one that lists its open files")
{
    gpu_create((struct gpu_needs){0});
    run_fenced(1);
    run_child(do_nothing);
    run_fenced(2);
    scene_await_row("end_compute");
    run_child(list_open_files);
    run_fenced(3);
}

static void use_vulkan(void)
{
    gpu_create((struct gpu_needs){0});
    run_fenced(2);
    gpu_destroy();
}

SCENE(fork_and_draw, "a dispatch of 1 group, a child with a device of its own and 2, then 3")
{
    gpu_create((struct gpu_needs){0});
    run_fenced(1);
    scene_await_row("end_compute");
    /* The child must not report this pipeline as its own. */
    compute_pipeline(work_stage());
    run_child(use_vulkan);
    run_fenced(3);
}

SCENE(signals, "waits for a signal that it blocked after creating the device")
{
    gpu_create((struct gpu_needs){0});
    run_fenced(1);
    scene_await_row("end_compute");
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    /* If any thread leaves the signal unblocked, this call ends the process. */
    kill(getpid(), SIGUSR1);
    sigwait(&set, &(int){0});
}

SCENE(localised, "a dispatch under the environment's locale; prints one half")
{
    setlocale(LC_ALL, "");
    gpu_create((struct gpu_needs){0});
    run_fenced(1234);
    printf("half %.1f\n", 0.5);
}

SCENE(procs, "[modern] prints which of the command names on standard input the device has")
{
    gpu_create((struct gpu_needs){.api = has_argument("modern") ? VK_API_VERSION_1_3 : 0});
    for (char name[128]; scanf("%127s", name) == 1;) {
        if (vkGetDeviceProcAddr(gpu->device, name))
            puts(name);
    }
}
