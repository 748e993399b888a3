/* Debug labels and markers. */
#include <stdio.h>
#include <string.h>

#include "tests/apps/scene.h"

SCENE(labels, "nested labels around passes, within one, and around and within a secondary")
{
    struct target target = scene_start(PASS_CLASSIC);
    char reused[] = "scene";
    VkCommandBuffer cmd = label_begin(dispatch(primary(0), 1), reused);
    strcpy(reused, "gone");
    label_end(pass(label_begin(cmd, "shadow"), &target, 2));

    label_begin(pass_begin(cmd, &target, 0), "inside");
    pass_end(label_end(draw(cmd, target.pipelines[0], 3)), &target);
    execute(cmd, BUFFERS(end(label_end(dispatch(label_begin(secondary(0), "inner"), 4)))));
    run(BUFFERS(end(dispatch(label_end(cmd), 5))));
}

SCENE(labels_across, "a label that opens in one submit and closes two later; run twice")
{
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer opener = end(dispatch(label_begin(primary(0), "long"), 1));
    VkCommandBuffer closer = end(dispatch(label_end(dispatch(primary(0), 3)), 4));
    VkCommandBuffer between = one_dispatch(2);
    for (int i = 0; i < 2; i++) {
        run(1, &opener);
        run(1, &between);
        run(1, &closer);
    }
    run(1, &between);
}

SCENE(labels_unbalanced, "ends without beginnings, then 300 labels that never end")
{
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer cmd = dispatch(label_end(label_end(primary(0))), 1);
    label_end(dispatch(label_begin(cmd, "fine"), 2));
    for (int i = 0; i < 300; i++)
        label_begin(cmd, "deeper");
    run(BUFFERS(end(dispatch(cmd, 3))));
}

SCENE(labels_awkward, "dispatches of 1 to 9 groups under labels that could break a row")
{
    static char long_text[20000];
    for (size_t i = 0; i + 2 < sizeof long_text; i += 2)
        memcpy(long_text + i, "\xc3\xa9", 3);
    const char *texts[] = {"a, num_groups_x=99, b",
                           "line\n0,0,5,end_compute,\r\n",
                           "\"quoted",
                           "%s%n%999d",
                           "\033[2J\t\x7f",
                           "caf\xe9 \xff\xc0",
                           "影 ✓",
                           "",
                           long_text};
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < COUNT_OF(texts); i++)
        label_end(dispatch(label_begin(cmd, texts[i]), i + 1));
    run(BUFFERS(end(cmd)));
}

SCENE(markers, "a VK_EXT_debug_marker region inside a debug label")
{
    gpu_create((struct gpu_needs){.instance_extensions = {VK_EXT_DEBUG_REPORT_EXTENSION_NAME},
                                  .extensions = {VK_EXT_DEBUG_MARKER_EXTENSION_NAME}});
    VkCommandBuffer cmd = label_begin(primary(0), "new");
    const VkDebugMarkerMarkerInfoEXT *marker =
        INFO(DebugMarkerMarkerInfoEXT, DEBUG_MARKER_MARKER_INFO_EXT, .pMarkerName = "old");
    PROC(vkCmdDebugMarkerBeginEXT)(cmd, marker);
    PROC(vkCmdDebugMarkerEndEXT)(dispatch(cmd, 1));
    run(BUFFERS(end(label_end(dispatch(cmd, 2)))));
}

SCENE(label_frames, "[insert|queue] dispatches of 1 to 6 groups; every second ends with \"flip\"")
{
    gpu_create((struct gpu_needs){0});
    const VkDebugUtilsLabelEXT *flip =
        INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = "flip");
    bool region = !has_argument("insert") && !has_argument("queue");
    for (uint32_t groups = 1; groups <= 6; groups += 2) {
        VkCommandBuffer cmd = label_end(dispatch(label_begin(primary(0), "flipper"), groups));
        if (region)
            label_end(dispatch(label_begin(cmd, "flip"), groups + 1));
        else
            dispatch(cmd, groups + 1);
        if (has_argument("insert"))
            PROC(vkCmdInsertDebugUtilsLabelEXT)(cmd, flip);
        run(BUFFERS(end(cmd)));
        if (has_argument("queue"))
            PROC(vkQueueInsertDebugUtilsLabelEXT)(gpu->queue, flip);
    }
}

SCENE(inserted_labels, "a dispatch after 100 inserted labels, all different")
{
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer cmd = primary(0);
    for (int i = 0; i < 100; i++) {
        char name[32];
        snprintf(name, sizeof name, "mark, %d", i);
        PROC(vkCmdInsertDebugUtilsLabelEXT)
        (cmd, INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = name));
    }
    run(BUFFERS(end(dispatch(cmd, 1))));
}

SCENE(labels_backlog, "a label that closes behind 6000 blocked submits, then one more dispatch")
{
    MODERN_GPU();
    VkSemaphore timeline = timeline_create();
    run(BUFFERS(end(dispatch(label_begin(primary(0), "long"), 1))));
    VkCommandBuffer cmd = end(label_end(dispatch(label_begin(primary(SIMULTANEOUS), "flip"), 2)));
    for (int i = 0; i < 6000; i++)
        submit_after(gpu->queue, timeline, 1, cmd);
    submit(BUFFERS(end(label_end(primary(0)))));
    timeline_signal(timeline, 1);
    wait_idle();
    scene_hold();
    run(BUFFERS(one_dispatch(3)));
}

SCENE(labels_on_queries, "a label around query resets alone, in a buffer that might be in a gap")
{
    MODERN_GPU();
    VkQueryPool queries;
    CREATE(QueryPool,
           INFO(QueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP,
                .queryCount = 64),
           &queries);
    VkCommandBuffer cmd = label_begin(primary(0), "resets");
    vkCmdResetQueryPool(cmd, queries, 0, 64);
    run(BUFFERS(end(label_end(cmd))));
}

SCENE(queue_labels, "a queue label around a submit that has a label of its own, then one without")
{
    gpu_create((struct gpu_needs){0});
    const VkDebugUtilsLabelEXT *label =
        INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = "outer");
    PROC(vkQueueBeginDebugUtilsLabelEXT)(gpu->queue, label);
    submit(BUFFERS(end(label_end(dispatch(label_begin(primary(0), "inner"), 1)))));
    PROC(vkQueueEndDebugUtilsLabelEXT)(gpu->queue);
    run(BUFFERS(one_dispatch(2)));
}

static void queue_label(const char *name)
{
    if (name)
        PROC(vkQueueBeginDebugUtilsLabelEXT)
    (gpu->queue, INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = name));
    else PROC(vkQueueEndDebugUtilsLabelEXT)(gpu->queue);
}

SCENE(label_script, "[queue] STEP...: +NAME opens a label, - closes one, . dispatches and submits")
{
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer cmd = primary(0);
    for (int i = 0; word_argument(i); i++) {
        const char *step = word_argument(i);
        if (*step == '.') {
            run(BUFFERS(end(dispatch(cmd, 1))));
            cmd = primary(0);
        } else if (has_argument("queue") && strchr("+-", *step)) {
            queue_label(*step == '+' ? step + 1 : NULL);
        } else if (*step == '+') {
            label_begin(cmd, step + 1);
        } else if (*step == '-') {
            label_end(cmd);
        }
    }
}
