/* What the scenes and the fake driver use of Vulkan headers newer than Debian 12's. */
#ifndef UTC_SCENES_NEWER_H
#define UTC_SCENES_NEWER_H

#include <vulkan/vulkan.h>

#define TYPE_FRAME_BOUNDARY ((VkStructureType)1000375001)
#define TYPE_FRAME_BOUNDARY_FEATURES ((VkStructureType)1000375000)
#define TYPE_NESTED_FEATURES ((VkStructureType)1000451000)
#define TYPE_MAINTENANCE_10_FEATURES ((VkStructureType)1000630000)
#define TYPE_MAINTENANCE_5_FEATURES ((VkStructureType)1000470000)
#define TYPE_WIDE_PIPELINE_FLAGS ((VkStructureType)1000470005)
#define TYPE_SHADER_OBJECT_FEATURES ((VkStructureType)1000482000)
#define TYPE_SHADER_INFO ((VkStructureType)1000482002)
#define VK_OBJECT_TYPE_SHADER ((VkObjectType)1000482000)
/* A struct of an extension that no header has. */
#define TYPE_UNKNOWN ((VkStructureType)1000999000)

#define RENDERING_CONTENTS_INLINE 0x10u

/* The layout of every feature struct with up to three members. */
struct features {
    VkStructureType type;
    void *next;
    VkBool32 on[3];
};

struct wide_flags {
    VkStructureType type;
    const void *next;
    VkFlags64 flags;
};

struct shader_info {
    VkStructureType type;
    const void *next;
    VkFlags flags, stage, next_stage;
    uint32_t is_spirv;
    size_t size;
    const void *code;
    const char *name;
    uint64_t unused[4];
    const VkSpecializationInfo *constants;
};

struct frame_boundary {
    VkStructureType type;
    const void *next;
    VkFlags ends_frame;
    uint64_t frame_id;
    uint64_t unused[7];
};

#endif
