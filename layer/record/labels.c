/* Debug labels in command buffers. They are paired only once the order of submission is known. */
#include "layer/record/command_buffer.h"

static const struct dispatch *begin_label(VkCommandBuffer handle, const char *name)
{
    struct command_buffer *buffer = buffer_of(handle);
    struct mark mark = {.type = MARK_LABEL_BEGIN};
    if (config_times(KIND_LABEL)) {
        mark.stamp = buffer_stamp_start(buffer);
        buffer->recording->span_counts[KIND_LABEL]++;
    }
    recording_add_named(buffer->recording, mark, name);
    return buffer->vk;
}

static const struct dispatch *end_label(VkCommandBuffer handle)
{
    struct command_buffer *buffer = buffer_of(handle);
    slot_t stamp = config_times(KIND_LABEL) ? buffer_stamp(buffer) : 0;
    recording_add(buffer->recording, (struct mark){.type = MARK_LABEL_END, .stamp = stamp});
    return buffer->vk;
}

static const struct dispatch *insert_label(VkCommandBuffer handle, const char *name)
{
    struct command_buffer *buffer = buffer_of(handle);
    inserted_labels_add(&buffer->device->inserted_labels, name);
    if (config_label_ends_frame(name))
        recording_add(buffer->recording, (struct mark){.type = MARK_FRAME_END});
    return buffer->vk;
}

/* VK_EXT_debug_utils, and the older VK_EXT_debug_marker. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_LABEL_HOOKS(begin, end, insert, type, member)                                       \
    VKAPI_ATTR void VKAPI_CALL hook_##begin(VkCommandBuffer handle, const type *info)              \
    {                                                                                              \
        begin_label(handle, info->member)->begin(handle, info);                                    \
    }                                                                                              \
    VKAPI_ATTR void VKAPI_CALL hook_##end(VkCommandBuffer handle)                                  \
    {                                                                                              \
        end_label(handle)->end(handle);                                                            \
    }                                                                                              \
    VKAPI_ATTR void VKAPI_CALL hook_##insert(VkCommandBuffer handle, const type *info)             \
    {                                                                                              \
        insert_label(handle, info->member)->insert(handle, info);                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_LABEL_HOOKS(CmdBeginDebugUtilsLabelEXT, CmdEndDebugUtilsLabelEXT,
                   CmdInsertDebugUtilsLabelEXT, VkDebugUtilsLabelEXT, pLabelName)
DEFINE_LABEL_HOOKS(CmdDebugMarkerBeginEXT, CmdDebugMarkerEndEXT, CmdDebugMarkerInsertEXT,
                   VkDebugMarkerMarkerInfoEXT, pMarkerName)
